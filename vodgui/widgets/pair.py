"""Two parts side by side, or one above the other where that leaves too little room."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

from vodgui.widgets.basics import row


class Pair(QWidget):
    def __init__(self, first: QWidget, second: QWidget) -> None:
        super().__init__()
        self.parts, self.box = (first, second), row((first, 1), (second, 1))
        self.box.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self.box)

    def minimumSizeHint(self) -> QSize:
        widest = max(part.minimumSizeHint().width() for part in self.parts)
        return QSize(widest, self.box.minimumSize().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        needed = sum(part.minimumSizeHint().width() for part in self.parts) + self.box.spacing()
        way = QBoxLayout.Direction
        self.box.setDirection(way.LeftToRight if needed <= self.width() else way.TopToBottom)
