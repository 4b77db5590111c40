"""The game in pictures: a lamp, the people under it, and the three ways that a round can go."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from vod_engine.games.condition import thesis_conditions
from vodgui.core.theme import theme
from vodgui.widgets.basics import em
from vodgui.widgets.plot import CENTRE, Canvas, pill, sized, write

LIGHT, DARK, WASTE = "#F5C531", "#7C828B", "#CC79A7"
ROUNDS = {
    "Nobody volunteers: no gain": (0, 0, 0),
    "One volunteers: all gain": (0, 1, 0),
    "Two volunteer: one too many": (1, 1, 0),
}


def paint_lamp(painter: QPainter, centre: QPointF, radius: float, glow: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    for fill in (theme.colour("border"), theme.colour(LIGHT, glow)):
        painter.setBrush(fill)
        painter.drawEllipse(centre, radius, radius)
    base = QRectF(
        centre.x() - radius * 0.42, centre.y() + radius * 0.88, radius * 0.84, radius * 0.62
    )
    pill(painter, base, theme.colour("faint"), radius * 0.2)
    painter.setPen(QPen(theme.colour(LIGHT, glow), radius * 0.16, c=Qt.PenCapStyle.RoundCap))
    for ray in range(-3, 4):
        direction = QPointF(math.sin(ray * 0.62), -math.cos(ray * 0.62)) * radius
        painter.drawLine(centre + direction * 1.35, centre + direction * (1.35 + 0.45 * glow))


def paint_person(
    painter: QPainter, feet: QPointF, height: float, raised: float, colour: str
) -> None:
    body = QPainterPath()
    body.setFillRule(Qt.FillRule.WindingFill)
    body.addEllipse(feet - QPointF(0, height * 0.78), height * 0.19, height * 0.19)
    trunk = QRectF(feet.x() - height * 0.27, feet.y() - height * 0.54, height * 0.54, height * 0.54)
    body.addRoundedRect(trunk, height * 0.2, height * 0.2)
    body.addRoundedRect(trunk.adjusted(0, height * 0.25, 0, 0), height * 0.05, height * 0.05)
    painter.fillPath(body, theme.colour(colour))
    if raised > 0.05:
        shoulder = feet + QPointF(height * 0.2, -height * 0.4)
        painter.setPen(QPen(theme.colour(colour), height * 0.14, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(shoulder, shoulder + QPointF(height * 0.24, -height * 0.58) * raised)


class Dilemma(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Three rounds: with no volunteer, with one and with two")
        payoffs, self.choices = thesis_conditions()[0], np.array([*ROUNDS.values()], np.int8)
        self.payoffs = payoffs.earnings(self.choices, payoffs.costs)

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 24), em(self, 6))

    def draw(self, painter: QPainter, box: QRectF) -> None:
        unit = min(box.width() / 36, box.height() / 8.6)
        font = sized(self.font(), min(unit / em(self), 1.5), bold=True)
        width, top = min(box.width() / 3, unit * 14), box.center().y() - unit * 4.3
        for place, caption in enumerate(ROUNDS):
            middle, actions = box.center().x() + (place - 1) * width, self.choices[place]
            paint_lamp(painter, QPointF(middle, top + unit * 1.3), unit * 0.7, float(actions.any()))
            painter.setFont(font)
            for seat, went in enumerate(actions.tolist()):
                feet = QPointF(middle + (seat - 1) * unit * 2.8, top + unit * 5.6)
                paint_person(painter, feet, unit * 2.7, went, "ink" if went else "faint")
                earned = QRectF(feet.x() - unit * 1.4, feet.y(), unit * 2.8, unit * 1.4)
                gain = self.payoffs[place, seat]
                write(painter, earned, f"{gain:+g}" if gain else "0", "ink", CENTRE)
            under = QRectF(middle - width * 0.47, top + unit * 7.1, width * 0.94, unit * 1.4)
            write(painter, under, caption, "muted", CENTRE, shrink=True)
