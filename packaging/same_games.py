"""Prints a digest of every learner's games, which has to be the same on every system."""

import hashlib

from vod_engine import Condition, Newcomer, NewCosts, Setting, Study, play, sample_games
from vod_engine.games.condition import thesis_conditions
from vod_engine.learners import BUILT_IN, learners

# Beside each model's defaults, the options that have arithmetic of their own.
VARIANTS = (
    Setting("classicq", exploration="decreasing", observe="all", memory=2),
    Setting("coordinatex", noise_shape="normal", preference="graded", equality_weight=0.3),
)
CHANGES = NewCosts(40, (70, 20, 50)), Newcomer(80, 2, Setting("ewa", imagination=(0.1, 0.9)))
TREATED = Condition("treated", (10, 50, 50), changes=CHANGES, rotate=7, several="share")


def main() -> None:
    built_in = [Setting(name) for name in list(learners())[: len(BUILT_IN)]]
    for setting in (*built_in, *VARIANTS):
        conditions = (*thesis_conditions(), TREATED)
        study = Study.of(setting, conditions=conditions, games=100, rounds=150, seed=1)
        games = [*sample_games(study), play(study.replace(game=7)).game]
        digest = hashlib.sha256(b"".join(game.actions.tobytes() for game in games))
        print("games of", setting.model, digest.hexdigest()[:16], flush=True)


if __name__ == "__main__":
    main()
