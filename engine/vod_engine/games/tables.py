"""Games as tables, whoever played them: a row for each game, or for each decision."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.condition import Condition
from vod_engine.games.game import Game
from vod_engine.games.measures import count_marks, percentages
from vod_engine.games.tallies import tally_games, tally_measures, tally_names

if TYPE_CHECKING:
    import pandas as pd


def games_table(games: Sequence[Game], conditions: Sequence[Condition] = ()) -> "pd.DataFrame":
    """The measures of each of `games`, numbered from 1, as in games.csv.

    A game's payoffs are empty unless its condition is among `conditions`.
    """
    import pandas as pd

    counts, rounds = count_marks(games)
    described = {
        "condition": [game.condition for game in games],
        "game": np.arange(1, len(games) + 1),
        "rounds": rounds,
    }
    stated = {(each.name, each.players): each for each in conditions}
    places: dict[tuple[str, int], list[int]] = {}
    for place, game in enumerate(games):
        places.setdefault((game.condition, game.players), []).append(place)
    names = tally_names(max((players for _, players in places), default=0))
    tallied = {name: np.full(len(games), np.nan) for name in names}
    for key, own in places.items():
        tallies = tally_games([games[place] for place in own], stated.get(key))
        for name, values in tally_measures(tallies, rounds[own]).items():
            tallied[name][own] = values
    return pd.DataFrame(described | percentages(counts, rounds) | tallied)


def rounds_table(game: Game) -> "pd.DataFrame":
    """A game's actions with a row for each round and player; a missing choice is left empty."""
    import pandas as pd

    round, seat = np.divmod(np.arange(game.actions.size), game.players)
    return pd.DataFrame(
        {
            "round": round + 1,
            "player": seat + 1,
            "action": np.array(["D", "C", None], object)[game.actions.ravel()],
        }
    )


def decision_rows(
    games: Sequence[Game],
    conditions: Sequence[Condition],
    first: int = 1,
    assumed: Collection[str] = (),
) -> "pd.DataFrame":
    """A row for each game, round and player, with the games numbered from `first`.

    The payoffs of the conditions named in `assumed` are left empty. Session, part and person have
    a column where any game knows them.
    """
    import pandas as pd

    by_name = {each.name: each for each in conditions}
    sizes = np.array([game.players for game in games])
    cells = np.array([game.actions.size for game in games])
    game = np.repeat(np.arange(len(games)), cells)
    round, seat = np.divmod(np.arange(len(game)) - (np.cumsum(cells) - cells)[game], sizes[game])
    member = (np.cumsum(sizes) - sizes)[game] + seat

    def texts(values: list[str], positions: Array) -> "pd.Categorical[str]":
        return pd.Categorical(values).take(positions)

    actions = np.concatenate([each.actions.ravel() for each in games])
    strong = np.array([-1 if each.strong is None else each.strong for each in games])[game]
    costs = np.array([k for g in games for k in by_name[g.condition].costs_in(g)])[member]
    moving = {name for name, each in by_name.items() if each.costs_move}
    for each, end in zip(games, np.cumsum(cells).tolist(), strict=True):
        if each.condition in moving:
            own = slice(end - each.actions.size, end)
            costs[own] = by_name[each.condition].costs_by_round(each).ravel()
            strong[own] = np.repeat(each.strong_seats, each.players)
    benefits = np.array([by_name[each.condition].benefit for each in games])
    unstated = np.array([each.condition in assumed for each in games])[game]
    origin: dict[str, object] = {}
    if any(each.session for each in games):
        origin["session"] = texts([each.session for each in games], game)
    if any(each.part for each in games):
        origin["part"] = pd.array([each.part for each in games], "Int64").take(game)
    if any(each.people for each in games):
        people = [person for g in games for person in g.people or [None] * g.players]
        origin["person"] = pd.array(people, "Int64").take(member)
    return pd.DataFrame(
        {
            "condition": texts([each.condition for each in games], game),
            "game": game + first,
            "round": round + 1,
            "player": seat + 1,
            "action": pd.Categorical.from_codes(actions, pd.Index(["D", "C"])),
            "volunteer": pd.Categorical.from_codes(actions, pd.Index([0, 1])),
            "strong": (strong == seat).astype(int),
            "cost": np.where(unstated, np.nan, costs),
            "benefit": np.where(unstated, np.nan, benefits[game]),
            "name": texts([g.player_name(s) for g in games for s in range(g.players)], member),
            **origin,
        }
    )
