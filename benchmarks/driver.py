"""Opens the real window, with its own data folder, for the benchmarks that drive it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication

from vod_engine import Study
from vod_engine.base import folders
from vodgui.core import warm_up
from vodgui.shell.app import open_window
from vodgui.shell.self_test import settle, wait_until
from vodgui.shell.window import Window


@contextmanager
def real_window(scratch: Path) -> Iterator[Window]:
    app = QApplication.instance() or QApplication([])
    before = dict(os.environ)
    # The user's settings are left alone, but their compiled code is used.
    compiled = folders.compiled_folder("").parent
    compiled.mkdir(parents=True, exist_ok=True)
    (scratch / "cache").symlink_to(compiled)
    os.environ["VOD_LAB_HOME"] = str(scratch)
    window = open_window(recover=False)
    window.showNormal()
    window.resize(1366, 740)
    wait_until(lambda: window.play.session.tracks)
    try:
        yield window
    finally:
        window.shut_down()
        window.deleteLater()
        app.processEvents()
        warm_up.stop()
        os.environ.clear()
        os.environ.update(before)


def show(window: Window, view: str, study: Study) -> Any:
    window.document.begin(study)
    window.views.select(view)
    settle(window)
    return window.view
