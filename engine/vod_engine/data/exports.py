"""The tables and the study that are made of a data set."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from vod_engine.games.dataset import Dataset
from vod_engine.games.experiment import experiment_target
from vod_engine.games.game import BOT, CHOOSERS, Game
from vod_engine.games.measures import compared_names
from vod_engine.games.payoffs import costs_text
from vod_engine.games.protocols import Protocol
from vod_engine.games.tables import decision_rows, games_table
from vod_engine.studies.stored_conditions import with_rules
from vod_engine.studies.study import Study

if TYPE_CHECKING:
    import pandas as pd


def _played_by(game: Game) -> str:
    if game.by is None or not (game.by == BOT).any():
        return "people"
    return "learners" if (game.by == BOT).all() else "people and learners"


def labelled_games_table(data: Dataset) -> "pd.DataFrame":
    """games.csv for `data`: each game's measures, where it came from, and its stated payoffs."""
    import pandas as pd

    games = data.games
    stated = {each.name: each for each in data.conditions if each.name not in data.assumed}
    payoffs = [(stated.get(game.condition), game) for game in games]
    typed = cache(costs_text)

    def texts(cells: Iterable[str]) -> "pd.Series[Any]":
        return pd.Series([cell or None for cell in cells], dtype="str")

    return games_table(games, list(stated.values())).assign(
        players=[game.players for game in games],
        source=[game.label for game in games],
        costs=texts(typed(tuple(own.costs_in(game))) if own else "" for own, game in payoffs),
        benefit=[own.benefit if own else np.nan for own, _ in payoffs],
        session=texts(game.session for game in games),
        part=pd.array([game.part for game in games], "Int64"),
        people=texts(", ".join(map(str, game.people)) for game in games),
        played_by=texts(map(_played_by, games)),
    )


def lni_table(data: Dataset, protocol: str = Protocol.EXPERIMENT, by: str = "") -> "pd.DataFrame":
    """lni.csv: each condition's means with their intervals, beside the 2016 experiment's.

    Args:
        data: The games.
        protocol: "experiment" counts only the strong player's solitary rounds; "thesis" anyone's.
        by: "session", "part" or "person" gives rows for each, with a first column of that name.
    """
    import pandas as pd

    if by:
        parts = {value: lni_table(own, protocol) for value, own in data.split(by).items()}
        return pd.concat(parts, names=[by]).reset_index(by).reset_index(drop=True)
    rows, experiment = [], experiment_target(Protocol.named(protocol))
    for name, own in data.target(protocol).conditions.items():
        alike = experiment.matching(own.terms)
        columns = own.mean, *own.interval, alike.mean if alike else np.full(len(own.mean), np.nan)
        patterns = compared_names(own.condition.players)
        counts = own.games, "sessions" if own.sessions else "games"
        rows += [(name, *row, *counts) for row in zip(patterns, *columns, strict=True)]
    return pd.DataFrame(
        rows,
        columns=["condition", "pattern", "value", "low", "high", "human", "games", "resampled"],
    )


def decisions_table(data: Dataset) -> "pd.DataFrame":
    """decisions.csv for `data`: a row a decision. It reads back as the same games and payoffs."""
    import pandas as pd

    table = decision_rows(data.games, data.conditions, assumed=data.assumed)
    labels = pd.Categorical([game.label for game in data.games])
    by = (np.zeros_like(game.actions) if game.by is None else game.by for game in data.games)
    table["by"] = pd.Categorical.from_codes(np.concatenate(list(by), None), pd.Index(CHOOSERS))
    stated = [each for each in data.conditions if each.name not in data.assumed]
    return with_rules(table.assign(source=labels.take(table.game.to_numpy() - 1)), stated)


def with_target(study: Study, data: Dataset, players: int | None = None) -> Study:
    """A copy of `study` that is fitted to `data`, in its groups of `players` or its commonest."""
    return study.with_data(data, players)
