"""Hands cells that can be played in step to the kernel, a task at a time, on all cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.payoffs import strong_seat
from vod_engine.games.tallies import tally_words
from vod_engine.learners.learner import Learner
from vod_engine.rules.patterns import TURNS
from vod_engine.rules.seat import NO_SEAT
from vod_engine.simulation.cells import Cells
from vod_engine.simulation.scores import game_rounds
from vod_engine.simulation.threads import all_cores, game_threads, in_order, stop_flag
from vod_engine.studies.changes import Newcomer
from vod_engine.studies.setting import Setting

if TYPE_CHECKING:
    from vod_engine.kernel.block import SeatPlan

# About 20 ms of work, so that a task is cheap to hand out and quick to abandon.
DECISIONS_A_TASK = 6_000_000
# A block of games should fit the processor's first cache. But with fewer than FEW_CHUNKS vectors
# the processor idles until each round's result is ready, so large learners use the second cache.
USUAL_FIRST_CACHE_KB, SECOND_CACHE_BYTES = 32, 400_000
LINUX_FIRST_CACHE = Path("/sys/devices/system/cpu/cpu0/cache/index0/size")
FEW_CHUNKS, MAX_CHUNKS = 4, 8


@dataclass(frozen=True, eq=False)
class Outcome:
    counts: Array
    """Rounds by kind of mark (see `patterns`), cell and game."""
    actions: Array | None
    """By cell, game, round and seat, if they were kept."""
    tallies: Array | None
    """By kind (see `games.tallies`), cell and game, if they were asked for."""


@cache
def _first_cache_bytes() -> int:
    try:
        return 1000 * int(LINUX_FIRST_CACHE.read_text().strip().removesuffix("K"))
    except (OSError, ValueError):
        return 1000 * USUAL_FIRST_CACHE_KB


def _chunks_a_block(chunk_bytes: int) -> int:
    fewest = min(max(SECOND_CACHE_BYTES // chunk_bytes, 1), FEW_CHUNKS)
    return min(max(_first_cache_bytes() // chunk_bytes, fewest), MAX_CHUNKS)


@lru_cache(maxsize=256)
def _plan(setting: Setting, learner: Learner, players: int, size: int, several: str) -> "SeatPlan":
    """A search makes thousands of small calls. The `learner` is another one after an edit."""
    from vod_engine.kernel.block import SeatPlan

    return SeatPlan(setting, players, size, several=several)


class InStep:
    """The games of cells that can be played in step."""

    def __init__(
        self, cells: Cells, seed: int, games: int, lengths: Sequence[Sequence[int]], skipped: int,
        decisions: int, keep_actions: bool, tally: bool,
    ) -> None:  # fmt: skip
        from vod_engine.kernel.block import Work
        from vod_engine.kernel.script import strong_words, write_script
        from vod_engine.kernel.steps import WORTH_TAILORING

        self.cells, self.condition = cells, cells.treated[0]
        condition, players = self.condition, len(cells.seats)
        total, rounds = len(cells.ids) * games, skipped + max(map(max, lengths))
        self.newcomers = [each for each in condition.changes if isinstance(each, Newcomer)]
        cast, varied = list(cells.seats), list(cells.varied or [{}] * players)
        seats = [*range(players), *(each.player - 1 for each in self.newcomers)]
        for newcomer, seat in zip(self.newcomers, seats[players:], strict=True):
            cast.append(newcomer.setting or cast[seat])
            varied.append({} if newcomer.setting else varied[seat])
        cast = [each.undrawn(own) for each, own in zip(cast, varied, strict=True)]
        size = WORTH_TAILORING * (decisions >= WORTH_TAILORING)
        self.plans = [_plan(each, each.learner, players, size, condition.several) for each in cast]
        focal = np.resize([each.focal for each in cells.treated], len(cells.ids))
        inputs = [
            plan.inputs(seat, cells.benefit, cells.costs, own, focal)
            for plan, seat, own in zip(self.plans, seats, varied, strict=True)
        ]
        self.script = write_script(condition, rounds, cells.costs, inputs)
        moving = strong_words(condition, rounds)
        strong = np.where(focal, focal - 1, NO_SEAT if len(moving) else strong_seat(cells.costs))
        parts = [cells.protocol.parts(each) for each in cells.treated]
        self.work = Work(
            seed, cells.ids, strong.astype(np.int64), moving, np.array(parts, np.int32), games,
            skipped, game_rounds(lengths, games), rounds,
            np.zeros((TURNS + max(players, 3), total), np.int32),
        )  # fmt: skip
        words = -(-rounds // 32)
        self.words = np.zeros((players, words, total), np.int32) if keep_actions else None
        self.tallies = np.zeros((1 + 2 * players, total)) if tally else None
        self.kept_shape = (players, words) if keep_actions or tally else (0, 0)

    def _play(self, chunks: int, games: range) -> int:
        from vod_engine.kernel.block import Block
        from vod_engine.kernel.loop import kernel

        work, first, last = self.work, games.start, games.stop
        block = Block(self.plans, chunks, work.rounds, stop_flag(), self.newcomers)
        kept = np.zeros((*self.kept_shape, len(games)), np.int32)
        kernel("play_games")(work, self.script, block.room(), first, last, kept)
        block.check()
        if block.stop[0]:
            raise CancelledError
        if self.words is not None:
            self.words[..., first:last] = kept
        if self.tallies is not None:
            cell, game = np.divmod(np.arange(first, last), work.games)
            ends = work.skipped + work.lengths[cell % len(work.lengths), game]
            payoffs = self.cells.benefit[cell], self.cells.costs[cell]
            self.tallies[:, first:last] = tally_words(
                kept, work.skipped, ends, self.condition, *payoffs
            )
        return last

    def play(self, workers: int | None, report: Callable[[int], None]) -> Outcome:
        from vod_engine.kernel.block import unpack_rounds
        from vod_engine.kernel.loop import kernel
        from vod_engine.kernel.vectors import WIDTH

        kernel("play_games")  # compiled here, where the wait can be interrupted
        counts, rounds, games = self.work.counts, self.work.rounds, self.work.games
        seated, total = self.plans[: len(self.cells.seats)], counts.shape[1]
        chunks = _chunks_a_block(4 * WIDTH * sum(plan.rows for plan in seated))
        work = rounds * len(seated) + sum(plan.rows // 8 for plan in self.plans)
        size = max(DECISIONS_A_TASK // (work * chunks * WIDTH), 1) * chunks * WIDTH
        firsts, done = range(0, total, size), 0

        def play_task(first: int) -> int:
            return self._play(chunks, range(first, min(first + size, total)))

        def waiting() -> None:
            report(done)

        brief = work * chunks * WIDTH <= DECISIONS_A_TASK and (workers == 1 or len(firsts) == 1)
        # Compiled code cannot be interrupted, so a long game never runs on the thread that waits.
        # Nor does a user's learner, whose loops may take any time.
        own = any(plan.learner.source for plan in self.plans)
        if (brief and not own) or stop_flag() is not None:
            for first in firsts:
                report(play_task(first))
        else:
            with game_threads(workers) as pool:
                ahead = 3 * (workers or all_cores())
                for last in in_order(pool.submit, play_task, firsts, ahead, waiting):
                    done = last
                    report(done)
        words, tallies, shape = self.words, self.tallies, (len(self.cells.ids), games)
        by_game = (
            None
            if words is None
            else np.moveaxis(words.reshape(*self.kept_shape, *shape), (0, 1), (2, 3))
        )
        return Outcome(
            counts.reshape(-1, *shape),
            None if by_game is None else unpack_rounds(by_game, rounds),
            None if tallies is None else tallies.reshape(-1, *shape),
        )
