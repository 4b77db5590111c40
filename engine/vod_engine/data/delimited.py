"""Reads separated text as people save it: any usual separator, and titles above the header."""

import csv
import io
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.data.aligned import cut_columns
from vod_engine.data.limits import check_size
from vod_engine.data.table import ABSENT, Coder, Column, Table, clean, column_names
from vod_engine.data.tidying import without_labels
from vod_engine.data.words import DEFECTS, RECOGNISED, VOLUNTEERS, key
from vod_engine.data.ztree import is_ztree, read_ztree

SEPARATORS = "\t;,| "
HEAD_ROWS, HEAD_BYTES, HEADER_WITHIN = 200, 1_000_000, 40
MAX_COLUMNS = 50_000
# Small enough that no single call keeps a window's thread waiting.
ROWS_A_CHUNK, CELLS_A_CHUNK = 25_000, 500_000
Rows = list[list[str]]


@dataclass(frozen=True)
class Text:
    """Bytes that are decoded as they are read, so that a large file is never held twice."""

    name: str
    data: bytes
    encoding: str

    def lines(self) -> "io.TextIOWrapper[io.BytesIO]":
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding)


def read_records(lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _recognised(row: list[str]) -> int:
    return len({key(cell) for cell in row[:100]} & RECOGNISED)


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def sniff_head(data: bytes, encoding: str = "utf-8") -> tuple[str, Rows]:
    """The separator that makes the likeliest table of the first lines, and those rows."""
    lines = io.TextIOWrapper(io.BytesIO(data), encoding).readlines(HEAD_BYTES)[:HEAD_ROWS]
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
    if _recognised(row) > ("volunteer" in cells) or cells == [
        f"{n + 1}" for n in range(len(cells))
    ]:
        return False
    return all(cell.isdigit() or cell in VOLUNTEERS | DEFECTS for cell in cells)


def read_delimited(text: Text, progress: Progress) -> Table:
    name, (separator, head) = text.name, sniff_head(text.data, text.encoding)
    if is_ztree(head):
        return read_ztree(name, read_records(text.lines(), separator), progress)
    if not any(_filled(row) > 1 for row in head):
        raise InputError(
            f"{name} holds no table. Give columns separated by commas, semicolons or tabs, "
            "or a sequence of volunteers such as 1112312123."
        )
    top = _header_row(head)
    if separator == " " and (cut := cut_columns(name, text.lines(), top)):
        return read_delimited(Text(name, cut.encode(), "utf-8"), progress)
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
    names = column_names(head[top] if has_header else [""] * width)
    # Categories are quickest to read, unless there are many columns or nearly every cell is new.
    kinds: dict[Hashable, Any] = {
        n: object
        if width > HEAD_ROWS or len({r[n] for r in head if r[n:]}) > 0.9 * HEAD_ROWS
        else "category"
        for n in range(width)
    }
    columns = _read_columns(text, separator, top, names, kinds, progress)
    cells = [column.codes for column in columns.values()]
    wanted = np.logical_or.reduce([codes > ABSENT for codes in cells])
    if has_header:
        # Files that were joined end to end repeat their header.
        wanted &= np.logical_or.reduce([codes != codes[0] for codes in cells])
    table = Table(name, columns, np.arange(len(wanted)) + top + 1).take(wanted)
    if not len(table):
        raise InputError(f"{name} has a header but no rows below it. Export the data again.")
    return without_labels(table)


def _read_columns(
    text: Text,
    separator: str,
    top: int,
    names: list[str],
    kinds: dict[Hashable, Any],
    progress: Progress,
) -> dict[str, Column]:
    """Every row from `top` on, blank ones too, so that rows keep their numbers."""
    import pandas as pd

    lines = text.lines()
    for _ in islice(read_records(lines, separator), top):
        pass
    width, coders = len(names), [Coder() for _ in names]
    parts: list[list[Array]] = [[] for _ in names]
    rows = 0
    with pd.read_csv(
        lines, sep=separator, header=None, names=range(width), usecols=range(width),
        index_col=False,
        dtype=kinds, na_filter=False, low_memory=False,
        skipinitialspace=True, skip_blank_lines=False,
        chunksize=min(max(CELLS_A_CHUNK // width, HEAD_ROWS), ROWS_A_CHUNK),
    ) as chunks:  # fmt: skip
        for chunk in chunks:
            rows += len(chunk)
            check_size(text.name, rows - 1, len(names))
            for number, coder in enumerate(coders):
                parts[number].append(coder.encode(chunk[number]))
            progress(lines.buffer.tell(), len(text.data))
    return {name: Column(np.concatenate(parts[n]), coders[n].texts) for n, name in enumerate(names)}
