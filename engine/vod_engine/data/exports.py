"""The tables and the study that are made of a data set."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from vod_engine.errors import InputError
from vod_engine.fit import bootstrap, interval
from vod_engine.game import Dataset, Game
from vod_engine.lanes import Lanes
from vod_engine.measures import compared_counts, compared_names, count_marks, games_table
from vod_engine.study import Study
from vod_engine.target import find_target

if TYPE_CHECKING:
    import pandas as pd


def labelled_games_table(games: Sequence[Game]) -> "pd.DataFrame":
    """games.csv: the measures, and then where each game came from."""
    return games_table(games).assign(
        players=[game.players for game in games], source=[game.label for game in games]
    )


def lni_table(data: Dataset, protocol: str = "experiment") -> "pd.DataFrame":
    """lni.csv: the mean over games, its bootstrap interval, and the 2016 experiment's mean."""
    import pandas as pd

    by_condition = defaultdict(list)
    for game in data.games:
        by_condition[game.condition, game.players].append(game)
    rows = []
    for number, condition in enumerate(data.conditions):
        counts, rounds = count_marks(by_condition[condition.name, condition.players])
        counts, rounds = counts[:, rounds > 0], rounds[rounds > 0]
        if not len(rounds):
            continue
        values = 100.0 * compared_counts(counts, rounds, protocol) / rounds
        blank = np.full(len(values), np.nan)
        # One game says nothing about how games vary.
        low, high = (
            interval(bootstrap(values, median=False, sample=number))
            if len(rounds) > 1
            else (blank, blank)
        )
        humans = find_target(None, protocol).find(condition.name, condition.players)
        columns = values.mean(axis=1), low, high, humans.mean if humans else blank
        rows += [
            (condition.name, *row, len(rounds))
            for row in zip(compared_names(condition.players), *columns, strict=True)
        ]
    return pd.DataFrame(
        rows, columns=["condition", "pattern", "value", "low", "high", "human", "games"]
    )


def decisions_table(data: Dataset) -> "pd.DataFrame":
    """A row for each game, round and player. It reads back as the same games and conditions."""
    import pandas as pd

    games, conditions = data.games, {each.name: each for each in data.conditions}
    sizes = np.array([game.players for game in games])
    cells = np.array([game.actions.size for game in games])
    game = np.repeat(np.arange(len(games)), cells)
    round, seat = np.divmod(np.arange(len(game)) - (np.cumsum(cells) - cells)[game], sizes[game])
    member = (np.cumsum(sizes) - sizes)[game] + seat

    def texts(values: list[str], positions: Lanes) -> "pd.Categorical[str]":
        return pd.Categorical(values).take(positions)

    actions = np.concatenate([each.actions.ravel() for each in games])
    strong = np.array([-1 if each.strong is None else each.strong for each in games])
    return pd.DataFrame(
        {
            "condition": texts([each.condition for each in games], game),
            "game": game + 1,
            "round": round + 1,
            "player": seat + 1,
            "action": pd.Categorical.from_codes(actions, pd.Index(["D", "C"])),
            "strong": (strong[game] == seat).astype(int),
            "cost": np.array([k for g in games for k in conditions[g.condition].costs_in(g)])[
                member
            ],
            "benefit": np.array([conditions[each.condition].benefit for each in games])[game],
            "name": texts([g.player_name(s) for g in games for s in range(g.players)], member),
            "source": texts([each.label for each in games], game),
        }
    )


def group_sizes(data: Dataset) -> list[int]:
    """The commonest first."""
    return [size for size, _ in Counter(game.players for game in data.games).most_common()]


def with_target(study: Study, data: Dataset, players: int | None = None) -> Study:
    """`Study.with_data` for any data set: a study has one group size, by default the commonest."""
    size = players or group_sizes(data)[0]
    conditions = tuple(each for each in data.conditions if each.players == size)
    if not conditions:
        raise InputError(f"{data.name} has no groups of {size}. Choose from {group_sizes(data)}.")
    return study.with_data(Dataset(data.name, data.games, conditions)).replace(data=data)
