"""What the window has to do differently on one operating system or another."""

import ctypes
import signal
import sys
from collections.abc import Callable
from functools import cache
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from pathlib import Path
from types import ModuleType

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

# Seconds that a busy worker may hold the GIL. One repaint takes the GIL about a thousand times, so
# Python's usual 5 ms would freeze the window. Windows waits in whole milliseconds, and would spin.
SWITCH_INTERVAL = 0.001 if sys.platform == "win32" else 0.00001
# Python's own flags for LoadLibraryEx: search the default folders and the library's own.
SEARCH_FLAGS = 0x1000 | 0x100


class Application(QApplication):
    file_opened = Signal(object)
    """A Mac sends a double-clicked file as an event, and not as an argument."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


@cache  # once is enough
def load_libraries_under_the_gil() -> None:
    """Keep an import in a worker from freezing the window for good on Windows.

    Python loads a library without the GIL, and some, such as matplotlib's, then ask for it while
    they hold Windows' loader lock. If the window's thread has the GIL and needs that lock, both
    wait forever. Loading the file first, with the GIL held, takes the two locks in one order.
    """
    if sys.platform == "win32":
        load, create = ctypes.PyDLL("kernel32").LoadLibraryExW, ExtensionFileLoader.create_module

        def create_module(self: ExtensionFileLoader, spec: ModuleSpec) -> ModuleType:
            load(spec.origin, None, SEARCH_FLAGS)  # if it fails, Python's own try says why
            return create(self, spec)

        ExtensionFileLoader.create_module = create_module  # type: ignore[method-assign]


def on_interrupt(stop: Callable[[int], object]) -> None:
    """Call `stop` with the exit status on Ctrl-C, or when the system asks the program to end."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: stop(128 + number))
