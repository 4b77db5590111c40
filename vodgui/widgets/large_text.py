"""Text for the back row: as large as its room allows."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from vodgui.core.theme import theme
from vodgui.widgets.basics import em
from vodgui.widgets.plot import Canvas, sized

FLAGS = Qt.TextFlag.TextWordWrap.value | Qt.AlignmentFlag.AlignVCenter.value
SMALLEST, STEP = 0.6, 0.05


class LargeText(Canvas):
    def __init__(self, name: str, largest: float, *, bold: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.largest, self.bold, self.text, self.colour = largest, bold, "", "ink"

    def show_text(self, text: str, colour: str = "ink") -> None:
        self.text, self.colour = text, colour
        self.setAccessibleDescription(text)
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 8), em(self, 3))

    def draw(self, painter: QPainter, box: QRectF) -> None:
        factor = self.largest
        while True:
            font = sized(self.font(), factor, bold=self.bold)
            needed = QFontMetricsF(font, self).boundingRect(box, FLAGS, self.text)
            if factor < SMALLEST or box.contains(needed):
                break
            factor -= STEP
        painter.setFont(font)
        painter.setPen(theme.colour(self.colour))
        painter.drawText(box, FLAGS, self.text)
