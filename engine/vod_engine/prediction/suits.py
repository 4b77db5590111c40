"""Which of several settings suits each person."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.prediction.tables import Prediction

CLEAR_ODDS = 20
NO_CLEAR_BEST = -1


@dataclass(frozen=True, eq=False)
class Suits:
    people: list[str]
    """What to call each."""
    losses: Array
    """The log loss by setting and person."""
    best: Array
    """By person, the setting that makes their choices CLEAR_ODDS times as likely as any other."""

    @classmethod
    def of(cls, predictions: Sequence[Prediction]) -> "Suits":
        """From predictions of the same games."""
        table = predictions[0].people
        if "person" in table:
            people = [f"Person {number}" for number in table["person"].tolist()]
        else:
            games = predictions[0].data.games
            seats = zip(table["game"].tolist(), table["player"].tolist(), strict=True)
            people = [
                f"Game {games[game - 1].label or game}, {games[game - 1].player_name(player - 1)}"
                for game, player in seats
            ]
        losses = np.array([each.people["log_loss"] for each in predictions])
        lead = (
            np.diff(np.sort(losses, axis=0)[:2], axis=0).sum(axis=0) * table["choices"].to_numpy()
        )
        best = np.where(lead >= log(CLEAR_ODDS), losses.argmin(axis=0), NO_CLEAR_BEST)
        return cls(people, losses, best)

    @property
    def counts(self) -> list[int]:
        """How many people each setting clearly suits best."""
        return [int((self.best == number).sum()) for number in range(len(self.losses))]
