"""The tables and the study that are made of a data set."""

from typing import TYPE_CHECKING

import numpy as np

from vod_engine.games.dataset import Dataset
from vod_engine.games.experiment import experiment_target
from vod_engine.games.game import CHOOSERS
from vod_engine.games.measures import compared_names
from vod_engine.games.protocols import Protocol
from vod_engine.games.tables import decision_rows, games_table
from vod_engine.studies.study import Study

if TYPE_CHECKING:
    import pandas as pd


def labelled_games_table(data: Dataset) -> "pd.DataFrame":
    """games.csv for `data`: each game's measures, and then where it came from."""
    games = data.games
    return games_table(games).assign(
        players=[game.players for game in games], source=[game.label for game in games]
    )


def lni_table(data: Dataset, protocol: str = Protocol.EXPERIMENT) -> "pd.DataFrame":
    """lni.csv: each condition's means with their intervals, beside the 2016 experiment's.

    Args:
        data: The games.
        protocol: "experiment" counts only the strong player's solitary rounds; "thesis" anyone's.
    """
    import pandas as pd

    rows, experiment = [], experiment_target(Protocol.named(protocol))
    for name, own in data.target(protocol).conditions.items():
        alike = experiment.matching(own.terms)
        columns = own.mean, *own.interval, alike.mean if alike else np.full(len(own.mean), np.nan)
        patterns = compared_names(own.condition.players)
        rows += [(name, *row, own.games) for row in zip(patterns, *columns, strict=True)]
    return pd.DataFrame(
        rows, columns=["condition", "pattern", "value", "low", "high", "human", "games"]
    )


def decisions_table(data: Dataset) -> "pd.DataFrame":
    """decisions.csv for `data`: a row a decision. It reads back as the same games and payoffs."""
    import pandas as pd

    table = decision_rows(data.games, data.conditions)
    labels = pd.Categorical([game.label for game in data.games])
    by = (np.zeros_like(game.actions) if game.by is None else game.by for game in data.games)
    table["by"] = pd.Categorical.from_codes(np.concatenate(list(by), None), pd.Index(CHOOSERS))
    return table.assign(source=labels.take(table.game.to_numpy() - 1))


def with_target(study: Study, data: Dataset, players: int | None = None) -> Study:
    """A copy of `study` that is fitted to `data`, in its groups of `players` or its commonest."""
    return study.with_data(data, players)
