"""The registry of model classes: the built-in ones, then the user's own."""

from functools import cache
from importlib import import_module

from vod_engine.base.errors import InputError, unknown
from vod_engine.learners.learner import Learner
from vod_engine.learners.own import Problem, load_own

BUILT_IN = (
    "random",
    "classicq",
    "coordinatex",
    "sequencex",
    "equilibrium",
    "rotherev",
    "ewa",
    "convention",
)


@cache
def _registry() -> tuple[dict[str, Learner], tuple[Problem, ...]]:
    found = (import_module(f"{__name__}.{module}").LEARNER for module in BUILT_IN)
    built_in = {learner.name: learner for learner in found}
    own, problems = load_own(taken=built_in)
    return built_in | own, problems


def learners() -> dict[str, Learner]:
    return _registry()[0]


def learner_problems() -> tuple[Problem, ...]:
    """The user's files that were left out, each with the reason."""
    return _registry()[1]


def reload_learners() -> None:
    """Take up files that were added, edited or removed since the last look."""
    _registry.cache_clear()


def find_learner(name: str) -> Learner:
    key = str(name).strip().lower()
    if key not in learners():
        left_out = "".join(f" {problem}" for problem in learner_problems())
        raise InputError(f"{unknown('model', name, learners())}{left_out}")
    return learners()[key]
