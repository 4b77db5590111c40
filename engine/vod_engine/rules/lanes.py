"""The vocabulary that learners are written in.

A rule is written for one game, but runs on many at once, each in its own *lane* of a vector. The
bodies here say what each operation means. `vod_engine.kernel` turns the same operations into the
processor's vector instructions, and is imported only when a game is played.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

import numpy as np

Lanes = Any
"""A number in a rule, or an array of them outside one."""

Real = Annotated[float, "real"]
"""A 32-bit float a game."""
Whole = Annotated[int, "whole"]
"""A 32-bit integer a game. It wraps on overflow, and `>>` shifts zeros in."""
Table = Annotated[Lanes, "table"]
"""A real for each option, or as many as the learner's `rows` says. See also `table`."""
LateTable = Annotated[Lanes, "late table"]
"""A table that `learn` writes once, in a different row for each game, and does not read afterwards.

The write may wait for the round's end, where it holds up no arithmetic.
"""
Note = Annotated[Lanes, "note"]
"""Written for the step-through and never read by the rules, so it costs nothing in a sweep."""
Notes = Annotated[Lanes, "notes"]
"""A note for each option that the learner weighs."""

Function = TypeVar("Function", bound=Callable[..., Any])
COMPILED: list[Callable[..., Any]] = []


@dataclass(frozen=True)
class Shape:
    rows: int | Callable[..., int]
    columns: int | None


def table(rows: int | Callable[..., int], columns: int | None = None) -> Any:
    """Declare a table of reals, as in `worth = table(4, 2)`.

    Args:
        rows: A number, or a function whose arguments are named after `players` or whole-number
            parameters, such as `lambda players: players + 1`.
        columns: A number, for a table that is read as `me.worth[row, column]`.
    """
    return Shape(rows, columns)


def compiled(function: Function) -> Function:
    """Mark a `function` that the game loop calls. A learner's helpers need no mark."""
    COMPILED.append(function)
    return function


def where(condition: Lanes, yes: Lanes, no: Lanes) -> Lanes:
    """`yes` if `condition` holds, and otherwise `no`. Both are worked out."""
    return np.where(condition, yes, no)


def to_real(value: Lanes) -> Lanes:
    """`value` as a 32-bit float."""
    return np.asarray(value).astype(np.float32)


def to_whole(value: Lanes) -> Lanes:
    """`value` as a 32-bit integer, rounded towards zero."""
    return np.asarray(value).astype(np.int32)


def sqrt(value: Lanes) -> Lanes:
    """The square root of `value`."""
    return np.sqrt(to_real(value))


def floor(value: Lanes) -> Lanes:
    return np.floor(to_real(value))


def count_bits(value: Lanes) -> Lanes:
    """How many bits of `value` are set: of a round's volunteers, how many there were."""
    return to_whole(np.bitwise_count(to_whole(value).view(np.uint32)))


def bits_of(value: Lanes) -> Lanes:
    return value.view(np.int32)


def from_bits(value: Lanes) -> Lanes:
    return value.view(np.float32)


def maximum(first: Lanes, second: Lanes) -> Lanes:
    """The larger of `first` and `second`, or NaN if either is."""
    return np.asarray(np.maximum(first, second))


def minimum(first: Lanes, second: Lanes) -> Lanes:
    """The smaller of `first` and `second`, or NaN if either is."""
    return np.asarray(np.minimum(first, second))


INSTRUCTIONS = (
    where, to_real, to_whole, sqrt, floor, count_bits, bits_of, from_bits, maximum, minimum
)  # fmt: skip
"""What the kernel knows by itself. Everything else is written with these."""

# The C library's exp and log take one game at a time, and their last digit varies by platform.
LOG_2 = 0.6931471805599453


def exp(value: Lanes) -> Lanes:
    """e to the power of `value`, which is held within ±80. Good to five digits."""
    held = where(value < -80.0, -80.0, value)
    held = where(held > 80.0, 80.0, held)
    doublings = to_whole(held * (1 / LOG_2) + 127.5)
    x = held - to_real(doublings - 127) * LOG_2
    series = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120)))))
    return to_real(series * from_bits(doublings << 23))


def log(value: Lanes) -> Lanes:
    """The natural logarithm of a positive `value`. Good to five decimals."""
    bits = bits_of(to_real(value))
    mantissa = from_bits((bits & 0x7FFFFF) | 0x3F800000)
    x = (mantissa - 1) / (mantissa + 1)
    square = x * x
    series = x * (2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7 + square * (2 / 9)))))
    return to_real(series + to_real((bits >> 23) - 127) * LOG_2)
