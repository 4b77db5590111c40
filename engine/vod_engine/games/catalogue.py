"""Every measure of a game, by its column in games.csv."""

from collections.abc import Sequence

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import unknown
from vod_engine.games.condition import Condition
from vod_engine.games.game import Game
from vod_engine.games.measures import count_marks, percentages
from vod_engine.games.tallies import tally_games, tally_measures, tally_names
from vod_engine.rules.patterns import TURNS, label

TITLES = {
    "other_strong": "No pattern, or a weak player alone",
    "efficiency": "Exactly one volunteer",
    "nobody": "Nobody volunteers",
    "payoff": "Mean payoff",
}


def measure_names(players: int) -> list[str]:
    patterns = percentages(np.zeros((TURNS + max(players, 3), 0)), np.zeros(0))
    return [*patterns, *tally_names(players)]


def find_measure(typed: object, players: int) -> str:
    name = "_".join(str(typed).lower().replace("-", " ").split())
    if name not in measure_names(players):
        raise unknown("measure", typed, measure_names(players))
    return name


def is_pattern(name: str) -> bool:
    return name.startswith(("solitary", "turns", "other"))


def measure_title(name: str) -> str:
    kind, _, seat = name.partition("_")
    if kind in ("payoff", "share") and seat:
        return f"Player {seat}'s {'payoff' if kind == 'payoff' else 'share of the work'}"
    return TITLES.get(name) or label(name)


def measure_games(
    games: Sequence[Game], condition: Condition | None, skipped: int = 0
) -> dict[str, Array]:
    """Of games of one size. The other arguments are as for `tally_games`."""
    counts, rounds = count_marks(games)
    return percentages(counts, rounds) | tally_measures(
        tally_games(games, condition, skipped), rounds
    )
