"""Observed games, laid out for the kernel: one seat of many games side by side."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.games.changes import Force, NewCosts
from vod_engine.games.condition import Condition
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import MISSING, PERSON, VOLUNTEER, Game

MAX_CHOICES = 5_000_000
# Whole vectors on every processor.
PADDING = 16


def scored_choices(game: Game, condition: Condition) -> Array:
    """Its actions, with those that were not the person's own as missing ones."""
    choices = game.actions.copy()
    if game.by is not None:
        choices[game.by != PERSON] = MISSING
    for change in condition.changes:
        if not isinstance(change, NewCosts):
            last = change.round if isinstance(change, Force) else None
            choices[change.round - 1 : last, change.player - 1] = MISSING
    return choices


@dataclass(frozen=True, eq=False)
class Batch:
    """Games of one condition and of about one length. Spare columns repeat the last game."""

    condition: Condition
    games: tuple[Game, ...]
    places: Array
    """Each game's place in its set."""
    volunteers: Array
    """By round and column, a bit a seat. A missing choice counts as holding back."""
    choices: Array
    """By seat, round and column; MISSING where nothing is scored."""
    lengths: Array
    """By game."""
    moves: Array
    """By round, the place in `costs` of those that begin with it, or -1."""
    costs: Array
    """By move, column and seat. The first are those of the first round."""
    parts: Array
    """By column, as is `focal`, which counts from 1."""
    focal: Array

    @classmethod
    def of(cls, condition: Condition, games: list[Game], places: list[int]) -> "Batch":
        columns = [*games, *games[-1:] * (-len(games) % PADDING)]
        shape = condition.players, max(game.rounds for game in games), len(columns)
        actions, choices = np.zeros(shape, np.int8), np.full(shape, MISSING, np.int8)
        for column, game in enumerate(columns):
            actions[:, : game.rounds, column] = game.actions.T
            choices[:, : game.rounds, column] = scored_choices(game, condition).T
        bits = 1 << np.arange(condition.players, dtype=np.int32)
        volunteers = np.einsum("s,src->rc", bits, actions == VOLUNTEER)
        lengths = np.array([game.rounds for game in games], np.int64)
        costs, moves = np.array([[condition.costs_in(g) for g in columns]]), np.full(shape[1], -1)
        if condition.costs_move:
            schedule = condition.schedule(shape[1])
            costs = np.stack([schedule.costs(first) for first in costs[0].tolist()], axis=1)
            moved = np.flatnonzero(np.diff(costs, axis=0, prepend=-1).any(axis=(1, 2)))
            costs, moves[moved] = costs[moved], np.arange(len(moved))
        parts = np.array([game.part or condition.part or 1 for game in columns])
        marked = [condition.focal if g.strong is None else g.strong + 1 for g in columns]
        return cls(
            condition, tuple(games), np.array(places), volunteers, choices, lengths, moves,
            costs.astype(np.float32), parts, np.array(marked) * bool(condition.focal),
        )  # fmt: skip


@dataclass(frozen=True, eq=False)
class Observed:
    data: Dataset

    def __post_init__(self) -> None:
        if (size := sum(game.actions.size for game in self.data.games)) > MAX_CHOICES:
            raise InputError(
                f"{self.data.name} has {size:,} choices, past the limit of {MAX_CHOICES:,} for "
                "predicting them. Keep fewer games."
            )
        if not self.counts.any():
            raise InputError(f"{self.data.name} has no choice that a person made. Use other games.")

    @cached_property
    def batches(self) -> list[Batch]:
        place = {game: number for number, game in enumerate(self.data.games)}
        found: list[Batch] = []
        for condition, games in self.data.by_condition.items():
            # A batch is as long as its longest game, so one long game must not slow all the rest.
            by_length: dict[int, list[Game]] = {}
            for game in games:
                by_length.setdefault((game.rounds // 64).bit_length(), []).append(game)
            found += (Batch.of(condition, g, [place[e] for e in g]) for g in by_length.values())
        return found

    @cached_property
    def counts(self) -> Array:
        """The scored choices by game and seat."""
        counts = np.zeros((len(self.data.games), max(self.data.group_sizes, default=0)), np.int64)
        for batch in self.batches:
            scored = (batch.choices != MISSING).sum(axis=1).T
            counts[batch.places, : batch.condition.players] = scored[: len(batch.games)]
        return counts
