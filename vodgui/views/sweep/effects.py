"""Each parameter's effect on a figure, over all values of the others: the thesis's Figure 6.4."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter, QPen

from vod_engine.comparison.palette import series_colour
from vod_engine.sweep import Summary
from vodgui.core.theme import theme
from vodgui.widgets.basics import em
from vodgui.widgets.plot import CENTRE, RIGHT, Canvas, sized, write
from vodgui.widgets.table import number

COLUMNS = 4
MEAN, BEST = series_colour(0), series_colour(1)


class Effects(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.effects: dict[str, Summary] = {}

    def show_effects(self, effects: dict[str, Summary]) -> None:
        self.effects = {title: each for title, each in effects.items() if each.count.any()}
        self.updateGeometry()
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, em(self, 6.5) * -(-len(self.effects) // COLUMNS))

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if not self.effects:
            write(painter, box, "No parameter varies in these results.", "muted", CENTRE)
            return
        ends = np.concatenate(
            [[*(e.mean - e.sd), *(e.mean + e.sd), *e.best] for e in self.effects.values()]
        )
        low, high = np.nanmin(ends), np.nanmax(ends)
        step = 10 ** np.floor(np.log10(max(high - low, 1e-3)))
        step *= 2 if high - low > 4 * step else 1
        levels = (np.arange(np.floor(low / step), np.floor(high / step) + 2) * step).tolist()
        columns = min(len(self.effects), COLUMNS)
        width, height = box.width() / columns, box.height() / -(-len(self.effects) // columns)
        for place, (title, effect) in enumerate(self.effects.items()):
            cell = QRectF(place % columns * width, place // columns * height, width, height)
            self._panel(painter, cell, title, effect, levels)

    def _panel(
        self, painter: QPainter, box: QRectF, title: str, effect: Summary, levels: list[float]
    ) -> None:
        line, (labels,) = em(self), effect.labels
        plot = box.adjusted(line * 2.2, line * 1.5, -line * 0.8, -line * 2.1)

        def height(value: float) -> float:
            return plot.bottom() - plot.height() * (value - levels[0]) / (levels[-1] - levels[0])

        painter.setFont(sized(self.font(), bold=True))
        write(painter, QRectF(plot.left(), box.top(), plot.width(), line), title, "ink", CENTRE)
        painter.setFont(sized(self.font(), 0.84))
        for level in levels:
            painter.fillRect(
                QRectF(plot.left(), round(height(level)), plot.width(), 1), theme.colour("grid")
            )
            beside = QRectF(box.left(), height(level) - line / 2, line * 2, line)
            write(painter, beside, number(level, ".4g"), "muted", RIGHT)
        slot = plot.width() / len(labels)
        widest = max(map(painter.fontMetrics().horizontalAdvance, labels)) + 6
        # A few long names are staggered on two lines; many numbers are thinned out.
        staggered = widest > slot and len(labels) <= 6
        step = 1 if staggered else int(widest // slot) + 1
        for place, text in enumerate(labels):
            x, room = plot.left() + (place + 0.5) * slot, slot * (1.9 if staggered else step)
            if place % step == 0:
                top = plot.bottom() + 3 + staggered * (place % 2) * line * 0.7
                write(painter, QRectF(x - room / 2, top, room, line * 0.8), text, "muted", CENTRE)
            if effect.count[place]:
                mean, sd = effect.mean[place], effect.sd[place]
                painter.setPen(QPen(theme.colour(MEAN), 1.4))
                painter.drawLine(QPointF(x, height(mean - sd)), QPointF(x, height(mean + sd)))
                painter.setBrush(theme.colour(MEAN))
                painter.drawEllipse(QPointF(x, height(mean)), 3, 3)
                painter.fillRect(
                    QRectF(x - 4, height(effect.best[place]) - 1, 8, 2), theme.colour(BEST)
                )
