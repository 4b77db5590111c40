"""The LNI of sets of games, side by side."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from vod_engine.base.arrays import Array
from vod_engine.comparison.palette import EXPERIMENT_COLOUR
from vod_engine.comparison.panels import Panel, legend_entries, study_panels
from vod_engine.figures.paper import INK, PAGE_WIDTH, paper_style
from vod_engine.games.payoffs import costs_text
from vod_engine.rules.patterns import label
from vod_engine.simulation.runs import Results


def lni_figure(runs: Sequence[Results], titles: Sequence[str]) -> Figure:
    """The thesis's Figure 6.1: each run beside the humans, with 95% intervals.

    Args:
        runs: Results of `run`. The sets of games in the first one's study are drawn too.
        titles: What the legend calls each run.
    """
    return panels_figure(study_panels(runs[0].study, runs, titles))


def panels_figure(panels: Sequence[Panel]) -> Figure:
    wide = max(len(panel.patterns) for panel in panels) > 5
    columns = min(len(panels), 1 if wide else 2 if len(panels) == 4 else 3)
    rows, entries = -(-len(panels) // columns), legend_entries(panels)
    with paper_style():
        figure = Figure((PAGE_WIDTH if columns > 1 or wide else 3.5, 2.2 * rows + 0.4))
        grid = figure.subplots(rows, columns, sharey=True, squeeze=False)
        for axes, panel in zip_longest(grid.flat, panels):
            _draw_panel(axes, panel) if panel else axes.set_visible(False)
        for axes in grid[:, 0]:
            axes.set_ylabel("LNI (% of rounds)")
        keys = [
            Patch(color=INK if colour == EXPERIMENT_COLOUR else colour) for _, colour in entries
        ]
        across = min(len(keys), 3 if columns > 1 or wide else 1)
        figure.legend(keys, [name for name, _ in entries], loc="outside lower center", ncols=across)
    return figure


def _draw_panel(axes: Axes, panel: Panel) -> None:
    places, width = np.arange(len(panel.patterns)), 0.8 / max(len(panel.series), 2)
    for number, bars in enumerate(panel.series):
        x, human = (
            places + (number - (len(panel.series) - 1) / 2) * width,
            bars.colour == EXPERIMENT_COLOUR,
        )
        axes.bar(x, bars.values, width, color=INK if human else bars.colour)
        _whiskers(axes, x, bars.interval, "#8A9099" if human else INK)
    axes.set_xticks(places, [label(name).replace(" ", "\n", 1) for name in panel.patterns])
    axes.tick_params(axis="x", length=0, labelsize=7)
    costs = costs_text(panel.costs)
    axes.set(ylim=(0, 100), title=panel.title + f"\ncosts {costs}" * bool(costs))
    axes.grid(axis="y", color="#E6E8EB", linewidth=0.5)


def _whiskers(axes: Axes, x: Array, interval: Array, colour: str) -> None:
    low, high = interval
    axes.errorbar(
        x, (low + high) / 2, (high - low) / 2, fmt="none", ecolor=colour, lw=0.7, capsize=1.5
    )
