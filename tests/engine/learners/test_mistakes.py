"""A slip in a user's rules gets one sentence with its line, and harms nothing."""

import _thread
import re
import threading
import time

import pytest

from vod_engine import InputError, play, run
from vod_engine.learners import learner_problems
from vod_engine.simulation.recorder import stream

# The body of `choose`, which starts on line 10; the line at fault; and what is said about it.
EITHER_WAY = [
    ("return me.tt", 10, "Player has no field 'tt'"),
    ("me.n += 1\nme.t[me.n] = 1\nreturn True", 11, "'t' has no row 4, .* from 0 to 3"),
    ("return me.t[me.n - 1]", 10, "'t' has no row -1"),
    ("return me.t[me.round]", 10, "'t' has no row 4"),
    ("return me.grid[me.n + 100_000_000, 0]", 10, "'grid' has no row 100000000, .* 0 to 2"),
    ("return me.grid[0, me.n + 2]", 10, "'grid' has no column 2"),
    ("return me.costs[3]", 10, "'costs' has no row 3"),
    ("me.weights[me.players] = 1\nreturn True", 10, "'weights' has no row 3"),
    ("return me.t[int(me.x / me.y)]", 10, "nan cannot be made a whole number"),
    ("return me.out", 10, "'out' is a note"),
    ("me.round = 3", 10, "cannot change 'round'"),
]
COMPILED = [
    ("return me.x / me.y", 10, "choose returned nan"),
    ("if me.round > 9:\n  return me.x + 1.5\nreturn 1", 11, "choose returned 1.5"),
    ("if me.x > 0: return True", 9, "ended without returning"),
    ("if me.x > 0: y = 1\nreturn y", 11, "'y' is used before"),
    ("return me.t[kit.to_whole(me.x / me.y) | 64]", 10, "'t' has no row"),
    ("while me.x < 1:\n  me.y += 1\nreturn True", 10, "still going after 10,000,000 turns"),
    ("while True: pass", 10, "still going"),
    ("assert me.x > 0, 'No {x} yet.'\nreturn True", 10, r"No \{x\} yet"),
    ("return x", 10, "did you mean 'me.x'"),
    ("return kit.unifrom(me, 0)", 10, "did you mean 'uniform'"),
    ("return kit.uniform(me)", 10, "missing a required argument: 'die'"),
    ("return me.t[me.x]", 10, "needs a whole number"),
    ("return me.t", 10, "must return True, False or a chance"),
    ("return 'C'", 10, "must return True, False or a chance"),
    ("return choose(me)", 10, "calls itself"),
    ("return {1: 2}[1]", 10, "cannot use `{1: 2}`"),
    ("try: return 1\nexcept: pass", 10, "cannot use `try:`"),
    ("a = [0, 1]\na[0] = me.x", 11, r"cannot change `a\[0\]`"),
    ("return sorted(me.t)[0]", 10, "cannot call `sorted"),
    ("return random.random()", 10, "use kit.uniform"),
    ("return me.x > 0 & me.y", 10, "write and, or and not"),
    ("return me.seat in me.n", 10, "use kit.volunteered"),
    ("return kit.payoff(me, me.n, 7) > 0", 10, "'costs' has no row 7"),
]


def choosing(body):
    return "def choose(me):\n  " + body.replace("\n", "\n  ") + "\nimport random"


@pytest.mark.parametrize(("body", "line", "said"), EITHER_WAY + COMPILED)
def test_a_slip_gets_one_sentence(study_with, body, line, said):
    study = study_with(choosing(body))
    ways = [lambda: play(study), lambda: run(study)]
    if (body, line, said) in EITHER_WAY:
        ways.append(lambda: play(study, compiled=False))
    for way in ways:
        with pytest.raises(InputError, match=rf"^mine\.py, line {line}: .*{said}.*$") as caught:
            way()
        assert not re.search(r"[.?] [A-Z]|\n", str(caught.value))


def test_a_row_that_no_game_reaches_is_no_mistake(study_with):
    rules = """
    def choose(me):
        me.n = int(kit.uniform(me, 0) * 2_000_000) - 1_000_000
        if 0 <= me.n < 4 and me.t[me.n] >= 0:
            me.t[me.n] = 1
        if me.x > 0:
            me.t[me.round + 1_000_000_000] = 1
            while True: pass
        return me.t[me.n] if me.n == 3 else 0.5
    """
    assert run(study_with(rules)).games.efficiency.mean() > 30


SLOW = "def choose(me):\n  for turn in range(5_000_000): me.x = math.sin(me.x + 1)\n  return True"


@pytest.mark.parametrize("way", [play, run])
def test_ctrl_c_stops_rules_that_would_take_hours(study_with, way):
    study = study_with(SLOW, rounds=100_000)
    play(study.replace(rounds=1))
    threading.Timer(0.3, _thread.interrupt_main).start()
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        way(study)
    assert time.monotonic() - began < 20


def test_whoever_waits_can_stop_them_too(study_with):
    def give_up(*progress):
        raise TimeoutError

    study = study_with(SLOW, rounds=100_000)
    with pytest.raises(TimeoutError):
        next(stream(study, None, give_up))
    with pytest.raises(TimeoutError):
        run(study, progress=give_up)


def test_an_endless_file_is_left_out(install, monkeypatch):
    monkeypatch.setattr("vod_engine.learners.own.STEPS_TO_LOAD", 1000)
    install("\nwhile True: pass")
    assert re.match(r"stayer\.py, line 2: .*still running", learner_problems()[0].reason)


@pytest.mark.parametrize(
    ("body", "said"),
    [("moment['typo']", "KeyError: 'typo'"), ("while True: pass", "still running")],
)
def test_a_broken_explanation_says_so_in_its_place(study_with, body, said):
    study = study_with(f"def explain(moment):\n  {body}", ", explain=explain")
    assert re.match(rf"mine\.py, line 10: .*{said}", play(study).explain(0, 0).why)


@pytest.mark.parametrize(
    ("rows", "said"), [("0", "1 or more"), ("2.5", "1 or more"), ("10**9", "past the limit")]
)
def test_a_table_of_an_impossible_size_is_refused(study_with, rows, said):
    with pytest.raises(InputError, match=said):
        play(study_with(f"Player.t = kit.table(lambda players: {rows})"))
