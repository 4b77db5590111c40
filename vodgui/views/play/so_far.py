"""The LNI of the rounds up to the cursor, beside the humans'."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from vod_engine.comparison.palette import pattern_colour
from vod_engine.games.protocols import Protocol
from vod_engine.rules.patterns import label
from vodgui.core.theme import theme
from vodgui.games.bars import possible_patterns
from vodgui.views.play.session import Session
from vodgui.views.play.track import LETTERS
from vodgui.widgets.basics import em, tip
from vodgui.widgets.plot import RIGHT, Canvas, pill, sized, write
from vodgui.widgets.table import number

EXPLANATION = (
    "The share of rounds so far in each pattern. Patterns overlap, so they can add up past 100%."
)


class SoFar(Canvas):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setToolTip(tip(EXPLANATION))
        session.moved.connect(self.update)

    def values(self) -> list[dict[str, float]]:
        """By track and pattern, as the protocol counts, or for imported games as Data does."""
        session, shown = self.session, []
        protocol = Protocol.EXPERIMENT if session.imported else session.document.study.protocol
        for track in session.tracks:
            indices, columns = (
                track.timeline.indices(session.round),
                protocol.columns(track.game.players),
            )
            shown.append({name: indices[column] for name, column in columns.items()})
        return shown

    def draw(self, painter: QPainter, box: QRectF) -> None:
        line, tracks, humans = em(self), self.values(), self.session.humans
        painter.setFont(sized(self.font(), bold=True))
        write(painter, QRectF(0, 0, box.width(), line), "Latent Norm Index so far", shrink=True)
        if not tracks:
            return
        painter.setFont(sized(self.font(), 0.9))
        if humans:
            key = QRectF(0, box.bottom() - line, box.width(), line)
            painter.fillRect(QRectF(1, key.top() + 3, 2, line - 6), theme.colour("ink"))
            write(
                painter, key.adjusted(9, 0, 0, 0), self.session.document.study.target.name, "muted"
            )
        room = box.height() - line * (1.3 + bool(humans))
        players = max(track.game.players for track in self.session.tracks)
        names = [name for name in possible_patterns(players) if name in tracks[0]]
        if room / len(names) < line * 1.5:
            leading = sorted(names, key=lambda name: -max(values.get(name, 0) for values in tracks))
            names = [name for name in names if name in leading[: max(int(room / line / 1.5), 1)]]
        height = min(room / len(names), line * 3.2)
        painter.setFont(self.font())
        for place, name in enumerate(names):
            band = QRectF(0, line * 1.3 + place * height, box.width(), line)
            figures = "  ".join(
                f"{letter} " * (len(tracks) > 1) + f"{number(values.get(name, 0), '.0f')}%"
                for letter, values in zip(LETTERS, tracks, strict=False)
            ) * bool(self.session.round)
            painter.setFont(sized(self.font(), 0.88 if len(tracks) > 1 else 1))
            write(painter, band, figures, "ink", RIGHT)
            taken = painter.fontMetrics().horizontalAdvance(figures) + 4
            write(painter, band.adjusted(0, 0, -taken, 0), label(name), "muted", shrink=True)
            thick = min((height - line) * 0.62, line * 0.5 * len(tracks)) / len(tracks)
            for row, values in enumerate(tracks):
                bar = QRectF(0, band.bottom() + 1 + row * thick, box.width(), thick - 1)
                pill(painter, bar, theme.colour("grid"), 2)
                if values.get(name, 0) > 0:
                    bar.setWidth(box.width() * values[name] / 100)
                    pill(painter, bar, theme.colour(pattern_colour(name), 1 - row * 0.45), 2)
            if humans:
                x = (box.width() - 2) * humans.mean[list(tracks[0]).index(name)] / 100
                painter.fillRect(
                    QRectF(x, band.bottom() - 1, 2, thick * len(tracks) + 3), theme.colour("ink")
                )
