"""Plays many games at once, under any mix of treatments, and counts their patterns."""

from collections.abc import Sequence

import numpy as np

from vod_engine.base.progress import Progress
from vod_engine.simulation.cells import Cells
from vod_engine.simulation.in_step import InStep, Outcome


def play_cells(
    cells: Cells,
    seed: int,
    games: int,
    lengths: Sequence[Sequence[int]],
    *,
    skipped: int = 0,
    keep_actions: bool = False,
    tally: bool = False,
    workers: int | None = None,
    progress: Progress | None = None,
    job_calls: float = 1,
) -> Outcome:
    """Play `games` games in each cell.

    Cell i takes the rounds that its games score in turn from `lengths[i % len(lengths)]`, and
    they follow `skipped` others. `job_calls` says how many calls like this one the whole job
    makes, since a long job is worth compiling for.
    """
    total, longest = len(cells.ids) * games, skipped + max(map(max, lengths))
    decisions = int(total * longest * len(cells.seats) * job_calls)
    players, done, parts = len(cells.seats), 0, list(cells.alike())

    def report(more: int) -> None:
        if progress:
            progress(done + more, total)

    outcomes = []
    for places, numbers, alike in parts:
        own = lengths if len(parts) == 1 else [lengths[n % len(lengths)] for n in numbers]
        job = InStep(alike, seed, games, own, skipped, decisions, keep_actions, tally)
        outcomes.append(job.play(workers, report))
        done += len(places) * games
    if len(outcomes) == 1:
        return outcomes[0]
    shape = len(cells.ids), games
    whole = Outcome(
        np.zeros((len(outcomes[0].counts), *shape), np.int32),
        np.zeros((*shape, longest, players), np.int8) if keep_actions else None,
        np.zeros((1 + 2 * players, *shape)) if tally else None,
    )
    for (places, *_), part in zip(parts, outcomes, strict=True):
        whole.counts[:, places] = part.counts
        if whole.actions is not None and part.actions is not None:
            whole.actions[places, :, : part.actions.shape[2]] = part.actions
        if whole.tallies is not None:
            whole.tallies[:, places] = part.tallies
    return whole
