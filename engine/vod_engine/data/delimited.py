"""Reads separated text as people save it: any usual separator, and titles above the header."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.data.column import clean
from vod_engine.data.limits import MAX_COLUMNS, chunk_rows
from vod_engine.data.table import Table, table_of
from vod_engine.data.tidying import cut_columns, without_labels
from vod_engine.data.words import DEFECTS, RECOGNISED, VOLUNTEERS, key

SEPARATORS = "\t;,| "
HEAD_ROWS, HEAD_BYTES, HEADER_WITHIN = 200, 1_000_000, 40
Rows = list[list[str]]


def lines_of(data: bytes) -> "io.TextIOWrapper[io.BytesIO]":
    return io.TextIOWrapper(io.BytesIO(data), "utf-8")


def read_records(lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _recognised(row: list[str]) -> int:
    return len({key(cell) for cell in row[:100]} & RECOGNISED)


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def sniff_head(data: bytes) -> tuple[str, Rows]:
    """The separator that makes the likeliest table of the first lines, and those rows."""
    lines = lines_of(data).readlines(HEAD_BYTES)[:HEAD_ROWS]
    splits = {}
    for separator in SEPARATORS:
        with suppress(csv.Error):
            splits[separator] = list(read_records(iter(lines), separator))

    def likeness(separator: str) -> tuple[bool, int, int]:
        rows = [row for row in splits[separator] if len(row) > 1]
        usual = max(Counter(map(len, rows)).values(), default=0)
        names = max(map(_recognised, rows[:HEADER_WITHIN]), default=0)
        return separator != " " and 2 * len(rows) > _filled(lines), names, usual

    best = max(splits, key=likeness, default=",")
    return best, splits.get(best, [])


def _header_row(head: Rows) -> int:
    """Of the rows about as wide as the data, the first that has the most familiar names."""
    width = Counter(filled for row in head if (filled := _filled(row)) > 1).most_common(1)[0][0]

    def likeness(number: int) -> tuple[int, bool]:
        filled = _filled(head[number])
        return _recognised(head[number]) if filled > max(width // 2, 1) else -1, filled >= width

    return max(range(min(len(head), HEADER_WITHIN)), key=likeness)


def _is_data(row: list[str]) -> bool:
    cells = [text.casefold() for cell in row if (text := clean(cell))]
    counts_up = cells == [str(n + 1) for n in range(len(cells))]
    if counts_up or _recognised(row) > ("volunteer" in cells):
        return False
    return all(cell.isdigit() or cell in VOLUNTEERS | DEFECTS for cell in cells)


def read_rows(
    name: str, data: bytes, separator: str, header: list[str], progress: Progress, top: int = 0
) -> Table:
    """Every row from `top` on, blank ones too, so that rows keep their numbers."""
    import pandas as pd

    lines, numbers = lines_of(data), range(len(header))
    head = list(islice(read_records(lines_of(data), separator), HEAD_ROWS))
    list(islice(read_records(lines, separator), top))
    # Categories are quickest to read, unless there are many columns or nearly every cell is new.
    kinds: Any = dict.fromkeys(numbers, object)
    if len(header) <= HEAD_ROWS:
        kinds |= {n: "category" for n in numbers if len({r[n] for r in head if r[n:]}) < 150}

    def chunks() -> Iterator[pd.DataFrame]:
        for chunk in pd.read_csv(
            lines, sep=separator, header=None, names=numbers, usecols=numbers, index_col=False,
            dtype=kinds, na_filter=False, low_memory=False, skipinitialspace=True,
            skip_blank_lines=False, chunksize=chunk_rows(len(header)),
        ):  # fmt: skip
            yield chunk
            progress(lines.buffer.tell(), len(data))

    table = table_of(name, header, chunks())
    return replace(table, rows=table.rows + top)


def read_delimited(name: str, data: bytes, separator: str, head: Rows, progress: Progress) -> Table:
    if not any(_filled(row) > 1 for row in head):
        raise InputError(
            f"{name} holds no table. Give columns separated by commas, semicolons or tabs, "
            "or a sequence of volunteers such as 1112312123."
        )
    top = _header_row(head)
    if separator == " " and (cut := cut_columns(name, lines_of(data), top).encode()):
        return read_delimited(name, cut, *sniff_head(cut), progress)
    has_header, width = not _is_data(head[top]), len(head[top])
    if width > MAX_COLUMNS:
        raise InputError(f"{name} is past the limit of {MAX_COLUMNS:,} columns. Remove some.")
    # A stray note beside the table does no harm, but a whole column without a name shifts the rest.
    longer = [number for number, row in enumerate(head) if number > top and _filled(row[width:])]
    if 2 * len(longer) >= len(head) - top - 1 > 0:
        raise InputError(
            f"{name}: row {longer[0] + 1} and others have more cells than row {top + 1} has names. "
            "Give every column a name."
        )
    table = read_rows(
        name, data, separator, head[top] if has_header else [""] * width, progress, top
    )
    # Files that were joined end to end repeat their header.
    empty, repeated = np.ones(len(table), bool), np.full(len(table), has_header)
    for column in table.columns.values():
        raw = column.cells.raw
        empty &= empty.any() and (raw == "")[column.at]
        repeated &= repeated.any() and (raw == raw[column.at[0]])[column.at]
    if (empty | repeated).all():
        raise InputError(f"{name} has a header but no rows below it. Export the data again.")
    return without_labels(table.take(~(empty | repeated)))
