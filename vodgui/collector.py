"""Left to itself, Python collects garbage in any thread, but Qt objects must die in their own."""

import gc
import time

from PySide6.QtCore import QObject, QTimer

from vodgui.play.session import Session
from vodgui.worker import Worker

YOUNG_OBJECTS = 2000
FULL_PASS_EVERY = 60


class Collector(QObject):
    def __init__(self, window: QObject) -> None:
        super().__init__(window)
        gc.disable()
        self.window, self.swept = window, time.monotonic()
        timer = QTimer(self, interval=100)
        timer.timeout.connect(self._collect)
        timer.start()

    def _idle(self) -> bool:
        working = any(worker.busy for worker in self.window.findChildren(Worker))
        return not working and not any(each.playing for each in self.window.findChildren(Session))

    def _collect(self) -> None:
        # A full pass over numba and pandas takes a tenth of a second, so it waits for a lull.
        if time.monotonic() - self.swept > FULL_PASS_EVERY and self._idle():
            gc.collect()
            self.swept = time.monotonic()
        elif gc.get_count()[0] > YOUNG_OBJECTS:
            gc.collect(0)
