"""The registry of model classes: the built-in ones, then the user's own."""

from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from vod_engine.base.errors import InputError, unknown
from vod_engine.learners.learner import Learner
from vod_engine.learners.own import Problem, load_own
from vod_engine.rules.source import located

BUILT_IN = (
    "random",
    "classicq",
    "coordinatex",
    "sequencex",
    "equilibrium",
    "rotherev",
    "ewa",
    "qlearning",
    "winstay",
    "fictitious",
    "convention",
    "roles",
)


class _Registry(NamedTuple):
    learners: dict[str, Learner]
    problems: tuple[Problem, ...]


_loaded: _Registry | None = None


def _registry() -> _Registry:
    if _loaded is None:
        reload_learners()
    assert _loaded
    return _loaded


def learners() -> dict[str, Learner]:
    return _registry().learners


def learner_problems() -> tuple[Problem, ...]:
    """The user's files that were left out, each with the reason."""
    return _registry().problems


def reload_learners(*, keep_lost: bool = False) -> None:
    """Take up files that were added, edited or removed since the last look.

    With `keep_lost`, a learner whose file has broken or gone stays known, so that a study that
    uses it can still be shown and saved. It refuses to play.
    """
    global _loaded
    found = (import_module(f"{__name__}.{module}").LEARNER for module in BUILT_IN)
    built_in = {learner.name: learner for learner in found}
    own, problems = load_own(taken=built_in)
    for name, old in (_loaded.learners if _loaded else {}).items():
        if name in own and _version(own[name]) == _version(old):
            own[name] = old  # whose compiled code is loaded already
        elif keep_lost and old.source and name not in own:
            path = old.path
            gone = located(path, None, f"It no longer holds '{name}', so pick another model.")
            problem = next((each.reason for each in problems if each.path == path), gone)
            own[name] = replace(old, problem=problem)
    _loaded = _Registry(built_in | own, problems)


def _version(learner: Learner) -> object:
    return learner.version, learner.files, learner.parameters


def find_learner(name: str) -> Learner:
    key = str(name).strip().lower()
    if key not in learners():
        for problem in learner_problems():
            if problem.path.stem.lower() == key:
                raise InputError(str(problem))
        left_out = "".join(f" {problem}" for problem in learner_problems())
        raise InputError(f"{unknown('model', name, learners())}{left_out}")
    return learners()[key]
