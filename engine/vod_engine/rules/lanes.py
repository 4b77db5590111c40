"""The vocabulary that learners are written in.

A learner's rules run on many games at once, so each value holds one number a game (a *lane*), like
a numpy array. The bodies here say what each operation means. `vod_engine.kernel` turns the same
operations into the processor's vector instructions, and is imported only when a game is played.
"""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import numpy as np
import numpy.typing as npt

Lanes = npt.NDArray[Any]
Operand = Lanes | float

Real = Annotated[Lanes, "real"]
"""A 32-bit float a game."""
Whole = Annotated[Lanes, "whole"]
"""A 32-bit integer a game. It wraps on overflow, and `>>` shifts zeros in."""
Table = Annotated[Lanes, "table"]
"""Rows of reals, indexed by an int or by a different row in each game. Rows are not checked."""
LateTable = Annotated[Lanes, "late table"]
"""A table that `learn` writes once, in a different row for each game, and does not read afterwards.

The write may wait for the round's end, where it holds up no arithmetic.
"""
Note = Annotated[Operand, "note"]
"""Written for the step-through and never read by the rules, so it costs nothing in a sweep."""
Notes = Annotated[Lanes, "notes"]
"""A note for each option that the learner weighs."""

Function = TypeVar("Function", bound=Callable[..., Any])
COMPILED: list[Callable[..., Any]] = []


def compiled(function: Function) -> Function:
    """Mark a helper that a learner's rules call."""
    COMPILED.append(function)
    return function


def where(condition: Lanes | bool, yes: Operand, no: Operand) -> Lanes:
    return np.where(condition, yes, no)


def to_real(value: Operand) -> Lanes:
    return np.asarray(value).astype(np.float32)


def to_whole(value: Operand) -> Lanes:
    """Rounds towards zero."""
    return np.asarray(value).astype(np.int32)


def sqrt(value: Lanes) -> Lanes:
    return np.asarray(np.sqrt(value))


def count_bits(value: Lanes) -> Lanes:
    return to_whole(np.bitwise_count(value.view(np.uint32)))


def bits_of(value: Lanes) -> Lanes:
    return value.view(np.int32)


def from_bits(value: Lanes) -> Lanes:
    return value.view(np.float32)


def maximum(first: Operand, second: Operand) -> Lanes:
    return np.asarray(np.maximum(first, second))


def minimum(first: Operand, second: Operand) -> Lanes:
    return np.asarray(np.minimum(first, second))


# The C library's exp and log take one game at a time, and their last digit varies by platform.
LOG_2 = 0.6931471805599453


@compiled
def exp(value: Lanes) -> Lanes:
    """Good to five digits; the argument is held within ±80."""
    held = minimum(maximum(value, -80.0), 80.0)
    doublings = to_whole(held * (1 / LOG_2) + 127.5)
    x = held - to_real(doublings - 127) * LOG_2
    series = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120)))))
    return to_real(series * from_bits(doublings << 23))


@compiled
def log(value: Lanes) -> Lanes:
    """Good to five decimals, for positive values."""
    bits = bits_of(value)
    mantissa = from_bits((bits & 0x7FFFFF) | 0x3F800000)
    x = (mantissa - 1) / (mantissa + 1)
    square = x * x
    series = x * (2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7 + square * (2 / 9)))))
    return to_real(series + to_real((bits >> 23) - 127) * LOG_2)
