"""A row a person: a bar for each round's chance of volunteering, and a mark for what they did."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from vod_engine.games.game import VOLUNTEER
from vod_engine.prediction import Prediction
from vod_engine.prediction.tables import SURPRISING
from vodgui.core.theme import theme
from vodgui.views.play.session import Session
from vodgui.widgets.basics import em
from vodgui.widgets.plot import CENTRE, RIGHT, Canvas, fitting, pill, sized, write

KEY = (
    "Bar: the chance of volunteering, given the earlier rounds · ● volunteered · "
    f"red box: a surprise, given under {SURPRISING:.0%}",
    "Bar: chance of volunteering · ● volunteered · red box: a surprise",
    "Bar: chance · ● volunteered · box: surprise",
)
# In pixels. A longer game is shown a page at a time.
NARROWEST_ROUND = 5


def sentences(found: Prediction, round: int, seat: int) -> tuple[str, ...]:
    """On one choice, in ever fewer words."""
    at = round - 1, seat
    chance, action = found.chances[0][at], found.data.games[0].actions[at]
    if not found.surprises[0][at] >= 0:
        return "No choice of their own", "–"
    did, letter = ("volunteered", "C") if action == VOLUNTEER else ("held back", "D")
    if found.surprised[0][at]:
        return f"{chance:.0%}, yet {did}", f"{chance:.0%}, {letter}!"
    return f"{chance:.0%}, {did}", f"{chance:.0%}, {letter}"


class ChanceChart(Canvas):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.why_empty = session, ""
        self.prediction: Prediction | None = None
        self.setMinimumHeight(em(self, 2))
        self.setAccessibleName("Chance of volunteering by round")

    def show_prediction(self, prediction: Prediction | None, why_empty: str = "") -> None:
        self.prediction, self.why_empty = prediction, why_empty
        self.update()

    def _page(self, rounds: int) -> tuple[QRectF, range, float]:
        """The bars' room, the rounds in it from 0, and the width of one."""
        words = em(self, 8.5 if self.width() > em(self, 30) else 3.6)
        room = QRectF(self.rect()).adjusted(em(self, 5.4), 1, -words, -1)
        count = min(rounds, max(int(room.width() / NARROWEST_ROUND), 1))
        first = min(max(self.session.round - 1, 0) // count * count, rounds - count)
        return room, range(first, first + count), room.width() / count

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.prediction:
            room, rounds, width = self._page(self.prediction.data.games[0].rounds)
            if room.contains(event.position()):
                self.session.go(
                    rounds.start + int((event.position().x() - room.left()) / width) + 1
                )

    def draw(self, painter: QPainter, box: QRectF) -> None:
        found, track, round = self.prediction, self.session.track, self.session.round
        if not (found and track and track.game is found.data.games[0]):
            write(painter, box, self.why_empty, "muted", CENTRE, shrink=True)
            return
        room, rounds, width = self._page(track.game.rounds)
        height = room.height() / track.game.players
        painter.setFont(sized(self.font(), min(1, height / em(self, 0.8))))
        if round - 1 in rounds:
            left = room.left() + (round - 1 - rounds.start) * width
            painter.setPen(QPen(theme.colour("accent"), 1.5))
            painter.setBrush(theme.colour("accent", 0.1))
            painter.drawRect(QRectF(left, room.top(), width, room.height()))
        for seat in range(track.game.players):
            line = QRectF(room.left(), room.top() + seat * height, room.width(), height)
            name = QRectF(0, line.top(), room.left() - 8, height)
            write(painter, name, track.name_of(seat, round), "ink", RIGHT, shrink=True)
            _draw_bars(
                painter, line.adjusted(0, height * 0.1, 0, -height * 0.1), found, seat, rounds
            )
            if round:
                words = QRectF(room.right() + 8, line.top(), box.right() - room.right() - 8, height)
                text = fitting(painter, words.width(), *sentences(found, round, seat))
                colour = "problem" if found.surprised[0][round - 1, seat] else "ink"
                write(painter, words, text, colour)


def _draw_bars(painter: QPainter, box: QRectF, found: Prediction, seat: int, rounds: range) -> None:
    width, actions = box.width() / len(rounds), found.data.games[0].actions
    dot, gap = min(width * 0.3, box.height() / 6, 4), min(width * 0.1, 2)
    painter.fillRect(QRectF(box.left(), box.bottom(), box.width(), 1), theme.colour("faint"))
    for place, round in enumerate(rounds):
        cell = QRectF(box.left() + place * width + gap, box.top(), width - 2 * gap, box.height())
        if found.surprised[0][round, seat]:
            painter.setPen(QPen(theme.colour("problem"), 1.3))
            painter.setBrush(theme.colour("problem_wash"))
            painter.drawRect(cell)
        empty = cell.height() * (1 - found.chances[0][round, seat])
        painter.fillRect(cell.adjusted(0, empty, 0, 0), theme.colour("accent", 0.45))
        if actions[round, seat] == VOLUNTEER:
            middle = QPointF(cell.center().x(), cell.top() + dot + 2)
            pill(
                painter,
                QRectF(middle, middle).adjusted(-dot, -dot, dot, dot),
                theme.colour("ink"),
                dot,
            )
