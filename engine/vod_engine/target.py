"""The human values that a model is compared with."""

import tomllib
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from vod_engine.game import Dataset
from vod_engine.lanes import Lanes
from vod_engine.measures import compared_counts, count_marks
from vod_engine.patterns import SOLE
from vod_resources import FOLDER


@dataclass(frozen=True, eq=False)
class Humans:
    """One condition's games, summarised in the order of `measures.compared_names`."""

    players: int
    games: int
    lengths: tuple[int, ...]
    mean: Lanes
    sd: Lanes
    efficiency: float

    @property
    def interval(self) -> Lanes:
        """The low and high ends of each mean's 95% interval, by the normal approximation."""
        reach = 1.96 * self.sd / np.sqrt(self.games)
        return np.array([self.mean - reach, self.mean + reach]).clip(0, 100)


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    conditions: dict[str, Humans]

    def find(self, condition: str, players: int) -> Humans | None:
        humans = self.conditions.get(condition)
        return humans if humans and humans.players == players else None

    def lengths_of(self, condition: str) -> tuple[int, ...]:
        """A condition that humans did not play borrows the first one's lengths."""
        return self.conditions.get(condition, next(iter(self.conditions.values()))).lengths


@lru_cache(maxsize=8)
def find_target(data: Dataset | None, protocol: str) -> Target:
    return _summarise(data, protocol) if data else _experiment(protocol)


def _experiment(protocol: str) -> Target:
    table = tomllib.loads((FOLDER / "humans.toml").read_text("utf-8"))
    shape = 3, table["games"], tuple(table["lengths"])
    conditions = {
        name: Humans(*shape, np.array(mean), np.array(table["sd"][name]), table["efficiency"][name])
        for name, mean in table[protocol].items()
    }
    return Target(table["name"], conditions)


def _summarise(data: Dataset, protocol: str) -> Target:
    """Humans are averaged by the mean under either protocol, as the thesis did."""
    conditions = {}
    for condition in data.conditions:
        key = condition.name, condition.players
        games = [game for game in data.games if (game.condition, game.players) == key]
        counts, rounds = count_marks(games)
        counts, rounds = counts[:, rounds > 0], rounds[rounds > 0]
        if len(rounds):
            values = 100 * compared_counts(counts, rounds, protocol) / rounds
            sd = values.std(axis=1, ddof=1) if len(rounds) > 1 else np.full(len(values), np.nan)
            efficiency = float((100 * counts[SOLE] / rounds).mean())
            conditions[condition.name] = Humans(
                condition.players,
                len(rounds),
                tuple(rounds.tolist()),
                values.mean(1),
                sd,
                efficiency,
            )
    return Target(data.name, conditions)
