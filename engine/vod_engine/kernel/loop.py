"""The game loop. The game on screen and the millions in a sweep all go through `_advance`."""

from typing import Any

import numba
from numba import int32, int64, uint64
from numba.types import NamedTuple

from vod_engine.base.arrays import Array
from vod_engine.games.protocols import PARTS_IN_TURN
from vod_engine.kernel.addresses import call_step
from vod_engine.kernel.block import Room, Script, Work
from vod_engine.kernel.cache import array_of, compiled_kernel
from vod_engine.kernel.dealing import game_key, happen
from vod_engine.kernel.script import WHEN
from vod_engine.kernel.tables import ROW_BYTES, wholes_at
from vod_engine.kernel.vectors import WIDTH
from vod_engine.rules.lanes import compiled, count_bits, maximum, minimum, to_whole, where
from vod_engine.rules.layout import (
    CHOOSE,
    CHUNKS,
    LEARN,
    PLAYED,
    ROUND,
    STEP,
    TRACE,
    TRACE_STEP,
    VOLUNTEERS,
    WORDS,
)
from vod_engine.rules.patterns import TURNS, mark_patterns

GAME_BITS = 2**24 - 1
"""The part of a game's id that is its number."""
ROUNDS_A_LOOK = 1024
"""Between two looks at the flag that stops a task."""


@compiled
def _advance(script: Script, room: Room, first: int, last: int, event: int) -> int:
    """Play rounds, from this event on. Returns the next event."""
    headers, events, forced = room.headers, script.events, script.forced
    volunteers, chunks = wholes_at(room.cast[0, VOLUNTEERS]), room.cast[0, CHUNKS]
    for now in range(first, last):
        while events[event, WHEN] == now:
            happen(script, room, event)
            event += 1
        for chunk in range(chunks):
            volunteers[chunk] = 0
        for seat in range(len(headers)):
            headers[seat, ROUND] = now
            call_step(headers[seat, STEP], headers[seat].ctypes.data, CHOOSE)
        for seat in range(forced.shape[1]):
            if forced[now, seat] >= 0:
                for chunk in range(chunks):
                    volunteers[chunk] = volunteers[chunk] & ~(1 << seat) | forced[now, seat] << seat
        for seat in range(len(headers)):
            call_step(headers[seat, STEP], headers[seat].ctypes.data, LEARN)
            headers[seat, TRACE] += headers[seat, TRACE_STEP]
    return event


@compiled
def _count(work: Work, headers: Array, chunk: int, scratch: Array) -> None:
    """Score one vector of games, 32 rounds at a time, overlapping by a window on each side."""
    players, size, moving = len(headers), scratch.shape[1] * ROW_BYTES, work.moving
    given, counts = wholes_at(scratch.ctypes.data), wholes_at(scratch.ctypes.data + size)
    played = wholes_at(scratch.ctypes.data + 2 * size)
    marks = wholes_at(scratch.ctypes.data + 3 * size)
    ends, strong = given[2 * chunk], given[2 * chunk + 1]
    overlap = max(players, 3) - 1
    for kind in range(TURNS + players):
        counts[kind] = 0
    for first in range(work.skipped - overlap, work.rounds - overlap, 32 - 2 * overlap):
        word, shift = 1 + (first >> 5), first & 31
        row, by_strong = chunk * headers[0, WORDS] + word, where(strong < 0, -1, 0)
        for seat in range(players):
            words = wholes_at(headers[seat, PLAYED])
            played[seat] = (words[row] >> shift) | ((words[row + 1] << 1) << (31 - shift))
            by_strong |= where(strong == seat, played[seat], 0)
        for seat in range(len(moving)):
            by_strong |= played[seat] & (
                (moving[seat, word] | moving[seat, word + 1] << 32) >> shift
            )
        left = ends - first
        known = where(left > 31, -1, (to_whole(1) << minimum(maximum(left, 0), 31)) - 1)
        known &= -1 << max(work.skipped - first, 0)
        mark_patterns(played, players, known, by_strong, marks)
        for kind in range(TURNS + players):
            counts[kind] += count_bits((marks[kind] << overlap) >> (2 * overlap))


def _play_games(work: Work, script: Script, room: Room, first: int, last: int, kept: Array) -> None:
    """Play and score games `first` to `last` of all the cells' games laid end to end.

    Unless it is empty, `kept` is filled with their actions, by seat, word and game.
    """
    seed, ids, strong, _, parts, games, skipped, lengths, rounds, counts = work
    headers, played, keys, cells = room.headers, room.played, room.keys, room.cells
    block, scratch = len(keys), room.scratch
    cell, game = first // games, first % games
    for begin in range(first, last, block):
        used = min(block, last - begin)
        chunks = room.cast[0, CHUNKS] = (used + WIDTH - 1) // WIDTH
        for lane in range(used):
            number, condition = ids[cell] + game, cell % len(lengths)
            cells[lane], keys[lane] = cell, game_key(seed, number)
            room.parts[lane] = parts[cell % len(parts), (number & GAME_BITS) % PARTS_IN_TURN]
            scratch[0, 2 * (lane // WIDTH), lane % WIDTH] = skipped + lengths[condition, game]
            scratch[0, 2 * (lane // WIDTH) + 1, lane % WIDTH] = strong[cell]
            cell, game = (cell + 1, 0) if game + 1 == games else (cell, game + 1)
        # Spare lanes repeat the last game, so that no mistake is found in a game nobody asked for.
        for lane in range(used, chunks * WIDTH):
            cells[lane], keys[lane] = cells[used - 1], keys[used - 1]
            room.parts[lane] = room.parts[used - 1]
        for row in range(played.size // WIDTH):
            wholes_at(played.ctypes.data)[row] = 0
        event = 0
        for now in range(0, rounds, ROUNDS_A_LOOK):
            if room.stop[0]:
                return
            event = _advance(script, room, now, min(now + ROUNDS_A_LOOK, rounds), event)
        for chunk in range(chunks):
            _count(work, headers, chunk, scratch)
            offset, filled = begin + chunk * WIDTH, min(WIDTH, used - chunk * WIDTH)
            for kind in range(TURNS + len(headers)):
                for lane in range(filled):
                    counts[kind, offset + lane] = scratch[1, kind, lane]
            for seat in range(len(kept)):
                for word in range(kept.shape[1]):
                    for lane in range(filled):
                        kept[seat, word, offset - first + lane] = played[
                            seat, chunk, 1 + word, lane
                        ]


def _advance_one(script: Script, room: Room, first: int, last: int, event: int) -> int:
    return _advance(script, room, first, last, event)


LIST, TABLE = array_of(int64), array_of(int64, 2)
WHOLES, GRID, CUBE = (array_of(int32, dimensions) for dimensions in (1, 2, 3))
WORK = Work(
    seed=int64, ids=LIST, strong=LIST, moving=TABLE, parts=GRID, games=int64, skipped=int64,
    lengths=GRID, rounds=int64, counts=GRID,
)  # fmt: skip
SCRIPT = NamedTuple(Script(TABLE, CUBE, GRID, array_of(numba.int8, 2)), Script)
ROOM = NamedTuple(
    Room(TABLE, TABLE, array_of(int32, 4), array_of(uint64), WHOLES, WHOLES, CUBE, CUBE, LIST), Room
)
SIGNATURES = {
    "play_games": (NamedTuple(WORK, Work), SCRIPT, ROOM, int64, int64, CUBE),
    "advance_one": (SCRIPT, ROOM, int64, int64, int64),
}


def kernel(name: str) -> Any:
    """One of SIGNATURES."""
    return compiled_kernel(globals()[f"_{name}"], SIGNATURES[name])
