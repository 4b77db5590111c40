"""Cuts a grid into batches that any core or machine can play, and averages their games."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.version import __version__
from vod_engine.games.protocols import Protocol
from vod_engine.games.spans import Span
from vod_engine.simulation.batch import play_cells
from vod_engine.simulation.cells import Cells
from vod_engine.simulation.measuring import measure_cells, needs_tallies, outcome_measures, turned
from vod_engine.simulation.scores import game_rounds
from vod_engine.studies.setting import digests_of
from vod_engine.studies.study import Study
from vod_engine.sweep.grid import Grid, Group
from vod_engine.sweep.measures import Recorded

# Some tens of milliseconds: long beside handing it out, and short enough to pause or lose.
DECISIONS_A_BATCH = 80_000_000
MAX_GAMES_A_BATCH = 200_000
MAX_FIGURES_A_BATCH = 40_000
FULL_VECTORS = 64
GOLDEN = 0.6180339887498949


def decisions_a_game(study: Study) -> int:
    """The work of one game in each condition. Filling a large table counts too."""
    rounds = max(map(max, study.lengths))
    return len(study.conditions) * sum(rounds + s.rows(study.players) // 8 for s in study.seats)


@dataclass(frozen=True, eq=False)
class Batch:
    """All the games of some rows of a group, or some of the games of one row."""

    group: Group
    rows: Array
    first_game: int
    games: int


def plan_batches(grid: Grid) -> list[Batch]:
    """Interleave the batches, so that a partial sweep covers the grid evenly.

    The plan depends on nothing but the grid, so a resumed sweep makes the same one.
    """
    games, shuffler = grid.study.games, np.random.default_rng(0)
    placed: list[tuple[float, Batch]] = []
    for number, group in enumerate(grid.groups):
        most = _games_a_batch(group.study)
        rows = int(np.clip(most // games, 1, MAX_FIGURES_A_BATCH // len(grid.figure_names)))
        parts = np.array_split(shuffler.permutation(group.rows), -(-len(group.rows) // rows))
        for index, part in enumerate(parts):
            place = (index + number * GOLDEN % 1) / len(parts)
            placed.append((place, Batch(group, part, 0, games)))
    return [batch for _, batch in sorted(placed, key=lambda pair: pair[0])]


def slices(batch: Batch) -> list[Batch]:
    """A row with very many games is played in pieces, so that it too uses every core."""
    most = _games_a_batch(batch.group.study)
    firsts = range(0, batch.games, most)
    return [Batch(batch.group, batch.rows, g, min(most, batch.games - g)) for g in firsts]


def _games_a_batch(study: Study) -> int:
    by_work = DECISIONS_A_BATCH // decisions_a_game(study)
    return max(min(by_work, MAX_GAMES_A_BATCH // len(study.conditions)) // FULL_VECTORS, 1) * (
        FULL_VECTORS
    )


@dataclass(frozen=True, eq=False)
class Job:
    """All that a worker needs to play a batch."""

    cells: Cells
    seed: int
    games: int
    lengths: Sequence[Sequence[int]]
    protocol: Protocol
    whole: bool
    """Whether these are all of its rows' games."""
    recorded: Recorded
    calls: float
    version: str
    digests: dict[str, str]
    """Of the user's own learners, which a cluster's workers load from their own disks."""

    @classmethod
    def of(cls, grid: Grid, batch: Batch) -> "Job":
        study, first = batch.group.study, batch.first_game
        cells = grid.cells(batch.group, batch.rows)
        cells.ids[:] += first
        lengths = [turned(own, first) for own in study.lengths]
        calls = len(batch.group.rows) * study.games / (len(batch.rows) * batch.games)
        whole = batch.games == study.games
        return cls(
            cells,
            study.seed,
            batch.games,
            lengths,
            study.protocol,
            whole,
            grid.recorded,
            calls,
            __version__,
            digests_of(study.settings),
        )


class Played(NamedTuple):
    """What a job gives. The pieces of one row add up."""

    lni: Array
    """By row, condition and compared value, or a piece for `join_pieces`."""
    totals: Array
    """Of the other measures; see `Recorded.totals`."""


def play_job(job: Job) -> Played:
    if job.version != __version__:
        raise InputError(
            f"it has VOD Lab {__version__}, not {job.version}. Install the same everywhere."
        )
    for name, digest in digests_of(job.cells.settings).items():
        if job.digests.get(name) != digest:
            raise InputError(
                f"its copy of the learner '{name}' differs from this one. Give every machine the "
                "same file, and start the workers again."
            )
    what, wanted = (job.cells, job.seed, job.games, job.lengths), job.recorded.measures
    tally = Span() in job.recorded.spans and needs_tallies(wanted, len(job.cells.seats))
    outcome = play_cells(*what, tally=tally, workers=1, job_calls=job.calls)
    rounds = game_rounds(job.lengths, job.games)
    by_span = [
        outcome_measures(outcome, rounds)
        if span == Span()
        else measure_cells(*what, span, wanted, workers=1, job_calls=job.calls)
        for span in job.recorded.spans
    ]
    totals = job.recorded.totals(by_span, len(job.cells.ids) // len(rounds))
    return Played(_averaged(job, outcome.counts, rounds), totals)


def _averaged(job: Job, counts: Array, rounds: Array) -> Array:
    counts = counts.reshape(len(counts), -1, *rounds.shape)
    if job.whole:
        return job.protocol.average(counts, rounds)
    if not job.protocol.takes_median:
        return job.protocol.average(counts, rounds) * job.games
    # Medians of pieces cannot be joined, but tallies of how many games had each count can.
    values = job.protocol.compared_counts(counts[:, 0], rounds).swapaxes(0, 1)
    return np.array([[np.bincount(v, minlength=rounds[0, 0] + 1) for v in own] for own in values])


def join_pieces(total: Array, study: Study) -> Array:
    """The LNI of a whole row, from the sum of the row's pieces."""
    if not study.protocol.takes_median:
        return total / study.games
    at_most, rounds = total.cumsum(axis=-1), total.shape[-1] - 1
    low, high = ((at_most <= rank // 2).sum(axis=-1) for rank in (study.games - 1, study.games))
    return np.asarray(50.0 * (low + high) / rounds)[None]
