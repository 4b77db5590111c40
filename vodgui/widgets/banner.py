"""A strip for messages, which never takes the work off the screen."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame

from vodgui.widgets.basics import Button, label, row

NOTICE_MS = 8000


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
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
            if not problem:
                self.timer.start()
