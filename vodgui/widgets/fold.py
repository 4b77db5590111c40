"""Settings that most people never need, behind a heading that opens them. It remembers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from vodgui.core.dialogs import preferences
from vodgui.widgets.basics import Part, column, framed

OPEN, SHUT = "open", "shut"


class Fold(QWidget):
    def __init__(self, title: str, *parts: Part) -> None:
        super().__init__()
        self.title, self.key = title, f"folds/{title}"
        self.button = QPushButton()
        self.button.setCheckable(True)
        self.button.setObjectName("fold")
        self.button.setAccessibleName(title)
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.body = framed(column(*parts, spacing=2))
        self.setLayout(column(self.button, self.body, spacing=2))
        self.button.clicked.connect(self._remember)
        self.set_open(preferences().value(self.key, preferences().value("folds/all")) == OPEN)

    def set_open(self, is_open: bool) -> None:
        self.button.setChecked(is_open)
        self.button.setText(f"{'▾' if is_open else '▸'} {self.title}")
        self.body.setVisible(is_open)

    def _remember(self, is_open: bool) -> None:
        preferences().setValue(self.key, OPEN if is_open else SHUT)
        self.set_open(is_open)
