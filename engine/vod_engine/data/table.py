"""A table as it was read. A column holds each distinct text once, and a small number a row."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.tables import FORMULA_START
from vod_engine.data.limits import check_size
from vod_engine.data.roles import Roles
from vod_engine.data.words import MISSING_WORDS

# ABSENT is for rows whose z-Tree treatment or oTree app has no such column.
EMPTY, ABSENT = 0, 1
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff]")
NUMBER = re.compile(r"[-+]?[0-9]{1,15}([.,]0+|([.,][0-9]+)?[eE][-+]?[0-9]{1,2})?")
FRACTION = re.compile(r"-?[0-9]+[.,]0*[1-9][0-9]*")


def clean(cell: object) -> str:
    """The cell as text, with one spelling for each whole number."""
    text = str(cell)
    if text.isascii() and text.isdigit():
        return text
    text = " ".join(INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).split())
    if NUMBER.fullmatch(text) and (number := float(text.replace(",", "."))).is_integer():
        return str(int(number)) if abs(number) < 1e15 else text
    # Our exports put an apostrophe before what a spreadsheet would run as a formula.
    return text[1:] if text.startswith("'") and text.startswith(FORMULA_START, 1) else text


def combine(*codes: Array) -> Array:
    """A number from 0 for each combination of codes, in order of first appearance."""
    import pandas as pd

    combined = np.asarray(codes[0], np.int64)
    for each in codes[1:]:
        size = int(each.max(initial=0)) + 1
        if int(combined.max(initial=0)) * size > 2**62:
            combined = pd.factorize(combined)[0]
        combined = combined * size + each
    return pd.factorize(combined)[0]


def count(combined: Array) -> int:
    return int(combined.max(initial=-1)) + 1


def firsts(combined: Array) -> Array:
    """The first row with each of `combine`'s numbers."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(combined), prepend=-1))


def places(combined: Array) -> Array:
    """For each row, how many earlier ones have the same number."""
    import pandas as pd

    numbers = pd.Series(combined)
    return numbers.groupby(numbers).cumcount().to_numpy()


def is_constant(codes: Array, within: Array) -> bool:
    return bool((codes == codes[firsts(within)][within]).all())


@dataclass(frozen=True, eq=False)
class Column:
    codes: Array
    values: Sequence[str]

    def __getitem__(self, row: Any) -> str:
        return self.values[int(self.codes[row])]

    def take(self, rows: Array) -> "Column":
        return Column(self.codes[rows], self.values)

    def among(self, words: Iterable[str]) -> Array:
        """Flags the rows that hold one of these lower-case words."""
        wanted = frozenset(words)
        return np.array([value.casefold() in wanted for value in self.values])[self.codes]

    @cached_property
    def filled(self) -> Array:
        return ~self.among(MISSING_WORDS)

    @cached_property
    def tally(self) -> dict[str, int]:
        """How often each value occurs, the commonest first, apart from missing ones."""
        counts = np.bincount(self.codes[self.filled])
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
        return {self.values[code]: int(counts[code]) for code in order}

    @cached_property
    def order(self) -> Array:
        """What rows sort by: numbers by size, and then other values as they first appear."""
        sizes = [
            int(value) if value.isdecimal() and len(value) < 16 else 10**16 + code
            for code, value in enumerate(self.values)
        ]
        return np.array(sizes, np.int64)[self.codes]


class Coder(dict[object, int]):
    """Numbers a column's cells. Those that differ only in case or spacing are the same."""

    def __init__(self) -> None:
        self.texts = ["", ""]
        self._by_folded = {"": EMPTY}

    def __missing__(self, cell: object) -> int:
        if isinstance(cell, str) and FRACTION.fullmatch(cell):
            # Nearly every cell in a column of times is new, and there is nothing to clean.
            text = folded = cell
        else:
            text = clean(cell)
            folded = text.casefold()
        code = self[cell] = self._by_folded.setdefault(folded, len(self.texts))
        if code == len(self.texts):
            self.texts.append(text)
        return code

    def recode(self, codes: Array, cells: Iterable[object]) -> Array:
        """From positions in `cells`, where -1 is empty, to this column's own numbers."""
        return np.array([*map(self.__getitem__, cells), EMPTY], np.int32)[codes]

    def encode(self, cells: Any) -> Array:
        import pandas as pd

        codes, distinct = pd.factorize(cells)
        return self.recode(codes, distinct.tolist())


def text_column(codes: Array, cells: Iterable[object]) -> Column:
    coder = Coder()
    return Column(coder.recode(codes, cells), coder.texts)


def stack(parts: Sequence[Column | int]) -> Column:
    """Columns end to end. A number stands for so many rows without the column."""
    coder = Coder()
    codes = [
        coder.recode(part.codes, part.values)
        if isinstance(part, Column)
        else np.full(part, ABSENT, np.int32)
        for part in parts
    ]
    return Column(np.concatenate(codes), coder.texts)


@dataclass(frozen=True, eq=False)
class Table:
    """A file or a sheet as it was read.

    Args:
        name: What messages call it.
        columns: Its cells, by the column's name.
        rows: Each row's number in its source.
        layout: What wrote it, where that is known.
        known: The roles that the layout settles.
        notes: What the user should know about how it was read.
        book: The name of the workbook that it is a sheet of, if any.
        sheet: The name of that sheet.
    """

    name: str
    columns: dict[str, Column]
    rows: Array
    layout: str = ""
    known: Roles = field(default_factory=Roles)
    notes: tuple[str, ...] = ()
    book: str = ""
    sheet: str = ""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def names(self) -> list[str]:
        """The names of its columns."""
        return list(self.columns)

    def head(self, rows: int = 20) -> list[list[str]]:
        """The cells of its first `rows` rows."""
        shown = range(min(rows, len(self)))
        return [[column[row] for column in self.columns.values()] for row in shown]

    def distinct(self, name: str, most: int = 50) -> list[str]:
        """Up to `most` values of the column with this `name`, the commonest first."""
        return list(self.columns[name].tally)[:most]

    def take(self, wanted: Array) -> "Table":
        """The rows that `wanted` flags, or lists by position."""
        if wanted.dtype == bool and wanted.all():
            return self
        columns = {name: column.take(wanted) for name, column in self.columns.items()}
        return replace(self, columns=columns, rows=self.rows[wanted])

    def noting(self, note: str) -> "Table":
        """A copy with one more `note`."""
        return replace(self, notes=(*self.notes, note))

    def combine(self, *names: str | None) -> Array:
        """A number a row, for its combination of values in the columns with these `names`."""
        codes = [self.columns[name].codes for name in names if name]
        return combine(*codes) if codes else np.zeros(len(self), np.int64)

    def with_columns(self, columns: dict[str, Column]) -> "Table":
        """A copy with these `columns` added, or in place of their namesakes."""
        return replace(self, columns=self.columns | columns)


def stack_tables(name: str, tables: Sequence[Table]) -> Table:
    names = dict.fromkeys(column for table in tables for column in table.columns)
    check_size(name, sum(map(len, tables)), len(names))
    columns = {each: stack([t.columns.get(each, len(t)) for t in tables]) for each in names}
    return Table(name, columns, np.concatenate([table.rows for table in tables]))


def column_names(header: Iterable[object]) -> list[str]:
    """A name of its own for every column."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = clean(cell) or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)
