"""The thesis's Figure 6.1: LNI bars with their intervals, a panel for each condition."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter, QPen

from vod_engine.comparison.palette import EXPERIMENT_COLOUR, pattern_colour
from vod_engine.comparison.panels import Panel
from vod_engine.comparison.series import Series
from vod_engine.games.measures import compared_names
from vod_engine.rules.patterns import label
from vodgui.core.theme import theme
from vodgui.widgets.basics import em
from vodgui.widgets.plot import CENTRE, RIGHT, Canvas, pill, sized, write
from vodgui.widgets.table import Columns, Keyed, number, span

SHORT = {"solitary": "Solo", "other": "None"}


def possible_patterns(players: int) -> list[str]:
    """Files have a `turns_3` for pairs too, which is always zero and would only puzzle."""
    return [name for name in compared_names(players) if players > 2 or name != "turns_3"]


def patterns_of(panel: Panel) -> list[str]:
    return possible_patterns(panel.lead.condition.players)


def panel_columns(panels: Sequence[Panel]) -> Columns:
    """The same figures as a table, each with its interval."""
    rows = [(panel, bars) for panel in panels for bars in panel.series]
    columns: dict[str, Sequence[object]] = {
        "Condition": [panel.title for panel, _ in rows],
        "LNI in % (95% interval)": [Keyed(bars.legend, bars.colour) for _, bars in rows],
    }
    patterns = dict.fromkeys(name for panel in panels for name in patterns_of(panel))
    for name in sorted(patterns, key=lambda name: name == "other"):
        columns[label(name)] = [_cell(panel, bars, name) for panel, bars in rows]
    return columns


def _cell(panel: Panel, bars: Series, pattern: str) -> str:
    if pattern not in patterns_of(panel):
        return ""
    place = panel.patterns.index(pattern)
    low, high = bars.interval[:, place]
    return number(bars.values[place]) + ("" if np.isnan(low) else f" ({span(low, high)})")


def _room(panel: Panel) -> float:
    """The least width that a panel needs, in lines of text."""
    a_pattern = max(1.9, 0.3 + 0.6 * len(panel.series))
    return max(a_pattern * len(patterns_of(panel)), min(0.56 * len(panel.title), 14))


class LniBars(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.panels: Sequence[Panel] = ()

    def show_panels(self, panels: Sequence[Panel]) -> None:
        self.panels = panels
        self.updateGeometry()
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, sum(map(_room, self.panels))), em(self, 6))

    def draw(self, painter: QPainter, box: QRectF) -> None:
        line = em(self)
        plot = box.adjusted(line * 2.1, line * 1.6, 0, -line * 2.2)
        painter.setFont(sized(self.font(), 0.88))
        for level in range(0, 101, 25) if self.panels else ():
            y = plot.bottom() - plot.height() * level / 100
            write(
                painter,
                QRectF(0, y - line / 2, plot.left() - 5, line),
                f"{level}%",
                "muted",
                RIGHT,
                shrink=True,
            )
        x, rooms = plot.left(), sum(map(_room, self.panels))
        for panel in self.panels:
            width = (plot.width() - line * 0.7 * (len(self.panels) - 1)) * _room(panel) / rooms
            self._panel(painter, QRectF(x, plot.top(), width, plot.height()), panel)
            x += width + line * 0.7

    def _panel(self, painter: QPainter, box: QRectF, panel: Panel) -> None:
        line, slot = em(self), box.width() / len(patterns_of(panel))

        def height(value: float) -> float:
            return box.bottom() - box.height() * value / 100

        painter.setFont(sized(self.font(), bold=True))
        write(
            painter,
            QRectF(box.left(), 0, box.width(), line),
            panel.title,
            "ink",
            CENTRE,
            shrink=True,
        )
        narrow = slot < line * 2.3
        painter.setFont(sized(self.font(), 0.78 if narrow else 0.86))
        for level in range(0, 101, 25):
            painter.fillRect(
                QRectF(box.left(), round(height(level)), box.width(), 1), theme.colour("grid")
            )
        width = min(slot * 0.78 / max(len(panel.series), 2), line * 1.6)
        for along, pattern in enumerate(patterns_of(panel)):
            middle, place = box.left() + (along + 0.5) * slot, panel.patterns.index(pattern)
            rule = QRectF(middle - slot * 0.4, box.bottom() + 2, slot * 0.8, 3)
            pill(painter, rule, theme.colour(pattern_colour(pattern)), 1.5)
            name = SHORT.get(pattern, label(pattern)) if narrow else label(pattern)
            for depth, word in enumerate(name.split(" ", 1)):
                top = box.bottom() + 6 + depth * line * 0.8
                under = QRectF(middle - slot * 0.47, top, slot * 0.94, line * 0.8)
                write(painter, under, word, "muted", CENTRE, shrink=True)
            for rank, bars in enumerate(panel.series):
                x = middle + (rank - (len(panel.series) - 1) / 2) * width
                corner = QPointF(x - width / 2 + 0.5, height(bars.values[place]))
                bar = QRectF(corner, QPointF(x + width / 2 - 0.5, box.bottom()))
                painter.fillRect(bar, theme.colour(bars.colour))
                low, high = bars.interval[:, place]
                if np.isfinite(low):
                    colour = "#8A919B" if bars.colour == EXPERIMENT_COLOUR else "ink"
                    painter.setPen(QPen(theme.colour(colour), 1.2))
                    painter.drawLine(QPointF(x, height(low)), QPointF(x, height(high)))
                    for end in (low, high):
                        painter.drawLine(
                            QPointF(x - 2.5, height(end)), QPointF(x + 2.5, height(end))
                        )
