"""The kernel's memory, as a whole.

Games are played in *blocks*. A block is a few *chunks*, a chunk is one vector of WIDTH games, and
each game is one *lane* of that vector. A *row* holds one 32-bit value for each lane of a chunk.
`kernel.block.Block` owns the arrays below, and the compiled code reaches them by address.

Each seat has three things of its own:

    header  int64[HEADER_SIZE], the same for every game of the block
        STEP         address of the learner's compiled step
        MEMORY       address of its memory
        ROWS         rows of memory in a chunk
        CHUNKS       chunks in use
        VOLUNTEERS   address of the block's volunteers
        PLAYED       address of this seat's part of played
        WORDS        words of played in a chunk
        TRACE        address of this round's notes, or 0 when nothing is recorded
        FIELDS...    a slot for each field: an int's value, a table's first row or a note's place

    memory  int32[chunk, row, lane]
        first the game's key (KEY_ROWS rows) and every other Real and Whole, a row each
        then the table of costs, a row a seat; each game is dealt the rows up to here
        then the learner's tables, a late table after two rows where its pending write waits

    trace   float32[round, note], only in a recorded game, and only of the first lane

The seats of a block share the rest:

    volunteers  int32[chunk, lane]              this round's volunteers, a bit a seat
    played      int32[seat, chunk, word, lane]  a bit a round, 32 rounds a word, from word 1 on
    keys        uint64[game]                    the key that a game's dice are hashed from
    cells       int64[game]                     the setting and condition that a game belongs to
    scratch     int32[4, row, lane]             for scoring: each chunk's lengths and strong
                                                seats, the counts, 32 rounds of played, their marks

Seat's fields come first in every learner, so they have the same places in all of them (PLACES).
"""

from dataclasses import dataclass
from functools import cache
from typing import get_type_hints

from vod_engine.base.errors import InputError
from vod_engine.rules.seat import Seat

# A header is one int64 array. These slots come first; each field's own follow.
STEP, MEMORY, ROWS, CHUNKS, VOLUNTEERS, PLAYED, WORDS, TRACE, FIELDS = range(9)
HEADER_SIZE = 96
START, CHOOSE, LEARN = range(3)
KEY_ROWS = 2
TABLES = {"table": 0, "late table": 2}
"""The kinds of table, and the rows that each needs ahead of its first."""
Fixed = tuple[tuple[int, int], ...]
"""Header slots whose values are compiled in."""


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    place: int
    """A real's or whole's row. For the rest, the header slot with the value or the first row."""


@cache
def fields_of(memory: type) -> tuple[Field, ...]:
    """Seat's own fields come first, so they have the same places in every learner."""
    fields = []
    row, slot = 0, FIELDS
    for name, hint in get_type_hints(memory, include_extras=True).items():
        kind = "int" if hint is int else getattr(hint, "__metadata__", [None])[0]
        if kind is None:
            raise InputError(
                f"{memory.__name__}.{name} must be a Real, Whole, Table, Note, Notes or int."
            )
        if kind in ("real", "whole"):
            fields.append(Field(name, kind, row))
            row += 1
        else:
            fields.append(Field(name, kind, slot))
            slot += 1
    if slot > HEADER_SIZE:
        raise InputError(f"{memory.__name__} has too many tables, notes and int fields.")
    return tuple(fields)


PLACES = {field.name: field.place for field in fields_of(Seat)}
ROUND, SEAT, PLAYERS = PLACES["round"], PLACES["seat"], PLACES["players"]
COSTS_SINCE = PLACES["costs_since"]
