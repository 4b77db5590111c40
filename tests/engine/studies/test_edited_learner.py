"""Results say which version of a user's own learner made them."""

import pickle

import pytest

from vod_engine import InputError, Setting, Study, load_study, save_study
from vod_engine.learners import reload_learners
from vod_engine.sweep import open_sweep, study_grid
from vod_engine.sweep.batches import Job, plan_batches, play_job

LEARNER = """
from vod_engine.learners import kit

def choose(me):
    return kit.uniform(me, 0) < {}

LEARNER = kit.Learner("mine", "Mine", "Gambles.", (), kit.Seat, choose)
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    def write(chance):
        (tmp_path / "mine.py").write_text(LEARNER.format(chance))
        reload_learners()

    monkeypatch.setenv("VOD_LAB_LEARNERS", str(tmp_path))
    write(0.3)
    yield write
    monkeypatch.undo()
    reload_learners()


def test_opening_a_study_says_that_its_learner_was_edited(write, vod, tmp_path):
    save_study(Study.of("Random", pinned=[Setting("mine")]), path := tmp_path / "study.toml")
    assert load_study(path).edits == []
    write(0.6)
    with pytest.warns(UserWarning, match="'mine' has been edited"):
        load_study(path)
    code, printed = vod("run", "--study", path, "--games", 2, "--out", tmp_path / "out")
    assert (code, printed.count("'mine' has been edited")) == (0, 1)


def test_a_sweep_records_the_learners_that_its_rows_bring(write, vod, tmp_path):
    vod(
        "sweep",
        "--model",
        "random",
        "--axis",
        "model=random,mine",
        "--games",
        2,
        "--out",
        tmp_path / "s",
    )
    write(0.6)
    assert len(open_sweep(tmp_path / "s").grid.study.edits) == 1


def test_a_worker_with_another_copy_is_refused(write):
    grid = study_grid(Study.of(Setting("mine"), games=2, sweep={"benefit": [60]}))
    sent = pickle.dumps(Job.of(grid, plan_batches(grid)[0]))
    assert play_job(pickle.loads(sent)).lni.shape == (1, 3, 4)
    write(0.6)
    with pytest.raises(InputError, match="copy of the learner 'mine' differs"):
        play_job(pickle.loads(sent))
