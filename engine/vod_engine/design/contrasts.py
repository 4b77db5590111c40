"""The difference in each measure between two conditions or two sets of games."""

import warnings
from dataclasses import astuple, dataclass, fields
from typing import TYPE_CHECKING

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.design.blind_spots import unheeded, unused_forks
from vod_engine.design.question import Side, asked_spans, asking, find_sides, within_games
from vod_engine.design.samples import Sample, take_sample
from vod_engine.games.spans import Span, around_changes
from vod_engine.studies.study import Study

if TYPE_CHECKING:
    import pandas as pd

MAX_GAMES = 1_000_000


@dataclass(frozen=True)
class Difference:
    """One row of contrasts.csv."""

    measure: str
    during: Span
    mean_a: float
    mean_b: float
    difference: float
    low: float
    high: float
    p: float
    games_a: int
    games_b: int
    test: str


@dataclass(frozen=True, eq=False)
class Contrast:
    """What `contrast` returns."""

    study: Study
    """With the question in its `design`."""
    sides: tuple[Side, Side]
    """A and B. Each difference is B's mean less A's."""
    rows: list[Difference]
    """The rows of `table`."""
    notes: list[str]
    """What a reader has to know."""

    @property
    def table(self) -> "pd.DataFrame":
        """contrasts.csv: a row for each range of rounds and measure."""
        import pandas as pd

        names = [each.name for each in fields(Difference)]
        table = pd.DataFrame([astuple(row) for row in self.rows], columns=names)
        (a, b), own = map(str, self.sides), all(side.span for side in self.sides)
        table = table.assign(during=["" if own else str(row.during) for row in self.rows], a=a, b=b)
        return table[["a", "b", *names]]


def _by_unit(values: Array, sessions: Array | None) -> tuple[Array, Array]:
    """Independent units, and a value for each with the games' mean and its standard error."""
    known = np.flatnonzero(~np.isnan(values))
    if sessions is None or not len(known):
        return known, values[known]
    # The t-test of these is the test with cluster-robust standard errors.
    units, unit = np.unique(sessions[known], return_inverse=True)
    mean = values[known].mean()
    return units, mean + np.bincount(unit, values[known] - mean) * len(units) / len(known)


def _difference(measure: str, span: Span, a: Sample, b: Sample, same: str) -> Difference:
    """`same` says what the two sides have in common: "games", a "set", or nothing."""
    from scipy import stats

    first, second = a.values[measure], b.values[measure]
    if same == "games":
        first, second = np.where(np.isnan(first + second), np.nan, [first, second])
    (units_a, x), (units_b, y) = _by_unit(first, a.sessions), _by_unit(second, b.sessions)
    by_session = a.sessions is not None or b.sessions is not None
    shared = same == "games" or (same and a.sessions is not None and b.sessions is not None)
    paired = bool(shared) and np.array_equal(units_a, units_b)
    mean_a, mean_b = (float(own.mean()) if len(own) else np.nan for own in (x, y))
    low = high = p = np.nan
    if min(len(x), len(y)) > 1:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)  # of games that are all alike
            tested = stats.ttest_rel(y, x) if paired else stats.ttest_ind(y, x, equal_var=False)
            (low, high), p = tested.confidence_interval(), tested.pvalue
        if not np.isfinite(tested.statistic):
            low = high = p = np.nan  # games that never differ say nothing of how games differ
    games_a, games_b = (int(np.count_nonzero(~np.isnan(own))) for own in (first, second))
    test = ("paired t" if paired else "Welch t") + " by lab session" * by_session
    figures = mean_a, mean_b, mean_b - mean_a, float(low), float(high), float(p)
    return Difference(measure, span, *figures, games_a, games_b, test)


def contrast(
    study: Study, between: object = None, during: object = None, *, workers: int | None = None,
    progress: Progress | None = None,
) -> Contrast:  # fmt: skip
    """The difference in the mean of every measure, with its 95% interval.

    Args:
        study: Its conditions are played `games` times each. What is left out here comes from its
            `design`.
        between: Two of its conditions, as in ("control", "shock"). "SET:CONDITION" names people's
            games in one of its sets, and an ending such as "@1-30" gives a side its own rounds.
        during: Rounds such as "31-60", or a list of them. By default the whole game, and also
            before and after the first change.
        workers: As for `run`.
        progress: As for `run`.
    """
    study = asking(study, between=between, during=during)
    a, b = sides = find_sides(study, study.design.get("between"))
    if a == b:
        raise InputError(f"Both sides are '{a}'. Name two conditions, or two ranges of rounds.")
    if study.games > MAX_GAMES and not (a.data and b.data):
        raise InputError(f"A contrast plays at most {MAX_GAMES:,} games a side. Lower games.")
    spans = asked_spans(study) or around_changes([a.condition, b.condition])
    same = "" if a.data is not b.data else "games" if a.condition == b.condition else "set"
    rows = []
    for span in [Span()] if a.span and b.span else spans:
        span = within_games(study, sides, span)
        first, second = (
            take_sample(study, side, span, workers=workers, progress=progress) for side in sides
        )
        shared = [name for name in first.values if name in second.values]
        rows += [_difference(name, span, first, second, same) for name in shared]
    played = [side.condition for side in sides if not side.data]
    notes = [*unheeded(study, played), *unused_forks(study)] if played else []
    return Contrast(study, sides, rows, notes)
