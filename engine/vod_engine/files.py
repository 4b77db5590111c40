"""Writes files whole or not at all, and tables that are safe to open in a spreadsheet."""

import csv
import io
import os
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from vod_engine.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

ROWS_A_WRITE = 10_000
FORMULA_START = ("=", "+", "-", "@", "\t", "\r")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft beside `path`, which takes its place once the block has filled it."""
    draft = path.with_name(f".{secrets.token_hex(4)}.part{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Choose a folder that you can write to and that has room."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def free_path(path: Path) -> Path:
    """`path`, or else the first of name-2, name-3 and so on that nothing has."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(each for each in chain([path], numbered) if not os.path.lexists(each))


def write_text(text: str, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")


def as_text(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_START) else cell


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _texts(cells: "pd.Series[Any]") -> list[str]:
    """Results repeat few values, and formatting each once is far quicker than pandas' writer."""
    codes, distinct = cells.factorize()
    if cells.dtype.kind in "fiub":
        texts = np.asarray(distinct).astype(str).tolist()
    else:
        texts = [csv_lines([[as_text(cell)]])[:-1] for cell in distinct]
    return list(np.array([*texts, ""], object)[codes].tolist())


def write_csv(
    table: "pd.DataFrame", path: Path, progress: Callable[[int, int], None] | None = None
) -> None:
    """UTF-8 with commas and decimal points."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.write(csv_lines([map(as_text, table.columns)]))
        for first in range(0, len(table), ROWS_A_WRITE):
            if progress:
                progress(first, len(table))
            columns = (
                _texts(cells) for _, cells in table.iloc[first : first + ROWS_A_WRITE].items()
            )
            file.write("\n".join(map(",".join, zip(*columns, strict=True))) + "\n")
