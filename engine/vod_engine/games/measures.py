"""The Latent Norm Index and the convergence bands of games that have been played."""

from collections.abc import Sequence

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.condition import Condition
from vod_engine.games.game import MISSING, VOLUNTEER, Actions, Game
from vod_engine.rules.patterns import (
    ANY,
    ANY_STRONG,
    SOLE,
    STRONG,
    TURNS,
    mark_patterns,
    pattern_names,
)


def _as_bits(flags: Array) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _as_flags(bits: int, rounds: int) -> Array:
    packed = np.frombuffer(bits.to_bytes(-(-rounds // 8), "little"), np.uint8)
    return np.unpackbits(packed, count=rounds, bitorder="little").view(bool)


def complete_rounds(actions: Actions) -> Array:
    """A round with a missing choice is in no pattern, and is left out of every percentage."""
    return np.asarray(np.logical_and.reduce([column != MISSING for column in actions.T]))


def find_marks(actions: Actions, strong: Array | None = None) -> Array:
    """Flags by kind of mark (see `patterns`) and round. `strong` has a seat, or -1, a round."""
    rounds, players = actions.shape
    played = [_as_bits(column == VOLUNTEER) for column in actions.T]
    marks = [0] * (TURNS + max(players, 3))
    by_strong = -1
    if strong is not None:
        by_strong = _as_bits((strong < 0) | (actions[np.arange(rounds), strong] == VOLUNTEER))
    mark_patterns(played, players, _as_bits(complete_rounds(actions)), by_strong, marks)
    return np.array([_as_flags(bits, rounds) for bits in marks])


def band_names(players: int) -> tuple[str, ...]:
    return (*pattern_names(players)[:players], "other_optimum", "sub_optimal")


def convergence_bands(actions: Actions) -> Array:
    """Flags by band (see `band_names`) and round."""
    return bands_from_marks(actions, find_marks(actions))


def bands_from_marks(actions: Actions, marks: Array) -> Array:
    rest = [marks[SOLE] & ~marks[ANY], ~marks[SOLE] & complete_rounds(actions)]
    return np.vstack([marks[TURNS : TURNS + actions.shape[1]], *rest])


def end_to_end(games: Sequence[Game]) -> tuple[Actions, Array]:
    """Games of one size as one, to score at once, and their lengths. A missing round ends each."""
    gap = np.full((1, games[0].players), MISSING, np.int8)
    actions = np.concatenate([part for game in games for part in (game.actions, gap)])
    return actions, np.array([game.rounds + 1 for game in games])


def strong_end_to_end(games: Sequence[Game], lengths: Array) -> Array:
    """The strong seat, or -1, in each round of `end_to_end`."""
    strong = np.repeat([-1 if game.strong is None else game.strong for game in games], lengths)
    for game, end in zip(games, np.cumsum(lengths).tolist(), strict=True):
        if game.strong_by_round is not None:
            strong[end - 1 - game.rounds : end - 1] = game.strong_by_round
    return strong


def count_marks(games: Sequence[Game]) -> tuple[Array, Array]:
    """Rounds by kind of mark and game, and each game's complete rounds."""
    sizes = np.array([game.players for game in games], int)
    counts = np.zeros((TURNS + sizes.max(initial=3), len(games)), np.int64)
    rounds = np.zeros(len(games), np.int64)
    for players in np.unique(sizes):
        members = np.flatnonzero(sizes == players)
        group = [games[member] for member in members.tolist()]
        actions, lengths = end_to_end(group)
        marks = find_marks(actions, strong_end_to_end(group, lengths))
        starts = np.cumsum(lengths) - lengths
        counts[: len(marks), members] = np.add.reduceat(marks, starts, axis=1, dtype=np.int64)
        rounds[members] = np.add.reduceat(complete_rounds(actions), starts, dtype=np.int64)
    return counts, rounds


def percentages(counts: Array, rounds: Array) -> dict[str, Array]:
    """Every index of each game, by its column name."""
    solitary, *turns = pattern_names(len(counts) - TURNS)
    rows = {solitary: counts[TURNS], "solitary_strong": counts[STRONG]}
    rows |= dict(zip(turns, counts[TURNS + 1 :], strict=True))
    rows |= {"other": rounds - counts[ANY], "other_strong": rounds - counts[ANY_STRONG]}
    rows["efficiency"] = counts[SOLE]
    played = np.where(rounds > 0, rounds, np.nan)
    return {name: 100.0 * row / played for name, row in rows.items()}


def compared_names(players: int) -> tuple[str, ...]:
    """The values that a fit compares."""
    return (*pattern_names(players), "other")


def earnings_end_to_end(games: Sequence[Game], condition: Condition, skipped: int = 0) -> Array:
    """Payoffs by round of `end_to_end` and seat, after `skipped` rounds; 0 if one is missing."""
    actions, lengths = end_to_end(games)
    by_strong = {game.strong: game for game in games}
    seating = {strong: number for number, strong in enumerate(by_strong)}
    firsts = np.array([condition.costs_in(game) for game in by_strong.values()])
    place = np.repeat([seating[game.strong] for game in games], lengths)
    if not condition.costs_move:
        return np.nan_to_num(condition.earnings(actions, firsts[place]))
    schedule = condition.schedule(skipped + lengths.max())
    round_of = np.arange(len(actions)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    costs = np.array([schedule.costs(first) for first in firsts])[place, skipped + round_of]
    return np.nan_to_num(condition.earnings(actions, costs))
