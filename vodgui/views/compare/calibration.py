"""The chances that models gave, against how often people then volunteered."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from vod_engine.prediction import Prediction
from vodgui.core.theme import theme
from vodgui.widgets.basics import Aside, column, tip
from vodgui.widgets.plot import CENTRE, Legend, Plot

HELP = "On the diagonal, a model's chances come true. A larger dot stands for more choices."
SYMBOLS, DIAGONAL = "ostd+xph", np.array([0, 100])
Curve = tuple[str, str, Prediction]
"""A name, a colour and what to draw."""


class Calibration(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.curves: Sequence[Curve] = ()
        self.plot, self.legend, self.dots = Plot().with_grid(), Legend(), pg.ScatterPlotItem()
        self.plot.addItem(self.dots)
        self.plot.setRange(xRange=(0, 100), yRange=(0, 100), padding=0.08)
        for side in ("left", "bottom"):
            self.plot.getAxis(side).setTicks([[(n, f"{n}%") for n in range(0, 101, 25)]])
        self.plot.setToolTip(tip(HELP))
        above = Aside("Calibration: how many volunteered", "How many volunteered")
        below = Aside("The model's chance of volunteering", "The model's chance")
        below.setAlignment(CENTRE)
        self.setLayout(column(above, (self.plot, 1), below, self.legend, spacing=0))
        theme.changed.connect(self._draw)

    def show_curves(self, curves: Sequence[Curve]) -> None:
        self.curves = curves
        self.legend.show_entries([(name, colour) for name, colour, _ in curves])
        self._draw()

    def _draw(self) -> None:
        lines = [(DIAGONAL, DIAGONAL, "faint")]
        self.dots.clear()
        for (_, colour, found), symbol in zip(self.curves, SYMBOLS, strict=False):
            table = found.calibration
            x, y = (100 * table[name].to_numpy() for name in ("chance", "volunteered"))
            sizes = 4 + 12 * (table["choices"] / table["choices"].sum()).to_numpy() ** 0.5
            brush = theme.colour(colour)
            self.dots.addPoints(x, y, size=sizes, symbol=symbol, brush=brush, pen=None)
            lines.append((x, y, colour))
        self.plot.show_lines(lines, 1.5)
