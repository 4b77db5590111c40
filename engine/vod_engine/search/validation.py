"""Cross-validation: fit to some people's games, and predict the others'."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from vod_engine.base.progress import Progress
from vod_engine.prediction.predictor import FITTED, TREMBLE, predict
from vod_engine.search.folds import Split
from vod_engine.search.margins import half_width
from vod_engine.search.options import FitOptions
from vod_engine.simulation.runs import Results
from vod_engine.simulation.scores import fit_by_condition, human_values
from vod_engine.studies.setting import Setting

if TYPE_CHECKING:
    import pandas as pd

TREMBLE_PARTICLES = 512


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
    tremble: float
    """Fitted without the held-out games."""
    parts: tuple[tuple[float, int], ...]
    """The summed log loss and the choices of each held-out cluster."""

    @property
    def log_loss(self) -> float:
        return _log_loss(self.parts)

    @classmethod
    def score(
        cls, results: Results, split: Split, tremble: float | None, workers: int | None,
        progress: Progress,
    ) -> "Fold":  # fmt: skip
        """A `tremble` of None is fitted to the training games."""
        setting, study = results.study.seats[0], results.study
        guess = partial(
            predict, setting=setting, seed=study.seed, workers=workers, progress=progress
        )
        if tremble is None:
            tremble = guess(split.training, tremble=FITTED, particles=TREMBLE_PARTICLES).tremble
        if TREMBLE.name not in FitOptions.of(study).hold:
            # The training games cannot rule this much out, and with none a loss may be infinite.
            tremble = max(tremble, 1 / sum(game.actions.size for game in split.training.games))
        held = guess(split.held_out, tremble=tremble, particles=FitOptions.of(study).particles)
        by_game = dict(zip(split.held_out.games, held.surprises, strict=True))
        surprises = (np.concatenate([by_game[g] for g in own], None) for own in split.clusters)
        parts = tuple((float(np.nansum(own)), int((own >= 0).sum())) for own in surprises)
        training = human_values(results.study.replace(data=split.training))
        held_out = human_values(results.study.replace(data=split.held_out))
        in_both = np.where(np.isnan(training), np.nan, held_out)
        pairs = (results.values, training), (results.values, held_out), (training, in_both)
        errors = [float(fit_by_condition(*pair)[-1, 0]) for pair in pairs]
        return cls(setting, len(by_game), errors[0], errors[1], errors[2], tremble, parts)


@dataclass(frozen=True)
class Validation:
    """How well fits predict games that they did not see."""

    folds: tuple[Fold, ...]
    """Each one's setting and scores."""
    unit: str
    """What was held out whole: lab sessions, circles of people who met, or groups."""

    @property
    def parts(self) -> list[tuple[float, int]]:
        """The summed log loss and the number of choices of each held-out `unit`."""
        return [part for fold in self.folds for part in fold.parts]

    @property
    def log_loss(self) -> float:
        """Over all the folds' held-out choices."""
        return _log_loss(self.parts)

    @property
    def rmse(self) -> float:
        """Over all the folds' held-out games."""
        return _pooled([fold.rmse for fold in self.folds])

    @property
    def human_rmse(self) -> float:
        """The same for the other games' own means, about the best that a model can do."""
        return _pooled([fold.human_rmse for fold in self.folds])

    def gaps_to(self, other: "Validation") -> dict[str, tuple[float, float]]:
        """How much its `log_loss` and its `rmse` exceed those of `other`, on the same folds.

        Each gap comes with the half-width of its 95% interval. The differences are paired: by
        `unit` for the log loss, and by fold for the RMSE.
        """
        (ours, choices), (theirs, _) = np.transpose(self.parts), np.transpose(other.parts)
        loss, rmse = self.log_loss - other.log_loss, self.rmse - other.rmse
        pairs = zip(self.folds, other.folds, strict=True)
        squares = np.array([a.rmse**2 - b.rmse**2 for a, b in pairs if not np.isnan(a.rmse)])
        with np.errstate(invalid="ignore"):  # with no tremble, a loss may be infinite
            loss_width = half_width(ours - theirs - loss * choices) / choices.sum()
            rmse_width = half_width(squares) / len(squares) / (self.rmse + other.rmse)
        return {"log_loss": (loss, float(loss_width)), "rmse": (rmse, float(rmse_width))}

    @property
    def table(self) -> "pd.DataFrame":
        """A row a fold, as in folds.csv."""
        import pandas as pd

        return pd.DataFrame(
            {"fold": number}
            | {
                name: value
                for name, value in vars(fold).items()
                if name not in ("setting", "parts")
            }
            | {"log_loss": fold.log_loss}
            | fold.setting.values
            for number, fold in enumerate(self.folds, 1)
        )


def _pooled(errors: Sequence[float]) -> float:
    squares = [error**2 for error in errors if not np.isnan(error)]
    return float(np.sqrt(np.mean(squares))) if squares else np.nan


def _log_loss(parts: Sequence[tuple[float, int]]) -> float:
    return sum(loss for loss, _ in parts) / sum(choices for _, choices in parts)
