"""A setting is a model with a value for each of its parameters that applies."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from vod_engine.base.errors import InputError, unknown
from vod_engine.base.parameters import Parameter, Value
from vod_engine.learners import find_learner, learners
from vod_engine.learners.learner import Learner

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
    """`Setting("coordinatex", alpha=0.4)`. Parameters left out take their defaults."""

    model: str
    items: tuple[tuple[str, Value], ...]

    def __init__(self, /, model: str, **given: object) -> None:
        learner = find_learner(model)
        values = _fill(learner, given)
        for name in given:
            if name not in values:
                raise _ignored(learner, name)
        object.__setattr__(self, "model", learner.name)
        object.__setattr__(self, "items", tuple(values.items()))

    def __repr__(self) -> str:
        values = "".join(f", {name}={value!r}" for name, value in self.items)
        return f"Setting({self.model!r}{values})"

    @property
    def learner(self) -> Learner:
        return find_learner(self.model)

    @property
    def values(self) -> dict[str, Value]:
        return dict(self.items)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The declarations of the parameters that apply."""
        values = self.values
        return tuple(each for each in self.learner.parameters if each.name in values)

    def replace(self, /, **changes: object) -> "Setting":
        """A copy with changes, which may include `model`. Values that still apply carry over."""
        learner = find_learner(str(changes.pop("model", self.model)))
        shared = [each.name for each in self.parameters if each in learner.parameters]
        kept = {name: self.values[name] for name in shared}
        return Setting(learner.name, **(_fill(learner, kept | changes) | changes))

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
        return tuple(self.learner.options(self.values, players))

    def rows(self, players: int) -> int:
        """The rows in each of the learner's tables, refused if they are past the limit."""
        learner = self.learner
        rows = learner.rows(self.values, players) if learner.rows else len(self.options(players))
        if rows > MAX_TABLE_ROWS:
            sizes = [each.name for each in self.parameters if isinstance(each.default, int)]
            raise InputError(
                f"{learner.title} would need 2^{rows.bit_length() - 1} table entries with "
                f"{players} players, past the limit of 2^16. Lower {' or '.join(sizes)}."
            )
        return rows


def _fill(learner: Learner, given: Mapping[str, object]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for each in learner.parameters:
        if each.applies(values):
            values[each.name] = each.check(given.get(each.name, each.default))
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
