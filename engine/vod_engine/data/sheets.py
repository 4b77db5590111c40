"""Picks a workbook's sheets of games from among its charts, notes and lists."""

from collections.abc import Sequence

from vod_engine.base.errors import InputError, unknown
from vod_engine.data.candidates import is_two_valued, possible_columns
from vod_engine.data.roles import Roles, listed
from vod_engine.data.table import Table
from vod_engine.data.wide import ROUND_STEM
from vod_engine.data.words import DECISIONS, NAMES, RECOGNISED, SPOKEN, key, numbered


def _likeness(table: Table) -> int:
    """2 for choices and rounds, 1 for what may be choices, and 0 for a table with none."""
    if table.layout:
        # A column of round numbers alone reads as typed sequences.
        return 2 if table.known.round else 1
    columns = {name: table.columns[name] for name in possible_columns(table, Roles())}
    choices = [
        column for name, column in columns.items()
        if key(name) in DECISIONS
        or (key(name) not in RECOGNISED and len(table) > 2 and is_two_valued(column))
    ]  # fmt: skip
    # A single column of choices needs a player's beside it, and so rounds that recur.
    rounds = [column for name, column in columns.items() if key(name) in NAMES["round"]]
    once = bool(rounds) and len(rounds[0].tally) == len(table)
    if len(choices) < 1 + once:
        return 0
    timed = rounds or any(ROUND_STEM.search(numbered(name)[0]) for name in columns)
    return 2 if timed or any(column.among(SPOKEN).mean() > 0.5 for column in choices) else 1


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
            scores = [_likeness(table) for table in own] if len(own) > 1 else [0]
            unused = [t for t, score in zip(own, scores, strict=True) if score < max(scores)]
        if unused:
            which = "other sheets" if wanted else "sheets with no table of choices"
            notes.append(f"Left out the {which}: {listed([table.sheet for table in unused])}.")
            notes += [note for table in unused for note in table.notes if "out sheet" in note]
        left_out += unused
    return [number for number, table in enumerate(tables) if table not in left_out]
