"""The summary of people's games that a model is compared with."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.bootstrap import bootstrap, interval
from vod_engine.games.condition import Condition, Terms, thesis_conditions
from vod_engine.games.protocols import Protocol
from vod_engine.rules.patterns import SOLE


@dataclass(frozen=True, eq=False)
class Humans:
    """One condition's games, summarised in the order of `measures.compared_names`."""

    condition: Condition
    games: int
    lengths: tuple[int, ...]
    mean: Array
    sd: Array
    interval: Array
    """The low and high ends of each mean's 95% bootstrap interval."""
    efficiency: float
    assumed: bool = False
    """Nobody stated these payoffs."""
    sessions: int = 0
    """How many lab sessions the interval resamples, or 0 if it resamples the games."""

    @property
    def terms(self) -> Terms | None:
        """None where the payoffs do not say what was played, so that nothing is matched by them."""
        return None if self.assumed else self.condition.terms

    @classmethod
    def of(
        cls, condition: Condition, marks: tuple[Array, Array], protocol: Protocol,
        sessions: Sequence[str] = (),
    ) -> "Humans":  # fmt: skip
        """From `count_marks`. People are averaged by the mean under either protocol.

        With each game's lab session in `sessions`, the interval resamples those, if there are two.
        """
        counts, rounds = marks
        values = 100.0 * protocol.compared_counts(counts, rounds) / rounds
        # One game says nothing about how games vary.
        sd, ends = np.full(len(values), np.nan), np.full((2, len(values)), np.nan)
        numbers = {name: number for number, name in enumerate(dict.fromkeys(sessions))}
        clusters = np.array([numbers[name] for name in sessions]) if len(numbers) > 1 else None
        if len(rounds) > 1:
            # The draws go by the name, so that other conditions in the set cannot change them.
            usual = [each.name for each in thesis_conditions()]
            sample = usual.index(condition.name) if condition.name in usual else 0
            sd = values.std(axis=1, ddof=1)
            ends = interval(bootstrap(values, median=False, sample=sample, clusters=clusters))
        lengths, efficiency = tuple(rounds.tolist()), float((100 * counts[SOLE] / rounds).mean())
        summary = len(rounds), lengths, values.mean(1), sd, ends, efficiency
        return cls(condition, *summary, sessions=0 if clusters is None else len(numbers))


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    conditions: dict[str, Humans]

    def find(self, condition: str, players: int) -> Humans | None:
        """By name, which is how a fit ties a model's condition to the humans'."""
        humans = self.conditions.get(condition)
        return humans if humans and humans.condition.players == players else None

    def matching(self, terms: Terms | None) -> Humans | None:
        """By payoffs and group size, whatever the condition is called."""
        found = (each for each in self.conditions.values() if terms and each.terms == terms)
        return next(found, None)

    def lengths_of(self, condition: str) -> tuple[int, ...]:
        """A condition that humans did not play borrows the first one's lengths."""
        return self.conditions.get(condition, next(iter(self.conditions.values()))).lengths
