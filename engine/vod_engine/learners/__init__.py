"""The registry of model classes."""

from functools import cache
from importlib import import_module

from vod_engine.errors import unknown
from vod_engine.learners.learner import Learner

BUILT_IN = ("random", "classicq", "coordinatex", "sequencex")


@cache
def learners() -> dict[str, Learner]:
    found = (import_module(f"{__name__}.{module}").LEARNER for module in BUILT_IN)
    return {learner.name: learner for learner in found}


def find_learner(name: str) -> Learner:
    key = str(name).strip().lower()
    if key not in learners():
        raise unknown("model", name, learners())
    return learners()[key]
