import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QLineEdit,
    QWidget,
)

from vod_engine import Study, load_study, save_study
from vodgui.core.commands import MENUS, keys_of
from vodgui.core.dialogs import Answer
from vodgui.core.exports import Kind
from vodgui.shell.crash import CrashDialog
from vodgui.shell.help import MANUAL, PAGES, Help
from vodgui.shell.self_test import wait_until
from vodgui.views.view import ViewName
from vodgui.widgets.tabs import LazyTabs


def drop(window, path):
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(path)])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, files, *buttons))


def test_the_self_test(tmp_path):
    done = subprocess.run([sys.executable, "-m", "vodgui", "--self-test", tmp_path], check=False)
    assert done.returncode == 0
    assert {path.name for path in tmp_path.iterdir()} == {
        "rounds.csv",
        "game.png",
        "game.svg",
        "window.png",
    }


def test_a_dropped_study_opens_and_is_remembered(user, tmp_path):
    save_study(study := Study.of("CQ.362"), tmp_path / "a.toml")
    drop(user.window, tmp_path / "a.toml")
    user.settle()
    assert user.study == study
    assert user.window.close()
    user.launch()
    user.press("Alt+Home")
    user.click("a")
    assert (user.window.document.path, user.window.views.name) == (tmp_path / "a.toml", "Play")


def test_a_damaged_study_or_an_unwritable_folder_costs_nothing(user, tmp_path):
    user.type("Seed", 99)
    (tmp_path / "bad.toml").write_text("format = 1\n[setting")
    user.save("Ctrl+O", tmp_path / "bad.toml")
    assert "bad.toml is damaged" in user.message
    for keys, name in (("Ctrl+S", "study.toml"), ("Ctrl+E", "game.png")):
        user.save(keys, tmp_path / "bad.toml" / name)
        assert "Cannot write" in user.message
    assert (user.study.seed, user.window.document.unsaved, user.questions) == (99, True, [])


def test_unsaved_work_is_not_discarded_unasked(user, tmp_path):
    user.type("Seed", 99)
    user.answers += [Answer.Cancel, Answer.Save, Answer.Save]
    user.press("Ctrl+N")
    assert not user.window.close()  # Save, but the file dialog is cancelled
    user.paths.append(tmp_path / "kept.toml")
    assert user.window.close()
    assert load_study(tmp_path / "kept.toml").seed == 99


def test_work_is_recovered_after_a_kill(newcomer, tmp_path):
    code = (
        "import os, vodgui.core.warm_up\n"
        "from PySide6.QtWidgets import QApplication\n"
        "from vod_engine import Person\n"
        "from vodgui.shell.app import open_window\n"
        "from vodgui.shell.self_test import wait_until\n"
        "vodgui.core.warm_up.start = id  # or its compiler would outlive the kill\n"
        "app = QApplication([]); window = open_window()\n"
        "window.document.edit('', lambda s: s.replace(people=(Person(1, 'CCD'),)))\n"
        "wait_until(window.recovery.path.exists); os._exit(9)"
    )
    home = {"VOD_LAB_HOME": str(tmp_path / "other")}
    subprocess.run([sys.executable, "-c", code], env=os.environ | home, check=False)
    (tmp_path / "other" / "data").rename(tmp_path / "home")
    window = newcomer.launch()
    assert (newcomer.study.people[0].choices, newcomer.session.round) == ("CCD", 3)
    assert window.document.unsaved
    # A second window must not take the work of one that is running.
    assert not newcomer.launch().document.study.people


def test_damaged_settings_never_stop_a_launch(newcomer, tmp_path):
    (tmp_path / "home" / "unsaved").mkdir(parents=True)
    (tmp_path / "home" / "unsaved" / "a.toml").write_bytes(b"\xff\x00")
    junk = "[General]\ngeometry=@ByteArray(\\x1\\xd9)\nsplit=7\n"
    junk += "theme=@Variant(\\0\nrecent=,,\nsweep=/\n\0[["
    (tmp_path / "home" / "window.ini").write_text(junk)
    newcomer.launch()
    newcomer.press("Ctrl+3", "Ctrl+1", "End")
    assert newcomer.session.round == 150


def test_closing_in_the_middle_of_a_run(user):
    user.press("Ctrl+2")
    user.type("Games", 9_000_000, settle=False)
    worker = user.window.view.comparison.worker
    wait_until(lambda: user.find("Games").text() == "9000000" and worker.busy)
    assert user.window.close()
    assert worker.isFinished()


def test_an_unexpected_error_can_be_copied(user, capsys):
    dialog = CrashDialog(user.window)
    dialog.report(ValueError, ValueError("<b>oops</b>"), None)
    user.click("Copy details")
    assert "ValueError: <b>oops</b>" in QGuiApplication.clipboard().text()
    user.click("Carry on")
    user.press("End")
    assert user.session.round == 150


@pytest.mark.parametrize("view", ViewName)
def test_every_control_has_a_name_and_takes_the_keyboard(user, view):
    user.window.views.select(view)
    user.settle()
    for tabs in user.window.view.findChildren(LazyTabs):
        for page in tabs.names:
            tabs.page(page)
    kinds = QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QLineEdit
    controls = [each for each in user.window.findChildren(QWidget) if isinstance(each, kinds)]
    # Scroll bars, headers and pop-up lists are parts of another control.
    inner = ("QScrollBar", "QHeaderView", "QComboBoxListView", "QTableCornerButton")
    controls = [
        c
        for c in controls
        if c.metaObject().className() not in inner
        and c.parent()
        and not c.objectName().startswith(("qt_", "Scroll"))
    ]
    assert len(controls) > 20
    for control in controls:
        assert control.accessibleName() or control.text()
        assert control.focusPolicy() & Qt.FocusPolicy.TabFocus


def test_no_two_commands_share_a_key(qapp):
    keys = [k.toString() for menu in MENUS.values() for each in menu if each for k in keys_of(each)]
    assert all(keys)
    assert len(keys) == len(set(keys))


def test_help_has_every_page_of_the_manual(user):
    assert set(PAGES) == {path.stem for path in MANUAL.glob("*.md")}
    user.press("F1")
    dialog = user.window.findChild(Help)
    dialog.turn_to("keys")
    assert "Play it yourself" in dialog.browser.toPlainText()


def test_a_refused_value_stops_the_command_that_would_have_ignored_it(user, qtbot, tmp_path):
    user.find("Rounds").setFocus()
    qtbot.keyClicks(user.find("Rounds"), ",000")
    assert not user.save("Ctrl+S", tmp_path / "study.toml").exists()
    assert "rounds is" in user.message


def test_an_edit_says_what_it_dropped_and_undo_takes_back_one_round(user):
    user.click("Play it yourself")
    user.click("Start")
    user.press("C", "D", "D", "Ctrl+Z")
    assert user.study.people[0].choices == "CD"
    user.click("Leave the seats")
    assert "dropped the game that people played" in user.message
    assert user.study.length == 150


def test_a_failed_export_is_not_hidden_by_the_next(user, tmp_path):
    (tmp_path / "file").touch()
    for path in (tmp_path / "file" / "a.csv", tmp_path / "b.csv"):
        user.window.exporter.write(user.window.play.export(Kind.ROUNDS), path)
    user.settle()
    assert "Cannot write" in user.message
    assert (tmp_path / "b.csv").exists()
