"""No view clips or overflows on a projector or a scaled screen.

Qt lays a scaled screen out as a smaller one, so each is given by its size after scaling.
"""

from pprint import pformat

import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QWidget,
)

from tests.engine.classroom.phones import joined, take_turns
from tests.gui.shell.inspector import Inspector
from vod_engine import Condition, NewCosts, Study
from vod_engine.classroom import network
from vod_engine.lessons.answers import Answer, Sheet, save_sheet
from vodgui.core import theme as theming
from vodgui.shell.self_test import wait_until
from vodgui.views.view import ViewName
from vodgui.widgets.basics import label, row
from vodgui.widgets.plot import Canvas, write
from vodgui.widgets.tabs import LazyTabs

SCREENS = {
    "1024x768": QSize(1024, 768),
    "1920x1080 at 200%": QSize(960, 540),
    "1366x768 at 125%": QSize(1093, 614),
}
TITLE_AND_TASK_BARS = QSize(0, 64)


@pytest.fixture(params=list(SCREENS)[:2])  # the narrowest and the lowest
def look(request, newcomer, monkeypatch):
    """Looks at the window, or at a dialog over it. Every fault is listed at the end."""
    screen, inspector = SCREENS[request.param], Inspector(monkeypatch)
    monkeypatch.setattr(theming, "room_of", lambda _: screen)
    window = newcomer.launch()

    def look(state):
        room = screen if window.presenting else screen - TITLE_AND_TASK_BARS
        window.banner.hide()
        window.setFixedSize(room)
        newcomer.settle()
        dialogs = [each for each in window.findChildren(QDialog) if each.isVisible()]
        top = dialogs[0] if dialogs else window
        inspector.look(top, state + ", presented" * window.presenting, room)

    look.faults = inspector.faults
    return look


def through_the_tabs(window, look, state):
    look(state)
    for tabs in window.view.findChildren(LazyTabs):
        first = tabs.name
        for number, name in enumerate(tabs.names):
            if tabs.bar.isVisible() and tabs.bar.isTabVisible(number) and name != first:
                tabs.select(name)
                look(f"{state}, {name}")
        tabs.select(first)


@pytest.mark.parametrize("look", SCREENS, indirect=True)
def test_every_view(newcomer, look):
    user, window = newcomer, newcomer.window
    axes = {"alpha": [0.2, 0.4], "gamma": [0.5, 0.9]}
    window.document.begin(user.study.replace(games=20, sweep=axes))
    window.play.session.go(118)
    user.press("Ctrl+Return")
    for presenting in (False, True):
        window.present(presenting)
        for name in ViewName:
            window.views.select(name)
            through_the_tabs(window, look, name)
    window.present(False)
    for keys in ("Ctrl+T", "Ctrl+F", "Ctrl+Shift+P"):
        user.press(keys)
        look(keys)
        for dialog in window.findChildren(QDialog):
            dialog.reject()
    assert not look.faults, pformat(look.faults, width=200)


def test_crowded_games(newcomer, look):
    user, window = newcomer, newcomer.window
    rich = Condition("rich", (50,) * 3, 90_000)
    treated = Condition("treated", (50,) * 3, changes=[NewCosts(40, (10, 50, 50))], focal=2)
    for state, study in {
        "twelve players": Study.of("CQ.362", 12, seed=1, condition="asymmetric-2"),
        "a treatment": Study.of("Convention", seed=1, conditions=[treated]),
        "seven digits": Study.of("CX.2807", seed=1, conditions=[rich]),
    }.items():
        window.document.begin(study)
        user.settle()
        user.press("End")
        look(state)
    user.pick("Show beside", "Experimenters (CQ.362)")
    look("two games")
    window.document.begin(Study.of("Random", 12))
    user.press("Ctrl+T")
    for box in window.findChild(QDialog).boxes:
        box.setChecked(True)
    look("twelve to tick")
    user.click("Start")
    look("twelve seats")
    buttons = window.play.details.current().buttons.values()
    assert [each.visibleRegion().boundingRect() == each.rect() for each in buttons] == [True] * 24
    assert not look.faults, pformat(look.faults, width=200)


def test_a_class_and_its_data(newcomer, look, monkeypatch, tmp_path):
    monkeypatch.setattr(network, "networks", lambda: [network.THIS_COMPUTER])
    monkeypatch.setattr("vod_engine.classroom.host.FAREWELL_SECONDS", 0)
    user, window = newcomer, newcomer.window

    def both_ways(state):
        for presenting in (True, False):
            window.present(presenting)
            through_the_tabs(window, look, state)

    view = window.views.classroom()
    user.click("Open the class")
    wait_until(lambda: view.steering.stage)
    phones = joined(view.steering.address, 6)
    wait_until(lambda: view.steering.students == 6)
    both_ways("lobby")
    user.click("Start")
    take_turns(phones, 3)
    user.click("Reveal the wall")
    both_ways("wall")
    user.click("End early")
    wait_until(lambda: view.debrief.bars.panels)
    both_ways("debrief")
    window.views.select("Data")
    look("a class in Data")
    QApplication.clipboard().setText("Round,Al,Bo,Cy,chat\n1,1,0,0,1\n2,0,1,0,1\n3,0,0,1,0\n")
    user.click("Paste")
    look("a question in Data")
    save_sheet(Sheet(answers=(Answer("Week 3", "1. Why?", "No"),)), path := tmp_path / "a.vodlab")
    window.open_paths([path])
    look("answers")
    assert not look.faults, pformat(look.faults, width=200)


def test_every_lesson(newcomer, look):
    window = newcomer.window
    view = window.views.lessons()
    view.authoring.set_editing(True)
    view.turn(1)
    look("editor")
    view.authoring.delete()
    window.present(True)  # where the text is largest for its room
    for number, lesson in enumerate(view.library.lessons):
        for place in range(len(lesson.steps)):
            view.library.open(number, place)
            for stage in ("asked", "answered"):
                look(state := f"lesson {number + 1}.{place + 1} {stage}")
                if view.guide.body.height() > view.guide.height():
                    look.faults[f"{state} has to be scrolled"] = state
                view.stage.revealed = True
                view.stage.session.go(view.stage.session.length)
    assert not look.faults, pformat(look.faults, width=200)


def test_the_inspector_sees_each_kind_of_fault(qtbot, monkeypatch):
    class Narrow(Canvas):
        def draw(self, painter, box):
            write(painter, box, "painted too long")

    inspector, top, parts = (
        Inspector(monkeypatch),
        QWidget(),
        (label("labelled too long"), Narrow()),
    )
    qtbot.addWidget(top)
    for part in parts:
        part.setFixedSize(30, 20)
    top.setLayout(row(*parts))
    top.show()
    inspector.look(top, "this", QSize(50, 50))
    assert list(inspector.faults) == [
        "painted too long",
        "labelled too long",
        "this needs (68, 20)",
    ]
