"""A parameter is declared once; forms, flags, validation and table columns derive from it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real

from vod_engine.base.errors import InputError, unknown
from vod_engine.base.numbers import ambiguous, readings

Value = float | int | str


@dataclass(frozen=True)
class Parameter:
    """A real number, a whole number or a choice, according to the type of its default."""

    name: str
    """Its field, its flag, its key in a study and its column in a sweep."""
    label: str
    """What a form calls it."""
    default: Value
    """A float for a real number, an int for a whole number, or one of `choices`."""
    help: str
    """A sentence on what it does."""
    symbol: str = ""
    """Its letter in the equations."""
    low: float = 0
    """The least that is allowed."""
    high: float = 1
    """The most that is allowed."""
    above_low: bool = False
    """The lower bound itself is not allowed."""
    usual: tuple[float, float] | None = None
    """The range that sliders and searches cover, where the allowed one is too wide."""
    choices: tuple[str, ...] = ()
    """The words to choose between, in lower case."""
    only_with: tuple[str, tuple[str, ...]] | None = None
    """Applies only while the named earlier choice has one of these values."""
    otherwise: Value | None = None
    """What the rules see while it does not apply, if not the default."""

    @property
    def is_real(self) -> bool:
        """Whether it is a real number."""
        return isinstance(self.default, float)

    @property
    def title(self) -> str:
        """The label and the symbol."""
        return f"{self.label} {self.symbol}".strip()

    @property
    def span(self) -> tuple[float, float]:
        """The usual range, every point of which is allowed."""
        step = (self.high - self.low) / 100 if self.above_low else 0
        return self.usual or (self.low + step, self.high)

    @property
    def allowed(self) -> str:
        """What it may be, in words."""
        if self.choices:
            return "one of " + ", ".join(self.choices)
        low, high = (f"{x:,}" if isinstance(x, int) else f"{x:,g}" for x in (self.low, self.high))
        kind = "a number" if self.is_real else "a whole number"
        if self.above_low:
            return f"{kind} above {low} and at most {high}"
        return f"{kind} from {low} to {high}"

    def applies(self, values: Mapping[str, Value]) -> bool:
        """Whether it has any effect, given the `values` of the other parameters."""
        return self.only_with is None or values.get(self.only_with[0]) in self.only_with[1]

    def check(self, value: object) -> Value:
        """`value` in this parameter's own type. Text is read as a user would type it."""
        if self.choices:
            choice = str(value).strip().lower()
            if choice not in self.choices:
                raise unknown(self.name, value, self.choices)
            return choice
        numbers = [each for each in _as_numbers(value) if self._allows(each)]
        if len(numbers) > 1:
            raise ambiguous(self.name, str(value), *numbers)
        if not numbers:
            shown = repr(value) if isinstance(value, str) else value
            raise InputError(f"{self.name} is {shown}, but must be {self.allowed}.")
        return float(numbers[0]) if self.is_real else int(numbers[0])

    def check_range(self, value: object) -> tuple[float, float] | None:
        """The ends of `value` if it is a range, such as (0.2, 0.6) or "0.2..0.6", and else None."""
        ends = re.split(r"\.\.|\bto\b|–", value) if isinstance(value, str) else value
        if self.choices or not isinstance(ends, list | tuple) or len(ends) != 2:
            return None
        low, high = (float(self.check(end)) for end in ends)
        if low > high:
            raise InputError(f"The range of {self.name} runs backwards. Put its lower end first.")
        return low, high

    def _allows(self, number: float) -> bool:
        within = self.low <= number <= self.high and not (self.above_low and number == self.low)
        return within and (self.is_real or number == int(number))

    def typed(self, value: Value) -> str:
        """`value` as text that `check` reads back without asking."""
        text = f"{value:.10g}" if isinstance(value, float) else str(value)
        return text + "0" * (sum(map(self._allows, readings(text))) > 1)


def settle_fields(instance: object, *parameters: Parameter) -> None:
    """Check a frozen instance's fields, and hold each as a plain Python value."""
    for each in parameters:
        object.__setattr__(instance, each.name, each.check(getattr(instance, each.name)))


def _as_numbers(value: object) -> list[float]:
    if isinstance(value, str):
        return readings(value)
    if isinstance(value, bool) or not isinstance(value, Real):
        return []
    return [int(value) if isinstance(value, Integral) else float(value)]
