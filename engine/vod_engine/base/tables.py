"""Writes CSV files: UTF-8 with commas and decimal points, and safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.files import replacing
from vod_engine.base.progress import Progress

if TYPE_CHECKING:
    import pandas as pd

# Joining holds the GIL, so it takes few rows at a time.
ROWS_A_FORMAT, ROWS_A_WRITE = 100_000, 2_000
FORMULA_START = ("=", "+", "-", "@", "\t", "\r")


def as_text(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_START) else cell


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _texts(cells: "pd.Series[Any]") -> Array:
    """Results repeat few values, and formatting each once is far quicker than pandas' writer."""
    codes, distinct = cells.factorize()
    if cells.dtype == np.float64:
        texts = [repr(number) for number in distinct.tolist()]
    elif cells.dtype.kind in "fiub":
        texts = [
            text
            for part in np.array_split(np.asarray(distinct), 20)
            for text in part.astype(str).tolist()
        ]
    else:
        texts = [csv_lines([[as_text(cell)]])[:-1] for cell in distinct]
    return np.asarray(np.array([*texts, ""], object)[codes])


def header_line(names: Iterable[str]) -> str:
    """On one line, whatever a condition is called."""
    return csv_lines([[as_text(" ".join(name.splitlines())) for name in names]])


def write_lines(path: Path, names: Iterable[str], chunks: Iterable[str]) -> None:
    """A header, then each chunk of finished lines as it is made."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.write(header_line(names))
        file.writelines(chunks)


def write_columns(columns: Mapping[str, Array], path: Path) -> None:
    """A small table of numbers, for a command that is quicker than pandas is to load."""
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    write_lines(path, columns, [csv_lines(rows)])


def _chunks(table: "pd.DataFrame", progress: Progress | None) -> Iterator[str]:
    for first in range(0, len(table), ROWS_A_FORMAT):
        columns = [_texts(cells) for _, cells in table.iloc[first : first + ROWS_A_FORMAT].items()]
        for row in range(0, len(columns[0]), ROWS_A_WRITE):
            if progress:
                progress(first + row, len(table))
            cells = (column[row : row + ROWS_A_WRITE].tolist() for column in columns)
            yield "\n".join(map(",".join, zip(*cells, strict=True))) + "\n"


def write_csv(table: "pd.DataFrame", path: Path, progress: Progress | None = None) -> None:
    write_lines(path, table.columns, _chunks(table, progress))


def write_parts(parts: Iterator["pd.DataFrame"], path: Path) -> None:
    """One table that is too long to hold, from its parts in order."""
    first = next(parts)
    chunks = (chunk for part in chain([first], parts) for chunk in _chunks(part, None))
    write_lines(path, first.columns, chunks)
