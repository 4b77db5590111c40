"""A user's own learner predicts choices with no extra code."""

from pathlib import Path

import numpy as np
import pytest

from vod_engine import Condition, Dataset, Game, InputError, Setting, predict

ACTIONS = np.array([[0, 0, 0], [1, 1, 0], [0, 0, 1], [0, 0, 0]], np.int8)
GAMES = Dataset("Games", (Game(ACTIONS, "even"),), (Condition("even", (50, 50, 50)),))


def test_particles_find_the_chance_behind_its_own_die(install, vod, tmp_path):
    # Its parameter has the name of one of the command's flags.
    install(Path(__file__).with_name("nudged.txt").read_text().replace("step", "tremble"))
    found = predict(GAMES, Setting("nudged", tremble=0.5), tremble=0, particles=2**16)
    assert found.chances[0][:, 0] == pytest.approx([1 / 3, 2 / 3, 1 / 3, 1 / 3], abs=0.01)
    (tmp_path / "games.csv").write_text("1112312123\n")
    assert (
        vod("predict", tmp_path / "games.csv", "--model", "nudged", "--out", tmp_path / "a")[0] == 0
    )


def test_a_mistake_is_reported_with_its_line(study_with):
    setting = study_with("def choose(me): return 0.5 * me.round").setting
    with pytest.raises(InputError, match="line 9"):
        predict(GAMES, setting)
