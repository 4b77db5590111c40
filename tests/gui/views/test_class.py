"""A class from the teacher's side, on loopback."""

import csv
import socket
from urllib.parse import urlsplit

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.engine.classroom.phones import joined, take_turns
from vod_engine import Study
from vod_engine.classroom import network
from vod_engine.classroom.host import Host
from vod_engine.classroom.page import ENGLISH, read_words
from vod_engine.classroom.plan import Plan
from vodgui.core.dialogs import Answer
from vodgui.games.paper import PaperDialog
from vodgui.shell.self_test import wait_until
from vodgui.views.classroom import last_class


@pytest.fixture
def teacher(newcomer, monkeypatch):
    monkeypatch.setattr(network, "networks", lambda: [network.THIS_COMPUTER])
    monkeypatch.setattr("vod_engine.classroom.host.FAREWELL_SECONDS", 0)
    newcomer.launch()
    newcomer.press("Ctrl+6")
    yield newcomer
    for window in newcomer.windows:
        for view in window.views.pages.values():
            view.shut_down()


def open_class(teacher, students):
    view = teacher.window.view
    assert view.steering.host is None
    teacher.click("Open the class")
    wait_until(lambda: view.steering.stage)
    phones = joined(view.steering.address, students)
    wait_until(lambda: view.lobby.count.text() == f"{students} joined")
    return view, phones


def test_a_class_from_the_lobby_to_the_fit(teacher, tmp_path):
    view, phones = open_class(teacher, 8)
    assert view.lobby.code.text.startswith(f"http://{view.lobby.address.text()}#")
    assert "Only this computer" in view.lobby.advice.text()
    teacher.find("Students").selectRow(0)
    removed = teacher.rows("Students")[0][0]
    teacher.click("Remove this student")
    phones = [phone for phone in phones if phone.nickname != removed]
    teacher.type("Rounds", 9)
    teacher.find("asymmetric-1").setChecked(False)
    teacher.click("Start")
    take_turns(phones, 6)
    wait_until(lambda: view.wall.progress(view.wall.groups[0]) == "Round 7")
    teacher.click("Pause")
    assert phones[0].look()["paused"]
    assert not view.wall.pictures
    teacher.click("Reveal the wall")
    wait_until(lambda: len(view.wall.pictures) == 3)
    teacher.answers.append(Answer.No)
    assert not teacher.window.close()
    teacher.click("End early")
    wait_until(lambda: view.debrief.bars.panels)

    people, mixed = teacher.study.sets
    assert [game.condition for game in people.games] == ["symmetric", "asymmetric-2"]
    assert (len(mixed.games), mixed.name.endswith("with learners")) == (1, True)
    teacher.pick("Model beside the class", "CQ.362")
    names = [each.name for each in view.debrief.bars.panels[0].series]
    assert names == ["2016 experiment", people.name, "CQ.362"]
    assert view.debrief.bars.panels[0].series[1].values.tolist() == [0, 0, 100, 0]
    teacher.tab("Scores")
    assert len(teacher.rows("Scores")) == 7
    with teacher.save("Ctrl+Shift+D", tmp_path / "decisions.csv").open(encoding="utf-8") as file:
        by = [row["by"] for row in csv.DictReader(file)]
    assert (by.count("person"), by.count("bot")) == (42, 12)
    teacher.tab("Groups")
    wall = view.debrief.wall
    place = wall.visualRect(wall.titles.index(1)).center()
    teacher.qtbot.mouseClick(wall.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert teacher.session.track.game.label == "Group 2"

    teacher.press("Ctrl+6")
    teacher.click("Fit a model to this class")
    assert (teacher.study.data, teacher.study.title) == (people, "CQ.362")
    teacher.window.view.fitter.reject()
    # On a real screen, keys reach the window only once the dialog has handed them back.
    teacher.window.activateWindow()
    wait_until(lambda: QApplication.activeWindow() is teacher.window)
    port = urlsplit(view.steering.address).port
    teacher.press("Ctrl+Shift+E")
    with pytest.raises(ConnectionError):
        socket.create_connection(("127.0.0.1", port)).close()


def test_the_tally_shows_before_the_answer(teacher):
    view, phones = open_class(teacher, 3)
    teacher.press("Ctrl+5", "PgDown")
    guide = teacher.window.view.guide
    for phone, option in zip(phones, (0, 2, 2), strict=True):
        phone.post("vote", question=phone.look()["vote"]["number"], option=option)
    wait_until(lambda: guide.votes.text() == "3 of 3 voted.")
    assert not guide.tallies[0].isVisible()
    teacher.press("PgDown")
    assert [each.count.text() for each in guide.tallies if each.isVisible()] == ["1", "0", "2"]
    assert not guide.verdict.isVisible()
    teacher.press("PgDown", "PgDown")
    assert guide.votes.text() == "1 of 3 voted for it."
    teacher.press("PgDown")
    vote = phones[0].look()["vote"]
    assert (vote["text"], vote["tally"]) == (guide.question.text(), None)
    teacher.press("Ctrl+6")
    assert "vote" not in phones[0].look()
    assert view.lobby.isVisible()


def test_a_class_outlasts_the_death_of_its_server_and_of_the_window(teacher):
    view, phones = open_class(teacher, 3)
    teacher.click("Start")
    phones[0].choose("C")
    killed = view.steering.host._process
    killed.kill()
    wait_until(lambda: view.steering.host._process is not killed and not view.steering.trouble)
    phones[1].choose("D")
    view.shut_down()
    last_class.note_listening("127.0.0.1")  # as a kill leaves it
    window = teacher.launch()
    wait_until(lambda: window.views.name == "Class" and window.view.steering.stage == "playing")
    assert [phone.look()["game"]["chosen"] for phone in phones] == ["C", "D", None]


def test_steering_a_class_on_a_server(teacher, tmp_path):
    study = Study.of("CQ.362", 2)
    host = Host(
        tmp_path / "class.sqlite", read_words(ENGLISH), study, Plan(study.conditions, rounds=4)
    )
    try:
        host.start(port=0)
        phones, view = joined(host.address, 2), teacher.window.view
        for key in ("wrong", host.setup["key"]):
            teacher.click("Steer a class on a server…")
            teacher.find("Address of the class").setText(host.address)
            teacher.find("Teacher's key").setText(key)
            teacher.click("Connect")
            assert "refused the key" in teacher.message
        assert teacher.find("Group size").text() == "2"
        teacher.click("Start")
        take_turns(phones, 4)
        wait_until(lambda: view.debrief.bars.panels)
        assert teacher.study.sets[0].games[0].actions.tolist() == [[1, 0], [0, 1]] * 2
        teacher.click("Close the class")
        assert host.server.closing
    finally:
        host.stop()


def test_score_sheets_are_printed_and_typed_in(teacher, tmp_path):
    teacher.click("Play on paper…")
    dialog = teacher.window.findChild(PaperDialog)
    teacher.type("Groups", 2)
    teacher.paths.append(tmp_path / "sheets.pdf")
    teacher.click("Score sheets to print (PDF)…")
    assert b"/Count 2" in (tmp_path / "sheets.pdf").read_bytes()
    dialog.grid.setFocus()
    dialog.grid.setCurrentCell(1, 1)
    for key in "1\n13\n0\n4":
        teacher.qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Return if key == "\n" else key)
        teacher.settle()
    teacher.click("Add to the study")
    assert "Group 2, round 4" in dialog.message.text()
    teacher.type("Groups", 1)
    assert "from 2 to" in dialog.message.text()
    assert "score sheets" in teacher.window.view.unfinished()
    dialog.grid.item(4, 1).setText("2")
    teacher.click("Add to the study")
    (game,) = teacher.study.sets[0].games
    assert game.condition == "asymmetric-1"
    assert game.actions.tolist() == [[1, 0, 0], [1, 0, 1], [0, 0, 0], [0, 1, 0]]
    assert not teacher.window.view.unfinished()
