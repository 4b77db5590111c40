"""Evidence as one sentence and one bar chart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.lessons.measures import Measure

FIFTHS = ("0–20%", "20–40%", "40–60%", "60–80%", "80–100%")


class Bars(NamedTuple):
    name: str
    values: tuple[float, ...]
    """One a group. NaN draws no bar."""
    colour: str = "accent"


@dataclass(frozen=True)
class Evidence:
    """Without bars it is an outline, which shows what will be measured and gives nothing away."""

    title: str
    groups: Sequence[str]
    bars: Sequence[Bars] = ()
    sentence: str = ""
    unit: str = "%"
    axis: str = ""
    """What the groups are, if their names do not say."""


def spread_outline(measure: Measure) -> Evidence:
    return Evidence("Number of groups", FIFTHS, unit="", axis=measure.title)


def spread_bars(measure: Measure, name: str, counts: Array, colour: str) -> tuple[list[Bars], str]:
    """From the groups in each fifth of the range."""
    sentence = (
        f"In {counts[-1]:,} of {counts.sum():,} groups, {measure.event} nearly all the time. "
        f"In another {counts[0]:,}, that is rare."
    )
    return [Bars(name, floats(counts), colour)], sentence


def floats(values: Sequence[float] | Array) -> tuple[float, ...]:
    return tuple(np.asarray(values, float).tolist())
