"""A condition along its rounds: each seat's cost, and the changes."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from vod_engine.comparison.palette import STRONG
from vod_engine.games.changes import Force, NewCosts
from vod_engine.games.condition import Condition
from vodgui.core.theme import theme
from vodgui.widgets.basics import em
from vodgui.widgets.plot import CENTRE, LEFT, RIGHT, Canvas, pill, sized, write

MOST_SPELLS = 200


class TreatmentTimeline(Canvas):
    picked = Signal(int)
    """A round, from 1."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Timeline of the condition")
        self.condition: Condition | None = None
        self.rounds = 1

    def show_condition(self, condition: Condition, rounds: int) -> None:
        if (condition, rounds) != (self.condition, self.rounds):
            self.condition, self.rounds = condition, rounds
            schedule = condition.schedule(rounds)
            moves = np.diff(schedule.version * condition.players + schedule.shift, prepend=-1)
            starts = np.flatnonzero(moves)
            self.starts = starts[:: len(starts) // MOST_SPELLS + 1]
            shown = replace(
                schedule, version=schedule.version[self.starts], shift=schedule.shift[self.starts]
            )
            strong = condition.strong_by_round(rounds)
            seats = [condition.strong] * len(self.starts) if strong is None else strong[self.starts]
            self.spells = list(zip(shown.costs(condition.costs), seats, strict=True))
            self.setAccessibleDescription(". ".join(condition.sentences))
        self.setFixedHeight(em(self, 0.95) * (condition.players + 1) + 4)
        self.update()

    def _lanes(self) -> QRectF:
        return QRectF(self.rect()).adjusted(em(self, 1.1), 2, -1, -em(self, 0.95) - 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        lanes = self._lanes()
        share = (event.position().x() - lanes.left()) / lanes.width()
        self.picked.emit(int(np.clip(share * self.rounds + 1, 1, self.rounds)))

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if (condition := self.condition) is None:
            return
        painter.setFont(sized(self.font(), 0.85))
        lanes, line, measure = (
            self._lanes(),
            em(self, 0.95),
            painter.fontMetrics().horizontalAdvance,
        )
        step, wash = lanes.width() / self.rounds, QColor(theme.colour(STRONG))
        wash.setAlphaF(0.3)
        edges = lanes.left() + step * np.append(self.starts, self.rounds)
        for seat in range(condition.players):
            top = lanes.top() + seat * line
            write(painter, QRectF(0, top, lanes.left() - 4, line), f"{seat + 1}", "muted", RIGHT)
            for (costs, strong), left, right in zip(self.spells, edges, edges[1:], strict=False):
                cell = QRectF(left, top + 1, max(right - left - 1, 1), line - 2)
                pill(painter, cell, wash if seat == strong else theme.colour("grid"), 2)
                if measure(text := f"{costs[seat]:g}") < cell.width():
                    write(painter, cell, text, "ink", CENTRE)
        axis = QRectF(lanes.left(), lanes.bottom() + 1, lanes.width(), line)
        taken: list[QRectF] = []
        for change in condition.changes:
            x = lanes.left() + step * (change.round - 1)
            painter.setPen(QPen(theme.colour("accent"), 1.5))
            painter.drawLine(QPointF(x, lanes.top()), QPointF(x, lanes.bottom() + 2))
            if not isinstance(change, NewCosts):
                mark = change.action if isinstance(change, Force) else "+"
                badge = QRectF(0, lanes.top() + (change.player - 1) * line + 1, line - 2, line - 2)
                badge.moveLeft(min(x, lanes.right() - badge.width()))
                pill(painter, badge, theme.colour("accent"))
                write(painter, badge, mark, "on_accent", CENTRE)
            self._number(painter, axis, x, change.round, "accent", taken)
        self._number(painter, axis, axis.left(), 1, "muted", taken)
        self._number(painter, axis, axis.right(), self.rounds, "muted", taken)

    def _number(
        self,
        painter: QPainter,
        axis: QRectF,
        x: float,
        round: int,
        colour: str,
        taken: list[QRectF],
    ) -> None:
        """Under the lanes, unless another number is in the way."""
        width = painter.fontMetrics().horizontalAdvance(f"{round:,}") + 2
        left = min(max(x - width / 2, axis.left()), axis.right() - width)
        box = QRectF(left, axis.top(), width, axis.height())
        if not any(box.adjusted(-3, 0, 3, 0).intersects(other) for other in taken):
            taken.append(box)
            write(painter, box, f"{round:,}", colour, LEFT)
