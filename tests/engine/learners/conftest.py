import textwrap

import pytest

from vod_engine import Setting, Study
from vod_engine.learners import own, reload_learners

FILE = """\
import math
from vod_engine.learners import kit
class Player(kit.Seat):
    x: kit.Real; y: kit.Real; n: kit.Whole; out: kit.Note; weights: kit.Notes
    t = kit.table(4); grid = kit.table(lambda players: players, 2)
def start(me): pass
def learn(me, volunteers): pass
def choose(me): return 0.5
{rules}
LEARNER = kit.Learner("mine", "Mine", "Mine.", (), Player, choose, learn, start{more})
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Saves a file in the user's learners folder."""
    monkeypatch.setattr(own, "data_folder", lambda: tmp_path)
    own.own_folder().mkdir()

    def save(text, name="stayer.py", encoding="utf-8"):
        (own.own_folder() / name).parent.mkdir(exist_ok=True)
        (own.own_folder() / name).write_text(text, encoding)
        reload_learners()

    yield save
    monkeypatch.undo()
    reload_learners()


@pytest.fixture
def study_with(install):
    """A study of a learner with these rules, which start on line 9 of mine.py."""

    def study(rules, more="", **fields):
        install(FILE.format(rules=textwrap.dedent(rules).strip(), more=more), "mine.py")
        return Study.of(Setting("mine"), **{"seed": 1, "rounds": 40, "games": 20} | fields)

    return study
