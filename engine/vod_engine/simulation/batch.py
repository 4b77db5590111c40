"""Plays many games at once, on all cores, and counts their patterns."""

from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.progress import Progress
from vod_engine.games.game import strong_seat
from vod_engine.rules.patterns import TURNS
from vod_engine.simulation.scores import game_rounds
from vod_engine.simulation.threads import all_cores, game_threads, in_order, stop_flag
from vod_engine.studies.setting import Setting

# About 20 ms of work, so that a task is cheap to hand out and quick to abandon.
DECISIONS_A_TASK = 6_000_000
# A block of games should fit the processor's first cache. But with fewer than FEW_CHUNKS vectors
# the processor idles until each round's result is ready, so large learners use the second cache.
USUAL_FIRST_CACHE_KB, SECOND_CACHE_BYTES = 32, 400_000
LINUX_FIRST_CACHE = Path("/sys/devices/system/cpu/cpu0/cache/index0/size")
FEW_CHUNKS, MAX_CHUNKS = 4, 8


def game_id(stream: Array | int, condition: Array | int, game: int = 0) -> Array:
    """The number that, with the seed, keys a game's dice. Conditions and games count from 0."""
    return (np.asarray(stream, np.int64) << 32) + (np.asarray(condition, np.int64) << 24) + game


@dataclass(frozen=True, eq=False)
class Cells:
    """Cells (a setting in a condition) that differ only in real numbers, and so share vectors."""

    seats: tuple[Setting, ...]
    benefit: Array
    costs: Array
    """A row a cell and a column a seat."""
    ids: Array
    """The `game_id` of each cell's first game."""
    varied: Sequence[Mapping[str, Array]] = field(default=())
    """For each seat, real parameters with a value a cell, in place of its setting's."""


@dataclass(frozen=True, eq=False)
class Outcome:
    counts: Array
    """Rounds by kind of mark (see `patterns`), cell and game."""
    actions: Array | None
    """By cell, game, round and seat, if they were kept."""


@cache
def _first_cache_bytes() -> int:
    try:
        return 1000 * int(LINUX_FIRST_CACHE.read_text().strip().removesuffix("K"))
    except (OSError, ValueError):
        return 1000 * USUAL_FIRST_CACHE_KB


def _chunks_a_block(chunk_bytes: int) -> int:
    fewest = np.clip(SECOND_CACHE_BYTES // chunk_bytes, 1, FEW_CHUNKS)
    return int(np.clip(_first_cache_bytes() // chunk_bytes, fewest, MAX_CHUNKS))


def play_cells(
    cells: Cells,
    seed: int,
    games: int,
    lengths: Sequence[Sequence[int]],
    *,
    keep_actions: bool = False,
    workers: int | None = None,
    progress: Progress | None = None,
    job_calls: float = 1,
) -> Outcome:
    """Play `games` games in each cell.

    Cell i takes its games' rounds in turn from `lengths[i % len(lengths)]`. `job_calls` says how
    many calls like this one the whole job makes, since a long job is worth compiling for.
    """
    from vod_engine.kernel.block import Block, SeatPlan, Work, unpack_rounds
    from vod_engine.kernel.loop import kernel
    from vod_engine.kernel.vectors import WIDTH

    players, total, rounds = len(cells.seats), len(cells.ids) * games, max(map(max, lengths))
    by_game = game_rounds(lengths, games)
    decisions = int(total * rounds * players * job_calls)
    plan_of = {setting: SeatPlan(setting, players, decisions) for setting in set(cells.seats)}
    plans = [plan_of[setting] for setting in cells.seats]
    inputs = np.zeros(
        (players, len(cells.ids), max(p.costs_row for p in plans) + players), np.int32
    )
    for seat, plan in enumerate(plans):
        own = plan.inputs(
            seat, cells.benefit, cells.costs, cells.varied[seat] if cells.varied else {}
        )
        inputs[seat, :, : own.shape[1]] = own
    counts = np.zeros((TURNS + max(players, 3), total), np.int32)
    kept = np.zeros((total, players, -(-rounds // 32)) if keep_actions else (0, 0, 0), np.int32)
    chunks = _chunks_a_block(4 * WIDTH * sum(plan.rows for plan in plans))
    work = sum(rounds + plan.rows // 8 for plan in plans)
    task_size = max(DECISIONS_A_TASK // (work * chunks * WIDTH), 1) * chunks * WIDTH
    play, strong = kernel("play_games"), strong_seat(cells.costs).astype(np.int64)
    job = Work(inputs, seed, cells.ids, strong, games, by_game, rounds, counts, kept)

    def play_task(first: int) -> int:
        block, last = Block(plans, chunks, rounds, stop_flag()), min(first + task_size, total)
        play(job, block.room(len(counts)), first, last)
        block.check()
        if block.stop[0]:
            raise CancelledError
        return last

    done = 0

    def report() -> None:
        if progress:
            progress(done, total)

    firsts = range(0, total, task_size)
    brief = work * chunks * WIDTH <= DECISIONS_A_TASK and (workers == 1 or len(firsts) == 1)
    # Compiled code cannot be interrupted, so a long game never runs on the thread that waits.
    # Nor does a user's learner, whose loops may take any time.
    if (brief and not any(plan.learner.source for plan in plans)) or stop_flag() is not None:
        for first in firsts:
            done = play_task(first)
            report()
    else:
        with game_threads(workers) as pool:
            ahead = 3 * (workers or all_cores())
            for last in in_order(pool.submit, play_task, firsts, ahead, report):
                done = last
                report()
    actions = (
        unpack_rounds(kept.reshape(-1, games, *kept.shape[1:]), rounds) if keep_actions else None
    )
    return Outcome(counts.reshape(len(counts), -1, games), actions)
