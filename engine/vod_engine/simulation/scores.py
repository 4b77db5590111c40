"""How well a model's averages fit the human values."""

from collections.abc import Sequence

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.measures import compared_names
from vod_engine.studies.study import Study

MEASURES = ("rmse", "nrmse", "r2")


def game_rounds(lengths: Sequence[Sequence[int]], games: int) -> Array:
    """The rounds of each game, by condition and game."""
    # np.tile holds the GIL and would freeze the window.
    cycles = (np.full((-(-games // len(own)), len(own)), own, np.int32) for own in lengths)
    return np.array([each.ravel()[:games] for each in cycles])


def fit_measures(model: Array, human: Array) -> Array:
    """RMSE, NRMSE and R² along a new last axis, comparing along the old one."""
    rmse = np.sqrt(((model - human) ** 2).mean(axis=-1))
    model_gaps, human_gaps = model - model.mean(axis=-1, keepdims=True), human - human.mean()
    model_spread, human_spread = (model_gaps**2).sum(axis=-1), float((human_gaps**2).sum())
    # Rounding leaves a constant side with a spread just above zero.
    model_spread = np.where(model_spread > 1e-18, model_spread, np.nan)
    human_spread = human_spread if human_spread > 1e-18 else np.nan
    r2 = (model_gaps * human_gaps).sum(axis=-1) ** 2 / (model_spread * human_spread)
    return np.stack([rmse, 100 * rmse / np.sqrt(human_spread / (len(human) - 1)), r2], axis=-1)


def human_values(study: Study) -> Array:
    """By condition and compared value; NaN for a condition that humans did not play."""
    values = np.full((len(study.conditions), len(compared_names(study.players))), np.nan)
    for row, condition in zip(values, study.conditions, strict=True):
        if humans := study.target.find(condition.name, study.players):
            row[:] = humans.mean
    return values


def fit_by_condition(model: Array, human: Array) -> Array:
    """From (..., condition, value) to (..., each condition and then combined, MEASURES)."""
    fits = np.full((*model.shape[:-2], len(human) + 1, len(MEASURES)), np.nan)
    played = np.flatnonzero(~np.isnan(human[:, 0]))
    for condition in played:
        fits[..., condition, :] = fit_measures(model[..., condition, :], human[condition])
    if len(played):
        together = model[..., played, :].reshape(*model.shape[:-2], -1)
        fits[..., -1, :] = fit_measures(together, human[played].ravel())
    return fits
