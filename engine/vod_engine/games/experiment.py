"""The 2016 experiment, from the summary figures that are shipped in place of its games."""

import tomllib
from functools import cache
from typing import Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.condition import thesis_conditions
from vod_engine.games.dynamics import Dynamics, Spread
from vod_engine.games.protocols import Protocol
from vod_engine.games.target import Humans, Target
from vod_resources import FOLDER


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / name).read_text("utf-8"))


@cache
def experiment_target(protocol: Protocol) -> Target:
    table, conditions = _read("humans.toml"), {}
    for condition in thesis_conditions():
        name = condition.name
        mean, sd, ends = (np.array(table[key][name]) for key in (protocol, "sd", "interval"))
        shape, efficiency = (table["games"], tuple(table["lengths"])), table["efficiency"][name]
        conditions[name] = Humans(condition, *shape, mean, sd, ends, efficiency)
    return Target(table["name"], conditions)


def experiment_errors(draws: int, dice: np.random.Generator) -> Array:
    """How far the means of as many other games might lie from the experiment's.

    By draw, condition and compared value. A game's values compete for its rounds, so their errors
    are drawn together, from a normal distribution.
    """
    table, errors = _read("humans.toml"), []
    for condition in thesis_conditions():
        sd, correlation = (np.array(table[key][condition.name]) for key in ("sd", "correlation"))
        # The values add up to about 100, which leaves their correlations no Cholesky factor.
        variances, axes = np.linalg.eigh(correlation)
        root = (axes * np.sqrt(variances.clip(0))) @ axes.T
        together = dice.normal(size=(draws, len(sd))) @ root
        errors.append(together * sd / np.sqrt(table["games"]))
    return np.stack(errors, axis=1)


@cache
def experiment_dynamics() -> dict[str, Dynamics]:
    """By condition. The spread is of the columns that the experiment's own protocol reads."""
    found, protocol = {}, Protocol.EXPERIMENT
    for name, table in _read("human_dynamics.toml").items():
        humans = experiment_target(protocol).conditions[name]
        spreads = map(Spread, np.array(table["spread"]), humans.mean, humans.sd)
        spread = dict(zip(protocol.columns(3).values(), spreads, strict=True))
        by_round = 100 * np.array(table["by_round"]) / np.array(table["going"])
        found[name] = Dynamics(humans.games, spread, by_round, table["norms"])
    return found
