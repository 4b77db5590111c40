"""Thousands of seeded, aimless actions. pytest-qt fails the test on an exception in any slot."""

import os
import random
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from vod_engine.classroom import network
from vodgui.core.commands import Command

ACTIONS = int(os.environ.get("RANDOM_ACTIONS", 1200))
TEXTS = [
    "", "0", "1", "2", "3", "7", "12", "40", "0.3", "0.99", "-1", "nan", "1e9", "<b>", "10, 50, 50",
    "5 5", "0.2..0.6", "5-20", "31-",
    "0.1 to 0.5 in 3", "1, 2", "rmse < 30", "1112312123", "12-12*12", "round",
]  # fmt: skip
TABLES = ["Round\tA\tB\tC\n1\tC\tD\tD\n2\tD\t\tC\n3\tD\tC\tD\n4\tC\tD\tD\n", "a,b\n1,2\n2,1\n", "x"]
STUDIES = Path(__file__).parents[2] / "fixtures" / "format-1"
TREATED = STUDIES.with_name("format-2") / "treatments" / "study.toml"
# Each has a test of its own, and would take most of this one's time.
SLOW = {"replicate", "theme", "present", "quit"}
COMMANDS = {command.name.lower(): command for command in Command}
KINDS = QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QSlider, QTabBar


def poke(user, dice, widget):
    if isinstance(widget, QComboBox) and widget.count():
        widget.setCurrentIndex(index := dice.randrange(widget.count()))
        widget.activated.emit(index)
    elif isinstance(widget, QLineEdit):
        widget.selectAll()
        user.qtbot.keyClicks(widget, dice.choice(TEXTS))
        user.qtbot.keyClick(widget, Qt.Key.Key_Return)
    elif isinstance(widget, QSlider):
        widget.setValue(dice.randint(widget.minimum(), widget.maximum()))
    elif not (hasattr(widget, "menu") and widget.menu()):
        target = widget.viewport() if hasattr(widget, "viewport") else widget
        place = QPoint(dice.randrange(target.width() or 1), dice.randrange(target.height() or 1))
        user.qtbot.mouseClick(target, Qt.MouseButton.LeftButton, pos=place)


def command(user, dice, folder):
    names = [name for name in COMMANDS if name not in SLOW or dice.random() < 0.1]
    name = dice.choice([each for each in names if each not in ("replicate", "quit")])
    suffix = {"export_figure": "svg", "export_gif": "gif", "save": "toml", "save_as": "toml"}
    user.paths.clear()
    if name == "open":
        user.paths.append(
            dice.choice(
                [
                    STUDIES / "study.toml",
                    TREATED,
                    STUDIES / "game" / "study.toml",
                    folder / "out.toml",
                ]
            )
        )
    elif name == "import":
        user.paths.append(
            dice.choice([STUDIES / "game" / "rounds.csv", folder / "out.csv", folder])
        )
    elif dice.random() < 0.25:
        user.paths.append(folder / f"out.{suffix.get(name, 'csv')}")
    if (
        name == "save"
        and user.window.document.path
        and folder not in user.window.document.path.parents
    ):
        name = "save_as"
    QGuiApplication.clipboard().setText(dice.choice(TABLES))
    user.window.commands[COMMANDS[name]].trigger()
    user.paths.clear()


@pytest.fixture(autouse=True)
def classes_on_loopback(newcomer, monkeypatch):
    monkeypatch.setattr(network, "networks", lambda: [network.THIS_COMPUTER])
    yield
    for window in newcomer.windows:
        for view in window.views.pages.values():
            view.shut_down()


@pytest.mark.parametrize("seed", os.environ.get("RANDOM_SEEDS", "1 2 3").split())
def test_a_random_user_breaks_nothing(user, seed, tmp_path):
    dice, visited = random.Random(seed), set()
    for _ in range(ACTIONS):
        window, roll = user.window, dice.random()
        visited.add(window.views.name)
        if roll < 0.004:
            assert window.close()
            # Or each change of theme would restyle every window that was ever opened.
            user.windows.pop().deleteLater()
            user.launch()
        elif roll < 0.3:
            command(user, dice, tmp_path)
        else:
            scope = QApplication.activeModalWidget() or window
            scope = window.view if scope is window and dice.random() < 0.6 else scope
            usable = [
                each for each in scope.findChildren(QWidget)
                if each.isVisible() and each.isEnabled()
                and (isinstance(each, KINDS) or each.property("copyable") or hasattr(each, "track"))
            ]  # fmt: skip
            if usable:
                poke(user, dice, dice.choice(usable))
        if dice.random() < 0.05:
            for dialog in user.window.findChildren(QDialog):
                dialog.reject()
        user.qtbot.wait(dice.choice([0, 0, 1, 15]))
    assert len(visited) == 7
    assert user.window.close()
