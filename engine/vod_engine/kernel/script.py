"""Lays out a condition as the events that the game loop meets between rounds.

An event is a row of four numbers. It seats a member of the cast, or else gives all seats new costs:

    WHEN    its round, from 0
    WHO     the member of the cast, or EVERYONE
    SHIFT   the seats by which the costs have rotated, or UNCHANGED if they are the cell's own still
    LOAD    first take up other costs: the row of `Script.costs`, or each game's OWN, or UNCHANGED
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.changes import Force, NewCosts, forced_actions
from vod_engine.games.condition import Condition
from vod_engine.kernel.block import Script

WHEN, WHO, SHIFT, LOAD = range(4)
EVERYONE = UNCHANGED = -1
OWN = -2
NEVER = 2**62


@lru_cache(maxsize=4)
def _events(condition: Condition, rounds: int, cells: int) -> Array:
    """In one round the costs rotate first, and then the changes are made in their order."""
    players, every = condition.players, condition.rotate
    shifts = condition.schedule(rounds).shift if every else np.zeros(rounds, int)
    turns = np.arange(every, rounds, every) if every else np.arange(0)
    rotations = np.full((len(turns), 4), UNCHANGED)
    rotations[:, WHEN], rotations[:, SHIFT] = turns, (shifts[turns - 1] + 1) % players
    first = [(0, seat, UNCHANGED, UNCHANGED) for seat in range(players)]
    if condition.costs_move:
        first[0] = (0, 0, UNCHANGED, OWN)
    changes, member, row, changed = [], players, cells, -1
    for change in condition.changes:
        now = change.round - 1
        if isinstance(change, NewCosts):
            changes.append((now, EVERYONE, 0, row))
            row, changed = row + 1, now
        elif not isinstance(change, Force):
            turned = 0 < now < rounds and every and now % every == 0
            shift = 0 if changed == now or not 0 < now < rounds else shifts[now - 1] + turned
            changes.append((now, member, shift % players if condition.costs_move else -1, -1))
            member += 1
    events = np.vstack([first, rotations, *changes, (NEVER, 0, 0, 0)])
    return events[np.argsort(events[:, WHEN], kind="stable")]


def write_script(
    condition: Condition, rounds: int, costs: Array, inputs: Sequence[Array]
) -> Script:
    """For cells with these `costs`, and each member's `SeatPlan.inputs`, under one treatment."""
    padded = np.zeros((len(inputs), len(costs), max(own.shape[1] for own in inputs)), np.int32)
    for rows, own in zip(padded, inputs, strict=True):
        rows[:, : own.shape[1]] = own
    new = [change.costs for change in condition.changes if isinstance(change, NewCosts)]
    every = np.vstack([costs, *new]) if condition.costs_move else costs[:0]
    bits = np.column_stack([every, every.min(axis=1)]).astype(np.float32).view(np.int32)
    forces = any(isinstance(change, Force) for change in condition.changes)
    forced = forced_actions(condition.changes, condition.players * forces, rounds)
    return Script(_events(condition, rounds, len(costs)), padded, bits, forced)


def strong_words(condition: Condition, rounds: int) -> Array:
    """`Work.moving`."""
    strong = condition.strong_by_round(rounds)
    if strong is None:
        return np.zeros((0, 0), np.int64)
    flags = np.zeros((condition.players, 32 * (rounds // 32 + 3)), bool)
    flags[:, 32 : 32 + rounds] = (strong < 0) | (strong == np.arange(len(flags))[:, None])
    return np.packbits(flags, axis=1, bitorder="little").view("<u4").astype(np.int64)
