"""The base of every picture: themed, and copied to the clipboard from its menu."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QGuiApplication,
    QImage,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from vodgui.core.theme import theme
from vodgui.widgets.basics import em

Align = Qt.AlignmentFlag
LEFT, RIGHT = Align.AlignLeft | Align.AlignVCenter, Align.AlignRight | Align.AlignVCenter
CENTRE = Align.AlignCenter
ELIDE, UNCLIPPED = Qt.TextElideMode.ElideRight, Qt.TextFlag.TextDontClip.value
SLIDE_SCALE = 2
SHRUNK = (0.9, 0.8, 0.7, 0.6)
MOST_KEY_LINES = 3


def picture_of(widget: QWidget) -> QImage:
    """At twice the screen's size, so that it stays sharp on a slide."""
    image = QImage(widget.size() * SLIDE_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(SLIDE_SCALE)
    image.fill(theme.colour("card"))
    widget.render(image, renderFlags=QWidget.RenderFlag.DrawChildren)
    return image


def copy_picture(widget: QWidget) -> None:
    QGuiApplication.clipboard().setImage(picture_of(widget))


def copyable(widget: QWidget, name: str) -> QWidget:
    """Give `widget`, with all the plots, legends and titles in it, a Copy entry."""

    def pop_up(place: QPoint) -> None:
        menu = QMenu(widget)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy picture", lambda: copy_picture(widget))
        menu.popup(widget.mapToGlobal(place))

    widget.setAccessibleName(name)
    widget.setProperty("copyable", True)
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(pop_up)
    return widget


def sized(font: QFont, factor: float = 1, *, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setPointSizeF(max(font.pointSizeF() * factor, 1))
    if bold:
        font.setWeight(QFont.Weight.DemiBold)
    return font


def fitting(painter: QPainter, width: float, *texts: str) -> str:
    """The first of these wordings that has room, or else the last."""
    advance = painter.fontMetrics().horizontalAdvance
    return next((text for text in texts if advance(text) <= width), texts[-1])


def write(
    painter: QPainter, box: QRectF, text: str, colour: str = "ink", align: Align = LEFT,
    *, shrink: bool = False,
) -> None:  # fmt: skip
    """One line, shortened to fit. With `shrink`, smaller letters are tried first."""
    painter.setPen(theme.colour(colour))
    usual = painter.font() if shrink else None
    for factor in SHRUNK if usual else ():
        if usual and painter.fontMetrics().horizontalAdvance(text) > box.width():
            painter.setFont(sized(usual, factor))
    shown = painter.fontMetrics().elidedText(text, ELIDE, int(box.width()) + 1)
    painter.drawText(box, align.value | UNCLIPPED, shown)
    if usual:
        painter.setFont(usual)


def pill(painter: QPainter, box: QRectF, colour: QColor, radius: float = 3) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(box, radius, radius)


def swatch(painter: QPainter, box: QRectF, colour: str, alpha: float = 1) -> QRectF:
    """A square of colour at the left of `box`. Returns the room that is left for its text."""
    side = round(painter.fontMetrics().height() * 0.6)
    pill(
        painter,
        QRectF(box.left(), box.center().y() - side / 2, side, side),
        theme.colour(colour, alpha),
        2,
    )
    return box.adjusted(side + 5, 0, 0, 0)


class Canvas(QWidget):
    """A picture that paints itself in `draw`."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter, QRectF(self.rect()))

    def draw(self, painter: QPainter, box: QRectF) -> None:
        raise NotImplementedError


class Legend(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[tuple[str, str]] = []
        self.ink = "muted"
        self.alphas: dict[str, float] = {}
        """By colour, for those that are drawn pale."""

    def show_entries(self, entries: Sequence[tuple[str, str]]) -> None:
        """Each entry is a text and a colour."""
        self.entries = list(entries)
        self._fit()
        self.update()

    def _boxes(self) -> list[QRectF]:
        """A box for each entry. Those that do not fit in the line start another."""
        boxes, x, y, line = [], 0, 0, em(self, 1.1)
        for text, _ in self.entries:
            width = min(self.fontMetrics().horizontalAdvance(text) + line + 4, self.width())
            if x + width > self.width():
                x, y = 0, y + line
            boxes.append(QRectF(x, y, width, line))
            x += width + line // 2
        return boxes

    def _fit(self) -> None:
        needed = max((box.bottom() for box in self._boxes()), default=0)
        self.setFixedHeight(round(min(max(needed, em(self, 1.1)), em(self, 1.1) * MOST_KEY_LINES)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def draw(self, painter: QPainter, box: QRectF) -> None:
        for (text, colour), own in zip(self.entries, self._boxes(), strict=True):
            write(
                painter,
                swatch(painter, own, colour, self.alphas.get(colour, 1)),
                text,
                self.ink,
                shrink=True,
            )


class Plot(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self, view: Any = None) -> None:
        # pyqtgraph's own menu offers an SVG export that fails on this Qt.
        super().__init__(viewBox=view, enableMenu=False)
        self.hideButtons()
        self.setMouseEnabled(False, False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setMinimumSize(60, 40)
        self._curves: list[Any] = []
        self._style_axes()
        theme.changed.connect(self.restyle)

    def sizeHint(self) -> Any:
        return self.minimumSize()

    def _style_axes(self) -> None:
        self.setBackground(theme.colour("card"))
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setPen(theme.colour("faint") if side == "bottom" else pg.mkPen(None))
            axis.setTextPen(theme.colour("muted"))
            axis.setTickPen(theme.colour("grid" if side == "left" else "faint"))
            axis.setTickFont(sized(QApplication.font(), 0.92))
            axis.setStyle(maxTickLevel=0, tickLength=3, tickAlpha=255)
            axis.enableAutoSIPrefix(False)

    def restyle(self) -> None:
        self._style_axes()

    def with_grid(self) -> "Plot":
        self.getAxis("left").setGrid(255)
        self.getAxis("left").setZValue(-1000)
        self.getAxis("left").setStyle(hideOverlappingLabels=False)
        self.getPlotItem().layout.setContentsMargins(0, 8, 8, 0)
        return self

    def show_lines(self, lines: Sequence[tuple[Any, Any, str]], width: float = 1) -> None:
        """Each line is its x, its y and a colour. Reusing the curves keeps scrubbing fluid."""
        while len(self._curves) < len(lines):
            self._curves.append(pg.PlotCurveItem(connect="finite", antialias=True))
            self._curves[-1].setSegmentedLineMode("on")  # a thick, jagged path is slow to fill
            self.addItem(self._curves[-1])
        for number, curve in enumerate(self._curves):
            curve.setVisible(number < len(lines))
            if number < len(lines):
                x, values, colour = lines[number]
                pen = pg.mkPen(theme.colour(colour), width=width)
                curve.setData(x, values, pen=pen, connect="finite")
