"""Undoes what is easy on the eye: lined-up text, rows of labels, and names written once."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from vod_engine.base.errors import InputError
from vod_engine.base.numbers import readings
from vod_engine.data.column import EMPTY, Column
from vod_engine.data.roles import listed
from vod_engine.data.table import Table
from vod_engine.data.words import DEFECTS, MISSING_WORDS, VOLUNTEERS

MOST_LABEL_ROWS = 3


def _spans(lines: list[str]) -> list[slice]:
    """Columns are at least two spaces apart in every line, and words within a cell only one."""
    inked = 0
    for shape in {re.sub(r"[^ ]", "1", line) for line in lines if line}:
        inked |= int(shape.replace(" ", "0")[::-1], 2)
    return [slice(*found.span()) for found in re.finditer("1+(01+)*", f"{inked:b}"[::-1])]


def cut_columns(name: str, text: Iterable[str], top: int) -> str:
    """The table under line `top` with tabs, or "" if every space already separates two cells."""
    # A rule under the header is not a row.
    lines = [line.rstrip() if line.rstrip().strip("-=") else "" for line in text][top:]
    widths = [len(row) for row in csv.reader(lines, delimiter=" ", skipinitialspace=True)]
    odd = next((n for n, width in enumerate(widths) if width not in (0, widths[0])), None)
    if odd is None:
        # As many words may still fall into the columns differently.
        head = [line for line in lines[:200] if line]
        spans = _spans(head)
        words = {tuple(len(line[span].split()) for span in spans) for line in head}
        if len(words) == 1 or '"' in "".join(head):
            return ""
    spans = _spans(lines)
    usual = Counter(filter(None, widths[1:])).most_common(1)[0][0]
    if odd and (len(spans) < 2 or len(spans) not in (widths[0], usual)):
        raise InputError(
            f"{name} is separated by spaces, and its header has {widths[0]} words, but row "
            f"{top + odd + 1} has {widths[odd]}. Separate the columns with commas or tabs."
        )
    cut = io.StringIO()
    cut.write("\n" * top)
    csv.writer(cut, delimiter="\t").writerows([line[s].strip() for s in spans] for line in lines)
    return cut.getvalue()


def _is_plain(cell: str) -> bool:
    return bool(readings(cell)) or cell.casefold() in VOLUNTEERS | DEFECTS


def _holds_labels(table: Table) -> bool:
    """Whether the first row is words, most of them unique, and one above numbers or choices."""
    filled = [own for own in table.columns.values() if own[0].casefold() not in MISSING_WORDS]
    if any(readings(own[0]) for own in filled):
        return False
    if 2 * sum((own.codes[1:] == own.codes[0]).any() for own in filled) >= len(filled):
        return False
    below = (MOST_LABEL_ROWS, -1)
    return any(not _is_plain(c[0]) and _is_plain(c[n]) for c in filled for n in below)


def without_labels(table: Table) -> Table:
    """Survey tools put each question's text, and more, under the header."""
    for _ in range(MOST_LABEL_ROWS):
        if len(table) > MOST_LABEL_ROWS and _holds_labels(table):
            note = f"Left out row {table.rows[0]}, which holds labels."
            table = table.take(np.arange(len(table)) > 0).noting(note)
    return table


def _heads_blocks(column: Column) -> bool:
    """Whether most cells are empty, and no value is written twice running. One gap is a slip."""
    written = column.filled
    again = written[1:] & (column.codes[1:] == column.codes[:-1])
    return bool(written[0] and 2 * written.sum() <= len(written) and not again.any())


def filled_down(table: Table, names: Iterable[str], condition: str | None = None) -> Table:
    """Of these columns, those that name a block of rows in its first now name it in all."""
    filled, rows = {}, np.arange(len(table))
    for name in names:
        if _heads_blocks(column := table.columns[name]):
            filled[name] = column.take(np.maximum.accumulate(rows * column.filled))
    if condition and list(filled) == [condition]:
        # One that is written again for each of its games does not reach into the games between.
        codes = table.columns[condition].codes
        filled = filled if np.diff(codes[codes != EMPTY]).all() else {}
    note = f"Took the empty cells in {listed(list(filled))} to repeat the value above."
    return table.with_columns(filled).noting(note) if filled else table
