"""Loads users' own learners, one Python file each. A study can name one, but never bring one."""

import ast
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from vod_engine.base.errors import InputError
from vod_engine.base.folders import data_folder
from vod_engine.learners.declaration import TAKEN, check_learner, check_rules_are_passed
from vod_engine.learners.fingerprint import fingerprint
from vod_engine.learners.guards import STEPS_TO_LOAD, guard, guarded
from vod_engine.learners.importer import Importer, read_source
from vod_engine.learners.learner import Learner
from vod_engine.rules.layout import NamedError, fields_of
from vod_engine.rules.source import LearnerError, located

NO_LEARNER = "It has no learner, so end it with LEARNER = kit.Learner(...)."
# Where a name is most likely to be declared, the likeliest first.
_DECLARING = (ast.ClassDef, ast.FunctionDef, ast.Constant, ast.Name, ast.keyword)


@dataclass(frozen=True)
class Problem:
    path: Path
    reason: str
    helpers: tuple[Path, ...] = ()
    """The modules that it had imported by then."""

    def __str__(self) -> str:
        return f"{self.path} was left out: {self.reason}"


def own_folder() -> Path:
    return data_folder() / "learners"


def listed_folders() -> list[Path]:
    listed = filter(None, os.environ.get("VOD_LAB_LEARNERS", "").split(os.pathsep))
    return [Path(folder).expanduser() for folder in listed]


def watched_files(helpers: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    """The time and size of each file whose change calls for a reload."""
    folders = [own_folder(), *listed_folders()]
    states = {}
    for path in {*helpers, *(path for folder in folders for path in folder.glob("[!.]*.py"))}:
        with suppress(OSError):
            states[path.resolve()] = path.stat().st_mtime_ns, path.stat().st_size
    return states


def load_own(taken: Collection[str]) -> tuple[dict[str, Learner], tuple[Problem, ...]]:
    """The learners in the user's folder and in those that VOD_LAB_LEARNERS lists."""
    folders = listed_folders()
    missing = "VOD_LAB_LEARNERS names it, but it is not a folder."
    problems = [Problem(folder, missing) for folder in folders if not folder.is_dir()]
    found: dict[str, Learner] = {}
    imported: set[Path] = set()
    for folder in dict.fromkeys(each.resolve() for each in [own_folder(), *folders]):
        for path in sorted(folder.glob("[!._]*.py")):
            importer = Importer(path)
            try:
                learner = _load(importer, {*taken, *found})
                found[learner.name] = learner
            except InputError as error:
                problems.append(Problem(path, str(error), tuple(importer.texts)[1:]))
            imported.update(list(importer.texts)[1:])
    real = (each for each in problems if not (each.path in imported and NO_LEARNER in each.reason))
    return found, tuple(real)


def _load(importer: Importer, taken: Collection[str]) -> Learner:
    path = importer.path
    with guarded(path, STEPS_TO_LOAD):
        module = importer.run()
        learner = getattr(module, "LEARNER", None)
        if not isinstance(learner, Learner):
            raise InputError(NO_LEARNER)
        try:
            check_learner(learner)
            check_rules_are_passed(learner, module)
            if learner.name in taken:
                sentence = f"Another model is named '{learner.name}', so rename this one."
                raise NamedError(learner.name, sentence)
        except NamedError as error:
            raise LearnerError(located(*_find(error.name, importer.texts), error)) from None
        layout = [
            (each.name, each.kind, each.size, each.columns) for each in fields_of(learner.memory)
        ]
        rules = learner.start, learner.choose, learner.learn, learner.die, layout
        return replace(
            learner,
            parameters=tuple(learner.parameters),
            options=guard(learner.options, path),
            rows=guard(learner.rows, path),
            explain=guard(learner.explain, path),
            table=guard(learner.table, path),
            source="\0".join(importer.texts.values()),
            files=tuple(importer.texts),
            fingerprint=fingerprint(learner.memory, *rules),
        )


def reserved_name(learner: Learner, name: str) -> LearnerError:
    """The error for a parameter that is named like one of a command's flags."""
    texts = {path: read_source(path) for path in learner.files} or {learner.path: ""}
    return LearnerError(located(*_find(name, texts), TAKEN.format(name)))


def _find(name: str, texts: Mapping[Path, str]) -> tuple[Path, int | None]:
    """The file and line that declare a name."""
    for path, text in texts.items():
        places = [
            (_DECLARING.index(type(node)), getattr(node, "lineno", 0))
            for node in ast.walk(ast.parse(text))
            if isinstance(node, _DECLARING)
            and not isinstance(getattr(node, "ctx", None), ast.Load)
            and name in (getattr(node, part, None) for part in ("value", "id", "name", "arg"))
        ]
        if places:
            return path, min(places)[1]
    return next(iter(texts)), None
