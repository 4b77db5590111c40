"""Follows observed games from one seat, and gives the chance of volunteering before each round.

A learner that hides nothing needs one lane a game. Any other gets many lanes a game, each a
*particle* with its own dice, weighted by how well it has explained the person so far.
"""

from functools import cache
from typing import Any, NamedTuple

import numba
from numba import float32, int8, int32, int64, uint64

from vod_engine.base.arrays import Array
from vod_engine.base.folders import compiled_folder
from vod_engine.kernel.addresses import call_step, pointer_to
from vod_engine.kernel.cache import compile_cached, lock
from vod_engine.kernel.dealing import deal, game_key
from vod_engine.kernel.forecasts import CHANCE, EXTRA_ROWS, ROLLED
from vod_engine.kernel.tables import ROW_BYTES, wholes_at
from vod_engine.kernel.vectors import WIDTH
from vod_engine.rules.lanes import bits_of, compiled, from_bits, maximum, minimum, to_real, where
from vod_engine.rules.layout import (
    CHOOSE,
    CHUNKS,
    KEY_ROWS,
    LEARN,
    MEMORY,
    ROUND,
    ROWS,
    START,
    STEP,
    STOP,
    VOLUNTEERS,
)

# Sums are kept in this many parts on every processor, so that its vectors' width cannot matter.
PARTS = 16
ROWS_A_SUM = PARTS // WIDTH
# A smaller weight would soon be a subnormal float, and those are very slow.
NEGLIGIBLE = 1e-18


class Seen(NamedTuple):
    """One seat of some games, and the settings to follow them with."""

    inputs: Array
    """By setting and game, the bits of the rows that a player starts with."""
    volunteers: Array
    """By round and game, a bit a seat."""
    choices: Array
    """By round and game, what the person did, or -1 if that is not scored."""
    lengths: Array
    ids: Array
    """By game, the number that keys its particles' dice."""
    trembles: Array
    """By setting."""
    chances: Array
    """Filled by setting, round and game, without the tremble."""


class Lanes(NamedTuple):
    header: Array
    keys: Array
    cells: Array
    parts: Array
    weights: Array
    sums: Array
    parents: Array


@compiled
def _last_row(header: Array, chunk: int, back: int) -> Any:
    return header[MEMORY] + ((chunk + 1) * header[ROWS] - back) * ROW_BYTES


@compiled
def _has_rolled(header: Array) -> Any:
    return pointer_to(_last_row(header, 0, ROLLED), int32)[0] != 0


def _follow(seen: Seen, lanes: Lanes) -> bool:
    """A lane a game, with the games padded to whole vectors. False if the rules roll dice."""
    header, (rounds, games), block = lanes.header, seen.volunteers.shape, len(lanes.keys)
    for setting in range(len(seen.inputs)):
        for first in range(0, games, block):
            header[CHUNKS], header[ROUND] = min(block, games - first) // WIDTH, 0
            for lane in range(header[CHUNKS] * WIDTH):
                lanes.cells[lane] = first + lane
            deal(header, seen.inputs[setting], lanes.keys, lanes.cells, lanes.parts)
            call_step(header[STEP], header.ctypes.data, START)
            for now in range(rounds):
                header[ROUND] = now
                header[VOLUNTEERS] = seen.volunteers.ctypes.data + 4 * (now * games + first)
                call_step(header[STEP], header.ctypes.data, CHOOSE)
                if _has_rolled(header) or pointer_to(header[STOP], int64)[0]:
                    return False
                place = (setting * rounds + now) * games + first
                chances = wholes_at(seen.chances.ctypes.data + 4 * place)
                for chunk in range(header[CHUNKS]):
                    chances[chunk] = bits_of(_chance(header, chunk))
                call_step(header[STEP], header.ctypes.data, LEARN)
    return True


@compiled
def _chance(header: Array, chunk: int) -> Any:
    return minimum(maximum(from_bits(wholes_at(_last_row(header, chunk, CHANCE))[0]), 0.0), 1.0)


@compiled
def _weigh(lanes: Lanes, base: float, slope: float) -> tuple[float, float, float]:
    """Multiply each weight by base + slope × chance.

    Returns the sum of old weight × chance, and the sums of the new weights and of their squares.
    """
    header, weights = lanes.header, wholes_at(lanes.weights.ctypes.data)
    sums = wholes_at(lanes.sums.ctypes.data)
    for part in range(ROWS_A_SUM):
        expected = total = squares = to_real(0.0)
        for chunk in range(part, header[CHUNKS], ROWS_A_SUM):
            weight, chance = from_bits(weights[chunk]), _chance(header, chunk)
            expected += weight * where(chance < NEGLIGIBLE, 0.0, chance)
            weight *= base + slope * where(chance < NEGLIGIBLE, 0.0, chance)
            weight = where(weight < NEGLIGIBLE, 0.0, weight)
            weights[chunk] = bits_of(weight)
            total += weight
            squares += weight * weight
        sums[part], sums[ROWS_A_SUM + part] = bits_of(expected), bits_of(total)
        sums[2 * ROWS_A_SUM + part] = bits_of(squares)
    first = second = third = 0.0
    for part in range(PARTS):
        first += lanes.sums[part]
        second += lanes.sums[PARTS + part]
        third += lanes.sums[2 * PARTS + part]
    return first, second, third


@compiled
def _resample(lanes: Lanes, total: float, offset: float) -> None:
    """Systematic resampling. Survivors stay in their lanes, and a copy keeps its lane's dice."""
    header, weights, parents, count = lanes.header, lanes.weights, lanes.parents, len(lanes.keys)
    memory, size = pointer_to(header[MEMORY], int32), header[ROWS] * WIDTH
    reached, given, free, scale = offset, 0, 0, count / total
    for lane in range(count):
        reached += weights[lane] * scale
        offspring = min(int(reached), count) - given
        given += offspring
        parents[0, lane], parents[1, free] = offspring, lane
        free += offspring == 0
    for lane in range(count):
        source = lane // WIDTH * size + lane % WIDTH
        for _ in range(1, parents[0, lane]):
            free -= 1
            target = parents[1, free] // WIDTH * size + parents[1, free] % WIDTH
            for row in range(KEY_ROWS * WIDTH, size - EXTRA_ROWS * WIDTH, WIDTH):
                memory[uint64(target + row)] = memory[uint64(source + row)]


@compiled
def _filter_game(seen: Seen, lanes: Lanes, setting: int, game: int) -> None:
    header, count, tremble = lanes.header, len(lanes.keys), seen.trembles[setting]
    volunteers, weights, total = wholes_at(header[VOLUNTEERS]), lanes.weights, 0.0
    # Traits that were drawn at the start stay as they are, so resampling would only thin them out.
    pointer_to(_last_row(header, 0, ROLLED), int32)[0] = 0
    for now in range(seen.lengths[game]):
        if total == 0:  # at the start, after resampling, or when no particle explains the person
            total = count
            for lane in range(count):
                weights[lane] = 1
        header[ROUND], choice = now, seen.choices[now, game]
        call_step(header[STEP], header.ctypes.data, CHOOSE)
        base = 1.0 if choice < 0 else tremble / 2 if choice else 1 - tremble / 2
        slope = 0.0 if choice < 0 else 1 - tremble if choice else tremble - 1
        expected, after, squares = _weigh(lanes, base / total, slope / total)
        seen.chances[setting, now, game], total = min(expected / total, 1.0), after
        if _has_rolled(header) and total * total < squares * count / 2:
            offset = game_key(lanes.keys[0] >> uint64(1), now) >> uint64(11)
            _resample(lanes, total, offset * 2.0**-53)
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
        for setting in range(len(seen.inputs)):
            lanes.header[ROUND] = 0
            deal(lanes.header, seen.inputs[setting], lanes.keys, lanes.cells, lanes.parts)
            call_step(lanes.header[STEP], lanes.header.ctypes.data, START)
            _filter_game(seen, lanes, setting, game)


def _array(dtype: Any, dimensions: int = 1) -> Any:
    return numba.types.Array(dtype, dimensions, "C")


_LIST, _REALS = _array(int64), _array(float32)
_SEEN = _array(int32, 3), _array(int32, 2), _array(int8, 2), _LIST, _LIST, _REALS
_ARGUMENTS = (
    numba.types.NamedTuple((*_SEEN, _array(float32, 3)), Seen),
    numba.types.NamedTuple(
        (_LIST, _array(uint64), _LIST, _array(int32), _REALS, _REALS, _array(int32, 2)), Lanes
    ),
)
SIGNATURES = {"follow": _ARGUMENTS, "filter": (*_ARGUMENTS, int64)}


@cache
def _compile(name: str) -> Any:
    def jit(signature: Any, **options: Any) -> Any:
        return numba.njit([signature], nogil=True, **options)

    return compile_cached(jit, SIGNATURES[name], globals()[f"_{name}"], compiled_folder(name))


def kernel(name: str) -> Any:
    with lock:
        return _compile(name)
