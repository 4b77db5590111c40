"""Runs the engine off the window's thread. A newer job replaces an older one."""

import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal

from vod_engine.base.errors import InputError
from vod_engine.base.startup import THREAD_STACK_BYTES

REPORT_EVERY = 0.05
# Work that ends sooner than this never flashes a progress bar.
QUIET_START = 0.3
NICENESS = 5
Callback = Callable[[Any], object]


class Cancelled(BaseException):
    """Unwinds a job that nobody is waiting for."""


@dataclass(eq=False)
class Job:
    """Handed to the work, which reports through it."""

    worker: "Worker"
    work: Callable[["Job"], Any]
    done: Callback
    failed: Callable[[InputError], object]
    cancelled: bool = False
    unpaused: threading.Event = field(default_factory=threading.Event)
    reported: float = field(default_factory=lambda: time.monotonic() + QUIET_START)

    def check(self) -> None:
        self.unpaused.wait()
        if self.cancelled:
            raise Cancelled

    def progress(self, done: int, total: int) -> None:
        self.check()
        if time.monotonic() - self.reported > REPORT_EVERY:
            self.reported = time.monotonic()
            self.send(self.worker.progressed.emit, done / max(total, 1))

    def send(self, callback: Callback, value: Any) -> None:
        """Call `callback(value)` on the window's thread, unless this job is stale by then."""
        self.worker.arrived.emit((self, callback, value))


class Worker(QThread):
    arrived = Signal(object)
    progressed = Signal(float)
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject, failed: Callable[[InputError], object]) -> None:
        super().__init__(parent)
        self.setStackSize(THREAD_STACK_BYTES)
        self._failed = failed
        self._wake = threading.Condition()
        self._waiting: Job | None = None
        self._closing = False
        self.job: Job | None = None
        self.arrived.connect(self._deliver)

    @property
    def busy(self) -> bool:
        return self.job is not None

    def submit(
        self,
        work: Callable[[Job], Any],
        done: Callback,
        failed: Callable[[InputError], object] | None = None,
    ) -> None:
        if self._closing:
            return
        job = Job(self, work, done, failed or self._failed)
        job.unpaused.set()
        self._replace(job)
        if not self.isRunning():
            self.start()

    def cancel(self) -> None:
        self._replace(None)

    def pause(self, paused: bool) -> None:
        if self.job:
            self.job.unpaused.clear() if paused else self.job.unpaused.set()

    def close(self) -> None:
        """Qt aborts if a thread outlives its object, so this waits."""
        self._closing = True
        self.cancel()
        self.wait()

    def _replace(self, job: Job | None) -> None:
        old, self.job = self.job, job
        if old:
            old.cancelled = True
            old.unpaused.set()
        with self._wake:
            self._waiting = job
            self._wake.notify()
        if bool(old) != bool(job):
            self.busy_changed.emit(self.busy)

    def run(self) -> None:
        if sys.platform == "linux":
            # On Linux, nice applies to one thread. Elsewhere it would slow the window too.
            os.nice(NICENESS)
        while job := self._next():
            try:
                self._finish(job, job.done, job.work(job))
            except Cancelled:
                continue
            except InputError as error:
                self._finish(job, job.failed, error)
            except Exception as error:
                self._finish(job, _raise, error)

    def _next(self) -> Job | None:
        with self._wake:
            self._wake.wait_for(lambda: self._waiting or self._closing)
            job, self._waiting = self._waiting, None
            return job

    def _finish(self, job: Job, callback: Callback, value: Any) -> None:
        def finish(_: None) -> None:
            self.cancel()
            callback(value)

        job.send(finish, None)

    def _deliver(self, message: tuple[Job, Callback, Any]) -> None:
        job, callback, value = message
        if job is self.job:
            callback(value)


def _raise(error: Exception) -> None:
    raise error
