"""Any measure of a study's games, over any range of rounds."""

from collections.abc import Collection, Sequence
from typing import Any

from vod_engine.base.arrays import Array
from vod_engine.games.measures import percentages
from vod_engine.games.spans import Span
from vod_engine.games.tallies import tally_measures, tally_names
from vod_engine.simulation.batch import play_cells
from vod_engine.simulation.cells import Cells
from vod_engine.simulation.in_step import Outcome
from vod_engine.simulation.scores import game_rounds


def turned(lengths: Sequence[int], first_game: int) -> tuple[int, ...]:
    """Lengths that games take in turn, for those from a later game on."""
    cut = first_game % len(lengths)
    return (*lengths[cut:], *lengths[:cut])


def needs_tallies(wanted: Collection[str] | None, players: int) -> bool:
    return wanted is None or not set(wanted).isdisjoint(tally_names(players))


def outcome_measures(outcome: Outcome, rounds: Array) -> dict[str, Array]:
    """By column of games.csv, then cell and game. `rounds` are by condition and game."""
    shape = -1, *rounds.shape
    found = percentages(outcome.counts.reshape(len(outcome.counts), *shape), rounds)
    if outcome.tallies is not None:
        found |= tally_measures(outcome.tallies.reshape(len(outcome.tallies), *shape), rounds)
    return {name: values.reshape(-1, rounds.shape[1]) for name, values in found.items()}


def measure_cells(
    cells: Cells, seed: int, games: int, lengths: Sequence[Sequence[int]], span: Span,
    wanted: Collection[str] | None = None, **options: Any,
) -> dict[str, Array]:  # fmt: skip
    """`outcome_measures` over `span` of games with these `lengths`: all, or at least the `wanted`.

    The `options` are those of `play_cells`.
    """
    inside = [
        span.lengths(own, each.name) for own, each in zip(lengths, cells.treated, strict=True)
    ]
    tally = needs_tallies(wanted, len(cells.seats))
    outcome = play_cells(cells, seed, games, inside, skipped=span.first - 1, tally=tally, **options)
    return outcome_measures(outcome, game_rounds(inside, games))
