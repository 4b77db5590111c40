"""Splits raw games into folds, so that nobody is on both sides of a split where that is known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from vod_engine.games.dataset import Dataset
from vod_engine.games.game import Game
from vod_engine.games.measures import complete_rounds
from vod_engine.studies.study import Study


@dataclass(frozen=True, eq=False)
class Split:
    training: Dataset
    held_out: Dataset
    unit: str
    clusters: list[list[Game]]
    """The held-out games, by `unit`."""


def played_games(study: Study) -> Dataset | None:
    """The target's raw games that a fit of this study uses."""
    if study.data is None:
        return None
    names = [condition.name for condition in study.conditions]
    played = (
        game
        for game in study.data.games
        if game.condition in names
        and game.players == study.players
        and complete_rounds(game.actions).any()
    )
    data = replace(study.data, games=tuple(played))
    return replace(data, conditions=tuple(c for c, games in data.by_condition.items() if games))


def clusters(games: Sequence[Game]) -> tuple[str, list[list[Game]]]:
    """What is kept together, and the games of each. It is the widest tie that leaves two."""
    if len({game.session for game in games}) > 1:
        found: dict[object, list[Game]] = {}
        for game in games:
            found.setdefault(game.session or game, []).append(game)
        return "lab sessions", list(found.values())
    from scipy.cluster.hierarchy import DisjointSet

    tied, last = DisjointSet(range(len(games))), dict[int, int]()
    for number, game in enumerate(games):
        for person in game.people:
            tied.merge(number, last.setdefault(person, number))
    if 1 < tied.n_subsets < len(games):
        return "circles of people", [[games[n] for n in sorted(own)] for own in tied.subsets()]
    return "groups", [[game] for game in games]


def split_games(study: Study, folds: int) -> list[Split]:
    """Deals whole clusters into folds, each condition evenly. Only the data and the seed matter."""
    if (data := played_games(study)) is None:
        return []
    unit, whole = clusters(data.games)
    folds = min(folds, len(whole))
    shuffled = [whole[i] for i in np.random.default_rng(study.seed).permutation(len(whole))]
    dealt = sorted(shuffled, key=lambda games: sorted({game.condition for game in games}))

    def part(fold: int, held_out: bool) -> Dataset:
        own = (games for i, games in enumerate(dealt) if (i % folds == fold) == held_out)
        return replace(data, games=tuple(chain(*own)))

    numbers = range(folds if folds > 1 else 0)
    return [Split(part(n, False), part(n, True), unit, dealt[n::folds]) for n in numbers]
