"""Clocks and inputs that the benchmarks share."""

import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

Rows = Iterator[tuple[str, object]]
REPEATS = 3
# Linux's own account of the peak, since a child's rusage starts from its parent's size.
MEASURED_VOD = """
import atexit, pathlib, sys
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: status.exists() and print(status.read_text()))
from vod_engine.cli import main
sys.exit(main())
"""


def seconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    """The median of some repeats, after one that warms up. With none, that one."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:] or times)


def shown(duration: float) -> str:
    return (
        f"{duration:.2f} s" if duration >= 0.5 else f"{duration * 1000:.{int(duration < 0.02)}f} ms"
    )


class Usage(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{shown(self.seconds)}, {self.megabytes:.0f} MB"


def vod(words: str, folder: Path, repeats: int = REPEATS) -> Usage:
    """A whole command, from the interpreter's start to its exit."""
    peaks = []

    def call() -> None:
        output = [] if "--help" in words else ["--force", "--out", "out"]
        command = [sys.executable, "-c", MEASURED_VOD, *words.split(), *output]
        printed = subprocess.check_output(command, cwd=folder, text=True)
        peak = re.search(r"VmHWM:\s*(\d+) kB", printed)
        peaks.append(int(peak[1]) / 1e3 if peak else np.nan)

    return Usage(seconds(call, repeats), peaks[-1])


def write_decisions(path: Path, rows: int) -> Path:
    """A long table of three-player games of 50 rounds."""
    place = np.arange(rows // 150 * 150)
    choices = np.random.default_rng(1).random(len(place)) < 0.33
    columns = place // 150 + 1, place // 3 % 50 + 1, place % 3 + 1, choices
    np.savetxt(
        path, np.column_stack(columns), "%d", ",", header="game,round,player,volunteer", comments=""
    )
    return path
