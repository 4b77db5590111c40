"""Cross-validation by group: fit to some groups' games, and predict the others'."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from vod_engine.games.dataset import Dataset
from vod_engine.games.measures import complete_rounds
from vod_engine.simulation.runs import Results
from vod_engine.simulation.scores import fit_by_condition, human_values
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Split:
    training: Dataset
    held_out: Dataset


def split_games(study: Study, folds: int) -> list[Split]:
    """Deals whole games into folds, each condition evenly. Only the data and the seed matter."""
    data, names = study.data, [condition.name for condition in study.conditions]
    if data is None:
        return []
    played = [
        game
        for game in data.games
        if game.condition in names
        and game.players == study.players
        and complete_rounds(game.actions).any()
    ]
    folds = min(folds, len(played))
    shuffled = [played[i] for i in np.random.default_rng(study.seed).permutation(len(played))]
    dealt = sorted(shuffled, key=lambda game: game.condition)
    return [
        Split(
            replace(data, games=tuple(g for i, g in enumerate(dealt) if i % folds != fold)),
            replace(data, games=tuple(dealt[fold::folds])),
        )
        for fold in range(folds if folds > 1 else 0)
    ]


@dataclass(frozen=True)
class Fold:
    setting: Setting
    """Fitted without the held-out games."""
    games: int
    training_rmse: float
    rmse: float
    """On the held-out games."""
    human_rmse: float
    """The same for the training games' own means, which is about the best that a model can do."""

    @classmethod
    def score(cls, results: Results, split: Split) -> "Fold":
        training = human_values(results.study.replace(data=split.training))
        held_out = human_values(results.study.replace(data=split.held_out))
        in_both = np.where(np.isnan(training), np.nan, held_out)
        pairs = (results.values, training), (results.values, held_out), (training, in_both)
        errors = [float(fit_by_condition(*pair)[-1, 0]) for pair in pairs]
        return cls(results.study.seats[0], len(split.held_out.games), *errors)


@dataclass(frozen=True)
class Validation:
    """How well fits predict games that they did not see."""

    folds: tuple[Fold, ...]
    """Each one's setting and scores."""

    @property
    def rmse(self) -> float:
        """Over all the folds' held-out games."""
        return _pooled([fold.rmse for fold in self.folds])

    @property
    def human_rmse(self) -> float:
        """The same for the other games' own means, about the best that a model can do."""
        return _pooled([fold.human_rmse for fold in self.folds])

    @property
    def table(self) -> "pd.DataFrame":
        """A row a fold, as in folds.csv."""
        import pandas as pd

        return pd.DataFrame(
            {"fold": number}
            | {name: value for name, value in vars(fold).items() if name != "setting"}
            | fold.setting.values
            for number, fold in enumerate(self.folds, 1)
        )


def _pooled(errors: Sequence[float]) -> float:
    squares = [error**2 for error in errors if not np.isnan(error)]
    return float(np.sqrt(np.mean(squares))) if squares else np.nan
