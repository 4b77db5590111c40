"""Where each of a seat's fields lives: in its header, its memory rows or its trace."""

from dataclasses import dataclass
from functools import cache
from typing import get_type_hints

from vod_engine.errors import InputError
from vod_engine.seat import Seat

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
