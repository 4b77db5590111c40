"""Plays a game through the real worker and widgets, and exports it."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from vodgui.core.exports import Kind
from vodgui.core.worker import Worker
from vodgui.shell.window import Window
from vodgui.views.view import ViewName

PATIENCE = 180


def wait_until(condition: Callable[[], object], patience: float = PATIENCE) -> None:
    deadline, loop = time.monotonic() + patience, QEventLoop()
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("The window did not get there in time.")
        QTimer.singleShot(5, loop.quit)
        loop.exec()


def settle(window: Window) -> None:
    """Wait until no worker is busy."""
    queue = window.exporter.queue
    wait_until(lambda: not (queue or any(worker.busy for worker in window.findChildren(Worker))))


def self_test(window: Window, folder: Path) -> int:
    problems: list[str] = []
    window.document.told.connect(lambda text, problem: problems.extend([text] * problem))
    sys.excepthook = lambda kind, error, trace: problems.append(f"{kind.__name__}: {error}")
    play = window.play
    try:
        wait_until(lambda: play.session.tracks or problems)
        play.transport.set_speed(500)
        play.transport.play.click()
        wait_until(lambda: play.session.round == play.session.length or problems)
        for kind, name in (
            (Kind.ROUNDS, "rounds.csv"),
            (Kind.FIGURE, "game.png"),
            (Kind.FIGURE, "game.svg"),
        ):
            if export := play.export(kind):
                window.exporter.write(export, folder / name)
        # Each view is imported on first use, so a bundle that lacks one would fail only then.
        for view in (*ViewName, ViewName.PLAY):
            window.views.select(view)
            settle(window)
        window.document.tell("")
        if not window.grab().save(str(folder / "window.png")):
            problems.append(f"Cannot write {folder / 'window.png'}.")
    finally:
        window.shut_down()
    print("\n".join(problems) or f"Self-test passed. Wrote {folder}.")
    return 1 if problems else 0
