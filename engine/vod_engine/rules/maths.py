"""Python's `math` for numbers that differ from game to game, written as rules themselves.

The C library takes one game at a time, and its last digit varies by platform. These are good to
about five digits, and give the same bits everywhere.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from vod_engine.rules import lanes
from vod_engine.rules.lanes import LOG_2, Lanes, exp, floor, sqrt, to_real


def log(x: Lanes) -> Lanes:
    x = to_real(x)
    if 0 < x < math.inf:
        return lanes.log(x)
    return -math.inf if x == 0 else math.nan if x < 0 else x


def whole_power(base: Lanes, exponent: Lanes) -> Lanes:
    """By repeated squaring, and without the exponent's sign."""
    result, left = 1, abs(exponent)
    while left > 0:
        if left & 1:
            result *= base
        base, left = base * base, left >> 1
    return result


def power_of_wholes(base: Lanes, exponent: Lanes) -> Lanes:
    assert exponent >= 0, "A whole number has no negative powers, so write 2.0 ** n for 2 ** n."
    return whole_power(base, exponent)


def power(base: Lanes, exponent: Lanes) -> Lanes:
    base, exponent = to_real(base), to_real(exponent)
    if exponent == floor(exponent) and abs(exponent) < 2**24:
        size = whole_power(base, lanes.to_whole(exponent))
        return 1 / size if exponent < 0 else size
    if base == 0:
        return 0.0 if exponent > 0 else math.inf
    return exp(exponent * log(base))


def tanh(x: Lanes) -> Lanes:
    return x - x * x * x / 3 if abs(x) < 0.05 else 1 - 2 / (exp(2 * x) + 1)


def sin(x: Lanes) -> Lanes:
    half_turns = floor(x / math.pi + 0.5)
    x = x - half_turns * math.pi
    s = x * x
    size = x * (1 - s / 6 * (1 - s / 20 * (1 - s / 42 * (1 - s / 72 * (1 - s / 110)))))
    return -size if half_turns % 2 else size


def erf(x: Lanes) -> Lanes:
    """Abramowitz and Stegun 7.1.26."""
    t = 1 / (1 + 0.3275911 * abs(x))
    tail = 0.254829592 + t * (
        -0.284496736 + t * (1.421413741 + t * (t * 1.061405429 - 1.453152027))
    )
    size = 1 - t * tail * exp(-x * x)
    return -size if x < 0 else size


def nearest(x: Lanes) -> Lanes:
    """A half goes to the even side, as in Python."""
    below = floor(x)
    return below + (x - below > 0.5 or (x - below == 0.5 and below % 2 == 1))


def rounded(x: Lanes, digits: Lanes = None) -> Lanes:
    return int(nearest(x)) if digits is None else nearest(x * 10.0**digits) / 10.0**digits


_BY_NAME: dict[str, Callable[..., Any]] = {
    "exp": lambda x: exp(x),
    "expm1": lambda x: x + x * x / 2 if abs(x) < 0.01 else exp(x) - 1,
    "log": lambda x, base=None: log(x) if base is None else log(x) / log(base),
    "log2": lambda x: log(x) / LOG_2,
    "log10": lambda x: log(x) / math.log(10),
    "log1p": lambda x: x - x * x / 2 if abs(x) < 0.01 else log(1 + x),
    "sqrt": lambda x: sqrt(x),
    "hypot": lambda x, y: sqrt(to_real(x) * x + to_real(y) * y),
    "tanh": tanh,
    "sin": sin,
    "cos": lambda x: sin(x + math.pi / 2),
    "fabs": lambda x: abs(to_real(x)),
    "floor": lambda x: int(floor(x)),
    "ceil": lambda x: -int(floor(-x)),
    "trunc": lambda x: int(x),
    "copysign": lambda x, y: -abs(x) if lanes.bits_of(to_real(y)) < 0 else abs(x),
    "isnan": lambda x: x != x,
    "isinf": lambda x: abs(x) == math.inf,
    "isfinite": lambda x: abs(x) < math.inf,
}
STAND_INS: dict[Any, Callable[..., Any]] = {
    **{getattr(module, name): rule for name, rule in _BY_NAME.items() for module in (math, np)},
    math.pow: power,
    math.erf: erf,
    round: rounded,
    float: lambda x: to_real(x),
}
"""By the function that a rule names, the one that runs."""
