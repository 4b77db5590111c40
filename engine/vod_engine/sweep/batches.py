"""Cuts a grid into batches that any core or machine can play, and averages their games."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vod_engine.batch import Cells, play_cells
from vod_engine.errors import InputError
from vod_engine.fit import average, game_rounds
from vod_engine.lanes import Lanes
from vod_engine.measures import compared_counts
from vod_engine.study import Study
from vod_engine.sweep.grid import Grid, Group
from vod_engine.version import __version__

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
    rows: Lanes
    first_game: int
    games: int


def plan_batches(grid: Grid) -> list[Batch]:
    """Every stretch of the list samples the whole grid. It depends on nothing but the grid."""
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
    protocol: str
    whole: bool
    """Whether these are all of its rows' games."""
    calls: float
    version: str

    @classmethod
    def of(cls, grid: Grid, batch: Batch) -> "Job":
        study, first = batch.group.study, batch.first_game
        cells = grid.cells(batch.group, batch.rows)
        cells.ids[:] += first
        lengths = [own[first % len(own) :] + own[: first % len(own)] for own in study.lengths]
        calls = len(batch.group.rows) * study.games / (len(batch.rows) * batch.games)
        whole = batch.games == study.games
        return cls(
            cells, study.seed, batch.games, lengths, study.protocol, whole, calls, __version__
        )


def play_job(job: Job) -> Lanes:
    """The LNI by row, condition and compared value, or a piece for `join_pieces`."""
    if job.version != __version__:
        raise InputError(
            f"A worker has VOD Lab {__version__}, not {job.version}. Install the same everywhere."
        )
    counts = play_cells(
        job.cells, job.seed, job.games, job.lengths, workers=1, job_calls=job.calls
    ).counts
    rounds = game_rounds(job.lengths, job.games)
    counts = counts.reshape(len(counts), -1, *rounds.shape)
    if job.whole:
        return average(counts, rounds, job.protocol)
    if job.protocol == "experiment":
        return average(counts, rounds, job.protocol) * job.games
    # Medians of pieces cannot be joined, but tallies of how many games had each count can.
    values = compared_counts(counts[:, 0], rounds, job.protocol).swapaxes(0, 1)
    return np.array([[np.bincount(v, minlength=rounds[0, 0] + 1) for v in own] for own in values])


def join_pieces(total: Lanes, study: Study) -> Lanes:
    """What `play_job` gives for a whole row, from the sum of the row's pieces."""
    if study.protocol == "experiment":
        return total / study.games
    at_most, rounds = total.cumsum(axis=-1), total.shape[-1] - 1
    low, high = ((at_most <= rank // 2).sum(axis=-1) for rank in (study.games - 1, study.games))
    return np.asarray(50.0 * (low + high) / rounds)[None]
