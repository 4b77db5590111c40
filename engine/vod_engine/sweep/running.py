"""Plays a grid, and says beforehand how long that will take."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import counted
from vod_engine.base.progress import Progress
from vod_engine.base.results import locked
from vod_engine.games.spans import Span
from vod_engine.simulation.threads import all_cores
from vod_engine.sweep import folder as disk
from vod_engine.sweep.batches import (
    Batch,
    Job,
    decisions_a_game,
    join_pieces,
    plan_batches,
    play_job,
    slices,
)
from vod_engine.sweep.grid import Grid, Group
from vod_engine.sweep.leaders import LEADERS, fresh_games, score_leaders
from vod_engine.sweep.pools import open_pool
from vod_engine.sweep.results import Sweep

PROBES = 4
DECISIONS_A_PROBE = 2_000_000
# Work that one core does alone: writing a cell, and resampling a leader's games.
SECONDS_A_CELL = 0.4e-6
SECONDS_A_LEADER = 0.02


def run_sweep(
    grid: Grid,
    folder: Path | str | None = None,
    *,
    force: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    on_rows: Callable[[Sweep, Array], None] | None = None,
) -> Sweep:
    """Score every row of a grid.

    Args:
        grid: The settings to score.
        folder: Where to keep the results. If it holds this sweep unfinished, that resumes.
        force: Whether to replace any other results in the folder.
        workers: How many cores to use; all by default.
        scheduler: The address of a Dask scheduler to play on, in place of this machine.
        progress: Called with the games done and the games in all.
        on_rows: Called with the growing sweep and its new rows: first those from the folder, then
            each batch once it is on disk. Either callback pauses the sweep by blocking, and stops
            it by raising.
    """
    path = None if folder is None else Path(folder)
    with locked(path) if path else nullcontext():
        sweep = Sweep(grid)
        conditions, played = len(grid.study.conditions), 0

        def report() -> None:
            if progress:
                progress(played * conditions, grid.size * grid.study.games * conditions)

        with open_pool(workers, scheduler) as pool:
            if path:
                disk.begin(sweep, path, force, report)
            if on_rows:
                on_rows(sweep, np.flatnonzero(sweep.done))
            batches = [batch for batch in plan_batches(grid) if not sweep.done[batch.rows].all()]
            played = (grid.size - sum(len(batch.rows) for batch in batches)) * grid.study.games
            report()
            results = pool((Job.of(grid, p) for batch in batches for p in slices(batch)), report)
            for batch in batches:
                study, pieces = batch.group.study, slices(batch)
                lni = totals = np.zeros(())
                for piece in pieces:
                    part = next(results)
                    lni, totals = lni + part.lni, totals + part.totals
                    played += len(piece.rows) * piece.games
                    if piece is not pieces[-1]:
                        report()
                new = batch.rows[~sweep.done[batch.rows]]
                means = totals[0] / np.where(totals[1] > 0, totals[1], np.nan)
                sweep.score(
                    study, batch.rows, join_pieces(lni, study) if pieces[1:] else lni, means
                )
                if path:
                    disk.append(sweep, path, new)
                if on_rows:
                    on_rows(sweep, new)
                report()
        sweep.leaders = score_leaders(grid, sweep.figures[:3], workers, report)
        if path:
            disk.finish(sweep, path, report)
        sweep.finished = True
        return sweep


@dataclass(frozen=True)
class Estimate:
    """The size of a sweep, and about how long it will take."""

    settings: int
    """The rows of its grid."""
    games: int
    """In all settings and conditions."""
    seconds: float
    """Without compiling, which a learner needs once."""

    def __str__(self) -> str:
        units = (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))
        unit, size = next((each for each in units if self.seconds >= 2 * each[1]), units[-1])
        took = counted(max(round(self.seconds / size), 1), unit)
        return f"{counted(self.settings, 'setting')}, {counted(self.games, 'game')}, about {took}"


def estimate_sweep(grid: Grid, workers: int | None = None) -> Estimate:
    """Times a few milliseconds of the games of `grid`, and scales that to so many `workers`."""
    study, cores = grid.study, min(workers or all_cores(), all_cores())
    rows = np.array([len(group.rows) for group in grid.groups])
    a_game = np.array([decisions_a_game(group.study) for group in grid.groups], float)
    work = (rows * a_game).cumsum()
    probed = np.searchsorted(work, work[-1] * (np.arange(PROBES) + 0.5) / PROBES).tolist()
    timed = {index: _probe(grid, grid.groups[index]) for index in set(probed)}
    a_call, a_decision = np.mean([timed[index] for index in probed], axis=0)
    leaders = min(grid.size, LEADERS) * bool(fresh_games(study))
    decisions = work[-1] * (study.games + fresh_games(study) * leaders / grid.size)
    cells = grid.size * (len(grid.columns) + len(grid.figure_names))
    alone = a_call * len(grid.groups) + SECONDS_A_CELL * cells + SECONDS_A_LEADER * leaders
    games = grid.size * study.games * len(study.conditions)
    return Estimate(grid.size, games, float(decisions * a_decision / cores + alone))


def _probe(grid: Grid, group: Group) -> tuple[float, float]:
    """The seconds that a call takes, and a decision."""
    longest = max(map(max, group.study.lengths))
    # Only the speed matters here, and changes might lie beyond the shorter games.
    unchanged = [replace(each, changes=()) for each in group.study.conditions]
    study = group.study.replace(rounds=min(longest, 1000), conditions=unchanged)
    recorded = replace(grid.recorded, spans=(Span(),) * len(grid.recorded.spans))
    games = max(DECISIONS_A_PROBE // decisions_a_game(study), 32)
    seconds = []
    for count in (1, 1, games):  # the first loads the compiled code
        job = Job.of(grid, Batch(replace(group, study=study), group.rows[:1], 0, count))
        start = time.perf_counter()
        play_job(replace(job, calls=1, whole=True, recorded=recorded))
        seconds.append(time.perf_counter() - start)
    return seconds[1], max(seconds[2] - seconds[1], seconds[2] / 2) / games / decisions_a_game(
        study
    )
