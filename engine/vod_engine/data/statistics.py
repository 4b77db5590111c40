"""Stata's and SPSS's files, with values shown by their labels."""

import io
import re
import warnings
from collections.abc import Iterator
from itertools import count, takewhile
from typing import Any

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.data.column import Column
from vod_engine.data.limits import as_input_error, check_size, chunk_rows
from vod_engine.data.table import Table, table_of

STATA, SPSS = re.compile(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01"), (b"$FL2", b"$FL3")


class _Yielding(io.BytesIO):
    """pyreadstat holds the GIL and would freeze the window. A read in Python lets go of it."""

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size)


def _labelled(column: Column, labels: dict[object, str]) -> Column:
    """Groups and rounds keep their numbers where labels would merge them, or name only a few."""
    values = set(column.cells.raw) - {""}
    if len(values) > 2 and len({labels[v] for v in values if v in labels}) < len(values):
        return column
    return Column.of((labels.get(cell, cell) for cell in column.cells.raw), column.at)


def read_statistics(name: str, data: bytes, progress: Progress) -> Table:
    import pandas as pd
    import pyreadstat

    is_spss = data.startswith(SPSS)

    def read(**options: Any) -> Any:
        reader = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
        return reader(_Yielding(data), disable_datetime_conversion=True, **options)

    def chunks(about: Any) -> Iterator[pd.DataFrame]:
        step = (20 if is_spss else 4) * chunk_rows(about.number_columns)
        # An SPSS file need not say how many rows it has, so read until nothing is left.
        frames: Any = (read(row_offset=first, row_limit=step)[0] for first in count(0, step))
        if not is_spss:
            # pandas is three times as quick, but refuses labels of which one is repeated.
            frames = pd.read_stata(
                io.BytesIO(data), convert_categoricals=False, convert_dates=False, chunksize=step
            )
        for number, frame in enumerate(takewhile(len, frames)):
            progress(number * step, max(about.number_rows or 0, (number + 1) * step))
            yield frame

    kind = "an SPSS file" if is_spss else "a Stata file"
    with as_input_error(name, kind), warnings.catch_warnings(action="ignore"):
        about = read(metadataonly=True)[1]
        check_size(name, about.number_rows or 0, about.number_columns)
        table = table_of(name, about.column_names, chunks(about))
    if not len(table):
        raise InputError(f"{name} has no observations. Export the data again.")
    labels = (about.variable_value_labels.get(variable) for variable in about.column_names)
    named = zip(table.columns.items(), labels, strict=True)
    return table.with_columns({n: _labelled(column, own) for (n, column), own in named if own})
