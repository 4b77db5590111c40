"""Predicts every choice in a set of games with one setting."""

from functools import partial
from itertools import chain

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.parameters import Parameter
from vod_engine.base.progress import Progress
from vod_engine.games.dataset import Dataset
from vod_engine.prediction.chances import Predictors, chance_of
from vod_engine.prediction.observed import Batch, Observed
from vod_engine.prediction.tables import Prediction
from vod_engine.simulation.threads import game_threads, in_order, interruptibly
from vod_engine.studies.presets import as_setting
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import SEED

TREMBLE = Parameter(
    "tremble", "Tremble", 0.05,
    "The chance that a choice is a toss of a coin, so that no choice is impossible.", "τ",
)  # fmt: skip
PARTICLES = Parameter(
    "particles", "Particles", 4096,
    "Guesses at each player's hidden plans and traits. More make the Monte Carlo error smaller.",
    low=64, high=2**20,
)  # fmt: skip
# The particles are split into independent filters, whose disagreement shows the error.
FILTERS = 4
FITTED = "fit"

Seat = tuple[Batch, int]
Followed = tuple[Array, Array, int]
"""As from `_pooled`, and the particles in all."""


def _pooled(chances: Array, choices: Array) -> tuple[Array, Array]:
    """From chances by (filter, round, game): the pooled ones, and each game's variance and bias.

    Before each round a filter counts as much as it has explained the person so far. The variance
    and the bias are the jackknife's, and are those of the game's summed loss.
    """
    with np.errstate(divide="ignore"):
        logs = np.log(chance_of(choices, chances), dtype=np.float64).clip(-700).cumsum(axis=1)
    before = np.concatenate([np.zeros_like(logs[:, :1]), logs[:, :-1]], axis=1)
    weights = np.exp(before - before.max(axis=0))
    pooled = (weights * chances).sum(axis=0) / weights.sum(axis=0)

    def log_mean(rows: Array) -> Array:
        return np.asarray(np.logaddexp.reduce(rows) - np.log(len(rows)))

    ends = logs[:, -1]
    without = np.array([log_mean(np.delete(ends, each, axis=0)) for each in range(FILTERS)])
    bias = (FILTERS - 1) * (log_mean(ends) - without.mean(axis=0))
    return pooled, np.stack([(FILTERS - 1) * without.var(axis=0), bias])


def _exact(predictors: Predictors, seats: list[Seat]) -> list[Followed]:
    """Up to the first that needs particles. One task does all, as threads would take longer."""
    found = []
    for batch, seat in seats:
        chances, hidden, _ = predictors.follow(batch, seat, 0, 0)
        if hidden:
            break
        found.append((chances[0], np.zeros((2, len(batch.games))), 0))
    return found


def _follow(predictors: Predictors, particles: int, seeds: list[int], task: Seat) -> Followed:
    batch, seat = task
    chances, used, _ = zip(
        *(predictors.follow(*task, particles, s) for s in seeds[:FILTERS]), strict=True
    )
    choices = batch.choices[seat, :, : len(batch.games)]
    return *_pooled(np.concatenate(chances), choices), sum(used)


def _fitted_tremble(observed: Observed, setting: Setting, particles: int, seed: int) -> float:
    from scipy.optimize import minimize_scalar

    def loss(root: float) -> float:
        predictors = Predictors(setting, np.array([root**2]))
        return float(predictors.losses(observed, particles, seed, floor=1e-30).sum())

    # By its root, since 0.001 and 0.01 differ more than 0.5 and 0.6 do.
    root = minimize_scalar(loss, bounds=(0, 1), options={"xatol": 0.002}).x
    return round(float(root) ** 2, 4) or 0.0001


def predict(
    data: Dataset,
    setting: Setting | str,
    *,
    tremble: float | str = float(TREMBLE.default),
    particles: int = int(PARTICLES.default),
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Prediction:
    """The chance that a learner in each person's seat gives to each of their choices.

    Args:
        data: The observed games.
        setting: A setting, or a preset's name.
        tremble: The chance that a choice is a fair coin, or "fit" for the most likely one.
        particles: How many to use for each player, if the learner hides anything.
        seed: Fixes the particles' dice.
        workers: How many cores to use; all by default. It never changes a result.
        progress: Called with the work done and the work in all.
    """
    setting, observed = as_setting(setting), Observed(data)
    each_filter, seed = int(PARTICLES.check(particles)) // FILTERS, int(SEED.check(seed))
    seeds = np.random.default_rng(seed).integers(2**62, size=FILTERS + 1).tolist()
    seats = [(batch, seat) for batch in observed.batches for seat in range(len(batch.choices))]
    done = 0

    def report() -> None:
        if progress:
            progress(done, len(seats))

    if str(tremble).strip().lower() == FITTED:
        search = partial(_fitted_tremble, observed, setting, each_filter, seeds.pop())
        tremble = interruptibly(search, report)
    tremble = float(TREMBLE.check(tremble))
    predictors = Predictors(setting, np.array([tremble]))
    follow = partial(_follow, predictors, each_filter, seeds)
    chances = [np.zeros(game.actions.shape) for game in data.games]
    errors, most = np.zeros((2, *observed.counts.shape)), 0
    with game_threads(workers) as pool:
        (exact,) = in_order(pool.submit, partial(_exact, predictors), [seats], 1, report)
        followed = chain(
            exact, in_order(pool.submit, follow, seats[len(exact) :], len(seats), report)
        )
        for (batch, seat), (own, error, used) in zip(seats, followed, strict=True):
            for place, column, rounds in zip(batch.places, own.T, batch.lengths, strict=True):
                chances[place][:, seat] = column[:rounds]
            errors[:, batch.places, seat], most, done = error, max(most, used), done + 1
            report()
    return Prediction(data, setting, tremble, most, chances, errors)
