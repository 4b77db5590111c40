"""A class of 1,000 simulated phones, which take 0.5 to 3 s a choice"""

import csv
import json
import os
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.tools import MEASURED_VOD, Rows, shown

PHONES, ROUNDS, THOUGHT = 1000, 12, (0.5, 3)
if sys.platform == "linux":
    CORES = sorted(os.sched_getaffinity(0))


@contextmanager
def _on_core(place: int) -> Iterator[None]:
    """Threads and programs that start in this block keep to one core, where Linux can say so."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, {CORES[place]})
    yield
    if sys.platform == "linux":
        os.sched_setaffinity(0, CORES)


def _phones(address: str, log: Path) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-m", "benchmarks.phones", address, *map(str, (PHONES, *THOUGHT))]
    with _on_core(-1), log.open("w", encoding="utf-8") as output:
        return subprocess.Popen(command, stdout=output)


def _waits(groups: Iterable[Iterable[str]], log: Path) -> str:
    """From the sending of a group's last choice until the last of its phones has the result."""
    times, waits = json.loads(log.read_text("utf-8")), []
    for names in groups:
        sent, heard = zip(*(times[name] for name in names if name in times), strict=True)
        for now in map(str, range(1, ROUNDS + 1)):
            waits.append(max(own[now] for own in heard) - max(own[now] for own in sent))
    median, high = np.percentile(waits, [50, 95])
    return f"median {shown(median)}, 95th percentile {shown(high)}, of {len(waits):,} rounds"


def _alone(scratch: Path) -> Rows:
    words = f"host --preset CX.2807 --students {PHONES} --rounds {ROUNDS} --port 0 --out class"
    command, log = [sys.executable, "-c", MEASURED_VOD, *words.split()], scratch / "alone.json"
    with _on_core(0):
        host = subprocess.Popen(command, cwd=scratch, stdout=subprocess.PIPE, text=True)
    try:
        assert host.stdout
        if _phones(host.stdout.readline().strip(), log).wait():
            raise RuntimeError("The phones failed.")
        printed = host.communicate()[0]
    finally:
        host.kill()
    groups = defaultdict(set)
    with (scratch / "class" / "decisions.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            groups[row["game"]].add(row["name"])
    yield "`vod host` on one core: last choice to result", _waits(groups.values(), log)
    if peak := re.search(r"VmHWM:\s*(\d+) kB", printed):
        yield "Its peak memory", f"{int(peak[1]) / 1e3:.0f} MB"


def _in_the_window(scratch: Path) -> Rows:
    from PySide6.QtCore import Qt, QTimer

    from benchmarks.driver import real_window
    from vod_engine.classroom.network import LOOPBACK
    from vodgui.shell.self_test import settle, wait_until

    log, ticks = scratch / "window.json", [0.0]
    with real_window(scratch) as window:
        view = window.views.classroom()
        steering, view.network.wanted, view.form.values["rounds"] = view.steering, LOOPBACK, ROUNDS
        settle(window)
        view.open_or_start()
        wait_until(lambda: steering.stage)
        timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        phones = _phones(steering.address, log)
        ticks[0] = time.perf_counter()
        timer.start()
        try:
            wait_until(lambda: steering.students == PHONES)
            view.open_or_start()
            wait_until(lambda: steering.stage == "playing")
            view.reveal()
            wait_until(lambda: view.debrief.bars.panels)
            timer.stop()
            phones.wait()
        finally:
            phones.kill()
            view.shut_down()
        assert steering.results
        groups = [game.names for game in steering.results.whole.games]
    yield "In the window, with the wall revealed: last choice to result", _waits(groups, log)
    yield "The window's longest gap, from the lobby to the debrief", shown(np.diff(ticks).max())


def measure(scratch: Path) -> Rows:
    yield from _alone(scratch)
    yield from _in_the_window(scratch)
