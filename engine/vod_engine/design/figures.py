"""Contrasts and power, fit for a paper."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, PercentFormatter

from vod_engine.comparison.palette import series_colour
from vod_engine.design.contrasts import Contrast
from vod_engine.design.curves import TICKS, WANTED, Power
from vod_engine.figures import INK, PAGE_WIDTH, paper_style
from vod_engine.games.catalogue import measure_title

__all__ = ["contrast_figure", "power_figure"]

GRID: dict[str, Any] = {"color": "#E6E8EB", "linewidth": 0.5}
DASHES = ("-", "--", "-.", ":")


def contrast_figure(contrast: Contrast, measures: Sequence[str] = ()) -> Figure:
    """Each difference with its 95% interval, in a panel for each range of rounds.

    Args:
        contrast: What `contrast` returned.
        measures: The columns of games.csv to draw; all by default.
    """
    rows = [row for row in contrast.rows if row.measure in measures or not measures]
    spans, (a, b) = list(dict.fromkeys(row.during for row in rows)), contrast.sides
    with paper_style():
        height = 1.0 + 0.19 * len(rows) / len(spans)
        figure = Figure((min(PAGE_WIDTH, 2.6 + 2.2 * len(spans)), height))
        panels = figure.subplots(1, len(spans), sharex=True, sharey=True, squeeze=False)[0]
        for axes, span in zip(panels, spans, strict=True):
            own = [row for row in rows if row.during == span]
            places = np.arange(len(own))
            axes.axvline(0, color=INK, linewidth=0.6)
            axes.hlines(
                places, [r.low for r in own], [r.high for r in own], series_colour(0), lw=1.2
            )
            axes.plot([row.difference for row in own], places, "o", color=series_colour(0), ms=3)
            axes.set_yticks(places, [measure_title(row.measure) for row in own])
            title = "" if a.span and b.span else span.phrase.capitalize()
            axes.set(title=title, ylim=(len(own) - 0.5, -0.5))
            axes.tick_params(axis="y", length=0)
            axes.spines["left"].set_visible(False)
            axes.grid(axis="y", **GRID)
        figure.supxlabel(f"{b} less {a} (percentage points; payoffs in points a round)", size=8)
    return figure


def power_figure(power: Power) -> Figure:
    """Each curve of `power`, with the groups that it needs for 80%."""
    with paper_style():
        figure = Figure((5.2, 3.0 + 0.17 * len(power.curves)))
        axes = figure.subplots()
        axes.axhline(WANTED, color=INK, linewidth=0.6)
        for number, curve in enumerate(power.curves):
            style = {"color": series_colour(number), "ls": DASHES[number % len(DASHES)]}
            axes.plot(power.groups, curve.power, label=str(curve), lw=1.3, **style)  # type: ignore[arg-type]
        axes.set(xscale="log", xlim=TICKS[:: len(TICKS) - 1], ylim=(0, 1.02))
        axes.set(xlabel="Groups a condition", ylabel="Power, two-sided at 5%")
        axes.set_title(power.question, wrap=True)
        axes.set_xticks(TICKS, [f"{tick:,}" for tick in TICKS])
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(**GRID)
        figure.legend(loc="outside lower left")
    return figure
