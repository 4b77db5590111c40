"""How a pattern grows round by round in each set, or how all patterns do in one set."""

from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
from PySide6.QtWidgets import QLabel, QWidget

from vod_engine.base.arrays import Array
from vod_engine.comparison.palette import pattern_colour
from vod_engine.comparison.panels import Panel, legend_entries
from vod_engine.comparison.series import Series
from vod_engine.games.measures import band_names
from vod_engine.rules.patterns import label as pattern_label
from vodgui.widgets.basics import (
    Choice,
    card,
    clear,
    column,
    em,
    framed,
    label,
    row,
    scrolled,
    squeezable,
)
from vodgui.widgets.plot import CENTRE, Legend, Plot, copyable

MAX_POINTS = 500
MAIN, UNDRAWN = "", "other_optimum"

Line = tuple[str, Array, str]
"""A name, the per cent by round, and a colour."""
Pick = tuple[Callable[[Panel, str], tuple[str, list[Line]]], str]


def _stretches(by_round: Array) -> tuple[Array, Array]:
    """The middle round and the mean of each of at most MAX_POINTS stretches."""
    firsts = np.arange(0, len(by_round), len(by_round) // MAX_POINTS + 1)
    sizes = np.diff(firsts, append=len(by_round))
    return firsts + (sizes + 1) / 2, np.add.reduceat(by_round, firsts) / sizes


def _bands(series: Series) -> dict[str, Array]:
    rows = series.dynamics.by_round if series.dynamics else ()
    found = zip(band_names(series.condition.players), rows, strict=False)
    return {name: shares for name, shares in found if name != UNDRAWN}


def _across_sets(panel: Panel, band: str) -> tuple[str, list[Line]]:
    band = band or panel.main_pattern
    lines = [(s.name, _bands(s)[band], s.colour) for s in panel.series if band in _bands(s)]
    return f"{panel.title}: {pattern_label(band)}", lines


def _within_set(panel: Panel, colour: str) -> tuple[str, list[Line]]:
    bands = (
        pair for each in panel.series if each.colour == colour for pair in _bands(each).items()
    )
    return panel.title, [(pattern_label(name), y, pattern_colour(name)) for name, y in bands]


class ByRound(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.panels: Sequence[Panel] = ()
        self.plots: list[tuple[QLabel, Plot]] = []
        self.strip, self.legend = row(), Legend()
        self.choice = Choice("Lines by round", lambda _: self._draw())
        self.choice.setFixedWidth(em(self, 11))
        heading = row(
            label("Per cent of games, by round, in", "muted"), self.choice, (self.legend, 1)
        )
        picture = card(heading, (scrolled(framed(self.strip), sideways=True), 1))
        self.setLayout(column(copyable(picture, "Pattern share by round")))

    def show_panels(self, panels: Sequence[Panel]) -> None:
        self.panels = panels
        if len(panels) != len(self.plots):
            clear(self.strip)
            self.plots = [(squeezable(label(style="heading")), Plot().with_grid()) for _ in panels]
            for title, plot in self.plots:
                plot.setMinimumWidth(em(self, 10))
                title.setAlignment(CENTRE)
                self.strip.addLayout(column(title, (plot, 1), spacing=0))
        players = max((panel.lead.condition.players for panel in panels), default=3)
        bands = [(pattern_label(name), name) for name in band_names(players) if name != UNDRAWN]
        sets = legend_entries(panels, averages=False)
        self.choice.offer(
            [
                ("The main pattern", (_across_sets, MAIN)),
                *((text, (_across_sets, name)) for text, name in bands),
                *((f"Every pattern: {name}", (_within_set, colour)) for name, colour in sets),
            ]
        )
        self._draw()

    def _draw(self) -> None:
        lines_of, which = cast(Pick, self.choice.value)
        drawn: dict[str, str] = {}
        for panel, (title, plot) in zip(self.panels, self.plots, strict=True):
            heading, lines = lines_of(panel, which)
            title.setText(heading)
            plot.show_lines([(*_stretches(shares), colour) for _, shares, colour in lines], 2)
            longest = max((len(shares) for _, shares, _ in lines), default=1)
            plot.setRange(xRange=(0, longest), yRange=(-1, 102), padding=0)
            drawn |= {name: colour for name, _, colour in lines}
        self.legend.show_entries(list(drawn.items()))
