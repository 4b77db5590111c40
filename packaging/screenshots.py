"""Makes the manual's pictures: `python packaging/screenshots.py`."""

import json
import os
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from vod_engine import Study
from vodgui.core import warm_up
from vodgui.core.theme import theme
from vodgui.shell.app import open_window
from vodgui.shell.self_test import settle, wait_until

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"


def main() -> None:
    app = QApplication([])
    window = open_window()
    theme.apply("light")
    window.showNormal()
    window.resize(1366, 750)

    def shoot(name: str) -> None:
        settle(window)
        app.processEvents()
        window.grab().save(str(IMAGES / f"{name}.png"))

    wait_until(lambda: window.play.session.tracks)
    shoot("start")
    window.views.select("Play")
    window.play.session.go(118)
    shoot("play")
    lessons = window.views.lessons()
    lessons.library.open(1, 1)
    settle(window)
    lessons.stage.session.go(lessons.stage.session.length)
    shoot("lesson")
    window.document.begin(Study.of("CX.1983", seed=4, pinned=(Study.of("CQ.362").seats[0],)))
    window.views.select("Compare")
    window.view.details.select("Gallery")
    shoot("compare")
    window.shut_down()
    warm_up.stop()


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        # Qt's own imaginary screen is so small that the text would shrink.
        screens = Path(home, "screens.json")
        screens.write_text(json.dumps({"screens": [{"width": 1366, "height": 768}]}))
        os.environ |= {"VOD_LAB_HOME": home, "QT_QPA_PLATFORM": f"offscreen:configfile={screens}"}
        main()
