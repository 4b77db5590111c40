"""A sweep's results as columns, and the summaries that views and figures draw."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError, unknown
from vod_engine.simulation.scores import fit_by_condition, human_values
from vod_engine.studies.study import Study
from vod_engine.sweep.columns import EMPTY, value_text
from vod_engine.sweep.grid import Grid
from vod_engine.sweep.leaders import Leader

if TYPE_CHECKING:
    import pandas as pd

DECIMALS = 6
Filter = tuple[float | None, float | None] | Collection[str] | str
"""The ends of a range of numbers (None is open), some choices, or a part of an id."""


@dataclass(frozen=True, eq=False)
class Summary:
    """A figure over the finished rows, by the values of one or two parameters."""

    labels: tuple[list[str], ...]
    """For each parameter, its values, or spans of them if it has very many."""
    count: Array
    """The finished rows in each cell."""
    mean: Array
    """Their mean. It is NaN where there is no row yet, as are `sd` and `best`."""
    sd: Array
    """Their standard deviation."""
    best: Array
    """The lowest RMSE, NRMSE or `nobody`; the highest of any other figure."""
    best_row: Array
    """-1 where there is no row yet."""


class Sweep:
    """A grid's results. One thread may read them while another fills them in."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        """What was swept."""
        self.figures = np.full((len(grid.figure_names), grid.size), np.nan)
        """By `grid.figure_names` and row; NaN until the row is done."""
        self.done = np.zeros(grid.size, bool)
        """A flag a row, set only once all its figures are in."""
        self.leaders: tuple[Leader, ...] = ()
        """Best first by their fresh scores, once the sweep has finished."""
        self.finished = False
        """Whether every row is done and the leaders have been scored."""

    @property
    def names(self) -> tuple[str, ...]:
        """The columns of fits.csv."""
        return ("id", *self.grid.columns, "stream", *self.grid.figure_names)

    def score(self, study: Study, rows: Array, values: Array, means: Array | None = None) -> None:
        """Fit `rows` that are like `study`, given their `values` by row, condition and pattern.

        `means` are those of the other measures, by row and column.
        """
        fits = np.roll(fit_by_condition(values, human_values(study)), 1, axis=1)
        padded = np.full((*values.shape[:2], len(self.grid.patterns)), np.nan)
        padded[..., : values.shape[2] - 1], padded[..., -1] = values[..., :-1], values[..., -1]
        parts = [fits, padded] if means is None else [fits, padded, means]
        self.store(rows, np.hstack([part.reshape(len(rows), -1) for part in parts]))

    def store(self, rows: Array, figures: Array) -> None:
        """Take in the `figures` of these `rows`, and mark them as done."""
        # Rounded as on disk, so that a resumed sweep is the same as an unbroken one.
        self.figures[:, rows] = figures.round(DECIMALS).T
        self.done[rows] = True

    def numbers(self, name: str) -> Array:
        """The column `name`, NaN where empty. Choices count from 0, and ids by their row."""
        if name in self.grid.figure_names:
            return np.asarray(self.figures[self.grid.figure_names.index(name)])
        if name in self.grid.columns:
            return self.grid.columns[name].numbers()
        if name in ("id", "stream"):
            return np.arange(self.grid.size)
        raise unknown("column", name, self.names)

    def text(self, row: int, name: str) -> str:
        """The cell in this `row` of the column `name`, as a table shows it."""
        if name in self.grid.figure_names:
            figure = self.numbers(name)[row]
            return "" if np.isnan(figure) else f"{figure:.2f}"
        if name == "id":
            return self.grid.row_ids(np.array([row]))[0]
        value = row if name == "stream" else self.grid.columns[name].value(row)
        return "" if value is None else value_text(value if name != "stream" else int(value))

    def order(
        self, by: str = "rmse", descending: bool = False, where: Mapping[str, Filter] | None = None
    ) -> Array:
        """The finished rows, sorted, with empty cells last.

        Args:
            by: The column to sort by.
            descending: Whether the highest comes first.
            where: Filters by column, as for `passing`.
        """
        rows = np.flatnonzero(self.passing(where))
        keys = self.numbers(by)[rows]
        return rows[np.argsort(-keys if descending else keys, kind="stable")]

    def passing(self, where: Mapping[str, Filter] | None = None) -> Array:
        """A flag a row: finished, and within the `Filter` that `where` has for each column."""
        kept = self.done.copy()
        for name, wanted in (where or {}).items():
            column = self.grid.columns.get(name)
            if name == "id":
                kept &= self._ids_with(str(wanted).strip().lower())
            elif column and column.is_choice:
                chosen = np.isin(column.levels, [wanted] if isinstance(wanted, str) else [*wanted])
                kept &= np.append(chosen, False)[column.codes]
            elif isinstance(wanted, str):
                raise InputError(f"{name} holds numbers, so filter it by a low and a high end.")
            else:
                low, high = wanted
                numbers = self.numbers(name)
                kept &= numbers >= (-np.inf if low is None else float(low))
                kept &= numbers <= (np.inf if high is None else float(high))
        return kept

    def _ids_with(self, part: str) -> Array:
        chunks = np.array_split(np.arange(self.grid.size), self.grid.size // 20_000 + 1)
        found = ([part in own.lower() for own in self.grid.row_ids(rows)] for rows in chunks)
        return np.concatenate([np.array(flags, bool) for flags in found])

    def effect(
        self, name: str, figure: str = "rmse", where: Mapping[str, Filter] | None = None
    ) -> Summary:
        """A figure by the values of one parameter, over all values of the others.

        Args:
            name: The parameter.
            figure: A column of results, such as "rmse" or "symmetric_turns_3".
            where: Filters by column, as for `passing`.
        """
        return self._summary([name], figure, where, 24)

    def heat_map(
        self, x: str, y: str, figure: str = "rmse", where: Mapping[str, Filter] | None = None
    ) -> Summary:
        """A figure by the values of two parameters. Its arrays and labels are by y, then x.

        Args:
            x: The parameter across.
            y: The parameter up.
            figure: As for `effect`.
            where: Filters by column, as for `passing`.
        """
        return self._summary([y, x], figure, where, 100)

    def _summary(
        self, names: list[str], figure: str, where: Mapping[str, Filter] | None, most: int
    ) -> Summary:
        values = self.numbers(figure)
        kept = self.passing(where) & ~np.isnan(values)
        cells, labels = np.zeros(self.grid.size, np.intp), []
        for name in names:
            bins, own = self._bins(name, most)
            kept &= bins != EMPTY
            cells = cells * len(own) + bins
            labels.append(own)
        rows, shape = np.flatnonzero(kept), [len(own) for own in labels]
        cells, values, size = cells[rows], values[rows], int(np.prod(shape))
        count = np.bincount(cells, minlength=size)
        divisor = np.where(count > 0, count, np.nan)
        mean = np.bincount(cells, values, size) / divisor
        sd = np.sqrt(np.bincount(cells, (values - mean[cells]) ** 2, size) / divisor)
        sign = 1 if lower_is_better(figure) else -1
        lowest, best_row = np.full(size, np.inf), np.full(size, -1)
        np.minimum.at(lowest, cells, sign * values)
        winners = sign * values == lowest[cells]
        best_row[cells[winners]] = rows[winners]
        best = np.where(count > 0, sign * lowest, np.nan)
        arrays = (each.reshape(shape) for each in (count, mean, sd, best, best_row))
        return Summary(tuple(labels), *arrays)

    def _bins(self, name: str, most: int) -> tuple[Array, list[str]]:
        if name not in self.grid.columns:
            raise InputError(f"{name} is not in this sweep. Use: {', '.join(self.grid.columns)}.")
        column = self.grid.columns[name]
        if len(column.levels) <= most:
            levels = column.levels.tolist()
            short = levels if column.is_choice else [value_text(float(f"{x:.5g}")) for x in levels]
            distinct = len(set(short)) == len(levels)
            return column.codes, short if distinct else [value_text(level) for level in levels]
        bins = np.arange(len(column.levels)) * most // len(column.levels)
        spans = np.split(column.levels, np.flatnonzero(np.diff(bins)) + 1)
        ends = (dict.fromkeys(f"{end:.4g}" for end in span[[0, -1]]) for span in spans)
        return np.append(bins, EMPTY)[column.codes], ["–".join(own) for own in ends]

    def table(self) -> "pd.DataFrame":
        """The finished rows, as in fits.csv."""
        import pandas as pd

        rows = np.flatnonzero(self.done)
        table: dict[str, object] = {"id": self.grid.row_ids(rows)}
        for name in self.names[1:]:
            column = self.grid.columns.get(name)
            if column and column.is_choice:
                table[name] = np.array([*column.levels.tolist(), None])[column.codes[rows]]
            else:
                table[name] = self.numbers(name)[rows]
        return pd.DataFrame(table)


def lower_is_better(figure: str) -> bool:
    return figure.endswith("rmse") or "_mean_nobody" in figure
