"""Undoes what makes a table easy on the eye: rows of labels, and names that are written once."""

from collections.abc import Iterable

import numpy as np

from vod_engine.base.numbers import readings
from vod_engine.data.column import EMPTY, Column
from vod_engine.data.roles import listed
from vod_engine.data.table import Table
from vod_engine.data.words import DEFECTS, MISSING_WORDS, VOLUNTEERS

MOST_LABEL_ROWS = 3


def _is_plain(cell: str) -> bool:
    return bool(readings(cell)) or cell.casefold() in VOLUNTEERS | DEFECTS


def _holds_labels(table: Table) -> bool:
    """Whether the first row has words that never recur, some above numbers or choices."""
    filled = [own for own in table.columns.values() if own[0].casefold() not in MISSING_WORDS]
    if any(readings(own[0]) for own in filled) or any(c.tally.get(c[0], 0) > 1 for c in filled):
        return False
    below = (MOST_LABEL_ROWS, -1)
    return sum(not _is_plain(c[0]) and any(_is_plain(c[n]) for n in below) for c in filled) > 1


def without_labels(table: Table) -> Table:
    """Survey tools put each question's text, and more, under the header."""
    for _ in range(MOST_LABEL_ROWS):
        if len(table) > MOST_LABEL_ROWS and _holds_labels(table):
            note = f"Left out row {table.rows[0]}, which holds labels."
            table = table.take(np.arange(len(table)) > 0).noting(note)
    return table


def _heads_blocks(column: Column) -> bool:
    """Whether most cells are empty, and no value is written twice running. One gap is a slip."""
    written = column.codes != EMPTY
    again = written[1:] & (column.codes[1:] == column.codes[:-1])
    return bool(written[0] and 2 * written.sum() <= len(written) and not again.any())


def filled_down(table: Table, names: Iterable[str], condition: str | None) -> Table:
    """Of these columns, those that name a block of rows in its first now name it in all."""
    filled, rows = {}, np.arange(len(table))
    for name in names:
        if _heads_blocks(column := table.columns[name]):
            filled[name] = column.take(np.maximum.accumulate(rows * (column.codes != EMPTY)))
    if condition and list(filled) == [condition]:
        # One that is written again for each of its games does not reach into the games between.
        codes = table.columns[condition].codes
        filled = filled if np.diff(codes[codes != EMPTY]).all() else {}
    note = f"Took the empty cells in {listed(list(filled))} to repeat the value above."
    return table.with_columns(filled).noting(note) if filled else table
