"""A message that floats over the foot of the window, so that nothing moves under the pointer."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from vodgui.widgets.basics import Button, em, label, row

NOTICE_MS = 6000


class Banner(QFrame):
    def __init__(self, page: QWidget) -> None:
        super().__init__(page)
        self.page = page
        self.setObjectName("banner")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row((self.message, 1), Button("Dismiss", self.hide), margin=5)
        layout.setContentsMargins(14, 5, 10, 5)
        self.setLayout(layout)
        self.timer = QTimer(self, singleShot=True, interval=NOTICE_MS)
        self.timer.timeout.connect(self.hide)
        self.hide()

    def say(self, text: str, problem: bool) -> None:
        """A problem stays until it is dismissed or put right; a notice fades."""
        self.message.setText(text if len(text) < 900 else f"{text[:900]}…")
        self.setVisible(bool(text))
        self.timer.stop()
        if text:
            self.setProperty("problem", problem)
            self.style().polish(self)
            self.place()
            if not problem:
                self.timer.start()

    def place(self) -> None:
        text = self.message.fontMetrics().horizontalAdvance(self.message.text())
        width = min(text + em(self, 8), em(self, 46), self.page.width() - 32)
        height = self.heightForWidth(width)
        self.setGeometry(
            (self.page.width() - width) // 2, self.page.height() - height - 18, width, height
        )
        self.raise_()
