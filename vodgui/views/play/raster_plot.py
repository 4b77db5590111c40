"""The raster as a plot: scroll to zoom, drag to pan, click to move the cursor."""

from collections.abc import Collection
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPainter, QPen

from vod_engine.comparison.palette import STRONG
from vod_engine.games.measures import band_names
from vod_engine.rules.patterns import label
from vodgui.core.theme import theme
from vodgui.views.play.session import Session
from vodgui.views.play.track import Track
from vodgui.widgets.basics import em
from vodgui.widgets.dilemma import LIGHT, WASTE
from vodgui.widgets.plot import CENTRE, RIGHT, Plot, pill, sized, write
from vodgui.widgets.raster import BAND_HEIGHT, band_rows, full_height, paint_light, paint_raster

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
        box, rounds = self.rect().adjusted(0, 0, -6, 0), self.plot.getAxis("bottom")
        self.plot.draw_names(painter, box)
        if rounds.isVisible():
            painter.setFont(sized(self.plot.font(), 0.92))
            under = QRectF(box.left(), box.bottom(), box.width() - 6, rounds.height())
            write(painter, under, "Round", "muted", RIGHT)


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
        self.shaded: Collection[str] | None = None
        self.plain = False
        """A plain raster has a strip for the light in place of the bands."""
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

    def match(self, _: object, rounds: tuple[float, float]) -> None:
        """Not pyqtgraph's own link, which goes by pixels and so drifts while a plot is hidden."""
        if list(rounds) != self.viewRange()[0]:
            with QSignalBlocker(self):
                self.setXRange(*rounds, padding=0)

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

    @property
    def _has_light(self) -> bool:
        return self.plain or self.session.undecided

    def _split(self, box: QRectF) -> tuple[QRectF, QRectF]:
        """The players' room, between the labels of any changes and the light's strip."""
        labels = em(self, 0.95) * bool(self.track and self.track.condition.changes)
        strip = min(em(self, 1.1), box.height() / 4) * self._has_light
        light = QRectF(box.left(), box.bottom() - strip, box.width(), strip)
        return box.adjusted(0, labels, 0, -strip), light

    def _has_bands(self, box: QRectF) -> bool:
        """Bands go before their names would collide; the shading still shows the patterns."""
        assert self.track
        if self._has_light:
            return False
        least = 0.58 if theme.scale <= 1 else 0.8
        return box.height() / full_height(self.track.game.players) * BAND_HEIGHT >= em(self, least)

    def draw(self, painter: QPainter, box: QRectF, view: tuple[float, float]) -> None:
        session, track = self.session, self.track
        painter.setFont(self.font())
        if track is None:
            write(painter, box, "Getting ready…" if session.worker.busy else "", "muted", CENTRE)
            return
        rows, light = self._split(box)
        bands, shaded = self._has_bands(box), () if session.undecided else self.shaded
        paint_raster(painter, rows, track.timeline, view, session.seen, bands=bands, shaded=shaded)
        if self._has_light:
            layers = {LIGHT: track.lit} | (
                {WASTE: track.crowded} if "several" in (shaded or ()) else {}
            )
            paint_light(painter, light.adjusted(0, 3, 0, -3), layers, view, session.seen)
        scale = box.width() / (view[1] - view[0])
        x = box.left() + (session.round - view[0]) * scale
        if session.seen > session.round:
            later = QRectF(QPointF(max(x, box.left()), box.top()), box.bottomRight())
            painter.fillRect(later, theme.colour("card", 0.55))
        self._draw_changes(painter, box, track, view[0], scale)
        if session.round:
            painter.setPen(QPen(theme.colour("accent"), 1.5))
            painter.setBrush(theme.colour("accent", 0.1))
            painter.drawRect(QRectF(x - scale, box.top() + 1, scale, box.height() - 2))
        elif not (session.seen or self.plain) and track is session.tracks[0]:
            seated = track.recording and track.recording.study.people
            invitation = "Make your first choice" if seated else "Press Space to watch the game"
            painter.setFont(sized(self.font(), 1.15))
            below = box.adjusted(0, box.height() * 0.45, 0, 0)
            write(painter, below, invitation, "muted", CENTRE, shrink=True)

    def _draw_changes(
        self, painter: QPainter, box: QRectF, track: Track, first: float, scale: float
    ) -> None:
        """A line at each. The title names a fork's, so only the condition's get a label."""
        fork, own = track.recording.fork if track.recording else None, track.condition.changes
        if track.recording and track.recording.study.people:  # who are not told what is to come
            own = tuple(change for change in own if change.round <= track.game.rounds + 1)
        painter.setFont(sized(self.font(), 0.85))
        free = box.left()
        for change in sorted((*own, *(fork.changes if fork else ())), key=lambda c: c.round):
            at = box.left() + (change.round - 1 - first) * scale
            painter.setPen(QPen(theme.colour("problem"), 1.5, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(at, box.top()), QPointF(at, box.bottom()))
            width = painter.fontMetrics().horizontalAdvance(str(change)) + 8
            left = min(at + 2, box.right() - width)
            if change in own and free <= left and at <= box.right():
                tag = QRectF(left, box.top(), width, painter.fontMetrics().height())
                pill(painter, tag, theme.colour("problem_wash"))
                write(painter, tag, str(change), "ink", CENTRE)
                free = tag.right()

    def draw_names(self, painter: QPainter, box: QRectF) -> None:
        if self.track is None:
            return
        game, bands = self.track.game, self._has_bands(box)
        box, light = self._split(box)
        if self._has_light:
            painter.setFont(sized(self.font(), min(1, light.height() / em(self, 0.76))))
            write(painter, light, "The light", "muted", RIGHT)
        unit = box.height() / (full_height(game.players) if bands else game.players)

        def name(middle: float, height: float, text: str, colour: str, largest: float) -> None:
            painter.setFont(sized(self.font(), min(largest, height * unit / em(self, 0.76))))
            line = QRectF(box.left(), box.top() + (middle - 0.5) * unit, box.width(), unit)
            write(painter, line, text, colour, RIGHT, shrink=True)

        for seat in range(game.players):
            strong = seat == self.track.strong_in(self.session.round)
            name(
                seat + 0.5,
                1,
                self.track.name_of(seat, self.session.round),
                STRONG if strong else "ink",
                1,
            )
        if bands:
            for band, middle in zip(band_names(game.players), band_rows(game.players), strict=True):
                name(middle, BAND_HEIGHT, label(band), "muted", 0.9)
