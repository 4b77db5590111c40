"""A prediction's chances, and the tables that are made from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.tables import write_csv
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import MISSING, VOLUNTEER
from vod_engine.prediction.chances import chance_of
from vod_engine.prediction.observed import scored_choices
from vod_engine.studies.setting import Setting

if TYPE_CHECKING:
    import pandas as pd

TABLES = "choices", "people", "scores", "calibration"
BINS = 10
SURPRISING = 0.15
"""A choice that was given less chance than this is marked as a surprise."""


@dataclass(frozen=True, eq=False)
class Prediction:
    """What `predict` returns."""

    data: Dataset
    """The games that were predicted."""
    setting: Setting
    """What predicted them."""
    tremble: float
    """As given, or as fitted."""
    particles: int
    """For each player; 0 if the chances are exact."""
    chances: Sequence[Array]
    """For each game, the chance of volunteering by round and seat."""
    errors: Array
    """The Monte Carlo variance, and then the bias, of the summed loss by game and seat."""

    @cached_property
    def surprises(self) -> list[Array]:
        """Like `chances`, −ln of the chance of what the person did; NaN if that is not scored."""
        with np.errstate(divide="ignore"):
            return [
                np.where(choices == MISSING, np.nan, 0 - np.log(chance_of(choices, chances)))
                for choices, chances in zip(self._choices, self.chances, strict=True)
            ]

    @cached_property
    def surprised(self) -> list[Array]:
        """Like `chances`, whether the person did what had a chance below 15%."""
        return [each > -np.log(SURPRISING) for each in self.surprises]

    @cached_property
    def _choices(self) -> list[Array]:
        played = {game: each for each, own in self.data.by_condition.items() for game in own}
        return [scored_choices(game, played[game]) for game in self.data.games]

    @cached_property
    def log_loss(self) -> float:
        """The mean surprise. It is infinite if a choice was given no chance at all."""
        return float(np.nanmean(np.concatenate([each.ravel() for each in self.surprises])))

    @property
    def error(self) -> float:
        """The Monte Carlo error of `log_loss`: the root of its variance plus its squared bias."""
        return float(self.scores["error"].iloc[-1])

    @cached_property
    def choices(self) -> "pd.DataFrame":
        """A row for each scored choice, as in choices.csv."""
        import pandas as pd

        games, found = self.data.games, [np.nonzero(each != MISSING) for each in self._choices]
        sizes = [len(rounds) for rounds, _ in found]

        def gathered(by_game: Sequence[Array]) -> Array:
            return np.concatenate([own[at] for own, at in zip(by_game, found, strict=True)])

        rounds, seats = np.concatenate(found, axis=1) + 1
        columns = {
            "condition": np.repeat(np.array([game.condition for game in games], object), sizes),
            "game": np.repeat(np.arange(len(games)) + 1, sizes), "round": rounds, "player": seats,
            "action": np.where(gathered(self._choices) == VOLUNTEER, "C", "D"),
            "chance": gathered(self.chances), "surprise": gathered(self.surprises),
            "source": np.repeat(np.array([game.label for game in games], object), sizes),
        }  # fmt: skip
        return pd.DataFrame(columns)

    @cached_property
    def _players(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [
            (
                game.people[seat] if game.people else None, game.session, game.condition,
                place + 1, seat + 1, (~np.isnan(own)).sum(), np.nansum(own),
                *self.errors[:, place, seat],
            )
            for place, game in enumerate(self.data.games)
            for seat, own in enumerate(self.surprises[place].T)
        ]  # fmt: skip
        names = "person session condition game player choices loss variance bias"
        table = pd.DataFrame(rows, columns=names.split()).astype({"person": "Int64"})
        return table[table["choices"] > 0]

    def _summed(self, rows: "pd.DataFrame", keys: list[str]) -> "pd.DataFrame":
        groups = rows.groupby(keys, sort=False, dropna=False)
        sums = groups[["choices", "loss", "variance", "bias"]].sum()
        error = np.sqrt(sums["variance"] + sums["bias"] ** 2).where(np.isfinite(sums["loss"]))
        return (
            sums[["choices"]]
            .assign(log_loss=sums["loss"] / sums["choices"], error=error / sums["choices"])
            .reset_index()
        )

    @cached_property
    def people(self) -> "pd.DataFrame":
        """As in people.csv: a row a person, or a row a seat of a game if the people are unknown."""
        rows = self._players
        if rows["person"].notna().all():
            return self._summed(rows.sort_values("person"), ["person", "session"])
        return self._summed(rows, ["condition", "game", "player"])

    @cached_property
    def scores(self) -> "pd.DataFrame":
        """A row a condition and then `combined`, as in scores.csv."""
        import pandas as pd

        rows = pd.concat([self._players, self._players.assign(condition="combined")])
        return self._summed(rows, ["condition"])

    @cached_property
    def calibration(self) -> "pd.DataFrame":
        """For each tenth of the chances that holds any, their mean and how many volunteered."""
        choices = self.choices.assign(volunteered=self.choices["action"] == "C")
        tenths = choices.groupby(np.minimum(choices["chance"] * BINS // 1, BINS - 1))
        table = tenths.agg(
            choices=("chance", "size"), chance=("chance", "mean"),
            volunteered=("volunteered", "mean"),
        )  # fmt: skip
        return table.reset_index(drop=True)

    def save(self, folder: Path) -> None:
        """Write the tables of `vod predict` into `folder`."""
        for name in TABLES:
            write_csv(getattr(self, name), folder / f"{name}.csv")
