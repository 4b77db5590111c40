"""Weighs and resamples particles: lanes that each guess at what one player keeps hidden."""

from typing import Any, NamedTuple

from numba import int32, uint32

from vod_engine.base.arrays import Array
from vod_engine.kernel.addresses import pointer_to
from vod_engine.kernel.forecasts import CHANCE, EXTRA_ROWS, ROLLED
from vod_engine.kernel.tables import ROW_BYTES, wholes_at
from vod_engine.kernel.vectors import WIDTH
from vod_engine.rules.lanes import bits_of, compiled, from_bits, maximum, minimum, to_real, where
from vod_engine.rules.layout import (
    CHUNKS,
    KEY_ROWS,
    MEMORY,
    ROWS,
)

# Sums are kept in this many parts on every processor, so that its vectors' width cannot matter.
PARTS = 16
ROWS_A_SUM = PARTS // WIDTH
# A smaller weight would soon be a subnormal float, and those are very slow.
NEGLIGIBLE = 1e-18


class Lanes(NamedTuple):
    header: Array
    keys: Array
    cells: Array
    parts: Array
    weights: Array
    sums: Array
    moves: Array
    """Two rows of one more than the lanes, for resampling."""


@compiled
def last_row(header: Array, chunk: int, back: int) -> Any:
    return header[MEMORY] + ((chunk + 1) * header[ROWS] - back) * ROW_BYTES


@compiled
def has_rolled(header: Array) -> Any:
    return pointer_to(last_row(header, 0, ROLLED), int32)[0] != 0


@compiled
def stated_chance(header: Array, chunk: int) -> Any:
    return minimum(maximum(from_bits(wholes_at(last_row(header, chunk, CHANCE))[0]), 0.0), 1.0)


@compiled
def weigh(lanes: Lanes, base: float, slope: float) -> tuple[float, float, float]:
    """Multiply each weight by base + slope × chance.

    Returns the sum of old weight × chance, and the sums of the new weights and of their squares.
    """
    header, weights = lanes.header, wholes_at(lanes.weights.ctypes.data)
    sums = wholes_at(lanes.sums.ctypes.data)
    for part in range(ROWS_A_SUM):
        expected = total = squares = to_real(0.0)
        for chunk in range(part, header[CHUNKS], ROWS_A_SUM):
            weight, chance = from_bits(weights[chunk]), stated_chance(header, chunk)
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
def _differs(lanes: Lanes, row: int) -> Any:
    """Whether any two particles differ in this row. Most rows hold parameters, which do not."""
    header, found = lanes.header, pointer_to(lanes.sums.ctypes.data, int32)
    rows, first = wholes_at(header[MEMORY]), pointer_to(header[MEMORY], int32)[row * WIDTH]
    bits = rows[row] ^ first
    for chunk in range(1, header[CHUNKS]):
        bits |= rows[chunk * header[ROWS] + row] ^ first
    wholes_at(lanes.sums.ctypes.data)[0] = bits
    for lane in range(1, WIDTH):
        found[0] |= found[lane]
    return found[0] != 0


@compiled
def resample(lanes: Lanes, total: float, offset: float) -> None:
    """Systematic resampling. Survivors stay in their lanes, and a copy keeps its lane's dice."""
    header, count = lanes.header, len(lanes.keys)
    memory, size = pointer_to(header[MEMORY], int32), header[ROWS] * WIDTH
    sources = pointer_to(lanes.moves.ctypes.data, uint32)
    targets = pointer_to(lanes.moves.ctypes.data + 4 * (count + 1), uint32)
    for lane in range(count + 1):
        sources[lane] = 0
    # No branch on a weight, since the processor could not guess its way.
    reached, given, copies, free, scale = offset, 0, 0, 0, count / total
    for lane in range(count):
        reached += lanes.weights[lane] * scale
        offspring = min(int(reached), count) - given
        sources[copies] = targets[free] = lane // WIDTH * size + lane % WIDTH
        given += offspring
        copies += max(offspring - 1, 0)
        free += offspring == 0
    for copy in range(1, copies):  # a source stands only at the first of its copies so far
        sources[copy] = max(sources[copy], sources[copy - 1])
    for row in range(KEY_ROWS, header[ROWS] - EXTRA_ROWS):
        if _differs(lanes, row):
            for copy in range(copies):
                memory[row * WIDTH + targets[copy]] = memory[row * WIDTH + sources[copy]]
