"""Seeded misbehaviour against the real command, which is killed twice on the way."""

import csv
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

from tests.engine.classroom.phones import Phone

STUDENTS, ROUNDS, KILL_AFTER = 14, 12, (30, 90)
JUNK = [b"", b"{", b"null", b"\x00\xff", b'{"part": 1, "round": 1e99, "choice": "C"}',
        b'{"part": 1, "round": -1, "choice": "C"}',
        b'{"part": 1, "round": 2, "choice": "CD"}']  # fmt: skip


def misbehave(address, number, accepted, stop):
    """Plays, and notes each choice that the class said it had accepted."""
    dice, phone = random.Random(number), Phone(address, f"{number:032x}")
    leaves_at = {0: 3, 1: 7}.get(number, ROUNDS + 1)
    while not stop.is_set():
        time.sleep(dice.uniform(0.01, 0.06))
        with suppress(OSError, HTTPException):  # the server is down
            nickname = phone.join()["nickname"]  # as after a reload
            game = phone.look().get("game")
            if not game or game["chosen"]:
                continue
            if game["over"] or (now := game["played"] + 1) >= leaves_at:
                return
            if dice.random() < 0.3:
                assert phone.send("choose", dice.choice(JUNK)) in (400, {"stands": None})
            # A double tap, a repeat of an old message, or just one.
            for round in dice.choice([[now, now], [max(now - 1, 1), now], [now]]):
                answer = phone.post("choose", part=1, round=round, choice=dice.choice("CD"))
                if stands := answer["stands"]:
                    assert accepted.setdefault((nickname, round), stands) == stands


def test_no_accepted_choice_is_lost_or_changed(tmp_path, vod):
    words = f"host --preset CX.2807 --students {STUDENTS} --rounds {ROUNDS} --seconds 1 --port 0"
    words = [*words.split(), "--out", str(tmp_path)]
    accepted, stop, hosts = {}, threading.Event(), []

    def start():
        command = [sys.executable, "-m", "vod_engine.cli", *words]
        hosts.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return hosts[-1].stdout.readline().strip()

    with ThreadPoolExecutor(STUDENTS) as pool:
        try:
            address = start()
            phones = [pool.submit(misbehave, address, n, accepted, stop) for n in range(STUDENTS)]
            for count in KILL_AFTER:
                while len(accepted) < count and not all(phone.done() for phone in phones):
                    time.sleep(0.002)
                hosts[-1].kill()
                hosts[-1].wait()
                assert not (tmp_path / "decisions.csv").exists()
                assert start() == address
            assert hosts[-1].wait(120) == 0
        finally:
            stop.set()
            for host in hosts:
                host.kill()
                host.communicate()
        for phone in phones:
            phone.result()
    with (tmp_path / "decisions.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 15 * ROUNDS
    assert {row["by"] for row in rows} == {"person", "timeout", "bot"}
    own = {(r["name"], int(r["round"])): r["action"] for r in rows if r["by"] == "person"}
    assert len(accepted) > KILL_AFTER[-1]
    assert accepted.items() <= own.items()
    assert len({name for name, _ in own}) == STUDENTS
    code, printed = vod(*words)
    assert (code, "already has decisions.csv" in printed) == (2, True)
