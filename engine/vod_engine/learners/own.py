"""Loads users' own learners, one Python file each. A study can name one, but never bring one."""

import hashlib
import os
import re
import sys
import traceback
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from vod_engine.base.errors import InputError
from vod_engine.base.folders import data_folder
from vod_engine.base.parameters import Parameter
from vod_engine.learners.learner import Learner
from vod_engine.rules.layout import PLACES, fields_of

NAME = re.compile(r"[a-z][a-z0-9_-]*")
# A parameter becomes a flag and a column, so it cannot share a name with one that exists.
RESERVED = frozenset(
    {"help", "model", "preset", "study", "costs", "condition", "figure", "out", "force", "workers"}
    | {"seed", "stream", "protocol", "rounds", "games", "game", "id", "rmse", "nrmse", "r2"}
    | {"target", "decision", "volunteer", "hold", "match", "folds", "effort", "models"}
    | {"scheduler", "dry_run", "axis", "export"}
    | PLACES.keys()
)


@dataclass(frozen=True)
class Problem:
    path: Path
    reason: str

    def __str__(self) -> str:
        return f"{self.path} was left out: {self.reason}"


def own_folder() -> Path:
    return data_folder() / "learners"


def load_own(taken: Collection[str]) -> tuple[dict[str, Learner], tuple[Problem, ...]]:
    """The learners in the user's folder and in those that VOD_LAB_LEARNERS lists."""
    listed = filter(None, os.environ.get("VOD_LAB_LEARNERS", "").split(os.pathsep))
    folders = [Path(folder).expanduser() for folder in listed]
    missing = "VOD_LAB_LEARNERS names it, but it is not a folder."
    problems = [Problem(folder, missing) for folder in folders if not folder.is_dir()]
    found: dict[str, Learner] = {}
    for folder in dict.fromkeys(each.resolve() for each in [own_folder(), *folders]):
        for path in sorted(folder.glob("[!._]*.py")):
            try:
                learner = _load(path, decode_source(path.read_bytes()))
                if learner.name in taken or learner.name in found:
                    raise InputError(f"Another model is named '{learner.name}'. Rename this one.")
                found[learner.name] = learner
            except (Exception, SystemExit) as error:  # the file may raise anything
                problems.append(Problem(path, _reason(error, path)))
    return found, tuple(problems)


@cache
def _load(path: Path, source: str) -> Learner:
    # Not imported, since Python's bytecode cache can miss an edit made within the same second.
    module = ModuleType(f"vod_learner_{hashlib.sha256(source.encode()).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(source, path, "exec"), vars(module))
    learner = getattr(module, "LEARNER", None)
    if not isinstance(learner, Learner):
        raise InputError("It has no learner. End it with LEARNER = Learner(...).")
    _check(learner)
    return replace(learner, source=source)


def _check(learner: Learner) -> None:
    if not NAME.fullmatch(learner.name):
        raise InputError(
            f"Write the name {learner.name!r} in a-z, digits, - and _, a letter first."
        )
    if isinstance(learner.parameters, Parameter):
        raise InputError("parameters must be a tuple. Write a single one as (PARAMETER,).")
    kinds = {field.name: field.kind for field in fields_of(learner.memory)}
    if not PLACES.keys() <= kinds.keys():
        raise InputError(f"{learner.memory.__name__} must be a subclass of Seat.")
    for each in learner.parameters:
        if each.name in RESERVED:
            raise InputError(f"VOD Lab uses the name '{each.name}' itself. Rename that parameter.")
        if kinds.get(each.name) != ("real" if each.is_real else "int"):
            raise InputError(
                f"The parameter '{each.name}', whose default is {each.default!r}, needs the field "
                f"'{each.name}: {'Real' if each.is_real else 'int'}' in {learner.memory.__name__}."
            )
        for value in (each.default, *(each.usual or ())):
            each.check(value)


def _reason(error: BaseException, path: Path) -> str:
    if isinstance(error, InputError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f" (line {frame.lineno})" for frame in frames if frame.filename == str(path)]
    return f"{type(error).__name__}: {error}{lines[-1] if lines else ''}."
