"""Draws the fit that the thesis reported among other draws of ten games."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from vod_engine.simulation.luck import Luck
from vodgui.core.theme import theme
from vodgui.games.spread import paint_histogram
from vodgui.widgets.basics import em
from vodgui.widgets.plot import RIGHT, Canvas, sized, write


class LuckChart(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.luck: Luck | None = None
        self.setMinimumHeight(em(self, 2))

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if self.luck is None:
            return
        draws, reported, line = self.luck.draws, self.luck.reported, em(self, 0.9)
        low, high = (
            np.floor(min(draws.min(), reported) - 1),
            np.ceil(max(draws.max(), reported) + 1),
        )
        plot = box.adjusted(0, 0, 0, -line - 1)
        paint_histogram(painter, plot, [(np.histogram(draws, 48, (low, high))[0], "faint")])
        x = plot.width() * (reported - low) / (high - low)
        painter.fillRect(QRectF(x - 1, 0, 2, plot.height()), theme.colour("problem"))
        painter.setFont(sized(self.font(), 0.86))
        beside = QRectF(x + 5, 0, box.width(), line) if x < box.width() * 0.7 else None
        if beside:
            write(painter, beside, "reported", "problem")
        else:
            write(painter, QRectF(0, 0, x - 5, line), "reported", "problem", RIGHT)
        axis = QRectF(0, plot.bottom() + 1, box.width(), line)
        write(painter, axis, f"RMSE {low:g}", "muted")
        write(painter, axis, f"{high:g}", "muted", RIGHT)
