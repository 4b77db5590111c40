"""A setting is a model with a value for each of its parameters that applies."""

import inspect
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from numbers import Integral

from vod_engine.base.errors import InputError, unknown
from vod_engine.base.parameters import Parameter, Value
from vod_engine.learners import find_learner, learners
from vod_engine.learners.guards import guard
from vod_engine.learners.learner import Learner
from vod_engine.rules.layout import Field
from vod_engine.rules.source import LearnerError

MAX_TABLE_ROWS = 2**16


def all_parameters() -> dict[str, Parameter]:
    """Every model's parameters by name, in the order of their first declaration."""
    found: dict[str, Parameter] = {}
    for learner in learners().values():
        for parameter in learner.parameters:
            found.setdefault(parameter.name, parameter)
    return found


@dataclass(frozen=True, init=False)
class Setting:
    """A `model` with the `given` parameters, as in `Setting("coordinatex", alpha=0.4)`.

    Parameters left out take their defaults. A real one may be a range, as in `alpha=(0.2, 0.6)`,
    from which each player of each game draws its own value, uniformly.
    """

    model: str
    """The learner's name."""
    items: tuple[tuple[str, Value], ...]
    """The parameters' names and values, as they were given. A range counts as its middle."""
    drawn: tuple[tuple[str, tuple[float, float]], ...]
    """The names and the ends of those that are ranges."""
    version: str = field(default="", repr=False)
    """Of a user's own learner, so that a setting made after an edit differs from one before it."""

    def __init__(self, /, model: str, **given: object) -> None:
        learner = find_learner(model)
        values = _fill(learner, given)
        for name in given:
            if name not in values:
                raise _ignored(learner, name)
        object.__setattr__(self, "model", learner.name)
        object.__setattr__(self, "items", tuple(values.items()))
        object.__setattr__(self, "version", learner.version)
        ends = ((p.name, p.check_range(given.get(p.name))) for p in learner.parameters)
        object.__setattr__(self, "drawn", tuple((n, e) for n, e in ends if e and e[0] < e[1]))

    def __repr__(self) -> str:
        values = "".join(
            f", {name}={value!r}" for name, value in (dict(self.items) | dict(self.drawn)).items()
        )
        return f"Setting({self.model!r}{values})"

    @property
    def learner(self) -> Learner:
        """The model's declaration."""
        return find_learner(self.model)

    @property
    def values(self) -> dict[str, Value]:
        """By name. If the learner has been edited since, they follow its new parameters."""
        if not self.version or self.version == self.learner.version:
            return dict(self.items)
        kept, given = {}, dict(self.items)
        for each in self.learner.parameters:
            with suppress(InputError, KeyError):
                kept[each.name] = each.check(given[each.name])
        return _fill(self.learner, kept)

    @property
    def given(self) -> dict[str, Value | tuple[float, float]]:
        """`values`, but with the ends of each range."""
        values = self.values
        return values | {name: ends for name, ends in self.drawn if name in values}

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The declarations of the parameters that apply."""
        values = self.values
        return tuple(each for each in self.learner.parameters if each.name in values)

    def replace(self, /, **changes: object) -> "Setting":
        """A copy with `changes`, which may include `model`. Values that still apply carry over."""
        learner = find_learner(str(changes.pop("model", self.model)))
        shared = [each.name for each in self.parameters if each in learner.parameters]
        given = {name: own for name, own in self.given.items() if name in shared} | changes
        kept = {name: given[name] for name in _fill(learner, given) if name in given}
        return Setting(learner.name, **(kept | changes))

    def undrawn(self, varied: Container[str]) -> "Setting":
        """A copy that does not draw the parameters named in `varied`, as a sweep sets those."""
        fixed = {name: self.values[name] for name, _ in self.drawn if name in varied}
        return self.replace(**fixed) if fixed else self

    def rule_values(self) -> dict[str, float]:
        """Every parameter as the number that the rules see."""
        numbers: dict[str, float] = {}
        values = self.values
        for each in self.learner.parameters:
            value = values.get(
                each.name, each.default if each.otherwise is None else each.otherwise
            )
            numbers[each.name] = each.choices.index(value) if isinstance(value, str) else value
        return numbers

    def options(self, players: int) -> tuple[str, ...]:
        """The names of what it chooses between, in a group of so many `players`."""
        return tuple(self.learner.options(self.values, players))

    def rows(self, players: int) -> int:
        """The rows of a plain `Table` with so many `players`, refused if past the limit."""
        rows = self.learner.rows
        if rows is None:
            rows = len(self.options(players))
        return self._allowed(rows(self.values, players) if callable(rows) else rows, 1, players)

    def table_rows(self, table: Field, players: int) -> int:
        """The same for a `table` with a shape of its own, in a group of so many `players`."""
        assert table.shape
        rows = table.shape.rows
        if callable(rows):
            known = self.rule_values() | {"players": players}
            wanted = {name: known[name] for name in inspect.signature(rows).parameters}
            rows = guard(rows, self.learner.path)(**wanted)
        return self._allowed(rows, table.columns or 1, players, f"the table '{table.name}'")

    def _allowed(self, rows: object, columns: int, players: int, what: str = "its tables") -> int:
        title = self.learner.title
        if not isinstance(rows, Integral) or int(rows) < 1:
            raise LearnerError(
                f"{title} gives {what} {rows!r} rows with {players} players. "
                "Make that a whole number, 1 or more."
            )
        if (entries := int(rows) * columns) > MAX_TABLE_ROWS:
            sizes = [each.name for each in self.parameters if isinstance(each.default, int)]
            fix = " or ".join(sizes) or f"the size of {what}"
            raise InputError(
                f"{title} would need {_power_of_two(entries)} table entries with {players} "
                f"players, past the limit of 2^16. Lower {fix}."
            )
        return int(rows)


def _power_of_two(number: int) -> str:
    return f"2^{number.bit_length() - 1}" if number.bit_count() == 1 else f"{number:,}"


def _fill(learner: Learner, given: Mapping[str, object]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for each in learner.parameters:
        if each.applies(values):
            value = given.get(each.name, each.default)
            if ends := each.check_range(value):
                if not each.is_real:
                    raise InputError(f"{each.name} is a whole number, so it cannot be a range.")
                value = sum(ends) / 2
            values[each.name] = each.check(value)
    return values


def _ignored(learner: Learner, name: str) -> InputError:
    own = {each.name: each for each in learner.parameters}
    if name in own and (only_with := own[name].only_with):
        return InputError(
            f"{name} applies only when {only_with[0]} is {' or '.join(only_with[1])}. "
            f"Leave it out, or change {only_with[0]}."
        )
    if name in all_parameters():
        return InputError(f"{name} does not apply to {learner.name}. Leave it out.")
    return unknown("parameter", name, own)


def digests_of(settings: Iterable[Setting]) -> dict[str, str]:
    """By name, for the users' own learners among these."""
    return {each.model: digest for each in settings if (digest := each.learner.digest)}
