"""Left to itself, Python collects garbage in any thread, but Qt objects must die in their own."""

import gc
import sys
import time

from PySide6.QtCore import QObject, QTimer

from vodgui.core.worker import Worker
from vodgui.views.play.session import Session

YOUNG_OBJECTS = 2000
FULL_PASS_EVERY = 60


class Collector(QObject):
    def __init__(self, window: QObject) -> None:
        super().__init__(window)
        gc.disable()
        self.window, self.swept, self.modules = window, time.monotonic(), 0
        timer = QTimer(self, interval=100)
        timer.timeout.connect(self._collect)
        timer.start()

    def _idle(self) -> bool:
        working = any(worker.busy for worker in self.window.findChildren(Worker))
        return not working and not any(each.playing for each in self.window.findChildren(Session))

    def _collect(self) -> None:
        if gc.get_count()[0] > YOUNG_OBJECTS:
            gc.collect(0)
        # Modules are never garbage. Freeze them, as scanning numba and pandas stalls the window.
        if len(sys.modules) > self.modules:
            self.modules = len(sys.modules)
            gc.freeze()
        if time.monotonic() - self.swept > FULL_PASS_EVERY and self._idle():
            gc.collect()
            self.swept = time.monotonic()
