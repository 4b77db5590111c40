"""What the command and the window both do before they load anything heavy."""

import atexit
import gc
import io
import os
import sys
import threading
from pathlib import Path

THREAD_STACK_BYTES = 16 * 2**20
"""Compiling needs more than the 512 KB that macOS gives a thread unasked."""


def start_lean() -> None:
    threading.stack_size(THREAD_STACK_BYTES)
    # Numpy's own threads spin after each small matrix product, on the cores that the games need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage, so collecting is wasted then and at exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def settle_streams() -> None:
    """Make printing safe, whatever the text and wherever it goes."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # a windowed program on Windows
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in a code page that lacks most letters.
            chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")
