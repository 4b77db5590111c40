"""A long session in fast-forward"""

import gc
import mmap
from pathlib import Path

from PySide6.QtWidgets import QApplication

from benchmarks.driver import real_window, show
from benchmarks.tools import Rows
from vod_engine import Study
from vodgui.shell.self_test import settle

# A person takes about 30 seconds over one of these.
CYCLES = 120


def _resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6


def measure(scratch: Path) -> Rows:
    if not Path("/proc/self/statm").exists():
        yield "Resident memory", "skipped: it needs Linux"
        return
    sizes = []
    with real_window(scratch) as window:
        for cycle in range(1, CYCLES + 1):
            study = Study.of(("CX.2807", "CQ.362", "Convention")[cycle % 3], seed=cycle, games=100)
            session = show(window, "Play", study).session
            for round in range(1, study.length + 1, 2):
                session.seek(round)
                QApplication.processEvents()
            show(window, "Compare", study)
            show(window, "Sweep", study).start_sweep()
            settle(window)
            if cycle % 2 == 0:
                gc.collect()  # as the window does once a minute
            if cycle % (CYCLES // 4) == 0:
                sizes.append(f"{_resident_megabytes():.0f}")
    yield f"After each {CYCLES // 4} cycles of a game, a run and a sweep", f"{', '.join(sizes)} MB"
