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
        TRACE_STEP   bytes of notes a round
        DRAWS        address of float64[DRAW_COUNT, 4]: for each parameter that is drawn for each
                     player, its row, its die, and the low end and width of its range
        FAULT        address of the block's fault
        STOP         address of the flag that another thread sets to end the games
        FIELDS...    a slot for each field: an int's value, a table's first row or a note's place;
                     after a table with a shape of its own, another for its number of rows

    memory  int32[chunk, row, lane]
        first the game's key (KEY_ROWS rows) and every other Real and Whole, a row each
        then the table of costs, a row a seat; each game is dealt the rows up to here
        then the learner's tables, a late table after two rows where its pending write waits

    trace   float32[round, note], only in a recorded game, and only of the first lane

The seats of a block share the rest:

    volunteers  int32[chunk, lane]              this round's volunteers, a bit a seat
    played      int32[seat, chunk, word, lane]  a bit a round, 32 rounds a word, from word 1 on
    keys        uint64[game]                    the key that a game's dice are hashed from
    cells       int32[game]                     the setting and condition that a game belongs to
    parts       int32[game]                     which game of a lab session it is
    costs       float32[chunk, seat, lane]      the costs before they rotate, and then the lowest
    fault       int64[3]                        the address of a sentence on a rule's mistake, or 0,
                                                and the bits of two float64 that go into it
    scratch     int32[4, row, lane]             for scoring: each chunk's lengths and strong
                                                seats, the counts, 32 rounds of played, their marks

A block's *cast* has a header for each player who ever takes a seat, newcomers included. An *event*
(`kernel.script`) copies one to its seat and deals it its rows, or changes the costs in the seats.

Seat's fields come first in every learner, so they have the same places in all of them (PLACES).
"""

from dataclasses import dataclass
from functools import cache
from typing import get_type_hints

from vod_engine.base.errors import InputError
from vod_engine.rules.lanes import Shape
from vod_engine.rules.seat import Seat

# A header is one int64 array. These slots come first; each field's own follow.
STEP, MEMORY, ROWS, CHUNKS, VOLUNTEERS, PLAYED, WORDS, TRACE, FAULT, STOP = range(10)
TRACE_STEP, DRAWS, DRAW_COUNT, FIELDS = range(10, 14)
HEADER_SIZE = 108
START, CHOOSE, LEARN = range(3)
KEY_ROWS = 2
TABLES = {"table": 0, "late table": 2}
"""The kinds of table, and the rows that each needs ahead of its first."""
Fixed = tuple[tuple[int, int], ...]
"""Header slots whose values are compiled in."""


class NamedError(InputError):
    """A mistake in a declaration, with the name by which its line can be found."""

    def __init__(self, name: str, sentence: str) -> None:
        super().__init__(sentence)
        self.name = name


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    place: int
    """A real's or whole's row. For the rest, the header slot with the value or the first row."""
    shape: Shape | None = None
    """Of a table that declares its own."""

    @property
    def size(self) -> int | None:
        """A table's rows, if they are the same in every group and setting."""
        return self.shape.rows if self.shape and isinstance(self.shape.rows, int) else None

    @property
    def columns(self) -> int | None:
        return self.shape.columns if self.shape else None

    @property
    def length_slot(self) -> int:
        """The header slot that says how many rows a table or notes have."""
        if self.shape:
            return self.place + 1
        shared = "options" if self.kind == "notes" else "rows"
        return PLACES["players" if self.name == "costs" else shared]


@cache
def fields_of(memory: type) -> tuple[Field, ...]:
    """Seat's own fields come first, so they have the same places in every learner."""
    shapes = {n: each for n in dir(memory) if isinstance(each := getattr(memory, n), Shape)}
    fields = []
    row, slot = 0, FIELDS
    for name, hint in (get_type_hints(memory, include_extras=True) | shapes).items():
        kind = "int" if hint is int else getattr(hint, "__metadata__", [None])[0]
        if name in shapes:
            fields.append(Field(name, "table", slot, shapes[name]))
            slot += 2
        elif kind in ("real", "whole"):
            fields.append(Field(name, kind, row))
            row += 1
        elif kind in ("int", "note", "notes", *TABLES):
            fields.append(Field(name, kind, slot))
            slot += 1
        else:
            raise NamedError(
                name,
                f"Declare it as '{name}: kit.Real', or with kit.Whole, kit.Note, kit.Notes or int, "
                f"or as '{name} = kit.table(4)'.",
            )
    if slot > HEADER_SIZE:
        name = memory.__name__
        raise NamedError(name, f"{name} has too many tables, notes and int fields.")
    return tuple(fields)


PLACES = {field.name: field.place for field in fields_of(Seat)}
ROUND, SEAT, PLAYERS = PLACES["round"], PLACES["seat"], PLACES["players"]
COSTS_SINCE, COSTS, PART = PLACES["costs_since"], PLACES["costs"], PLACES["part"]
COST, LOWEST_COST = PLACES["cost"], PLACES["lowest_cost"]
