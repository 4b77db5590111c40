"""How often a norm survives a change, over many games."""

from dataclasses import dataclass

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.progress import Progress
from vod_engine.games.dynamics import NORM_ROUNDS
from vod_engine.rules.patterns import TURNS
from vod_engine.simulation.batch import play_cells
from vod_engine.simulation.cells import study_cells
from vod_engine.studies.changes import Fork
from vod_engine.studies.study import Study

GAMES, MAX_DECISIONS = 1000, 100_000_000


@dataclass(frozen=True)
class Survival:
    """What `survival` returns."""

    games: int
    """How many were played."""
    window: int
    """A game has a norm while one pattern fills so many rounds. A solitary one is one player's."""
    had: int
    """The games that had a norm just before the change."""
    kept: int
    """Those of them that have the same norm at their end."""
    kept_unchanged: int
    """The same, when they go on without the change."""

    def __str__(self) -> str:
        if not self.had:
            return (
                f"None of {self.games:,} such games had a norm in the {self.window} rounds before."
            )
        return (
            f"Of {self.games:,} such games, {self.had:,} had a norm before the change. It still "
            f"holds at the end in {self.kept / self.had:.0%} of those, against "
            f"{self.kept_unchanged / self.had:.0%} without the change."
        )


def survival(study: Study, fork: Fork, progress: Progress | None = None) -> Survival:
    """Whether norms outlast a `fork`, in 1,000 games like the one on screen, or fewer long ones.

    Args:
        study: Its learners play every seat, in the condition that `play` plays.
        fork: The change.
        progress: As for `run`.
    """
    study.replace(forks=(fork,), people=())  # checks that the fork fits the game
    window, players = max(NORM_ROUNDS, study.players), study.players
    games = int(np.clip(MAX_DECISIONS // (study.length * players), 32, GAMES))

    def norms(last: int, changed: Fork | None) -> Array:
        """Flags by norm and game: each player alone, and then each kind of turns."""
        cells = study_cells(study, fork=changed).of_condition(study.condition_index)
        outcome = play_cells(
            cells,
            study.seed,
            games,
            [[window]],
            skipped=last - window,
            tally=True,
            progress=progress,
        )
        assert outcome.tallies is not None
        full = outcome.counts[TURNS:, 0] == window
        return np.vstack([full[0] & (outcome.tallies[1 : 1 + players, 0] > 0), full[1:]])

    if fork.round <= window:
        return Survival(games, window, 0, 0, 0)
    before = norms(fork.round - 1, None)
    kept = (int((before & norms(study.length, each)).any(axis=0).sum()) for each in (fork, None))
    return Survival(games, window, int(before.any(axis=0).sum()), *kept)
