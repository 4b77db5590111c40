"""The numbers of an uncompiled game, which round and wrap exactly as the kernel's do."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

# A test, a whole number and a real: in a game's own lane, and shared by all games.
OWN = (np.bool_, np.int32, np.float32)
SHARED = (np.bool_, np.int64, np.float64)
TEST, WHOLE, REAL = range(3)


class Number:
    """It prints, compares and counts like the Python number in `item`."""

    __array_priority__ = 1

    def __init__(self, value: Any, rank: int, own: bool = True) -> None:
        self.rank, self.own = rank, own
        with np.errstate(all="ignore"):
            self.held: Any = np.asarray(plain(value)).astype((OWN if own else SHARED)[rank])[()]

    @property
    def item(self) -> Any:
        return self.held.item()

    def __repr__(self) -> str:
        return str(self.held)

    def __format__(self, form: str) -> str:
        return format(self.item, form) if form else repr(self)

    def __bool__(self) -> bool:
        return bool(self.held)

    def __float__(self) -> float:
        return float(self.held)

    def __int__(self) -> int:
        return int(self.held)

    def __index__(self) -> int:
        return int(operator.index(self.item))

    def __hash__(self) -> int:
        return hash(self.item)

    def __round__(self, digits: int | None = None) -> Any:
        return round(self.item, digits)


def plain(value: Any) -> Any:
    return value.item if isinstance(value, Number) else value


def rank_of(value: Any) -> int:
    if isinstance(value, Number):
        return value.rank
    return {"b": TEST, "i": WHOLE, "u": WHOLE, "f": REAL}[np.asarray(value).dtype.kind]


def is_own(value: Any) -> bool:
    return isinstance(value, Number) and value.own


def is_number(value: Any) -> bool:
    return isinstance(value, Number | int | float | np.number | np.bool_)


def compute(function: Callable[..., Any], least: int, *values: Any, own: bool = False) -> Number:
    """`function` of the `values`, all widened to one kind of at least the rank `least`."""
    rank, own = max(least, *map(rank_of, values)), own or any(map(is_own, values))
    with np.errstate(all="ignore"):
        result = function(*(Number(value, rank, own).held for value in values))
    return Number(result, rank_of(result), own)


def _shift_right(value: Any, by: Any) -> Any:
    if value.dtype == np.int32:
        return value.view(np.uint32) >> by.view(np.uint32)
    return value >> by


def _install(name: str, function: Callable[..., Any], least: int) -> None:
    def forward(self: Number, *other: Any) -> Any:
        return (
            compute(function, least, self, *other) if all(map(is_number, other)) else NotImplemented
        )

    def backward(self: Number, other: Any) -> Any:
        return compute(function, least, other, self) if is_number(other) else NotImplemented

    setattr(Number, f"__{name}__", forward)
    setattr(Number, f"__r{name}__", backward)


for _least, _names in {
    TEST: "and or xor invert",
    WHOLE: "add sub mul floordiv mod lshift neg pos abs lt le gt ge eq ne",
    REAL: "truediv",
}.items():
    for _name in _names.split():
        _install(_name, getattr(operator, f"__{_name}__"), _least)
_install("rshift", _shift_right, WHOLE)
