"""The best of many noisy scores is mostly luck, so the leaders play again with fresh dice."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.simulation.runs import run
from vod_engine.studies.study import Study
from vod_engine.sweep.batches import decisions_a_game
from vod_engine.sweep.grid import Grid

LEADERS = 10
FEWEST_GAMES, ENOUGH_GAMES = 2_000, 10_000
MAX_DECISIONS = 200_000_000
# Far above the stream of any row.
FRESH_STREAMS = 2**30


@dataclass(frozen=True)
class Leader:
    """One of a sweep's best rows, scored again on dice that played no part in choosing it."""

    row: int
    """Its row of the grid."""
    sweep_rmse: float
    """The score that made it a leader."""
    rmse: float
    """The score to report."""
    rmse_low: float
    """The low end of its 95% interval."""
    rmse_high: float
    """The high end."""
    nrmse: float
    """The RMSE as a percentage of the human values' SD."""
    r2: float
    """The squared correlation with the human values."""
    games: int
    """The games a condition behind these figures."""
    stream: int
    """With `games`, what replays `rmse`. It is the row's own if that had games enough."""

    @property
    def is_fresh(self) -> bool:
        """Whether it played again. With 10,000 games or more, a row keeps its score."""
        return self.stream != self.row

    def study(self, grid: Grid) -> Study:
        """The study whose run gives `rmse`, from the sweep's `grid`."""
        return grid.row_study(self.row).replace(games=self.games, stream=self.stream)


def fresh_games(study: Study) -> int:
    """How many games a leader plays again: none if the sweep gave it enough."""
    if study.games >= ENOUGH_GAMES:
        return 0
    wanted = min(max(5 * study.games, FEWEST_GAMES), ENOUGH_GAMES)
    return max(min(wanted, MAX_DECISIONS // decisions_a_game(study)), study.games)


def score_leaders(
    grid: Grid, fits: Array, workers: int | None, waiting: Callable[[], None]
) -> tuple[Leader, ...]:
    """Best first, given the combined fit by (measure, row). Rows without a fit cannot lead."""
    leaders = []
    for row in np.argsort(fits[0], kind="stable")[:LEADERS].tolist():
        rmse, nrmse, r2 = fits[:, row].tolist()
        if np.isnan(rmse):
            break
        leader = Leader(row, rmse, rmse, np.nan, np.nan, nrmse, r2, grid.study.games, row)
        if games := fresh_games(grid.row_study(row)):
            leader = replace(leader, games=games, stream=FRESH_STREAMS + row)
            again = run(leader.study(grid), workers=workers, progress=lambda *_: waiting())
            fresh = np.array([*again.fits[-1], *again.rmse_interval[:, -1]]).round(6).tolist()
            names = ("rmse", "nrmse", "r2", "rmse_low", "rmse_high")
            leader = replace(leader, **dict(zip(names, fresh, strict=True)))
        leaders.append(leader)
    return tuple(sorted(leaders, key=lambda leader: leader.rmse))
