"""Picks a workbook's sheets of games from among its charts, notes and lists."""

from collections.abc import Sequence

from vod_engine.base.errors import InputError, unknown
from vod_engine.data.candidates import is_two_valued, named, possible_columns, share
from vod_engine.data.numbering import count
from vod_engine.data.roles import Roles, listed
from vod_engine.data.table import Table
from vod_engine.data.wide import ROUND_STEM, is_series
from vod_engine.data.words import DECISIONS, SPOKEN, key, numbered

NO_CHOICES, PERHAPS, WITH_ROUNDS, WITH_PLAYERS = range(4)


def _likeness(table: Table) -> tuple[int, bool]:
    """How much it looks like a table of games, and whether it can hardly be anything else."""
    if table.layout:
        # A column of round numbers alone reads as typed sequences.
        return (WITH_PLAYERS, True) if table.known.round else (PERHAPS, False)
    games, rounds, players = (named(table, Roles(), role) for role in ("game", "round", "player"))
    free = possible_columns(table, Roles(session=(*games, *rounds, *players)))
    if players and rounds and any(key(name) in DECISIONS for name in free):
        return WITH_PLAYERS, True
    choices = [name for name in free if len(table) > 2 and is_two_valued(table.columns[name])]
    # A single column of choices needs a player's beside it, and so rounds that recur.
    once = bool(rounds) and count(table.combine(*games, *rounds)) == len(table)
    if len(choices) < 1 + once:
        return NO_CHOICES, False
    # A key to the choices and a table of payoffs are short.
    spoken = any(share(table.columns[name], SPOKEN) > 0.5 for name in choices)
    timed = rounds or any(ROUND_STEM.search(numbered(name)[0]) for name in free)
    if timed or (spoken and len(table) > 4):
        return WITH_ROUNDS, spoken or not once or is_series(choices)
    return PERHAPS, False


def choose_sheets(tables: Sequence[Table], names: Sequence[str], notes: list[str]) -> list[int]:
    """The positions of the tables to read: of each workbook, the named sheets or the likeliest."""
    sheets = {table.sheet.casefold(): table.sheet for table in tables if table.book}
    wanted = {name.strip().casefold() for name in ([names] if isinstance(names, str) else names)}
    for name in sorted(wanted - sheets.keys())[:1]:
        if not sheets:
            raise InputError("A sheet is named, but no file is a workbook. Leave the sheet out.")
        raise unknown("sheet", name, sheets.values())
    left_out: list[Table] = []
    for book in dict.fromkeys(table.book for table in tables if table.book):
        own = [table for table in tables if table.book == book]
        if wanted:
            unused = [table for table in own if table.sheet.casefold() not in wanted]
        else:
            scores = {table: _likeness(table) for table in own if len(own) > 1}
            best = max((score for score, _ in scores.values()), default=0)
            unused = [table for table, (score, sure) in scores.items() if score < best and not sure]
        if unused:
            which = "other sheets" if wanted else "sheets with no table of choices"
            notes.append(f"Left out the {which}: {listed([t.sheet for t in unused], 30)}.")
            notes += [note for table in unused for note in table.notes if "out sheet" in note]
        left_out += unused
    return [number for number, table in enumerate(tables) if table not in left_out]
