"""What the data says about one parameter."""

from dataclasses import dataclass

from vod_engine.base.parameters import Parameter, Value
from vod_engine.search.space import levels

# As shares of the searched range: what counts as its end, and as nearly all of it.
END, MOST = 0.001, 0.8


@dataclass(frozen=True)
class Interval:
    """The values of one parameter that the data does not rule out, at 95%."""

    parameter: Parameter
    """Its declaration."""
    best: Value
    """Its value in the best setting."""
    values: tuple[Value, ...]
    """A real's lowest and highest, otherwise all of them."""

    @property
    def ends(self) -> tuple[float, float]:
        """The lowest and the highest; NaN for a choice."""
        if self.parameter.choices:
            return float("nan"), float("nan")
        return float(self.values[0]), float(self.values[-1])

    @property
    def share(self) -> float:
        """How much of what was searched it covers, from 0 to 1."""
        if self.parameter.is_real:
            low, high = self.parameter.span
            return (self.ends[1] - self.ends[0]) / (high - low or 1)
        return (len(self.values) - 1) / max(len({*levels(self.parameter), self.best}) - 1, 1)

    @property
    def note(self) -> str:
        """A warning if it is `not identified`, `at a bound` or `open` at one end of the search."""
        if self.share >= MOST:
            return "not identified"
        if self.parameter.choices:
            return ""
        low, high = self.parameter.span
        near = END * (high - low)
        if not low + near < float(self.best) < high - near:
            return "at a bound"
        # The search's range cuts the interval short, unless no further value is allowed.
        if self.ends[1] >= high - near and high < self.parameter.high:
            return "open above"
        cut = self.parameter.usual and self.ends[0] <= low + near and low > self.parameter.low
        return "open below" if cut else ""

    def __str__(self) -> str:
        if self.parameter.is_real:
            return "{:.3g} to {:.3g}".format(*self.ends)
        return ", ".join(map(str, self.values))
