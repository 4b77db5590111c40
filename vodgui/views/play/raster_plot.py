"""The raster as a plot: scroll to zoom, drag to pan, click to move the cursor."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPen

from vod_engine.comparison.palette import STRONG
from vod_engine.games.measures import band_names
from vod_engine.rules.patterns import label
from vod_engine.studies.changes import Fork
from vodgui.core.theme import theme
from vodgui.views.play.session import Session, Track
from vodgui.widgets.basics import em
from vodgui.widgets.plot import CENTRE, RIGHT, Plot, sized, write
from vodgui.widgets.raster import BAND_HEIGHT, band_rows, full_height, paint_raster

FEWEST_ROUNDS = 8


class _Marks(pg.GraphicsObject):  # type: ignore[misc]
    """Painted in pixels, since the painter chooses its detail by the room a round has."""

    def __init__(self, plot: "RasterPlot") -> None:
        super().__init__()
        self.plot = plot

    def boundingRect(self) -> QRectF:
        return QRectF(-1, 0, 2e6, 1)

    def paint(self, painter: QPainter, *_: Any) -> None:
        view = self.getViewBox().viewRect()
        box = painter.transform().mapRect(view)
        painter.resetTransform()
        self.plot.draw(painter, box, (view.left() - 0.5, view.right() - 0.5))


class _RowNames(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, plot: "RasterPlot") -> None:
        super().__init__("left")
        self.plot = plot

    def paint(self, painter: QPainter, *_: Any) -> None:
        self.plot.draw_names(painter, self.rect().adjusted(0, 0, -6, 0))


class RasterPlot(Plot):
    clicked = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.track: Track | None = None
        self.setAxisItems({"left": _RowNames(self)})
        self.setMouseEnabled(True, False)
        self.invertY()
        self.setYRange(0, 1, padding=0)
        self.marks = _Marks(self)
        self.addItem(self.marks, ignoreBounds=True)
        self.getPlotItem().layout.setContentsMargins(0, 0, 12, 0)
        self.scene().sigMouseClicked.connect(self._click)
        self.length = 0
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        self.getAxis("left").setWidth(round(em(self, 5.8)))
        self.getAxis("bottom").setStyle(maxTickLevel=1)

    def show_track(self, track: Track | None) -> None:
        self.track = track
        if self.length != self.session.length:
            self.length = length = self.session.length
            self.setLimits(xMin=0.5, xMax=length + 0.5, minXRange=min(FEWEST_ROUNDS, length))
            self.show_all()
        self.viewport().update()

    def show_all(self) -> None:
        self.setXRange(0.5, self.length + 0.5, padding=0)

    def zoom(self, factor: float) -> None:
        self.getViewBox().scaleBy(x=factor, center=QPointF(max(self.session.round, 1), 0))

    def follow(self) -> None:
        left, right = self.viewRange()[0]
        round = max(self.session.round, 1)
        if not left <= round <= right:
            start = round - (right - left) * (0.1 if round > right else 0.9)
            self.setXRange(start, start + right - left, padding=0)
        self.marks.update()

    def _click(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            if event.double():
                self.show_all()
            elif self.getViewBox().sceneBoundingRect().contains(event.scenePos()):
                self.clicked.emit(round(self.getViewBox().mapSceneToView(event.scenePos()).x()))

    def _has_bands(self, box: QRectF) -> bool:
        """Array go before their names would collide; the shading still shows the patterns."""
        assert self.track
        least = 0.58 if theme.scale == 1 else 0.8
        return box.height() / full_height(self.track.game.players) * BAND_HEIGHT >= em(self, least)

    def draw(self, painter: QPainter, box: QRectF, view: tuple[float, float]) -> None:
        session, track = self.session, self.track
        painter.setFont(self.font())
        if track is None:
            write(painter, box, "Getting ready…" if session.worker.busy else "", "muted", CENTRE)
            return
        paint_raster(painter, box, track.timeline, view, session.seen, bands=self._has_bands(box))
        scale = box.width() / (view[1] - view[0])
        x = box.left() + (session.round - view[0]) * scale
        if session.seen > session.round:
            later = QRectF(QPointF(max(x, box.left()), box.top()), box.bottomRight())
            painter.fillRect(later, theme.colour("card", 0.55))
        if track.recording and isinstance(fork := track.recording.fork, Fork):
            painter.setPen(QPen(theme.colour("problem"), 1.5, Qt.PenStyle.DashLine))
            for change in fork.changes:
                at = box.left() + (change.round - 1 - view[0]) * scale
                painter.drawLine(QPointF(at, box.top()), QPointF(at, box.bottom()))
        if session.round:
            painter.setPen(QPen(theme.colour("accent"), 1.5))
            painter.setBrush(theme.colour("accent", 0.1))
            painter.drawRect(QRectF(x - scale, box.top() + 1, scale, box.height() - 2))
        elif not session.seen and track is session.tracks[0]:
            seated = track.recording and track.recording.study.people
            invitation = "Make your first choice" if seated else "Press Space to watch the game"
            painter.setFont(sized(self.font(), 1.15))
            write(painter, box.adjusted(0, box.height() * 0.45, 0, 0), invitation, "muted", CENTRE)

    def draw_names(self, painter: QPainter, box: QRectF) -> None:
        if self.track is None:
            return
        game, bands = self.track.game, self._has_bands(box)
        unit = box.height() / (full_height(game.players) if bands else game.players)

        def name(middle: float, height: float, text: str, colour: str, largest: float) -> None:
            painter.setFont(sized(self.font(), min(largest, height * unit / em(self, 0.76))))
            line = QRectF(box.left(), box.top() + (middle - 0.5) * unit, box.width(), unit)
            write(painter, line, text, colour, RIGHT)

        for seat in range(game.players):
            strong = seat == game.strong
            name(
                seat + 0.5,
                1,
                "★ " * strong + game.player_name(seat),
                STRONG if strong else "ink",
                1,
            )
        if bands:
            for band, middle in zip(band_names(game.players), band_rows(game.players), strict=True):
                name(middle, BAND_HEIGHT, label(band), "muted", 0.9)
