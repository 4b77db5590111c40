"""Deals games into experiments of every size, and tests each."""

import numpy as np

from vod_engine.base.arrays import Array

LEVEL, EXPERIMENTS = 0.05, 2000
GROUPS: Array = np.r_[2:50, 50:100:2, 100:300:10, 300:1001:50]
SURE_GAMES = 100 * EXPERIMENTS
"""With so many, experiments of up to 100 groups share no game."""
GROUPS_AT_ONCE = 100


def _summaries(games: Array, dice: np.random.Generator, fresh: bool) -> tuple[Array, Array]:
    """Means and SDs by number of groups and experiment. A larger experiment extends a smaller."""
    centre = games.mean()
    pool, sums, totals = games - centre, [], np.zeros((2, 1, EXPERIMENTS))
    unused = dice.permutation(pool)[: len(pool) * fresh]
    for first in range(0, GROUPS[-1], GROUPS_AT_ONCE):
        size = GROUPS_AT_ONCE * EXPERIMENTS
        again = pool[dice.integers(len(pool), size=max(size - len(unused), 0))]
        dealt = np.concatenate([unused[:size], again]).reshape(-1, EXPERIMENTS)
        unused = unused[size:]
        ends = GROUPS[(first < GROUPS) & (first + GROUPS_AT_ONCE >= GROUPS)] - first
        starts = np.r_[0, ends[:-1]]
        steps = np.stack([np.add.reduceat(own, starts) for own in (dealt, dealt * dealt)])
        sums.append(totals := totals[:, -1:] + steps.cumsum(axis=1))
    (total, squares), count = np.hstack(sums), GROUPS[:, None]
    variance = (squares - total**2 / count) / (count - 1)
    return centre + total / count, np.sqrt(variance.clip(0))


def rejections(a: Array, b: Array, seed: int, *, fresh: bool) -> Array:
    """For each of GROUPS, the share of experiments in which Welch's test tells `a` from `b`.

    If `fresh`, every game is dealt once before any is dealt again. Otherwise all are resampled.
    """
    from scipy import stats

    dice, count = np.random.default_rng(seed), GROUPS[:, None]
    (mean_a, sd_a), (mean_b, sd_b) = (_summaries(games, dice, fresh) for games in (a, b))
    with np.errstate(divide="ignore", invalid="ignore"):
        tested = stats.ttest_ind_from_stats(mean_a, sd_a, count, mean_b, sd_b, count, False)
    # Rounding must not part two groups of identical games.
    differ = ~np.isclose(mean_a, mean_b, rtol=1e-9, atol=1e-9)
    return np.asarray(((tested.pvalue < LEVEL) & differ).mean(axis=1))
