"""Runs the kernel over observed games, for many settings of one shape at a time."""

from collections.abc import Mapping
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.game import MISSING, VOLUNTEER
from vod_engine.prediction.observed import Batch, Observed
from vod_engine.rules import layout
from vod_engine.simulation.threads import stop_flag
from vod_engine.studies.setting import Setting

LANES_A_BLOCK = 128
# Particles with large tables are fewer, so that they fit in this many bytes.
MAX_BYTES = 2**27


def with_tremble(chances: Array, tremble: Array | float) -> Array:
    return np.asarray(chances * (1 - tremble) + tremble / 2)


def chance_of(choices: Array, chances: Array) -> Array:
    """The chance that was given to what the person did; 1 where nothing is scored."""
    sign = (choices == VOLUNTEER).astype(np.float32) - (choices == 0)
    return np.asarray((choices != VOLUNTEER) + sign * chances)


class Chances(NamedTuple):
    chances: Array
    """With the tremble, by setting, round and game."""
    particles: int
    """That they took; 0 if they are exact."""
    resampled: bool
    """Whether the rules roll dice in the course of the game."""


@dataclass(frozen=True, eq=False)
class Predictors:
    """Settings that differ only in real numbers."""

    setting: Setting
    trembles: Array
    """One for each."""
    varied: Mapping[str, Array] = field(default_factory=dict)
    """Real parameters with a value for each, in place of the setting's."""

    def follow(self, batch: Batch, seat: int, particles: int, seed: int) -> Chances:
        """With no `particles`, only exact chances are of use."""
        from vod_engine.kernel.block import Block, SeatPlan
        from vod_engine.kernel.following import Seen, kernel
        from vod_engine.kernel.forecasts import EXTRA_ROWS, ROLLED, forecast_step
        from vod_engine.kernel.particles import PARTS, Lanes
        from vod_engine.kernel.vectors import WIDTH

        players, trembles = batch.condition.players, self.trembles.astype(np.float32)
        setting = self.setting.undrawn(self.varied)
        plan = SeatPlan(setting, players, several=batch.condition.several, compiled=False)
        plan.rows += EXTRA_ROWS
        plan.header[[layout.ROWS, layout.STEP]] = plan.rows, forecast_step(plan.learner).address
        settings, columns = len(trembles), len(batch.parts)
        varied = {name: np.repeat(values, columns) for name, values in self.varied.items()}
        benefit = np.full(settings * columns, batch.condition.benefit)
        costs, focal = np.tile(batch.costs[0], (settings, 1)), np.tile(batch.focal, settings)
        inputs = plan.inputs(seat, benefit, costs, varied, focal)
        chances = np.zeros((settings, *batch.volunteers.shape), np.float32)
        ids = batch.places * players + seat
        seen = Seen(
            inputs.reshape(settings, columns, -1), batch.volunteers, batch.choices[seat],
            batch.moves, batch.costs, batch.parts, batch.lengths, ids, trembles, chances,
        )  # fmt: skip

        def fitting(count: int) -> int:
            return max(min(count, MAX_BYTES // (4 * plan.rows)) // PARTS, 1) * PARTS

        def run(name: str, count: int, *more: int) -> bool:
            """Whether the rules rolled a die. A filter counts only those after the start."""
            block = Block([plan], count // WIDTH, 0, stop_flag())
            block.headers[0, layout.SEAT] = seat
            spare = np.zeros(count, np.float32), np.zeros(3 * PARTS, np.float32)
            moves = np.zeros((2, count + 1), np.int32)
            lanes = Lanes(block.headers[0], block.keys, block.cells, block.parts, *spare, moves)
            kernel(name)(seen, lanes, *more)
            block.check()
            if block.stop[0]:
                raise CancelledError
            return bool(block.memory[0][0, -ROLLED, 0])

        exact = not (plan.drawn or run("follow", fitting(min(columns, LANES_A_BLOCK))))
        resampled = bool(particles) and not exact and run("filter", fitting(particles), seed)
        used = 0 if exact else fitting(particles)
        trembling = with_tremble(chances[..., : len(batch.games)], trembles[:, None, None])
        return Chances(trembling, used, resampled)

    def losses(self, observed: Observed, particles: int, seed: int, floor: float = 0) -> Array:
        """By setting, game and seat, the sum of −ln of the chances of what the person did.

        No choice counts as less likely than `floor`.
        """
        losses = np.zeros((len(self.trembles), *observed.counts.shape))
        for batch in observed.batches:
            for seat, choices in enumerate(batch.choices[..., : len(batch.games)]):
                if (choices != MISSING).any():
                    given = chance_of(choices, self.follow(batch, seat, particles, seed).chances)
                    with np.errstate(divide="ignore"):
                        logs = np.log(np.maximum(given, floor))
                    losses[:, batch.places, seat] = -logs.sum(axis=1, dtype=np.float64)
        return losses
