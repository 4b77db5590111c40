"""A sweep's heat map and effects, fit for a paper."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vod_engine.base.errors import InputError
from vod_engine.comparison.palette import series_colour
from vod_engine.figures import INK, PAGE_WIDTH, paper_style
from vod_engine.sweep.results import Filter, Sweep, lower_is_better

__all__ = ["effects_figure", "heat_map_figure"]

MAX_TICKS = 11
MAX_WRITTEN = 12


def _ticks(labels: Sequence[str], most: int = MAX_TICKS) -> tuple[range, Sequence[str]]:
    step = -(-len(labels) // most)
    return range(0, len(labels), step), labels[::step]


def _label_x(axes: Axes, labels: Sequence[str], room: int) -> None:
    """`room` is how many letters fit side by side."""
    places, shown = _ticks(labels, min(MAX_TICKS, room // 4))
    crowded = len(shown) * (max(map(len, shown)) + 1) > room
    axes.set_xticks(places, shown, rotation=30 * crowded, ha="right" if crowded else "center")


def heat_map_figure(
    sweep: Sweep,
    x: str,
    y: str,
    figure: str = "rmse",
    *,
    best: bool = False,
    where: Mapping[str, Filter] | None = None,
) -> Figure:
    """A figure over two parameters, as colour. Brighter is better.

    Args:
        sweep: The results.
        x: The parameter across.
        y: The parameter up.
        figure: A column of results, such as "rmse".
        best: Show the best over the other parameters, and not their mean.
        where: Filters by column, as for `Sweep.passing`.
    """
    summary, title = sweep.heat_map(x, y, figure, where), sweep.grid.title
    cells = summary.best if best else summary.mean
    with paper_style():
        drawing = Figure((4.8, 3.6))
        axes = drawing.subplots()
        colours = "viridis_r" if lower_is_better(figure) else "viridis"
        image = axes.imshow(cells, colours, aspect="auto", origin="lower", interpolation="nearest")
        if max(cells.shape) <= MAX_WRITTEN:
            lightness = image.to_rgba(cells)[..., :3] @ [0.3, 0.59, 0.11]
            for row, column in np.argwhere(~np.isnan(cells)).tolist():
                ink = INK if lightness[row, column] > 0.5 else "white"
                text = f"{cells[row, column]:.{2 if figure.endswith('r2') else 1}f}"
                axes.text(column, row, text, color=ink, size=6.5, ha="center", va="center")
        _label_x(axes, summary.labels[1], 55)
        axes.set_yticks(*_ticks(summary.labels[0]))
        axes.set(xlabel=title(x), ylabel=title(y))
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        drawing.colorbar(
            image, label=textwrap.fill(f"{'Best' if best else 'Mean'} {title(figure)}", 55)
        )
    return drawing


def effects_figure(
    sweep: Sweep,
    names: Sequence[str] = (),
    figure: str = "rmse",
    *,
    where: Mapping[str, Filter] | None = None,
) -> Figure:
    """A panel for each parameter's effect.

    Args:
        sweep: The results.
        names: The parameters; by default all that vary.
        figure: A column of results, such as "rmse".
        where: Filters by column, as for `Sweep.passing`.
    """
    names = names or sweep.grid.varied
    if not names:
        raise InputError("No parameter varies in this sweep, so it has no effects to draw.")
    columns = min(len(names), 4)
    rows = -(-len(names) // columns)
    with paper_style():
        drawing = Figure((min(PAGE_WIDTH, 1.5 + 2 * columns), 1.8 * rows + 0.4))
        grid = drawing.subplots(rows, columns, sharey=True, squeeze=False)
        for axes in grid.flat[len(names) :]:
            axes.set_visible(False)
        for axes, name in zip(grid.flat, names, strict=False):
            effect = sweep.effect(name, figure, where)
            places = np.arange(len(effect.mean))
            line = "none" if sweep.grid.columns[name].is_choice else "-"
            mean = axes.errorbar(
                places, effect.mean, effect.sd, color=series_colour(0), marker="o", ms=3, ls=line,
                lw=1, elinewidth=0.5,
            )  # fmt: skip
            (best,) = axes.plot(places, effect.best, "D", color=series_colour(1), ms=2.5)
            _label_x(axes, effect.labels[0], 26)
            axes.set(title=sweep.grid.title(name), xlim=(-0.5, len(places) - 0.5))
            axes.grid(axis="y", color="#E6E8EB", linewidth=0.5)
        for axes in grid[:, 0]:
            axes.set_ylabel(textwrap.fill(sweep.grid.title(figure), 24))
        keys = ["Mean ± SD over settings", "Best setting"]
        drawing.legend([mean, best], keys, loc="outside lower center", ncols=2)
    return drawing
