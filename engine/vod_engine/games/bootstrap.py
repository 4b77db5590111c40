"""Intervals of averages over games, by resampling the games or their lab sessions."""

from functools import lru_cache

import numpy as np

from vod_engine.base.arrays import Array

RESAMPLES = 1000
# Games are independent, so resampling them in up to this many groups is a bootstrap too, and its
# cost does not grow with the number of games.
MAX_GROUPS = 200


@lru_cache(maxsize=32)
def _resample_weights(groups: int, sample: int) -> Array:
    chances = np.full(groups, 1 / groups)
    return np.random.default_rng(sample).multinomial(groups, chances, RESAMPLES).astype(np.float32)


def bootstrap(
    values: Array, *, median: bool, sample: int = 0, clusters: Array | None = None
) -> Array:
    """From values by (index, game) to averages by (resample, index).

    Samples that are independent of one another, such as conditions, each need their own number.
    For a mean, `clusters` may number the games from 0, so that those with one number stay together.
    """
    unit = np.arange(values.shape[1]) if clusters is None else clusters
    units = int(unit.max()) + 1
    groups = min(units, MAX_GROUPS)
    group = unit * groups // units
    weights = _resample_weights(groups, sample)
    sizes = weights @ np.bincount(group).astype(np.float32)
    if median:
        return np.stack([_medians(row, group, weights, sizes) for row in values], axis=1)
    totals = np.stack([np.bincount(group, row) for row in values], axis=1)
    return np.asarray(weights @ totals / sizes[:, None])


def _medians(values: Array, group: Array, weights: Array, sizes: Array) -> Array:
    # A resample's median stays within eight standard errors of the sample's, counted in ranks.
    # Clipping the values beyond that changes no median and leaves far fewer levels to tally.
    reach = min(4 / np.sqrt(len(values)), 0.5)
    held = np.clip(values, *np.quantile(values, [0.5 - reach, 0.5 + reach], method="nearest"))
    levels = np.unique(held)
    cell = group * len(levels) + np.searchsorted(levels, held)
    tally = np.bincount(cell, minlength=weights.shape[1] * len(levels)).reshape(-1, len(levels))
    at_most = weights @ tally.cumsum(axis=1).astype(np.float32)
    half = sizes[:, None] / 2
    upper = np.minimum((at_most <= half).sum(axis=1), len(levels) - 1)
    return np.asarray((levels[(at_most < half).sum(axis=1)] + levels[upper]) / 2)


def interval(draws: Array) -> Array:
    """The low and high ends of the middle 95% along the first axis."""
    return np.percentile(draws, [2.5, 97.5], axis=0)
