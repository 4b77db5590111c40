"""A card for each player: what it weighed in this round, why it chose, and what it learned."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from vod_engine.comparison.palette import STRONG
from vod_engine.games.game import MISSING, VOLUNTEER
from vod_engine.learners.learner import Explanation
from vodgui.core.theme import theme
from vodgui.views.play.session import Session
from vodgui.views.play.track import Track
from vodgui.widgets.basics import clear, column, em, framed, row, scrolled, tip
from vodgui.widgets.plot import CENTRE, RIGHT, Canvas, copyable, fitting, pill, sized, write
from vodgui.widgets.table import number

WRAPPED = Qt.TextFlag.TextWordWrap.value | Qt.AlignmentFlag.AlignTop.value
PLAIN = {"exploited": "took its best", "explored": "tried another"}


def explain(track: Track, seat: int, round: int) -> tuple[Explanation, tuple[str, ...]]:
    """The explanation, and the names of the options that it weighs."""
    recording = track.recording
    stint = recording and recording.stint(seat, max(round - 1, 0))
    if round == 0:
        return Explanation(stint.learner.summary if stint else "A person."), ()
    if recording:
        options = stint.options if stint else ()
        return recording.explain(seat, round - 1), options
    did = {VOLUNTEER: "Volunteered.", MISSING: "No choice was recorded."}
    return Explanation(did.get(int(track.game.actions[round - 1, seat]), "Held back.")), ()


class PlayerCard(Canvas):
    def __init__(self, session: Session, seat: int) -> None:
        super().__init__()
        self.session, self.seat = session, seat
        self.told: Explanation = Explanation("")
        self.options: tuple[str, ...] = ()
        self.why_lines, self.stale = 2, True
        copyable(self, f"Player {seat + 1}'s reasons")

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 9.3), em(self, 6))

    def follow(self) -> None:
        self.stale = True
        self.update()

    def _catch_up(self, track: Track) -> None:
        """Only when painted, so that cards scrolled out of sight cost nothing."""
        self.stale = False
        self.told, self.options = explain(track, self.seat, self.session.round)
        self.setAccessibleDescription(f"{self.told.why} {self.told.update}")
        self.setToolTip(tip(". ".join(filter(None, [*self.told.facts, self.told.update]))))

    def draw(self, painter: QPainter, box: QRectF) -> None:
        track = self.session.track
        if track is None or self.seat >= track.game.players:
            return
        if self.stale:
            self._catch_up(track)
        told, line = self.told, em(self)
        painter.setPen(theme.colour("accent" if self.hasFocus() else "border"))
        painter.setBrush(theme.colour("card"))
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        box = box.adjusted(10, 8, -10, -6)
        self._header(painter, QRectF(box.left(), box.top(), box.width(), line), track)
        # The sentence's room only ever grows, so nothing jumps about while the game plays.
        update_lines = 2.9 if box.height() > line * 11.5 else 1.9 * (box.height() > line * 9)
        why_lines = self.why_lines = max(self.why_lines, self._lines_for(told.why, box.width()))
        update_top = box.bottom() - update_lines * line
        why_top = box.top() + line * 1.3
        if len(told.weights):
            why_top = update_top - line * (why_lines + 0.2)
            painter.setFont(sized(self.font(), 0.9))
            facts = QRectF(box.left(), box.top() + line * 1.15, box.width(), line)
            wordings = (" · ".join(told.facts[:n]) for n in range(len(told.facts), 0, -1))
            write(painter, facts, fitting(painter, box.width(), *wordings, ""), "muted")
            self._bars(painter, QRectF(facts.bottomLeft(), box.bottomRight()), why_top - 3)
        painter.setFont(self.font())
        painter.setPen(theme.colour("ink"))
        painter.drawText(
            QRectF(box.left(), why_top, box.width(), update_top - why_top), WRAPPED, told.why
        )
        if update_lines and told.update:
            self._update(painter, QRectF(box.left(), update_top, box.width(), line * update_lines))

    def _lines_for(self, text: str, width: float) -> int:
        needed = self.fontMetrics().boundingRect(0, 0, int(width), 0, WRAPPED, text)
        return min(round(needed.height() / em(self) + 0.3), 4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.why_lines = 2

    def _header(self, painter: QPainter, box: QRectF, track: Track) -> None:
        strong = self.seat == track.strong_in(self.session.round)
        mode = PLAIN.get(self.told.mode, self.told.mode)
        name = track.name_of(self.seat, self.session.round)
        painter.setFont(sized(self.font(), 0.9))
        advance = painter.fontMetrics().horizontalAdvance
        # The name comes first, and the sentence below says as much as the chip.
        mode *= advance(name) + advance(mode) + 14 < box.width()
        width = advance(mode) + 14 if mode else 0
        chip = QRectF(box.right() - width, box.top(), width, box.height())
        if mode:
            unusual = self.told.mode in ("explored", "forced", "broke a tie")
            pill(
                painter, chip, theme.colour("problem_wash" if unusual else "wash"), box.height() / 2
            )
            write(painter, chip, mode, "ink", CENTRE)
        painter.setFont(sized(self.font(), bold=True))
        write(
            painter, box.adjusted(0, 0, -width, 0), name, STRONG if strong else "ink", shrink=True
        )

    def _bars(self, painter: QPainter, box: QRectF, bottom: float) -> None:
        told, line = self.told, em(self)
        weights = np.nan_to_num(np.asarray(told.weights, float))
        room = int((bottom - box.top()) / (line * 0.8))
        shown = self._leading(weights, room if len(weights) <= room else room - 1)
        if not shown:
            return
        height = min((bottom - box.top()) / (len(shown) + (len(shown) < len(weights))), line * 1.3)
        metrics = painter.fontMetrics()
        names = min(
            max(metrics.horizontalAdvance(self.options[i]) for i in shown) + 20, box.width() / 2
        )
        low, high = min([0, *weights, *told.felt]), max([*weights, *told.felt, 1e-9])
        scale = (box.width() - names - line * 2.6) / (high - low)
        form = ".2f" if max(high, -low) < 10 else ".1f" if max(high, -low) < 1e4 else ".2g"
        for place, option in enumerate(shown):
            chosen = option == told.chosen
            band = QRectF(box.left(), box.top() + place * height, box.width(), height)
            colour = "ink" if chosen else "muted"
            write(painter, QRectF(band.left(), band.top(), 10, height), "▸" * chosen, "accent")
            write(
                painter,
                QRectF(band.left() + 12, band.top(), names - 14, height),
                self.options[option],
                colour,
            )
            write(painter, band, number(weights[option], form), colour, RIGHT)
            zero = band.left() + names - low * scale
            bar = QRectF(
                zero, band.center().y() - line * 0.24, weights[option] * scale, line * 0.48
            )
            pill(painter, bar.normalized(), theme.colour("accent" if chosen else "faint"), 2)
            if len(told.felt):
                tick = QRectF(
                    zero + told.felt[option] * scale - 1, bar.top() - 2, 2, bar.height() + 4
                )
                painter.fillRect(tick, theme.colour("ink"))
        if len(shown) < len(weights):
            rest = QRectF(box.left() + 12, box.top() + len(shown) * height, box.width(), height)
            write(painter, rest, f"and {len(weights) - len(shown)} more", "muted")

    def _leading(self, weights: Sequence[float] | np.ndarray, count: int) -> list[int]:
        """The chosen option and the best of the rest, in their usual order."""
        ranked = sorted(range(len(weights)), key=lambda i: (i != self.told.chosen, -weights[i]))
        return sorted(ranked[: max(count, 0)])

    def _update(self, painter: QPainter, box: QRectF) -> None:
        painter.fillRect(QRectF(box.left(), box.top() - 2, box.width(), 1), theme.colour("grid"))
        painter.setFont(sized(self.font(), 0.9))
        rule = self.told.rule if box.height() > em(self, 2.5) else ""
        line = painter.fontMetrics().height() * bool(rule)
        write(painter, QRectF(box.left(), box.top(), box.width(), line), rule, "muted", shrink=True)
        painter.setPen(theme.colour("ink"))
        painter.drawText(
            box.adjusted(0, line, 0, 4), WRAPPED, self.told.update.replace("= ", "=\u00a0")
        )


class Reasons(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.cards: list[PlayerCard] = []
        self.strip = row()
        self.setLayout(column(scrolled(framed(self.strip), sideways=True)))

    def follow(self) -> None:
        track = self.session.track
        players = track.game.players if track else 0
        if players != len(self.cards):
            clear(self.strip)
            self.cards = [PlayerCard(self.session, seat) for seat in range(players)]
            for card in self.cards:
                self.strip.addWidget(card, 1)
        for card in self.cards:
            card.follow()
