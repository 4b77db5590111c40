"""Who may do what, the limits, and the class's file."""

import shutil
import socket
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from tests.engine.classroom.phones import OPENER, Phone, joined, take_turns
from vod_engine import InputError
from vod_engine.classroom import door, room
from vod_engine.classroom.page import ENGLISH, nicknames, read_words
from vod_engine.classroom.plan import MAX_STUDENTS
from vod_engine.classroom.remote import Remote

FIXTURE = Path(__file__).parents[2] / "fixtures" / "class-1" / "class.sqlite"
FIXTURE_GROUPS = [("CDDDCD", "PPPPPP"), ("DDDDCC", "BPBBPB")]


def test_joining_needs_the_code_and_steering_needs_the_key(serve):
    host = serve()
    stranger, (student,) = Phone(host.address), joined(host.address, 1)
    assert stranger.join("AAAAA") == 403
    assert stranger.look() == stranger.post("choose", part=1, round=1, choice="C") == 401
    assert student.post("teacher", do="start") == 401
    with pytest.raises(InputError, match="refused the key"):
        Remote(host.address, host.setup["ticket"]).order("start")
    assert student.join(host.setup["code"].lower())["nickname"] == student.nickname
    screen = host.teacher.order("look")
    assert (screen["stage"], len(screen["students"]), screen["reached"]) == ("lobby", 1, False)


def test_guessing_is_slowed_but_the_room_still_gets_in(serve, monkeypatch):
    monkeypatch.setattr(door, "FREE_GUESSES", 5)
    monkeypatch.setattr(door, "MOST_WAITING", 8)
    host, start = serve(), time.monotonic()
    with ThreadPoolExecutor(30) as pool:
        guesses = [pool.submit(Phone(host.address).join, "AAAAA") for _ in range(30)]
        assert "nickname" in Phone(host.address).join("AAAAA", host.setup["ticket"])
        answers = [guess.result() for guess in guesses]
    assert set(answers) == {403, 429}
    assert answers.count(403) <= 6 + door.GUESSES_A_SECOND * (time.monotonic() - start)
    assert len(joined(host.address, 60)) == 60


def test_limits_and_malformed_messages(serve, monkeypatch):
    monkeypatch.setattr(room, "MAX_STUDENTS", 3)
    host = serve()
    phone, *_ = joined(host.address, 3)
    assert Phone(host.address).join() == 400
    host.teacher.order("start")
    assert phone.send("choose", b" " * 20_000) == 413
    for body in (b"", b"\xff", b"[]", b"[" * 5000, b'{"part": true, "round": 1, "choice": "C"}'):
        assert phone.send("choose", body) == 400
    for order in ({"do": "dance"}, {"do": "remove", "student": 9}, {"do": "pause", "paused": 1}):
        with pytest.raises(InputError):
            host.teacher.order(**order)
    assert phone.look()["game"]["chosen"] is None


def test_votes_count_once_each_and_are_hidden_until_the_vote_closes(serve):
    host, question = serve(), {"text": "Who?", "options": ["a", "b"]}
    first, second = joined(host.address, 2)
    host.teacher.order("ask", open=True, **question)
    for phone, option in ((first, 0), (first, 1), (second, 1), (second, 2), (second, -1)):
        phone.post("vote", question=1, option=option)
    assert first.look()["vote"]["tally"] is host.teacher.order("look")["vote"]["tally"] is None
    host.teacher.order("ask", open=False, **question)
    assert first.post("vote", question=1, option=0) == {"stands": None}
    assert first.look()["vote"]["tally"] == [0, 2]


@pytest.mark.parametrize("path", ["/", "/teach/vod/"])
def test_a_proxy_may_strip_its_path_or_not(serve, path):
    host = serve(public_url="https://example.org/teach/vod/")
    assert host.address == f"https://example.org/teach/vod/{host.setup['code']}"
    behind = f"http://127.0.0.1:{host.port}{path}{host.setup['code']}"
    with OPENER.open(f"{behind}/") as page:
        assert (page.url, b"Hold back" in page.read()) == (behind, True)
    joined(behind, 1)
    assert Remote(behind, host.setup["key"]).order("start")["stage"] == "playing"


def test_the_file_has_no_address_device_or_token(serve, tmp_path):
    host = serve(rounds=2)
    phones = joined(host.address, 3)
    host.teacher.order("start")
    take_turns(phones, 2)
    host.stop()
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert b"played" in stored
    assert not any(text.encode() in stored for text in ("127.0.0", "Fruitphone", phones[0].token))


def test_a_choice_that_cannot_be_written_is_not_accepted(serve):
    host = serve()
    phone, *_ = joined(host.address, 3)
    host.teacher.order("start")
    host.journal._db.execute("PRAGMA query_only = ON")
    assert phone.choose("C") == 503
    host.stop()
    assert "Cannot write" in str(host.failure)
    serve()
    assert phone.look()["game"]["chosen"] is None


def test_a_class_of_format_1_resumes_in_the_middle_of_a_round(serve, tmp_path):
    shutil.copy(FIXTURE, tmp_path)
    host = serve()
    screen = host.teacher.order("results")
    assert [(each["choices"], each["by"]) for each in screen["groups"]] == FIXTURE_GROUPS
    phone = Phone(host.address, f"{1:032x}")
    assert phone.look()["game"]["chosen"] == "C"
    assert phone.choose("D") == {"stands": "C"}


def test_a_file_that_cannot_be_used_is_refused_and_left_alone(serve, tmp_path):
    host, path = serve(), tmp_path / "class.sqlite"
    with pytest.raises(InputError, match="already open"):
        serve()
    host.stop()
    with closing(sqlite3.connect(path)) as file:
        file.execute("PRAGMA user_version = 2")
    for content, cause in ((path.read_bytes(), "newer VOD Lab"), (b"notes" * 99, "damaged")):
        path.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            serve()
        assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("line", "cause"),
    [('voluntear = "x"', "Did you mean"), ('score = "{punten}"', "{points}"), ("you = 1", "text")],
)
def test_a_slip_in_a_translation_is_named(tmp_path, line, cause):
    (tmp_path / "words.toml").write_text(line, "utf-8")
    with pytest.raises(InputError, match=cause):
        read_words(tmp_path / "words.toml")


def test_every_student_has_their_own_nickname():
    assert len(set(nicknames(read_words(ENGLISH), "KQ7M4")[1:])) == MAX_STUDENTS


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--students 0", "students is"),
        ("--rounds 201", "from 1 to 200"),
        ("--listen wifi", "must be an address"),
        ("--public-url example.org", "not a web address"),
        ("--condition symetric", "Did you mean"),
        ("--port {taken}", "Close the program"),
    ],
)
def test_bad_options(vod, tmp_path, words, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = words.format(taken=taken.getsockname()[1]).split()
        code, printed = vod("host", "--preset", "CX.2807", "--out", tmp_path, *words)
    assert (code, cause in printed) == (2, True), printed


def test_other_settings_never_replace_an_unfinished_class(serve, vod, tmp_path):
    host = serve()
    joined(host.address, 1)
    host.stop()
    code, printed = vod("host", "--preset", "CX.2807", "--rounds", 5, "--out", tmp_path)
    assert (code, "unfinished class" in printed) == (2, True)
    assert len(serve().room.students) == 1
