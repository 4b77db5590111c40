import gc
import threading
from collections import deque

import pytest
from PySide6.QtCore import QSize, Qt, QThread
from PySide6.QtGui import QDesktopServices, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from vod_engine.base import folders
from vod_engine.learners import reload_learners
from vodgui.core import dialogs, theme, warm_up
from vodgui.core.dialogs import Answer
from vodgui.shell.app import open_window
from vodgui.shell.self_test import settle, wait_until


class User:
    """Works the real widgets by their visible or accessible names."""

    def __init__(self, qtbot):
        self.qtbot, self.windows = qtbot, []
        self.paths, self.answers, self.questions, self.opened = deque(), deque(), [], []

    def launch(self, *paths, regular=True):
        """A regular user has skipped the start page and opened the folded settings."""
        if regular:
            dialogs.preferences().setValue("skip-start", True)
            dialogs.preferences().setValue("folds/all", "open")
        self.window = window = open_window(paths)
        self.windows.append(window)
        window.resize(1366, 740)
        window.activateWindow()
        wait_until(lambda: window.isActiveWindow() and window.play.session.tracks)
        self.settle()
        return window

    @property
    def study(self):
        return self.window.document.study

    @property
    def session(self):
        return self.window.player.session

    @property
    def message(self):
        return self.window.banner.message.text()

    def settle(self):
        QApplication.processEvents()
        settle(self.window)
        QApplication.processEvents()

    def find(self, name):
        def named(widget):
            text = widget.text() if isinstance(widget, QAbstractButton) else None
            return widget.isVisible() and name in (widget.accessibleName(), text)

        return next(each for each in self.window.findChildren(QWidget) if named(each))

    def click(self, name, settle=True):
        self.qtbot.mouseClick(self.find(name), Qt.MouseButton.LeftButton)
        if settle:
            self.settle()

    def pick(self, name, entry):
        """By the entry's text, or by the value behind it."""
        box = self.find(name)
        (place, *_) = (n for n, known in enumerate(box._entries) if entry in known)
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(place, 0))
        self.qtbot.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def type(self, name, text, settle=True):
        entry = self.find(name)
        entry.selectAll()
        self.qtbot.keyClicks(entry, str(text))
        self.qtbot.keyClick(entry, Qt.Key.Key_Return)
        if settle:
            self.settle()

    def press(self, *keys, settle=True):
        for key in keys:
            self.window.activateWindow()
            wait_until(self.window.isActiveWindow)
            self.qtbot.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))
            if settle:
                self.settle()

    def tab(self, title):
        bar = self.window.view.details.bar
        place = bar.tabRect(self.window.view.details.names.index(title)).center()
        self.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=place)
        self.settle()
        return self.window.view.details.current()

    def save(self, keys, path):
        self.paths.append(path)
        self.press(keys)
        return path

    def rows(self, name):
        model = self.find(name).source
        columns = range(model.columnCount())
        return [[model.text(row, column) for column in columns] for row in range(model.rowCount())]

    def answer_file_dialog(self, dialog):
        dialog.deleteLater()
        return [self.paths.popleft()] if self.paths else []

    def answer_question(self, parent, question, answers):
        self.questions.append(question)
        return self.answers.popleft() if self.answers else answers & (Answer.Discard | Answer.Yes)


@pytest.fixture
def newcomer(qtbot, tmp_path, monkeypatch):
    """A user with empty folders who has not launched yet. Compiled code is shared."""
    user, usual, threads = User(qtbot), folders._folder, set(threading.enumerate())
    monkeypatch.setattr(
        folders,
        "_folder",
        lambda name, path: tmp_path / "home" if name == "data" else usual(name, path),
    )
    monkeypatch.setattr(theme, "room_of", lambda _: QSize(1366, 768))
    monkeypatch.setattr(dialogs, "_run", user.answer_file_dialog)
    monkeypatch.setattr(dialogs, "ask", user.answer_question)
    monkeypatch.setattr(QDesktopServices, "openUrl", user.opened.append)
    yield user
    for window in user.windows:
        window.present(False)
        window.shut_down()
        assert not any(thread.isRunning() for thread in window.findChildren(QThread))
        window.deleteLater()
    warm_up.stop()
    monkeypatch.undo()
    reload_learners()  # forgets any that this user made
    qtbot.wait(10)
    user.windows.clear()
    gc.unfreeze()
    gc.collect()
    gc.enable()
    assert not [t for t in set(threading.enumerate()) - threads if not t.name.startswith("Dummy")]


@pytest.fixture
def user(newcomer):
    newcomer.launch()
    return newcomer
