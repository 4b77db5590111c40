"""Estimates with intervals, and the rules that turn them into verdicts."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.bootstrap import bootstrap, interval

HOLDS, PARTLY, FAILS, OPEN = "Replicates", "In part", "Does not replicate", "Undecided"


@dataclass(frozen=True)
class Figure:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def mean_of(cls, sample: Array) -> "Figure":
        """By the normal approximation. NaN entries are left out."""
        known = sample[~np.isnan(sample)]
        if len(known) < 2:
            return cls(math.nan, math.nan, math.nan)
        mean, reach = float(known.mean()), 1.96 * float(known.std(ddof=1)) / math.sqrt(len(known))
        return cls(mean, mean - reach, mean + reach)

    @classmethod
    def median_of(cls, sample: Array) -> "Figure":
        """By resampling. NaN entries are left out."""
        known = sample[~np.isnan(sample)]
        if len(known) < 2:
            return cls(math.nan, math.nan, math.nan)
        medians = bootstrap(known[None], median=True)[:, 0]
        return cls(float(np.median(known)), *interval(medians).tolist())

    @classmethod
    def share_of(cls, flags: Array) -> "Figure":
        """In per cent, with Wilson's interval, which holds for rare events too."""
        share, pull = float(flags.mean()), 1.96**2 / len(flags)
        reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
        ends = (100 * (share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
        return cls(100 * share, *(max(end, 0.0) for end in ends))

    @classmethod
    def range_of(cls, draws: Array) -> "Figure":
        """The median and the middle 95% of the draws themselves."""
        return cls(*np.percentile(draws, [50, 2.5, 97.5]).tolist())

    def __sub__(self, other: "Figure") -> "Figure":
        """For independent samples. The two reaches on each side add in quadrature."""
        gap = self.value - other.value
        below = math.hypot(self.value - self.low, other.high - other.value)
        above = math.hypot(self.high - self.value, other.value - other.low)
        return Figure(gap, gap - below, gap + above)

    def widened(self, errors: Array) -> "Figure":
        """With a second, independent source of error, given as draws of the shift that it makes."""
        low, high = interval(errors).tolist()
        return self - Figure(0, -max(high, 0), -min(low, 0))

    def text(self, decimals: int = 1, unit: str = "") -> str:
        if math.isnan(self.value):
            return "too few games"
        value, low, high = (f"{x:z.{decimals}f}" for x in (self.value, self.low, self.high))
        return f"{value}{unit} ({low} to {high})".replace("-", "−")

    def __str__(self) -> str:
        return self.text()


@dataclass(frozen=True)
class Check:
    what: str
    figure: Figure
    wanted: Literal["above", "below", "covers"]
    bound: float

    @property
    def passed(self) -> bool | None:
        """None where the interval lies on both sides of the bound."""
        low, high = self.figure.low, self.figure.high
        if self.wanted == "covers":
            return None if math.isnan(low) else low <= self.bound <= high
        if low > self.bound or high < self.bound:
            return (low > self.bound) == (self.wanted == "above")
        return None


@dataclass(frozen=True)
class Claim:
    section: str
    """Where the thesis makes it."""
    statement: str
    checks: tuple[Check, ...]
    note: str = ""

    @property
    def verdict(self) -> str:
        outcomes = {check.passed for check in self.checks}
        if True in outcomes:
            return HOLDS if len(outcomes) == 1 else PARTLY
        return FAILS if False in outcomes else OPEN
