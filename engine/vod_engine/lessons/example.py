"""An invented class, so that Data has something to show before there is a real one."""

from dataclasses import replace

import numpy as np

from vod_engine.games.dataset import Dataset
from vod_engine.games.game import BOT
from vod_engine.simulation.runs import sample_games
from vod_engine.studies.study import Study

NAME = "Example class (invented)"
GROUPS, ROUNDS = 4, 24


def example_study() -> Study:
    return Study.of("Convention", seed=1, rounds=ROUNDS, games=GROUPS)


def example_class() -> Dataset:
    study = example_study()
    games = [
        replace(game, label=f"Invented group {number}", by=np.full_like(game.actions, BOT))
        for number, game in enumerate(sample_games(study), 1)
    ]
    return Dataset(NAME, tuple(games), study.conditions)
