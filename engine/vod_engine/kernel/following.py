"""Follows observed games from one seat, and gives the chance of volunteering before each round.

A learner that hides nothing needs one lane a game. Any other gets many lanes a game, each a
*particle* with its own dice, weighted by how well it has explained the person so far.
"""

from typing import Any, NamedTuple

import numba
from numba import float32, int8, int32, int64, uint64

from vod_engine.base.arrays import Array
from vod_engine.kernel.addresses import call_step, pointer_to
from vod_engine.kernel.cache import array_of, compiled_kernel
from vod_engine.kernel.dealing import deal, game_key
from vod_engine.kernel.forecasts import ROLLED
from vod_engine.kernel.particles import Lanes, has_rolled, last_row, resample, stated_chance, weigh
from vod_engine.kernel.tables import wholes_at
from vod_engine.kernel.vectors import WIDTH
from vod_engine.rules.lanes import bits_of, compiled
from vod_engine.rules.layout import (
    CHOOSE,
    CHUNKS,
    COST,
    COSTS,
    COSTS_SINCE,
    LEARN,
    LOWEST_COST,
    MEMORY,
    ROUND,
    ROWS,
    SEAT,
    START,
    STEP,
    STOP,
    VOLUNTEERS,
)


class Seen(NamedTuple):
    """One seat of some games, and the settings to follow them with."""

    inputs: Array
    """By setting and game, the bits of the rows that a player starts with."""
    volunteers: Array
    """By round and game, a bit a seat."""
    choices: Array
    """By round and game, what the person did, or -1 if that is not scored."""
    moves: Array
    """By round, the place in `costs` of those that begin with it, or -1."""
    costs: Array
    """By move and game, each seat's cost."""
    parts: Array
    lengths: Array
    ids: Array
    """By game, the number that keys its particles' dice."""
    trembles: Array
    """By setting."""
    chances: Array
    """Filled by setting, round and game, without the tremble."""


@compiled
def _seat(seen: Seen, lanes: Lanes, setting: int) -> None:
    header = lanes.header
    header[ROUND] = header[COSTS_SINCE] = 0
    deal(header, seen.inputs[setting], lanes.keys, lanes.cells, lanes.parts)
    call_step(header[STEP], header.ctypes.data, START)


@compiled
def _choose(seen: Seen, lanes: Lanes, now: int) -> None:
    header, memory = lanes.header, pointer_to(lanes.header[MEMORY], float32)
    header[ROUND] = now
    if seen.moves[now] >= 0:
        header[COSTS_SINCE] = now
        for lane in range(header[CHUNKS] * WIDTH):
            place = lane // WIDTH * header[ROWS] * WIDTH + lane % WIDTH
            costs = seen.costs[seen.moves[now], lanes.cells[lane]]
            lowest = memory[place + COST * WIDTH] = costs[header[SEAT]]
            for seat in range(len(costs)):
                memory[place + (header[COSTS] + seat) * WIDTH] = costs[seat]
                lowest = min(lowest, costs[seat])
            memory[place + LOWEST_COST * WIDTH] = lowest
    call_step(header[STEP], header.ctypes.data, CHOOSE)


def _follow(seen: Seen, lanes: Lanes) -> None:
    """A lane a game, with the games padded to whole vectors. It stops if the rules roll dice."""
    header, (rounds, games), block = lanes.header, seen.volunteers.shape, len(lanes.keys)
    for setting in range(len(seen.inputs)):
        for first in range(0, games, block):
            header[CHUNKS] = min(block, games - first) // WIDTH
            for lane in range(header[CHUNKS] * WIDTH):
                lanes.cells[lane], lanes.parts[lane] = first + lane, seen.parts[first + lane]
            _seat(seen, lanes, setting)
            for now in range(rounds):
                header[VOLUNTEERS] = seen.volunteers.ctypes.data + 4 * (now * games + first)
                _choose(seen, lanes, now)
                if has_rolled(header) or pointer_to(header[STOP], int64)[0]:
                    return
                place = (setting * rounds + now) * games + first
                chances = wholes_at(seen.chances.ctypes.data + 4 * place)
                for chunk in range(header[CHUNKS]):
                    chances[chunk] = bits_of(stated_chance(header, chunk))
                call_step(header[STEP], header.ctypes.data, LEARN)


@compiled
def _filter_game(seen: Seen, lanes: Lanes, setting: int, game: int) -> None:
    header, count, tremble = lanes.header, len(lanes.keys), seen.trembles[setting]
    volunteers, weights, total = wholes_at(header[VOLUNTEERS]), lanes.weights, 0.0
    # Traits that were drawn at the start stay as they are, so resampling would only thin them out.
    pointer_to(last_row(header, 0, ROLLED), int32)[0] = 0
    for now in range(seen.lengths[game]):
        if total == 0:  # at the start, after resampling, or when no particle explains the person
            total = count
            for lane in range(count):
                weights[lane] = 1
        _choose(seen, lanes, now)
        choice = seen.choices[now, game]
        base = 1.0 if choice < 0 else tremble / 2 if choice else 1 - tremble / 2
        slope = 0.0 if choice < 0 else 1 - tremble if choice else tremble - 1
        expected, after, squares = weigh(lanes, base / total, slope / total)
        seen.chances[setting, now, game], total = min(expected / total, 1.0), after
        if has_rolled(header) and total * total < squares * count / 2:
            offset = game_key(lanes.keys[0] >> uint64(1), now) >> uint64(11)
            resample(lanes, total, offset * 2.0**-53)
            total = 0.0
        for chunk in range(header[CHUNKS]):
            volunteers[chunk] = seen.volunteers[now, game]
        call_step(header[STEP], header.ctypes.data, LEARN)
        if pointer_to(header[STOP], int64)[0]:
            return


def _filter(seen: Seen, lanes: Lanes, seed: int) -> None:
    """Every setting gets the same dice, which sharpens the differences between settings."""
    for game in range(len(seen.lengths)):
        first = game_key(seed, seen.ids[game]) >> uint64(1)
        for lane in range(len(lanes.keys)):
            lanes.keys[lane], lanes.cells[lane] = game_key(first, lane), game
            lanes.parts[lane] = seen.parts[game]
        for setting in range(len(seen.inputs)):
            _seat(seen, lanes, setting)
            _filter_game(seen, lanes, setting, game)


_LIST, _REALS = array_of(int64), array_of(float32)
_SEEN = (
    array_of(int32, 3),
    array_of(int32, 2),
    array_of(int8, 2),
    _LIST,
    array_of(float32, 3),
    *[_LIST] * 3,
    _REALS,
)
_ARGUMENTS = (
    numba.types.NamedTuple((*_SEEN, array_of(float32, 3)), Seen),
    numba.types.NamedTuple(
        (
            _LIST,
            array_of(uint64),
            array_of(int32),
            array_of(int32),
            _REALS,
            _REALS,
            array_of(int32, 2),
        ),
        Lanes,
    ),
)
SIGNATURES = {"follow": _ARGUMENTS, "filter": (*_ARGUMENTS, int64)}


def kernel(name: str) -> Any:
    """One of SIGNATURES."""
    return compiled_kernel(globals()[f"_{name}"], SIGNATURES[name])
