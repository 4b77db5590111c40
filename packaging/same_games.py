"""Prints a digest of every learner's games, which has to be the same on every system."""

import hashlib

from vod_engine import Setting, Study, play, sample_games
from vod_engine.learners import BUILT_IN, learners

# Beside each model's defaults, the options that have arithmetic of their own.
VARIANTS = (
    Setting("classicq", exploration="decreasing", observe="all", memory=2),
    Setting("coordinatex", noise_shape="normal", preference="graded", equality_weight=0.3),
)


def main() -> None:
    built_in = [Setting(name) for name in list(learners())[: len(BUILT_IN)]]
    for setting in (*built_in, *VARIANTS):
        study = Study.of(setting, games=100, rounds=150, seed=1)
        games = [*sample_games(study), play(study.replace(game=7)).game]
        digest = hashlib.sha256(b"".join(game.actions.tobytes() for game in games))
        print("games of", setting.model, digest.hexdigest()[:16], flush=True)


if __name__ == "__main__":
    main()
