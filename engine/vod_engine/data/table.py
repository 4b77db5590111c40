"""A table as it was read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.data.column import Column, blank, clean, stack
from vod_engine.data.limits import check_size
from vod_engine.data.numbering import combine, is_constant
from vod_engine.data.roles import Roles, quoted

if TYPE_CHECKING:
    import pandas as pd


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

    def is_fixed(self, name: str, *within: str | None) -> bool:
        """Whether the column with this `name` has one value wherever those `within` agree."""
        return is_constant(self.columns[name].codes, self.combine(*within))

    def with_columns(self, columns: dict[str, Column]) -> "Table":
        """A copy with these `columns` added, or in place of their namesakes."""
        return replace(self, columns=self.columns | columns)

    def refuse(self, odd: Array, name: str, advice: str) -> None:
        """Raises an error with `advice` on the first cell of column `name` that `odd` flags."""
        if odd.any():
            row = odd.argmax()
            cell = quoted(self.columns[name][row]) if self.columns[name][row] else "nothing"
            raise InputError(f"row {self.rows[row]} has {cell} in column {quoted(name)}, {advice}")


def table_of(name: str, header: Iterable[object], chunks: Iterable["pd.DataFrame"]) -> Table:
    """Every column gets a name of its own. Rows are numbered from 1."""
    parts: dict[str, list[Column]] = {}
    for number, cell in enumerate(header, 1):
        own = clean(cell) or f"column {number}"
        while own in parts:
            own = f"{own} ({number})"
        parts[own] = [blank(0)]
    rows = 0
    for chunk in chunks:
        rows += len(chunk)
        check_size(name, rows - 1, len(parts))
        for part, (_, cells) in zip(parts.values(), chunk.items(), strict=True):
            at, distinct = cells.factorize()
            part.append(Column.of(distinct.tolist(), at))
    return Table(name, {own: stack(part) for own, part in parts.items()}, np.arange(rows) + 1)


def stack_tables(name: str, tables: Sequence[Table]) -> Table:
    names = dict.fromkeys(column for table in tables for column in table.columns)
    check_size(name, sum(map(len, tables)), len(names))
    columns = {own: stack([t.columns.get(own) or blank(len(t)) for t in tables]) for own in names}
    return Table(name, columns, np.concatenate([table.rows for table in tables]))
