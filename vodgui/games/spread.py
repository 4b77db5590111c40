"""How games differ: a histogram for each condition and pattern, with a bar for each set."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from vod_engine.base.arrays import Array
from vod_engine.comparison.panels import Panel, legend_entries
from vod_engine.rules.patterns import label as pattern_label
from vodgui.core.theme import theme
from vodgui.games.bars import patterns_of, possible_patterns
from vodgui.widgets.basics import card, column, em, label, row, scrolled
from vodgui.widgets.plot import CENTRE, RIGHT, Canvas, Legend, copyable, sized, swatch, write

FIGURE_LINE = 0.8


def paint_histogram(painter: QPainter, box: QRectF, sets: Sequence[tuple[Array, str]]) -> None:
    """Each set's counts and colour. Bars are shares of their set, so sizes may differ."""
    shares = [counts / max(counts.sum(), 1) for counts, _ in sets]
    step, tallest = box.width() / len(shares[0]), max(each.max() for each in shares)
    width = max(step - min(len(sets), 3), 1) / len(sets)
    painter.fillRect(QRectF(box.left(), box.bottom(), box.width(), 1), theme.colour("border"))
    for rank, (own, (_, colour)) in enumerate(zip(shares, sets, strict=True)):
        for place in np.flatnonzero(own).tolist():
            height = max(box.height() * own[place] / tallest, 1)
            bar = QRectF(
                box.left() + place * step + rank * width, box.bottom() - height, width, height
            )
            painter.fillRect(bar, theme.colour(colour))


class _Histograms(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.panels: Sequence[Panel] = ()

    @property
    def patterns(self) -> list[str]:
        return possible_patterns(
            max((each.lead.condition.players for each in self.panels), default=3)
        )

    def minimumSizeHint(self) -> QSize:
        sets = max((len(each.series) for each in self.panels), default=2)
        height = max(1.7, 0.3 + FIGURE_LINE * sets) * len(self.patterns)
        return QSize(em(self, 6 + 11 * len(self.panels)), em(self, 2.3 + height))

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if not self.panels:
            return
        line, names = em(self), self.patterns
        grid = box.adjusted(line * 5.2, line * 1.2, 0, -line)
        width, height = grid.width() / len(self.panels), grid.height() / len(names)
        for place, name in enumerate(names):
            beside = QRectF(0, grid.top() + place * height, grid.left(), height)
            write(painter, beside, pattern_label(name))
        for number, panel in enumerate(self.panels):
            left, inner = grid.left() + number * width, width - line * 4.6
            painter.setFont(sized(self.font(), bold=True))
            write(painter, QRectF(left, 0, width - line, line), panel.title, "ink", CENTRE)
            painter.setFont(sized(self.font(), 0.84))
            axis = QRectF(left, grid.bottom() + 1, inner, line)
            write(painter, axis, "0%", "muted")
            write(painter, axis, "100%", "muted", RIGHT)
            for name in patterns_of(panel):
                top = grid.top() + names.index(name) * height
                self._cell(painter, QRectF(left, top + 4, inner, height - 5), panel, name)

    def _cell(self, painter: QPainter, box: QRectF, panel: Panel, pattern: str) -> None:
        spreads = [
            (
                each.dynamics.spread[each.protocol.columns(each.condition.players)[pattern]],
                each.colour,
            )
            for each in panel.series
            if each.dynamics
        ]
        paint_histogram(painter, box, [(spread.counts, colour) for spread, colour in spreads])
        line = em(self, FIGURE_LINE)
        for rank, (spread, colour) in enumerate(spreads):
            top = box.bottom() - (len(spreads) - rank) * line
            beside = swatch(painter, QRectF(box.right() + 6, top, em(self, 4.2), line), colour)
            sd = "" if np.isnan(spread.sd) else f" ± {spread.sd:.0f}"
            write(painter, beside, f"{spread.mean:.0f}{sd}", "muted")


class Spread(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.histograms, self.legend = _Histograms(), Legend()
        heading = row(
            label("Share of games by LNI, with mean ± SD.", "muted"), (self.legend, 1), spacing=20
        )
        picture = card(heading, (scrolled(self.histograms, sideways=True), 1))
        self.setLayout(column(copyable(picture, "Spread over games")))

    def show_panels(self, panels: Sequence[Panel]) -> None:
        self.legend.show_entries(legend_entries(panels, averages=False))
        self.histograms.panels = panels
        self.histograms.updateGeometry()
        self.histograms.update()
