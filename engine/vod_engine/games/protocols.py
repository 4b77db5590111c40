"""How long games last, which of their counts are compared, and how those are averaged."""

from enum import StrEnum

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.parameters import Parameter
from vod_engine.games.condition import Condition
from vod_engine.games.measures import compared_names
from vod_engine.games.payoffs import ROUNDS
from vod_engine.rules.patterns import ANY, ANY_STRONG, STRONG, TURNS

PARTS_IN_TURN = 3


class Protocol(StrEnum):
    """A protocol equals its name, so a study's can be given and compared as text."""

    THESIS = "thesis"
    EXPERIMENT = "experiment"

    @classmethod
    def named(cls, name: object) -> "Protocol":
        return cls(str(PROTOCOL.check(name)))

    @property
    def rounds(self) -> int | None:
        """The length of every game, or None if games are as long as the humans' were."""
        return int(ROUNDS.default) if self is Protocol.THESIS else None

    @property
    def takes_median(self) -> bool:
        """Whether a model's games are averaged by their median. Humans' never are."""
        return self is Protocol.THESIS

    @property
    def strong_only(self) -> bool:
        """Whether solitary volunteering counts only when the strong player does it."""
        return self is Protocol.EXPERIMENT

    def parts(self, condition: Condition) -> tuple[int, ...]:
        """The parts of a lab session that the condition's games take in turn."""
        turns = self is Protocol.EXPERIMENT
        return tuple(condition.part or 1 + turns * game for game in range(PARTS_IN_TURN))

    def columns(self, players: int) -> dict[str, str]:
        """For each of `compared_names`, the column of games.csv that this protocol reads."""
        strong = ("solitary", "other") if self.strong_only else ()
        return {name: name + "_strong" * (name in strong) for name in compared_names(players)}

    def compared_counts(self, counts: Array, rounds: Array) -> Array:
        """The rounds behind each of `compared_names`, along the first axis."""
        solitary, covered = (STRONG, ANY_STRONG) if self.strong_only else (TURNS, ANY)
        return np.stack([counts[solitary], *counts[TURNS + 1 :], rounds - counts[covered]])

    def average(self, counts: Array, rounds: Array) -> Array:
        """From a model's counts by (kind, ..., game) to averages by (..., compared value)."""
        values, games = self.compared_counts(counts, rounds), counts.shape[-1]
        if self.takes_median:
            # These games are equally long, so sort the counts: whole numbers sort quickest.
            values.sort(axis=-1)
            middle = values[..., (games - 1) // 2] + values[..., games // 2]
            averages = 50.0 * middle / rounds[..., 0]
        else:
            averages = np.einsum("...g,...g->...", values, 100 / rounds) / games
        return np.asarray(np.moveaxis(averages, 0, -1))


PROTOCOL = Parameter(
    "protocol", "Protocol", Protocol.THESIS.value,
    "Thesis: the median over games of 150 rounds. Experiment: the mean over games as long as the "
    "humans', counting only the strong player's solitary volunteering.",
    choices=tuple(each.value for each in Protocol),
)  # fmt: skip
