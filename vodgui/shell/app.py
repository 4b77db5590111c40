"""The `vodgui` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from vod_engine.base.startup import settle_streams, start_lean
from vodgui.shell.system import (
    SWITCH_INTERVAL,
    Application,
    load_libraries_under_the_gil,
    on_interrupt,
)

if TYPE_CHECKING:
    from vodgui.shell.window import Window


def open_window(paths: Sequence[Path] = (), *, recover: bool = True) -> "Window":
    """Without `recover` it opens on a fresh game, as a script that drives it would want."""
    from vod_engine.base.errors import InputError
    from vod_engine.learners import learner_problems
    from vodgui.core import warm_up
    from vodgui.core.dialogs import preferences
    from vodgui.core.theme import text_scale, theme
    from vodgui.shell.bindings import THEMES, bind_commands
    from vodgui.shell.collector import Collector
    from vodgui.shell.window import Window
    from vodgui.views.start.view import is_skipped
    from vodgui.views.view import ViewName

    sys.setswitchinterval(SWITCH_INTERVAL)
    load_libraries_under_the_gil()
    choice = str(preferences().value("theme"))
    theme.apply(choice if choice in THEMES else "system", text_scale(QApplication.primaryScreen()))
    window = Window()
    bind_commands(window)
    Collector(window)
    if recover and not (paths or is_skipped()):
        window.views.select(ViewName.START)
    window.show()

    def begin() -> None:
        warm_up.start(window.document.study)
        for problem in learner_problems():
            window.document.complain(InputError(str(problem)))
        # A file that was asked for comes first. Recovered work then waits for a later launch.
        if paths:
            window.open_paths(list(paths))
        elif recover:
            window.recovery.recover()
        window.play.session.load()

    # Not before the first paint, since importing the compiler competes with it.
    window.painted.connect(begin, Qt.ConnectionType.QueuedConnection)
    return window


def main(words: Sequence[str] | None = None) -> int:
    settle_streams()
    parser = argparse.ArgumentParser(prog="vodgui", description="The VOD Lab window.")
    parser.add_argument("files", nargs="*", type=Path, help="A study, a lesson, or files of games.")
    parser.add_argument("--self-test", type=Path, metavar="DIR", help="Play, export and exit.")
    arguments = parser.parse_args(words)
    start_lean()
    app = Application(["vodgui"])
    app.setApplicationName("VOD Lab")
    app.setDesktopFileName("vod-lab")

    from vodgui.core import warm_up
    from vodgui.shell.crash import CrashDialog

    window = open_window(arguments.files, recover=not arguments.self_test)
    app.file_opened.connect(lambda path: window.open_paths([path]))

    def stop_now(status: int) -> None:
        # Nothing waits for the workers, since a library call in one may take many seconds.
        window.recovery.leave_copy()
        warm_up.stop()
        os._exit(status)

    on_interrupt(stop_now)
    try:
        if arguments.self_test:
            from vodgui.shell.self_test import self_test

            return self_test(window, arguments.self_test)
        sys.excepthook = CrashDialog(window).report
        return app.exec()
    finally:
        warm_up.stop()
