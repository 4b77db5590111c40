"""Averages over games, their bootstrap, and how well they fit the human values."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from vod_engine.lanes import Lanes
from vod_engine.measures import compared_counts, compared_names
from vod_engine.study import Study

MEASURES = ("rmse", "nrmse", "r2")
RESAMPLES = 1000
# Games are independent, so resampling them in up to this many groups is a bootstrap too, and its
# cost does not grow with the number of games.
MAX_GROUPS = 200


def game_rounds(lengths: Sequence[Sequence[int]], games: int) -> Lanes:
    """The rounds of each game, by condition and game."""
    # Not `np.tile`, which keeps the interpreter from every other thread.
    cycles = (np.full((-(-games // len(own)), len(own)), own, np.int32) for own in lengths)
    return np.array([each.ravel()[:games] for each in cycles])


def average(counts: Lanes, rounds: Lanes, protocol: str) -> Lanes:
    """From counts by (kind, ..., game) to the protocol's average by (..., compared value)."""
    values = compared_counts(counts, rounds, protocol)
    if protocol == "experiment":
        averages = np.einsum("...g,...g->...", values, 100 / rounds) / values.shape[-1]
    else:
        # Games are equally long under this protocol, and whole numbers sort quickest.
        values.sort(axis=-1)
        games = values.shape[-1]
        averages = 50.0 * (values[..., (games - 1) // 2] + values[..., games // 2]) / rounds[..., 0]
    return np.asarray(np.moveaxis(averages, 0, -1))


@lru_cache(maxsize=32)
def _resample_weights(groups: int, sample: int) -> Lanes:
    chances = np.full(groups, 1 / groups)
    return np.random.default_rng(sample).multinomial(groups, chances, RESAMPLES).astype(np.float32)


def bootstrap(values: Lanes, *, median: bool, sample: int = 0) -> Lanes:
    """From values by (index, game) to averages by (resample, index).

    Samples that are independent of one another, such as conditions, each need their own number.
    """
    games = values.shape[1]
    groups = min(games, MAX_GROUPS)
    group = np.arange(games) * groups // games
    weights = _resample_weights(groups, sample)
    sizes = weights @ np.bincount(group).astype(np.float32)
    if median:
        return np.stack([_medians(row, group, weights, sizes) for row in values], axis=1)
    totals = np.stack([np.bincount(group, row) for row in values], axis=1)
    return np.asarray(weights @ totals / sizes[:, None])


def _medians(values: Lanes, group: Lanes, weights: Lanes, sizes: Lanes) -> Lanes:
    # No resample's median lies more than eight standard errors of rank from the sample's.
    reach = min(4 / np.sqrt(len(values)), 0.5)
    held = np.clip(values, *np.quantile(values, [0.5 - reach, 0.5 + reach], method="nearest"))
    levels = np.unique(held)
    cell = group * len(levels) + np.searchsorted(levels, held)
    tally = np.bincount(cell, minlength=weights.shape[1] * len(levels)).reshape(-1, len(levels))
    at_most = weights @ tally.cumsum(axis=1).astype(np.float32)
    half = sizes[:, None] / 2
    upper = np.minimum((at_most <= half).sum(axis=1), len(levels) - 1)
    return np.asarray((levels[(at_most < half).sum(axis=1)] + levels[upper]) / 2)


def interval(draws: Lanes) -> Lanes:
    """The low and high ends of the middle 95% along the first axis."""
    return np.percentile(draws, [2.5, 97.5], axis=0)


def fit_measures(model: Lanes, human: Lanes) -> Lanes:
    """RMSE, NRMSE and R² along a new last axis, comparing along the old one."""
    rmse = np.sqrt(((model - human) ** 2).mean(axis=-1))
    model_gaps, human_gaps = model - model.mean(axis=-1, keepdims=True), human - human.mean()
    model_spread, human_spread = (model_gaps**2).sum(axis=-1), float((human_gaps**2).sum())
    # Rounding leaves a constant side with a spread just above zero.
    model_spread = np.where(model_spread > 1e-18, model_spread, np.nan)
    human_spread = human_spread if human_spread > 1e-18 else np.nan
    r2 = (model_gaps * human_gaps).sum(axis=-1) ** 2 / (model_spread * human_spread)
    return np.stack([rmse, 100 * rmse / np.sqrt(human_spread / (len(human) - 1)), r2], axis=-1)


def human_values(study: Study) -> Lanes:
    """By condition and compared value; NaN for a condition that humans did not play."""
    values = np.full((len(study.conditions), len(compared_names(study.players))), np.nan)
    for row, condition in zip(values, study.conditions, strict=True):
        if humans := study.target.find(condition.name, study.players):
            row[:] = humans.mean
    return values


def fit_by_condition(model: Lanes, human: Lanes) -> Lanes:
    """From (..., condition, value) to (..., each condition and then combined, MEASURES)."""
    fits = np.full((*model.shape[:-2], len(human) + 1, len(MEASURES)), np.nan)
    played = np.flatnonzero(~np.isnan(human[:, 0]))
    for condition in played:
        fits[..., condition, :] = fit_measures(model[..., condition, :], human[condition])
    if len(played):
        together = model[..., played, :].reshape(*model.shape[:-2], -1)
        fits[..., -1, :] = fit_measures(together, human[played].ravel())
    return fits
