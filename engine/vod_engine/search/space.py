"""The settings that a search may try."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError, unknown
from vod_engine.base.parameters import Parameter, Value
from vod_engine.studies.setting import Setting

MAX_SHAPES = 256
MAX_LEVELS = 24
# A larger table is slow to fill, and a game is too short to visit much of it.
MAX_SEARCHED_ROWS = 1024
DIGITS = 4


def to_shares(places: Array | float) -> Array:
    """From places in the unit cube to shares of the parameters' usual ranges."""
    # A range is searched more finely near its ends: a rate of 0.01 or 0.99 is a world apart
    # from one of 0 or 1, while 0.5 and 0.51 are alike.
    return np.asarray(np.sin(places * np.pi / 2) ** 2)


def to_places(shares: Array) -> Array:
    return np.asarray(np.arcsin(np.sqrt(shares)) * 2 / np.pi)


def value_at(parameter: Parameter, places: Array | float) -> Array:
    return np.asarray(np.interp(to_shares(places), (0, 1), parameter.span))


def rounded_at(parameter: Parameter, place: float) -> float:
    """Rounded, so that what is printed is exactly what is scored."""
    return float(np.clip(float(f"{value_at(parameter, place):.{DIGITS}g}"), *parameter.span))


def place_of(parameter: Parameter, values: Array | float) -> Array:
    return to_places(np.asarray(np.interp(values, parameter.span, (0, 1))))


@dataclass(frozen=True)
class Shape:
    """A setting with its choices and whole numbers settled. Its free reals span a unit cube."""

    setting: Setting
    reals: tuple[Parameter, ...]
    rows: int
    """Of each of its tables."""

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.rows, *(value for _, value in self.setting.items if isinstance(value, int))

    def values(self, points: Array) -> dict[str, Array]:
        """From points by (..., real) to each parameter's values."""
        return {each.name: value_at(each, points[..., n]) for n, each in enumerate(self.reals)}

    def locate(self, values: Mapping[str, Any], count: int = 1) -> Array:
        """So many points, from each real's value or values."""
        points = np.zeros((count, len(self.reals)))
        for axis, each in enumerate(self.reals):
            points[:, axis] = place_of(each, values[each.name])
        return points

    def adopt(self, other: "Shape", points: Array) -> Array:
        """Another shape's points in this one. A real that it lacks has the value its rules saw."""
        return self.locate(other.setting.rule_values() | other.values(points), len(points))

    def at(self, point: Array) -> Setting:
        return self.setting.replace(
            **{each.name: rounded_at(each, point[axis]) for axis, each in enumerate(self.reals)}
        )


def levels(parameter: Parameter) -> tuple[Value, ...]:
    """The values tried for a choice or a whole number."""
    spaced = np.linspace(*parameter.span, MAX_LEVELS).round().astype(int)
    return parameter.choices or tuple(np.unique(spaced).tolist())


class Space:
    """All of a model's parameters within their usual ranges, but for those that are held."""

    def __init__(self, start: Setting, hold: Collection[str], players: int) -> None:
        values = {each.name: each.default for each in start.learner.parameters} | start.values
        for name in hold:
            if not values:
                raise InputError(f"{start.model} has no parameters, so '{name}' cannot be held.")
            if name not in values:
                raise unknown("parameter to hold:", name, values)
        self.start, self.players = start, players
        self.held = {name: values[name] for name in hold}
        self.ranges = {name: ends for name, ends in start.drawn if name in hold}
        self.free = tuple(each for each in start.learner.parameters if each.name not in hold)

    def free_in(self, setting: Setting) -> tuple[Parameter, ...]:
        return tuple(each for each in self.free if each.name in setting.values)

    def shape(self, wanted: dict[str, Value]) -> Shape | None:
        """The shape with those of these values that apply, unless its tables are too large."""
        values: dict[str, Value] = {}
        for each in self.start.learner.parameters:
            if each.applies(values):
                values[each.name] = (wanted | self.held).get(each.name, each.default)
        ranges = {name: ends for name, ends in self.ranges.items() if name in values}
        setting = Setting(self.start.model, **(values | ranges))
        try:
            rows = setting.rows(self.players)
        except InputError:
            return None
        if rows > max(MAX_SEARCHED_ROWS, self.start.rows(self.players)):
            return None
        return Shape(setting, tuple(each for each in self.free_in(setting) if each.is_real), rows)

    def shapes(self, dice: np.random.Generator) -> list[Shape]:
        """The start's own and, in random order, as good as all others up to MAX_SHAPES."""
        tried = {each.name: levels(each) for each in self.free if not each.is_real}
        picks = dice.integers([len(each) for each in tried.values()], size=(4096, len(tried)))
        own = {name: value for name, value in self.start.items if name in tried}
        found = {self.shape(own): None}
        for pick in dict.fromkeys(map(tuple, picks.tolist())):
            wanted = {name: tried[name][level] for name, level in zip(tried, pick, strict=True)}
            found[self.shape(wanted)] = None
        return [shape for shape in found if shape][:MAX_SHAPES]

    def neighbours(self, shape: Shape) -> Iterator[Shape]:
        """The shapes that differ from this one in one value."""
        for each in self.free_in(shape.setting):
            for level in () if each.is_real else levels(each):
                other = self.shape(shape.setting.values | {each.name: level})
                if other and other != shape:
                    yield other
