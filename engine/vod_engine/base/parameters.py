"""A parameter is declared once; forms, flags, validation and table columns derive from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real

from vod_engine.base.errors import InputError, unknown

Value = float | int | str


@dataclass(frozen=True)
class Parameter:
    """A real number, a whole number or a choice, according to the type of its default."""

    name: str
    label: str
    default: Value
    help: str
    symbol: str = ""
    low: float = 0
    high: float = 1
    above_low: bool = False
    """The lower bound itself is not allowed."""
    usual: tuple[float, float] | None = None
    """The range that sliders and searches cover, where the allowed one is too wide."""
    choices: tuple[str, ...] = ()
    only_with: tuple[str, tuple[str, ...]] | None = None
    """Applies only while the named earlier choice has one of these values."""
    otherwise: Value | None = None
    """What the rules see while it does not apply, if not the default."""

    @property
    def is_real(self) -> bool:
        return isinstance(self.default, float)

    @property
    def title(self) -> str:
        return f"{self.label} {self.symbol}".strip()

    @property
    def span(self) -> tuple[float, float]:
        """The usual range, every point of which is allowed."""
        step = (self.high - self.low) / 100 if self.above_low else 0
        return self.usual or (self.low + step, self.high)

    @property
    def allowed(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        low, high = (f"{x:,}" if isinstance(x, int) else f"{x:,g}" for x in (self.low, self.high))
        kind = "a number" if self.is_real else "a whole number"
        if self.above_low:
            return f"{kind} above {low} and at most {high}"
        return f"{kind} from {low} to {high}"

    def applies(self, values: Mapping[str, Value]) -> bool:
        return self.only_with is None or values.get(self.only_with[0]) in self.only_with[1]

    def check(self, value: object) -> Value:
        """The value in this parameter's own type. Text is read as a user would type it."""
        if self.choices:
            choice = str(value).strip().lower()
            if choice not in self.choices:
                raise unknown(self.name, value, self.choices)
            return choice
        number = _as_number(value)
        if (
            number is None
            or not self.low <= number <= self.high
            or (self.above_low and number == self.low)
            or (not self.is_real and number != int(number))
        ):
            shown = repr(value) if isinstance(value, str) else value
            raise InputError(f"{self.name} is {shown}, but must be {self.allowed}.")
        return float(number) if self.is_real else int(number)


def _as_number(value: object) -> float | None:
    if isinstance(value, str):
        try:
            return int(value) if value.strip().isdigit() else float(value)
        except ValueError:
            return None
    if isinstance(value, bool) or not isinstance(value, Real):
        return None
    return int(value) if isinstance(value, Integral) else float(value)
