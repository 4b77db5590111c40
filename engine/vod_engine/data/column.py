"""A column of a table: each distinct text once, and a small number a row."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.tables import FORMULA_START
from vod_engine.data.words import MISSING_WORDS

EMPTY = 0
MANY = 40
"""So many distinct values are not two choices and a few slips."""
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff]")
NUMBER = re.compile(r"[-+]?[0-9]{1,15}([.,]0+|([.,][0-9]+)?[eE][-+]?[0-9]{1,2})?")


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


@dataclass(eq=False)
class Cells:
    """As the file has them. They are cleaned when first compared, which times hardly ever are."""

    raw: Array

    @cached_property
    def cleaned(self) -> tuple[Array, list[str]]:
        """Each cell's code, and each code's text. Case and spacing make no difference."""
        codes, texts = {"": EMPTY}, [""]

        @cache
        def code(cell: object) -> int:
            text = clean(cell)
            if (own := codes.setdefault(text.casefold(), len(texts))) == len(texts):
                texts.append(text)
            return own

        return np.array([code(cell) for cell in self.raw], np.int32), texts


@dataclass(frozen=True, eq=False)
class Column:
    cells: Cells
    at: Array
    """Each row's position in `cells`."""

    @classmethod
    def of(cls, cells: Iterable[object], at: Array) -> "Column":
        """From positions in `cells`, where -1 is empty."""
        return cls(Cells(np.array(["", *cells], object)), at.astype(np.int32) + 1)

    def __getitem__(self, row: Any) -> str:
        return clean(self.cells.raw[self.at[row]])

    def take(self, rows: Array) -> "Column":
        return Column(self.cells, self.at[rows])

    def spellings(self, rows: Array | slice) -> int:
        """How many different cells these rows have, before cleaning."""
        return len(set(self.cells.raw[self.at[rows]]))

    @cached_property
    def codes(self) -> Array:
        """Each row's position in `values`."""
        return np.asarray(self.cells.cleaned[0][self.at])

    @property
    def values(self) -> list[str]:
        return self.cells.cleaned[1]

    def texts(self) -> list[str]:
        return list(np.array(self.values, object)[self.codes].tolist())

    def mapped(self, meanings: Iterable[object]) -> Array:
        """For each row, from a meaning for each of `values`."""
        return np.array(list(meanings))[self.codes]

    def among(self, words: Iterable[str]) -> Array:
        """Flags the rows that hold one of these lower-case words."""
        wanted = frozenset(words)
        return self.mapped(value.casefold() in wanted for value in self.values)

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
    def variety(self) -> int:
        """How many values it has, up to MANY. The first rows may settle that without cleaning."""
        return MANY if self.spellings(slice(200)) > 2 * MANY else min(len(self.tally), MANY)

    @cached_property
    def order(self) -> Array:
        """What rows sort by: numbers by size, and then other values as they first appear."""
        return self.mapped(
            int(value) if value.isdecimal() and len(value) < 16 else 10**16 + code
            for code, value in enumerate(self.values)
        )


def blank(rows: int) -> Column:
    return Column.of([], np.full(rows, -1))


def stack(parts: Sequence[Column]) -> Column:
    """Columns end to end."""
    starts = np.cumsum([0, *(len(part.cells.raw) for part in parts)]).tolist()
    at = np.concatenate([part.at + start for part, start in zip(parts, starts, strict=False)])
    return Column(Cells(np.concatenate([part.cells.raw for part in parts])), at)
