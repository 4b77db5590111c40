"""Paints whole games small. A worker draws the long ones, which take a while to score."""

from functools import partial

from PySide6.QtCore import QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter

from vod_engine.games.game import Game
from vod_engine.games.timeline import Timeline
from vodgui.core.theme import theme
from vodgui.core.worker import Worker
from vodgui.widgets.plot import SLIDE_SCALE
from vodgui.widgets.raster import paint_raster

QUICK_DECISIONS = 15_000
MOST_KEPT = 300


class Rasters(QObject):
    drawn = Signal()
    """A game that was left blank can now be painted."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.images: dict[tuple[Game, QSize], QImage] = {}
        self.worker = Worker(self, lambda _: None)
        theme.changed.connect(self.forget)

    def forget(self) -> None:
        self.worker.cancel()
        self.images.clear()

    def paint(self, painter: QPainter, box: QRectF, game: Game) -> None:
        key = game, box.size().toSize()
        if game.actions.size <= QUICK_DECISIONS:
            _paint(painter, box, game)
        elif key in self.images:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(box, self.images[key])
        elif not self.worker.busy:
            self.worker.submit(lambda _: _image(*key), partial(self._keep, key))

    def _keep(self, key: tuple[Game, QSize], image: QImage) -> None:
        if len(self.images) >= MOST_KEPT:
            del self.images[next(iter(self.images))]
        self.images[key] = image
        self.drawn.emit()


def _paint(painter: QPainter, box: QRectF, game: Game) -> None:
    paint_raster(painter, box, Timeline(game), (0, game.rounds), game.rounds, bands=False)


def _image(game: Game, size: QSize) -> QImage:
    image = QImage(size * SLIDE_SCALE, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(SLIDE_SCALE)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        _paint(painter, QRectF(0, 0, size.width(), size.height()), game)
    return image
