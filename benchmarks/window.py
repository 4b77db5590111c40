"""The window, at 1366×740"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.driver import real_window, show
from benchmarks.tools import Rows, shown, write_decisions
from vod_engine import Study
from vodgui.core.exports import Kind, run_export
from vodgui.shell.replicate import replicate_into
from vodgui.shell.self_test import settle, wait_until
from vodgui.shell.window import Window
from vodgui.views.view import ViewName

FRAMES = 120
STUDY = Study.of("CX.2807", seed=1)


def _frame(step: Callable[[int], object]) -> float:
    """The 95th percentile of the time from a change until it has been painted."""
    times = []
    for number in range(FRAMES):
        start = time.perf_counter()
        step(number)
        # Once to lay out and schedule, and once to paint.
        QApplication.processEvents()
        QApplication.processEvents()
        times.append(time.perf_counter() - start)
    return float(np.percentile(times, 95))


def _frames(window: Window, study: Study, tab: str) -> str:
    view = show(window, "Play", study)
    view.details.select(tab)
    session, length = view.session, study.length
    places = np.random.default_rng(1).integers(1, length, FRAMES).tolist()
    kinds: dict[str, Callable[[int], object]] = {
        "streaming": lambda n: session.seek((n + 1) * length // FRAMES),
        "scrubbing": lambda n: session.seek(places[n]),
        "zooming": lambda n: view.rasters[0].zoom(0.85 if n < FRAMES / 2 else 1 / 0.85),
    }
    return ", ".join(f"{kind} {shown(_frame(step))}" for kind, step in kinds.items())


def _rest(duration: float) -> None:
    until = time.perf_counter() + duration
    wait_until(lambda: time.perf_counter() > until)


class Stall(NamedTuple):
    """How long some work takes, and the longest that a 1 ms timer waits meanwhile."""

    seconds: float
    gap: float

    def __str__(self) -> str:
        return f"{shown(self.seconds)}; longest gap {shown(self.gap)}"


def _longest_gap(window: Window, start: Callable[[], object]) -> Stall:
    _rest(0.1)  # what came before has to be painted first
    ticks = [time.perf_counter()]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    start()
    settle(window)
    finish = time.perf_counter()
    _rest(0.2)  # the results still have to be painted
    timer.stop()
    return Stall(finish - ticks[0], float(np.diff(ticks).max()))


def _slider(window: Window) -> float:
    view = show(window, "Compare", STUDY)
    slider = next(f for p, f in window.panel.players.fields.items() if p.name == "alpha").slider
    assert slider
    times = []
    for position in range(20, 60):
        start = time.perf_counter()
        slider.setValue(position)
        wait_until(lambda: view.comparison.runs[0].study.seats == window.document.study.seats)
        view.repaint()
        times.append(time.perf_counter() - start)
    return float(np.percentile(times, 95))


def _background(window: Window, scratch: Path) -> Rows:
    def export(view: Any, kind: Kind, name: str) -> Stall:
        found = view.export(kind) or run_export(window.document.study, kind)
        assert found
        return _longest_gap(window, lambda: window.exporter.write(found, scratch / name))

    view = show(window, "Play", STUDY.replace(rounds=100_000))
    yield "Export of 100,000 rounds as CSV", export(view, Kind.ROUNDS, "rounds.csv")
    yield "Export of their figure as PDF", export(view, Kind.FIGURE, "game.pdf")
    yield "Export of 150 rounds as GIF", export(show(window, "Play", STUDY), Kind.GIF, "game.gif")
    view = show(window, "Compare", STUDY)
    big = STUDY.replace(games=10**6)
    yield (
        "Compare, a million games a condition",
        _longest_gap(window, lambda: window.document.begin(big)),
    )
    view.details.select("Gallery")
    long = STUDY.replace(games=30, rounds=10**6)
    yield (
        "Compare and its gallery, a million rounds",
        _longest_gap(window, lambda: window.document.begin(long)),
    )
    show(window, "Compare", STUDY)
    for tab in ("Contrast", "Power"):
        yield f"{tab}, first opening", _longest_gap(window, partial(view.details.select, tab))
    view.details.select("LNI table")
    show(window, "Compare", STUDY).open_fitter()
    yield "Fit of CoordinateX", _longest_gap(window, view.fitter.start.click)
    view.fitter.close()
    view = show(window, "Sweep", STUDY.replace(sweep={"grid": "thesis"}))
    yield "The thesis's sweep", _longest_gap(window, view.start_sweep)
    axes = dict.fromkeys(("alpha", "gamma"), "0.001 to 1 step 0.001")
    show(window, "Sweep", STUDY.replace(games=10, sweep=axes))
    yield "A sweep of a million settings", _longest_gap(window, view.start_sweep)
    yield "Sorting its table", _longest_gap(window, lambda: view.details.select("Table"))
    rows = write_decisions(scratch / "million.csv", 10**6)
    view = show(window, "Data", STUDY)
    yield "Import of a million rows", _longest_gap(window, lambda: view.read_files([rows]))
    yield (
        "Replication",
        _longest_gap(window, lambda: replicate_into(window.exporter, scratch, show=False)),
    )


def _openings(window: Window) -> str:
    return ", ".join(
        f"{name} {shown(_longest_gap(window, partial(window.views.select, name)).gap)}"
        for name in (*list(ViewName)[1:], ViewName.PLAY)
    )


def measure(scratch: Path) -> Rows:
    with real_window(scratch) as window:
        start = time.perf_counter()
        window.play.transport.play.click()
        wait_until(lambda: window.play.session.round)
        window.play.repaint()
        yield "Play to the first round painted", shown(time.perf_counter() - start)
        for rounds in (150, 5000, 100_000):
            yield (
                f"A frame, {rounds:,} rounds",
                _frames(window, STUDY.replace(rounds=rounds), "Why"),
            )
        yield (
            "A frame, 100,000 rounds, Over time",
            _frames(window, STUDY.replace(rounds=100_000), "Over time"),
        )
        yield "A frame, 512 states, Memory", _frames(window, Study.of("CQ.1947"), "Memory")
        yield "A frame, 12 players", _frames(window, Study.of("CX.2807", 12, rounds=5000), "Why")
        yield "Longest gap as a view first opens", _openings(window)
        yield "Longest gap as it opens again", _openings(window)
        yield "Compare, from a slider to the bars", shown(_slider(window))
        yield from _background(window, scratch)
