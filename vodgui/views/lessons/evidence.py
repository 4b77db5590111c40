"""A step's evidence: one large sentence beside one bar chart."""

import math
from dataclasses import replace

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QBoxLayout, QFrame

from vod_engine.lessons import Evidence
from vod_engine.lessons.charts import Bars
from vodgui.core.theme import theme
from vodgui.widgets.basics import column, em, label, row, squeezable
from vodgui.widgets.large_text import LargeText
from vodgui.widgets.plot import CENTRE, Canvas, Legend, copyable, sized, write
from vodgui.widgets.table import number

# The axis reaches at least this high, so that a small share looks small.
LEAST_PER_CENT = 60


def _lines(painter: QPainter, name: str, width: float) -> list[str]:
    """In two halves, if it is too long for one line."""
    words = name.split()
    if painter.fontMetrics().horizontalAdvance(name) < width * 1.05 or len(words) < 2:
        return [name]
    half = (len(words) + 1) // 2
    return [" ".join(words[:half]), " ".join(words[half:])]


class _Chart(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.evidence = Evidence("", ())

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 12), em(self, 3))

    def draw(self, painter: QPainter, box: QRectF) -> None:
        evidence, colours = self.evidence, [bars.colour for bars in self.evidence.bars]
        if single := not any(evidence.groups):  # then each bar has its name under it
            values = tuple(bars.values[0] for bars in evidence.bars)
            names = [bars.name for bars in evidence.bars] or [""]
            evidence = replace(evidence, groups=names, bars=[Bars("", values)] * bool(values))
        large = min(max(box.height() / em(self, 10), 1), 1.3)
        line = em(self, large)
        slot = box.width() / max(len(evidence.groups), 1)
        painter.setFont(sized(self.font(), large))
        named = [_lines(painter, group, slot) for group in evidence.groups]
        below = 0.2 + max(map(len, named), default=0) + bool(evidence.axis)
        plot = box.adjusted(0, line * 1.2, 0, -line * below - 1)
        known = [value for bars in evidence.bars for value in bars.values if not math.isnan(value)]
        low = min([0, *known])
        high = max([*known, LEAST_PER_CENT if evidence.unit else low + 1e-9])
        scale = plot.height() / (high - low)
        base = plot.bottom() + low * scale
        painter.fillRect(QRectF(plot.left(), base, plot.width(), 1), theme.colour("faint"))
        axis = QRectF(0, box.bottom() - line, box.width(), line)
        painter.setFont(sized(self.font(), large))
        write(painter, axis, evidence.axis, "muted", CENTRE, shrink=True)
        width = min(slot * 0.84 / max(len(evidence.bars), 1), line * 4.5)
        for place, name in enumerate(named):
            left = plot.left() + place * slot
            painter.setFont(sized(self.font(), large))
            for depth, words in enumerate(name):
                under = QRectF(left + 2, plot.bottom() + 3 + depth * line, slot - 4, line)
                write(painter, under, words, "ink", CENTRE, shrink=True)
            painter.setFont(sized(self.font(), large * 1.1, bold=True))
            if not evidence.bars:
                write(painter, QRectF(left, plot.top(), slot, plot.height()), "?", "muted", CENTRE)
            for rank, bars in enumerate(evidence.bars):
                value = bars.values[place]
                x = left + slot / 2 + (rank - len(evidence.bars) / 2) * width
                height = 0 if math.isnan(value) else value * scale
                bar = QRectF(x + 2, base - height, width - 4, height).normalized()
                painter.fillRect(bar, theme.colour(colours[place if single else rank]))
                figure = QRectF(x, bar.top() - line * 1.15, width, line * 1.1)
                text = number(value, ",.0f") + evidence.unit
                write(painter, figure, text, "ink", CENTRE, shrink=True)


class EvidenceCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        copyable(self, "Evidence")
        self.sentence = LargeText("What was found", 1.6, bold=True)
        self.title = squeezable(label(style="heading", wrap=True))
        self.title.setAlignment(CENTRE)
        self.chart, self.legend = _Chart(), Legend()
        self.legend.ink = "ink"
        picture = column(self.title, (self.chart, 1), self.legend, spacing=2)
        self.parts = row((self.sentence, 1), (picture, 2), margin=12, spacing=18)
        self.setLayout(self.parts)

    def show_evidence(self, evidence: Evidence, waiting: str, *, alone: bool) -> None:
        """`waiting` stands in for the sentence of an outline. `alone` gives it the whole stage."""
        direction = QBoxLayout.Direction
        self.parts.setDirection(direction.TopToBottom if alone else direction.LeftToRight)
        self.parts.setStretch(0, 1 if alone else 5)
        self.parts.setStretch(1, 4 if alone else 9)
        self.sentence.show_text(evidence.sentence or waiting, "ink" if evidence.bars else "muted")
        self.title.setText(evidence.title)
        if self.title.objectName() != (style := "title" if alone else "heading"):
            self.title.setObjectName(style)
            self.style().polish(self.title)
        self.legend.show_entries([(bars.name, bars.colour) for bars in evidence.bars if bars.name])
        self.legend.setVisible(any(evidence.groups) and bool(self.legend.entries))
        self.chart.evidence = evidence
        self.chart.update()
