"""An unexpected error gets a dialog with details to copy, and the app lives on."""

import platform
import sys
import traceback
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from vod_engine.base.version import __version__
from vodgui.widgets.basics import STRETCH, Button, column, label, row

APOLOGY = "Something went wrong inside VOD Lab. Your study is still open, and you can save it."


class CrashDialog(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("Unexpected error")
        self.details = QPlainTextEdit(readOnly=True, maximumBlockCount=2000)
        self.details.setAccessibleName("Details of the error")
        self.copy = Button("Copy details", self._copy)
        buttons = row(self.copy, STRETCH, Button("Carry on", self.accept, primary=True))
        self.setLayout(column(label(APOLOGY, wrap=True), self.details, buttons, margin=16))
        self.resize(680, 400)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())

    def report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """An exception hook. An error that repeats in every frame still makes only one dialog."""
        sys.__excepthook__(kind, error, trace)
        if not self.isVisible():
            header = (
                f"VOD Lab {__version__}, Python {platform.python_version()}, {platform.platform()}"
            )
            self.details.setPlainText(f"{header}\n\n{''.join(traceback.format_exception(error))}")
            self.setWindowModality(Qt.WindowModality.NonModal)
            self.show()
