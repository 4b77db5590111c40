"""One round as a picture: a lamp that lights for everyone if somebody steps up to pay for it."""

import numpy as np
from PySide6.QtCore import QEasingCurve, QPointF, QRectF, QVariantAnimation
from PySide6.QtGui import QFont, QPainter

from vod_engine.comparison.palette import STRONG
from vod_engine.games.game import MISSING, VOLUNTEER
from vodgui.views.play.session import Session
from vodgui.views.play.track import LETTERS, Track
from vodgui.widgets.dilemma import paint_lamp, paint_person
from vodgui.widgets.plot import CENTRE, Canvas, fitting, sized, write
from vodgui.widgets.table import number

STEP_MS = 260
ROW_SEATS = 6
# In lines of text. Lower than this, the lamp stands beside the players and totals are left out.
TALL = 10.5
SEVERAL = {"all-pay": "One would do.", "share": "They share the cost.", "spoil": "That spoils it."}


def caption(track: Track, round: int) -> tuple[str, str]:
    """What happened, and what follows from it."""
    if round == 0:
        return "If one pays, all get light.", ""
    actions = track.game.actions[round - 1]
    volunteers = np.flatnonzero(actions == VOLUNTEER).tolist()
    if (actions == MISSING).any():
        return "A choice is missing.", ""
    if len(volunteers) == 1 and track.is_you(volunteers[0]):
        return "You volunteer.", "All gain."
    if len(volunteers) == 1:
        return f"{track.game.player_name(volunteers[0])} volunteers.", "All gain."
    if volunteers:
        return f"{len(volunteers)} players volunteer.", SEVERAL[track.condition.several]
    return "Nobody volunteers.", "No light."


def _short(score: float) -> str:
    """Such as 1.23M, for a total with no room for all its digits."""
    size = next((power for power in (12, 9, 6, 3) if abs(score) >= 10**power), 0)
    return number(score / 10**size, ".3g") + " kMBT"[size // 3].strip()


def _seat(
    painter: QPainter,
    box: QRectF,
    font: QFont,
    track: Track,
    round: int,
    seat: int,
    did: float,
    totals: bool,
) -> None:
    """`did` is how far the player has stepped up, from 0 to 1."""
    game, line = track.game, painter.fontMetrics().height()
    strong, wide = seat == track.strong_in(round), box.width() > line * 3.2
    roomy, named = totals and wide and box.height() > line * 6, box.height() > line * 2.2
    paid = box.height() > line * 3.6 and box.width() > line * 1.5
    volunteers = round > 0 and game.actions[round - 1, seat] == VOLUNTEER
    text_top = box.bottom() - line * (3.5 if roomy else named + 1.2 * paid)
    height = min((text_top - box.top()) * 0.76, box.width() * 0.85)
    feet = QPointF(box.center().x(), text_top - 2 - did * height * 0.2)
    colour = (STRONG if strong else "ink") if volunteers else "faint"
    paint_person(painter, feet, height, did, colour)

    def say(top: float, lines: float, colour: str, *texts: str) -> None:
        place = QRectF(box.left(), top, box.width(), line * lines)
        write(
            painter, place, fitting(painter, box.width() - 2, *texts), colour, CENTRE, shrink=True
        )

    if named:
        star = "★ " * strong
        say(text_top, 1, "muted", track.name_of(seat, round), f"{star}{seat + 1}", f"{seat + 1}")
    if not paid:
        return
    if round == 0:
        if wide and game.rounds:
            cost = track.costs[0, seat]
            say(text_top + line, 1.2, "muted", f"cost {cost:g}", _short(cost))
        return
    gained = float(track.payoffs[round - 1, seat])
    painter.setFont(sized(font, 1.4 if roomy else 1, bold=True))
    texts = number(gained, "+g" if gained else "g"), _short(gained)
    say(text_top + line, 1.4 if roomy else 1.2, "ink" if gained else "muted", *texts)
    painter.setFont(font)
    if roomy:
        total = track.scores[round, seat]
        score = number(total, ",.0f")
        widest = f"total {np.abs(track.scores[round]).max():,.0f}"  # so that all are worded alike
        worded = painter.fontMetrics().horizontalAdvance(widest) < box.width() * 0.9
        whole = painter.fontMetrics().horizontalAdvance(widest[6:]) < box.width() * 1.3
        say(
            text_top + line * 2.4, 1, "muted", "total " * worded + score if whole else _short(total)
        )


def paint_scene(
    painter: QPainter,
    box: QRectF,
    track: Track,
    round: int,
    phase: float = 1,
    name: str = "",
    totals: bool = True,
) -> None:
    """`phase` runs from 0 to 1 as the previous round gives way to this one."""
    font, line, game = painter.font(), painter.fontMetrics().height(), track.game
    before, now = (game.actions[r - 1] == VOLUNTEER if r > 0 else np.zeros(game.players, bool)
                   for r in (round - 1, round))  # fmt: skip
    if name and box.height() > line * 6:
        above = QRectF(box.left(), box.top(), box.width(), line)
        write(painter, above, name, "muted", CENTRE, shrink=True)
        box = box.adjusted(0, line, 0, 0)
    painter.setFont(sized(font, bold=True))
    what, so = caption(track, round)
    told = fitting(painter, box.width(), f"{what} {so}".strip(), what)
    heading = QRectF(box.left(), box.top(), box.width(), line)
    write(painter, heading, told, "ink", CENTRE, shrink=True)
    painter.setFont(font)
    stage = box.adjusted(0, line * 1.2, 0, 0)
    was_lit, lit = (r > 0 and track.light(slice(r - 1, r)).any() for r in (round - 1, round))
    glow = float(was_lit * (1 - phase) + lit * phase)
    rows = -(-game.players // ROW_SEATS)
    if stage.height() > line * (TALL - 1.2):
        sky = stage.height() * (0.32 if rows == 1 else 0.2)
        paint_lamp(painter, QPointF(stage.center().x(), stage.top() + sky * 0.56), sky * 0.26, glow)
        stage.adjust(0, sky, 0, 0)
    else:
        side = min(stage.width() * 0.2, stage.height())
        centre = QPointF(stage.left() + side / 2, stage.center().y())
        paint_lamp(painter, centre, side * 0.26, glow)
        stage.adjust(side, 0, 0, 0)
    columns = -(-game.players // rows)
    width, height = stage.width() / columns, stage.height() / rows
    for seat in range(game.players):
        row, column = divmod(seat, columns)
        place = QRectF(stage.left() + column * width, stage.top() + row * height, width, height)
        did = before[seat] * (1 - phase) + now[seat] * phase
        _seat(painter, place, font, track, round, seat, did, totals)


class Scene(Canvas):
    def __init__(self, session: Session, number: int) -> None:
        """Of the session's first game, or of the one beside it."""
        super().__init__()
        self.session, self.number = session, number
        self.shown, self.totals = 0, True
        self.animation = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self.animation.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.animation.valueChanged.connect(lambda _: self.update())
        session.moved.connect(self._follow)

    @property
    def track(self) -> Track | None:
        return next(iter(self.session.tracks[self.number :]), None)

    def _follow(self) -> None:
        session = self.session
        duration = min(STEP_MS, 900 / session.speed) if session.playing else STEP_MS
        self.animation.stop()
        if session.round == self.shown + 1 and duration > 40 and self.isVisible():
            self.animation.setDuration(int(duration))
            self.animation.start()
        self.shown = session.round
        if self.track:
            self.setAccessibleDescription(" ".join(caption(self.track, session.round)))
        self.update()

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if track := self.track:
            moving, round = self.animation.state() == QVariantAnimation.State.Running, self.shown
            phase = self.animation.currentValue() if moving else 1.0
            names = [f"Game {LETTERS[self.number]}"] * (len(self.session.tracks) > 1)
            names += [f"round {round:,}"] * bool(round)
            name = ", ".join(names) or "before round 1"
            paint_scene(painter, box, track, round, phase, name[0].upper() + name[1:], self.totals)
