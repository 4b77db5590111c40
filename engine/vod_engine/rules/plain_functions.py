"""Gives an uncompiled rule the same `math` and `kit` as a compiled one."""

import builtins
import math
import sys
from collections.abc import Callable, Hashable
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from vod_engine.base.errors import InputError
from vod_engine.rules import lanes, maths
from vod_engine.rules.mistakes import NOT_WHOLE
from vod_engine.rules.plain_numbers import (
    REAL,
    TEST,
    WHOLE,
    Number,
    compute,
    is_own,
    plain,
    rank_of,
)

LIBRARIES = {"numpy", "pandas", *sys.stdlib_module_names}


def _to_int(value: Any) -> Any:
    if not is_own(value):
        return int(value)
    if value.rank == REAL and not abs(value.item) < 2**31:
        raise InputError(NOT_WHOLE.format(value.item))
    return Number(value, WHOLE)


def _power(base: Any, exponent: Any) -> Any:
    if not (is_own(base) or is_own(exponent)):
        return compute(np.power, WHOLE, base, exponent)
    if isinstance(exponent, int) and exponent == 2:
        return base * base
    real = REAL in (rank_of(base), rank_of(exponent))
    result = uncompiled(maths.power if real else maths.power_of_wholes)(base, exponent)
    return Number(result, REAL if real else WHOLE)


def _extreme(function: Callable[..., Any], *given: Any, **named: Any) -> Any:
    """Python's min or max, with the winner as wide as any of the others."""
    items = list(given[0]) if len(given) == 1 else given
    winner = function(items, **named)
    return Number(winner, max(map(rank_of, items))) if any(map(is_own, items)) else winner


def _stand_in(function: Callable[..., Any], *given: Any) -> Any:
    if not any(map(is_own, given)):
        return function(*map(plain, given))
    result = uncompiled(maths.STAND_INS[function])(*given)
    return Number(result, rank_of(result))


setattr(Number, "__pow__", _power)  # noqa: B010
setattr(Number, "__rpow__", lambda exponent, base: _power(base, exponent))  # noqa: B010
REPLACED: dict[Any, Callable[..., Any]] = {
    **{each: partial(compute, each, TEST, own=True) for each in lanes.INSTRUCTIONS},
    **{each: partial(_stand_in, each) for each in maths.STAND_INS},
    lanes.where: lambda test, *sides: compute(
        partial(np.where, bool(test)), TEST, *sides, own=True
    ),
    int: _to_int,
    min: partial(_extreme, min),
    max: partial(_extreme, max),
}


class _Names(dict[str, Any]):
    """A module's names, each replaced as a rule looks it up."""

    def __init__(self, names: dict[str, Any]) -> None:
        super().__init__(names)
        self.replaced: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        if name not in self.replaced:
            found = self.get(name) if name in self else vars(builtins)[name]
            self[name] = uncompiled(found)  # where a debugger finds it too
            self.replaced.add(name)
        return self.get(name)


class _Module:
    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        vars(self)[name] = found = uncompiled(getattr(self._module, name))
        return found


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in LIBRARIES


def uncompiled(value: Any) -> Any:
    """A function keeps its own code, so `print`, tracebacks and breakpoints work in it."""
    if callable(value) and isinstance(value, Hashable) and value in REPLACED:
        return REPLACED[value]
    if isinstance(value, ModuleType) and (value in (math, np) or not _is_library(value.__name__)):
        return _Module(value)
    if isinstance(value, partial):
        return partial(uncompiled(value.func), *value.args, **value.keywords)
    if isinstance(value, FunctionType) and not _is_library(value.__module__ or ""):
        names = _Names(value.__globals__)
        copy = FunctionType(value.__code__, names, None, value.__defaults__, value.__closure__)
        copy.__kwdefaults__ = value.__kwdefaults__
        return copy
    return value
