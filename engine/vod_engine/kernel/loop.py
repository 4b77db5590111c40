"""The game loop. The game on screen and the millions in a sweep all go through `_advance`."""

from functools import cache
from typing import Any

import numba
from numba import int32, int64, uint64
from numba.types import NamedTuple

from vod_engine.base.arrays import Array
from vod_engine.base.folders import compiled_folder
from vod_engine.kernel.addresses import call_step, pointer_to
from vod_engine.kernel.block import Room, Work
from vod_engine.kernel.cache import compile_cached, lock
from vod_engine.kernel.tables import ROW_BYTES, wholes_at
from vod_engine.kernel.vectors import WIDTH
from vod_engine.rules.lanes import compiled, count_bits, maximum, minimum, to_whole, where
from vod_engine.rules.layout import (
    CHOOSE,
    CHUNKS,
    KEY_ROWS,
    LEARN,
    MEMORY,
    PLAYED,
    ROUND,
    ROWS,
    START,
    STEP,
    TRACE,
    VOLUNTEERS,
    WORDS,
)
from vod_engine.rules.patterns import TURNS, mark_patterns

ROUNDS_A_LOOK = 1024
"""Between two looks at the flag that stops a task."""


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
def _deal(header: Array, inputs: Array, keys: Array, cells: Array) -> None:
    """Put a fresh player in one seat of every game of the block."""
    memory, size = pointer_to(header[MEMORY], int32), header[ROWS] * WIDTH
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
            if cell != cells[first]:
                for row in range(KEY_ROWS, given):
                    memory[place + row * WIDTH] = inputs[cell, row]
    call_step(header[STEP], header.ctypes.data, START)


@compiled
def _advance(headers: Array, first: int, last: int, forced: Array, trace_sizes: Array) -> None:
    """Play rounds. `forced` and `trace_sizes` are empty unless one game is being recorded."""
    volunteers = wholes_at(headers[0, VOLUNTEERS])
    first_game = pointer_to(headers[0, VOLUNTEERS], int32)
    for now in range(first, last):
        for chunk in range(headers[0, CHUNKS]):
            volunteers[chunk] = 0
        for seat in range(len(headers)):
            headers[seat, ROUND] = now
            call_step(headers[seat, STEP], headers[seat].ctypes.data, CHOOSE)
        for seat in range(forced.shape[1]):
            if forced[now, seat] >= 0:
                first_game[0] = first_game[0] & ~(1 << seat) | forced[now, seat] << seat
        for seat in range(len(headers)):
            call_step(headers[seat, STEP], headers[seat].ctypes.data, LEARN)
        for seat in range(len(trace_sizes)):
            headers[seat, TRACE] += trace_sizes[seat]


@compiled
def _count(headers: Array, chunk: int, rounds: int, scratch: Array) -> None:
    """Score one vector of games, 32 rounds at a time, overlapping by a window on each side."""
    players, size = len(headers), scratch.shape[1] * ROW_BYTES
    given, counts = wholes_at(scratch.ctypes.data), wholes_at(scratch.ctypes.data + size)
    played = wholes_at(scratch.ctypes.data + 2 * size)
    marks = wholes_at(scratch.ctypes.data + 3 * size)
    lengths, strong = given[2 * chunk], given[2 * chunk + 1]
    overlap = max(players, 3) - 1
    for kind in range(TURNS + players):
        counts[kind] = 0
    for first in range(-overlap, rounds - overlap, 32 - 2 * overlap):
        word, shift = chunk * headers[0, WORDS] + 1 + (first >> 5), first & 31
        by_strong = where(strong < 0, -1, 0)
        for seat in range(players):
            words = wholes_at(headers[seat, PLAYED])
            played[seat] = (words[word] >> shift) | ((words[word + 1] << 1) << (31 - shift))
            by_strong |= where(strong == seat, played[seat], 0)
        left = lengths - first
        known = where(left > 31, -1, (to_whole(1) << minimum(maximum(left, 0), 31)) - 1)
        mark_patterns(played, players, known, by_strong, marks)
        for kind in range(TURNS + players):
            counts[kind] += count_bits((marks[kind] << overlap) >> (2 * overlap))


def _play_games(work: Work, room: Room, first: int, last: int) -> None:
    """Play and score games `first` to `last` of all the cells' games laid end to end."""
    inputs, seed, ids, strong, games, lengths, rounds, counts, kept = work
    headers, played, keys, cells, scratch, nothing_forced, stop = room
    block = len(keys)
    cell, game = first // games, first % games
    for begin in range(first, last, block):
        used = min(block, last - begin)
        chunks = (used + WIDTH - 1) // WIDTH
        for lane in range(used):
            cells[lane], keys[lane] = cell, game_key(seed, ids[cell] + game)
            scratch[0, 2 * (lane // WIDTH), lane % WIDTH] = lengths[cell % len(lengths), game]
            scratch[0, 2 * (lane // WIDTH) + 1, lane % WIDTH] = strong[cell]
            cell, game = (cell + 1, 0) if game + 1 == games else (cell, game + 1)
        # Spare lanes repeat the last game, so that no mistake is found in a game nobody asked for.
        for lane in range(used, chunks * WIDTH):
            cells[lane], keys[lane] = cells[used - 1], keys[used - 1]
        for seat in range(len(headers)):
            headers[seat, CHUNKS], headers[seat, ROUND] = chunks, 0
            for row in range(chunks * headers[seat, WORDS]):
                wholes_at(headers[seat, PLAYED])[row] = 0
            _deal(headers[seat], inputs[seat], keys, cells)
        for now in range(0, rounds, ROUNDS_A_LOOK):
            if stop[0]:
                return
            _advance(headers, now, min(now + ROUNDS_A_LOOK, rounds), nothing_forced, ids[:0])
        for chunk in range(chunks):
            _count(headers, chunk, rounds, scratch)
            offset, filled = begin + chunk * WIDTH, min(WIDTH, used - chunk * WIDTH)
            for kind in range(TURNS + len(headers)):
                for lane in range(filled):
                    counts[kind, offset + lane] = scratch[1, kind, lane]
            for seat in range(kept.shape[1]):
                for word in range(kept.shape[2]):
                    for lane in range(filled):
                        kept[offset + lane, seat, word] = played[seat, chunk, 1 + word, lane]


def _deal_one(
    header: Array, inputs: Array, seed: int, game: int, keys: Array, cells: Array
) -> None:
    for lane in range(WIDTH):
        keys[lane] = game_key(seed, game)
    _deal(header, inputs, keys, cells)


def _advance_one(headers: Array, first: int, last: int, forced: Array, sizes: Array) -> None:
    _advance(headers, first, last, forced, sizes)


def _array(dtype: Any, dimensions: int = 1) -> Any:
    return numba.types.Array(dtype, dimensions, "C")


HEADERS, LIST, KEYS, FORCED = _array(int64, 2), _array(int64), _array(uint64), _array(numba.int8, 2)
WORK = Work(
    inputs=_array(int32, 3),
    seed=int64,
    ids=LIST,
    strong=LIST,
    games=int64,
    lengths=_array(int32, 2),
    rounds=int64,
    counts=_array(int32, 2),
    kept=_array(int32, 3),
)
ROOM = Room(HEADERS, _array(int32, 4), KEYS, LIST, _array(int32, 3), FORCED, LIST)
SIGNATURES = {
    "play_games": (NamedTuple(WORK, Work), NamedTuple(ROOM, Room), int64, int64),
    "deal_one": (LIST, _array(int32, 2), int64, int64, KEYS, LIST),
    "advance_one": (HEADERS, int64, int64, FORCED, LIST),
}


@cache
def _compile(name: str) -> Any:
    def jit(signature: Any, **options: Any) -> Any:
        return numba.njit([signature], nogil=True, **options)

    return compile_cached(jit, SIGNATURES[name], globals()[f"_{name}"], compiled_folder(name))


def kernel(name: str) -> Any:
    """One of SIGNATURES, compiled on first use."""
    with lock:
        return _compile(name)
