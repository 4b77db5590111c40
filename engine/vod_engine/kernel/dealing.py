"""Seats players in a block's games, and changes their costs, between rounds."""

from typing import Any

from numba import float32, float64, int32, uint64

from vod_engine.base.arrays import Array
from vod_engine.kernel.addresses import call_step, pointer_to
from vod_engine.kernel.block import Room, Script
from vod_engine.kernel.script import EVERYONE, LOAD, OWN, SHIFT, UNCHANGED, WHEN, WHO
from vod_engine.kernel.tables import wholes_at
from vod_engine.kernel.vectors import WIDTH
from vod_engine.rules.lanes import compiled, where
from vod_engine.rules.layout import (
    CHUNKS,
    COST,
    COSTS,
    COSTS_SINCE,
    DRAW_COUNT,
    DRAWS,
    HEADER_SIZE,
    KEY_ROWS,
    LOWEST_COST,
    MEMORY,
    PART,
    ROUND,
    ROWS,
    SEAT,
    START,
    STEP,
)


@compiled
def _mix(value: Any) -> Any:
    """SplitMix64's finaliser. It is one-to-one, so different games never share a key."""
    value = (value ^ (value >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> uint64(27))) * uint64(0x94D049BB133111EB)
    return value ^ (value >> uint64(31))


@compiled
def game_key(seed: Any, game_id: Any) -> Any:
    return _mix(_mix(uint64(seed) + uint64(1)) + uint64(game_id))


@compiled
def own_share(key: Any, joined: int, seat: int, die: int) -> Any:
    """From 0 to 1: where in a parameter's range this player's own value lies."""
    salt = uint64((joined << 20) + (seat << 16) + die + 1) * uint64(0x9E3779B97F4A7C15)
    return float64(_mix(key + salt) >> uint64(11)) * 2.0**-53


@compiled
def deal(header: Array, inputs: Array, keys: Array, cells: Array, parts: Array) -> None:
    """Give a fresh player its rows in one seat of every game. Its learner's START comes next."""
    memory, size = pointer_to(header[MEMORY], int32), header[ROWS] * WIDTH
    reals, draws = pointer_to(header[MEMORY], float32), pointer_to(header[DRAWS], float64)
    # `inputs` is padded to the longest row of any seat, which can be more than this seat has.
    given = min(inputs.shape[1], header[ROWS])
    for chunk in range(header[CHUNKS]):
        # Fill whole vectors from the first lane's cell, then correct the lanes of other cells.
        rows, first = wholes_at(header[MEMORY] + 4 * chunk * size), chunk * WIDTH
        for row in range(header[ROWS]):
            rows[row] = inputs[cells[first], row] if row < given else 0
        for lane in range(WIDTH):
            place, cell = chunk * size + lane, cells[first + lane]
            memory[place] = keys[first + lane]
            memory[place + WIDTH] = keys[first + lane] >> uint64(32)
            if lane and cell != cells[first + lane - 1]:
                these = wholes_at(cells.ctypes.data)[chunk] == cell
                for row in range(KEY_ROWS, given):
                    rows[row] = where(these, inputs[cell, row], rows[row])
        rows[PART] = wholes_at(parts.ctypes.data)[chunk]
        for at in range(0, 4 * header[DRAW_COUNT], 4):
            place, die = chunk * size + int(draws[at]) * WIDTH, int(draws[at + 1])
            for lane in range(WIDTH):
                share = own_share(keys[first + lane], header[ROUND], header[SEAT], die)
                reals[place + lane] = draws[at + 2] + draws[at + 3] * share


@compiled
def _set_costs(headers: Array, seat: int, costs: Array, shift: int) -> None:
    players, table = len(headers), headers[seat, COSTS]
    memory, size = headers[seat, MEMORY], 4 * WIDTH * headers[seat, ROWS]
    for chunk in range(headers[seat, CHUNKS]):
        rows = wholes_at(memory + chunk * size)
        unrotated = wholes_at(costs.ctypes.data + 4 * WIDTH * (players + 1) * chunk)
        for other in range(players):
            moved = other + shift
            rows[table + (moved - players if moved >= players else moved)] = unrotated[other]
        rows[COST], rows[LOWEST_COST] = rows[table + seat], unrotated[players]


@compiled
def happen(script: Script, room: Room, number: int) -> None:
    """Carry out one of the script's events."""
    events, headers, costs = script.events, room.headers, room.costs
    who, shift, load = events[number, WHO], events[number, SHIFT], events[number, LOAD]
    if load != UNCHANGED:
        for lane in range(room.cast[0, CHUNKS] * WIDTH):
            row = room.cells[lane] if load == OWN else load
            for seat in range(costs.shape[1]):
                costs[lane // WIDTH, seat, lane % WIDTH] = script.costs[row, seat]
    first, last = 0, len(headers)
    if who != EVERYONE:
        first, last = room.cast[who, SEAT], room.cast[who, SEAT] + 1
        for slot in range(HEADER_SIZE):
            headers[first, slot] = room.cast[who, slot]
        headers[first, CHUNKS] = room.cast[0, CHUNKS]
        deal(headers[first], script.inputs[who], room.keys, room.cells, room.parts)
    if shift != UNCHANGED:
        for seat in range(first, last):
            headers[seat, COSTS_SINCE] = events[number, WHEN]
            _set_costs(headers, seat, costs, shift)
    if who != EVERYONE:
        call_step(headers[first, STEP], headers[first].ctypes.data, START)
