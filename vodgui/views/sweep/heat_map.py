"""A figure over two parameters, as colour. A click picks a cell's best setting."""

from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from vod_engine.base.arrays import Array
from vod_engine.sweep import Summary
from vodgui.core.theme import theme
from vodgui.widgets.basics import em, tip
from vodgui.widgets.plot import CENTRE, RIGHT, Canvas, sized, write
from vodgui.widgets.table import number


@cache
def _viridis() -> Array:
    """From worst to best, as opaque 32-bit pixels."""
    red, green, blue = pg.colormap.get("viridis").getLookupTable(nPts=256).T[:3].astype(np.uint32)
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue)


def _paint_pixels(painter: QPainter, box: QRectF, pixels: Array) -> None:
    """The first row is at the bottom."""
    rows = np.ascontiguousarray(pixels[::-1], np.uint32)
    painter.drawImage(box, QImage(rows.data, rows.shape[1], len(rows), QImage.Format.Format_ARGB32))


def figure_form(values: Array) -> str:
    return ".2f" if np.nanmax(np.abs(values), initial=0) <= 1 else ".1f"


class HeatMap(Canvas):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.summary: Summary | None = None
        self.values = np.zeros((0, 0))
        self.titles = ("", "", "")
        self.lower_is_better = True
        self.area = QRectF()

    def show_summary(
        self,
        summary: Summary | None,
        titles: tuple[str, str, str],
        *,
        best: bool,
        lower_is_better: bool,
    ) -> None:
        """`titles` are for x, y and the colour."""
        self.summary, self.titles, self.lower_is_better = summary, titles, lower_is_better
        if summary:
            self.values = summary.best if best else summary.mean
        self.update()

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if self.summary is None:
            write(painter, box, "A heat map needs two parameters that vary.", "muted", CENTRE)
            return
        line, (ys, xs), values = em(self), self.summary.labels, self.values
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        widest = max(map(painter.fontMetrics().horizontalAdvance, ys), default=0)
        self.area = area = box.adjusted(widest + line * 1.8, 4, -line * 5, -line * 2.4)
        painter.fillRect(area, theme.colour("grid"))
        width, height = area.width() / max(len(xs), 1), area.height() / max(len(ys), 1)
        known = ~np.isnan(values)
        if known.any():
            low, high = values[known].min(), values[known].max()
            share = np.nan_to_num((values - low) / (high - low or 1))
            goodness = 1 - share if self.lower_is_better else share
            _paint_pixels(
                painter, area, np.where(known, _viridis()[(goodness * 255).astype(int)], 0)
            )
            self._scale(painter, low, high)
            painter.setFont(sized(self.font(), 0.88))
            form = figure_form(values)
            for y, x in np.argwhere(known & (width > line * 2.2) & (height > line * 0.9)).tolist():
                cell = QRectF(
                    area.left() + x * width, area.bottom() - (y + 1) * height, width, height
                )
                painter.setPen(
                    Qt.GlobalColor.black if goodness[y, x] > 0.55 else Qt.GlobalColor.white
                )
                painter.drawText(cell, CENTRE, number(values[y, x], form))
        painter.setFont(sized(self.font(), 0.92))
        room = max(map(painter.fontMetrics().horizontalAdvance, xs), default=0) + 10
        for x in range(0, len(xs), int(room // width) + 1):
            under = QRectF(
                area.left() + (x + 0.5) * width - room / 2, area.bottom() + 2, room, line
            )
            write(painter, under, xs[x], "muted", CENTRE)
        for y in range(0, len(ys), int(line * 0.9 // height) + 1):
            beside = QRectF(0, area.bottom() - (y + 0.5) * height - line / 2, area.left() - 6, line)
            write(painter, beside, ys[y], "muted", RIGHT)
        painter.setFont(self.font())
        write(
            painter,
            QRectF(area.left(), box.bottom() - line, area.width(), line),
            self.titles[0],
            "ink",
            CENTRE,
        )
        painter.rotate(-90)
        for top, title in ((0.0, self.titles[1]), (box.right() - line, self.titles[2])):
            write(painter, QRectF(-area.bottom(), top, area.height(), line), title, "ink", CENTRE)

    def _scale(self, painter: QPainter, low: float, high: float) -> None:
        line, area = em(self), self.area
        bar = QRectF(area.right() + line * 0.7, area.top(), line * 0.7, area.height())
        _paint_pixels(painter, bar, _viridis()[:: -1 if self.lower_is_better else 1, None])
        for value, top in ((high, bar.top()), (low, bar.bottom() - line)):
            text = number(value, figure_form(self.values))
            write(painter, QRectF(bar.right() + 4, top, line * 3, line), text, "muted")

    def _cell(self, point: QPointF) -> tuple[int, int] | None:
        if self.summary is None or not self.area.adjusted(0, 1, -1, 0).contains(point):
            return None
        rows, columns = self.values.shape
        y = int((self.area.bottom() - point.y()) / self.area.height() * rows)
        x = int((point.x() - self.area.left()) / self.area.width() * columns)
        return (y, x) if self.summary.count[y, x] else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell, summary, text = self._cell(event.position()), self.summary, ""
        if cell and summary:
            text = tip(
                f"{self.titles[0]} {summary.labels[1][cell[1]]}, {self.titles[1]} "
                f"{summary.labels[0][cell[0]]}: mean {summary.mean[cell]:.2f} and best "
                f"{summary.best[cell]:.2f} of {summary.count[cell]:,}. Click to open the best."
            )
        self.setCursor(Qt.CursorShape.PointingHandCursor if text else Qt.CursorShape.ArrowCursor)
        QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        cell = self._cell(event.position())
        if cell and self.summary and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(int(self.summary.best_row[cell]))
