"""True against fitted parameters, from `vod recover`."""

from itertools import zip_longest
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vod_engine.comparison.palette import SERIES
from vod_engine.figures.paper import INK, PAGE_WIDTH, paper_style

if TYPE_CHECKING:
    import pandas as pd


def recovery_figure(table: "pd.DataFrame") -> Figure:
    """A panel for each parameter of `table`, which is a `Recovery`'s."""
    parameters = list(table.groupby("parameter", sort=False))
    columns = min(len(parameters), 4 if len(parameters) > 6 else 3)
    rows = -(-len(parameters) // columns)
    with paper_style():
        figure = Figure((PAGE_WIDTH if columns > 1 else 3.5, 2.0 * rows + 0.6))
        grid = figure.subplots(rows, columns, squeeze=False)
        for axes, own in zip_longest(grid.flat, parameters):
            _draw(axes, *own) if own else axes.set_visible(False)
        for axes in grid[:, 0]:
            axes.set_ylabel("Fitted")
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def _draw(axes: Axes, name: object, table: "pd.DataFrame") -> None:
    covered = table["true"].between(table["low"], table["high"])
    kinds = (
        (table[covered], SERIES[0], "o", 0.2, "The 95% interval holds the truth"),
        (table[~covered], SERIES[1], "x", 0.7, "It misses"),
    )
    for own, colour, marker, alpha, label in kinds:
        axes.vlines(own["true"], own["low"], own["high"], colour, lw=0.6, alpha=alpha)
        axes.plot(own["true"], own["fitted"], marker, color=colour, ms=3, mew=0.8, label=label)
    ends = table["low"].min(), table["high"].max()
    axes.plot(ends, ends, color=INK, lw=0.6)
    axes.set(title=f"{name}\n{covered.mean():.0%} covered", xlabel="True")
