"""One round as a picture: a lamp that lights for everyone if somebody steps up to pay for it."""

import math

import numpy as np
from PySide6.QtCore import QEasingCurve, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QFont, QPainter, QPainterPath, QPen

from vod_engine.comparison.palette import STRONG
from vod_engine.games.game import MISSING, VOLUNTEER
from vodgui.core.theme import theme
from vodgui.views.play.session import Session, Track
from vodgui.widgets.plot import CENTRE, Canvas, pill, sized, write
from vodgui.widgets.table import number

LIGHT = "#F5C531"
STEP_MS = 260
ROW_SEATS = 6


def caption(track: Track, round: int) -> str:
    if round == 0:
        return "If one pays, all get light."
    actions = track.game.actions[round - 1]
    volunteers = np.flatnonzero(actions == VOLUNTEER).tolist()
    if (actions == MISSING).any():
        return "A choice is missing in this round."
    if len(volunteers) == 1:
        return f"{track.game.player_name(volunteers[0])} volunteers. All gain."
    if volunteers:
        return f"{len(volunteers)} players pay. One would do."
    return "Nobody volunteers. Nobody gains."


def _lamp(painter: QPainter, centre: QPointF, radius: float, glow: float) -> None:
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


def _person(painter: QPainter, feet: QPointF, height: float, raised: float, colour: str) -> None:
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


def _seat(
    painter: QPainter, box: QRectF, font: QFont, track: Track, round: int, seat: int, did: float
) -> None:
    """`did` is how far the player has stepped up, from 0 to 1."""
    game, line = track.game, painter.fontMetrics().height()
    strong, roomy = seat == game.strong, box.width() > line * 3.4
    volunteers = round > 0 and game.actions[round - 1, seat] == VOLUNTEER
    text_top = box.bottom() - line * (3.5 if roomy else 2.3)
    height = min((text_top - box.top()) * 0.8, box.width() * 0.85)
    feet = QPointF(box.center().x(), text_top - 2 - did * height * 0.2)
    _person(painter, feet, height, did, (STRONG if strong else "ink") if volunteers else "faint")
    name = "★ " * strong + (game.player_name(seat) if roomy else str(seat + 1))
    write(painter, QRectF(box.left(), text_top, box.width(), line), name, "muted", CENTRE)
    below = QRectF(box.left(), text_top + line, box.width(), line * 1.4)
    if round == 0:
        if roomy and game.rounds:
            write(painter, below, f"cost {track.costs[0, seat]:g}", "muted", CENTRE)
        return
    gained = float(track.payoffs[round - 1, seat])
    painter.setFont(sized(font, 1.4 if roomy else 1, bold=True))
    write(
        painter,
        below,
        number(gained, "+g" if gained else "g"),
        "ink" if gained else "muted",
        CENTRE,
    )
    painter.setFont(font)
    if roomy:
        score = number(track.scores[round, seat], ",.0f")
        total = QRectF(box.left(), below.bottom(), box.width(), line)
        write(painter, total, "total " * (len(score) < 7) + score, "muted", CENTRE)


def paint_scene(painter: QPainter, box: QRectF, track: Track, round: int, phase: float = 1) -> None:
    """`phase` runs from 0 to 1 as the previous round gives way to this one."""
    font, line, game = painter.font(), painter.fontMetrics().height(), track.game
    before, now = (game.actions[r - 1] == VOLUNTEER if r > 0 else np.zeros(game.players, bool)
                   for r in (round - 1, round))  # fmt: skip
    painter.setFont(sized(font, bold=True))
    write(
        painter,
        QRectF(box.left(), box.top(), box.width(), line),
        caption(track, round),
        "ink",
        CENTRE,
    )
    painter.setFont(font)
    stage = box.adjusted(0, line * 1.2, 0, 0)
    rows = -(-game.players // ROW_SEATS)
    sky = stage.height() * (0.32 if rows == 1 else 0.2)
    glow = float(before.any() * (1 - phase) + now.any() * phase)
    _lamp(painter, QPointF(stage.center().x(), stage.top() + sky * 0.56), sky * 0.26, glow)
    columns = -(-game.players // rows)
    width, height = stage.width() / columns, (stage.height() - sky) / rows
    for seat in range(game.players):
        row, column = divmod(seat, columns)
        place = QRectF(
            stage.left() + column * width, stage.top() + sky + row * height, width, height
        )
        _seat(
            painter, place, font, track, round, seat, before[seat] * (1 - phase) + now[seat] * phase
        )


class Scene(Canvas):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.shown = 0
        self.animation = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self.animation.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.animation.valueChanged.connect(lambda _: self.update())
        session.moved.connect(self._follow)

    def _follow(self) -> None:
        session = self.session
        duration = min(STEP_MS, 900 / session.speed) if session.playing else STEP_MS
        self.animation.stop()
        if session.round == self.shown + 1 and duration > 40 and self.isVisible():
            self.animation.setDuration(int(duration))
            self.animation.start()
        self.shown = session.round
        if session.track:
            self.setAccessibleDescription(caption(session.track, session.round))
        self.update()

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if self.session.track:
            moving = self.animation.state() == QVariantAnimation.State.Running
            phase = self.animation.currentValue() if moving else 1.0
            paint_scene(painter, box, self.session.track, self.session.round, phase)
