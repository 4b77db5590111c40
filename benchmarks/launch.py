"""Launching the window"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.tools import Rows, shown

# The real entry point, with a spy that says when the raster is first painted, and when with a game.
SPY = """
import time
from vodgui.shell import app
opened = app.open_window
def spied(*given, **named):
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication
    from vodgui.views.play.raster_plot import RasterPlot
    draw, told = RasterPlot.draw, set()
    def telling(self, *where):
        draw(self, *where)
        if (stage := bool(self.track)) not in told:
            told.add(stage)
            print(time.time(), flush=True)
            if stage:
                QTimer.singleShot(0, QApplication.instance().quit)
    RasterPlot.draw = telling
    return opened(*given, recover=False)  # which passes over the start page
app.open_window = spied
app.main([])
"""


def _launch(home: Path) -> list[float]:
    start = time.time()
    environment = os.environ | {"VOD_LAB_HOME": str(home)}
    printed = subprocess.check_output([sys.executable, "-c", SPY], env=environment, text=True)
    return [float(moment) - start for moment in printed.split()]


def measure(scratch: Path) -> Rows:
    window, game = _launch(scratch)
    yield "First launch ever", f"window {shown(window)}, first game {shown(game)}"
    warm_up = (
        "from vod_engine.simulation.warm_up import *; warm_up([*learners(), *RECORDING, *BATCH])"
    )
    subprocess.run(
        [sys.executable, "-c", warm_up], env=os.environ | {"VOD_LAB_HOME": str(scratch)}, check=True
    )
    window, game = map(statistics.median, zip(*(_launch(scratch) for _ in range(5)), strict=True))
    yield "Later launches", f"window {shown(window)}, first game {shown(game)}"
