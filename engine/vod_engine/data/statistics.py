"""Stata's and SPSS's files, with values shown by their labels."""

import io
import re
import warnings
from collections.abc import Iterator
from itertools import count
from typing import Any

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.data.limits import as_input_error, check_size, chunk_rows
from vod_engine.data.table import Table, table_of

STATA, SPSS = re.compile(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01"), (b"$FL2", b"$FL3")
SPSS_CELLS_A_READ = 2_000_000


class _Yielding(io.BytesIO):
    """pyreadstat holds the GIL and would freeze the window. A read in Python lets go of it."""

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size)


def read_statistics(name: str, data: bytes, progress: Progress) -> Table:
    import pandas as pd
    import pyreadstat

    is_spss = data.startswith(SPSS)

    def read(**options: Any) -> Any:
        reader = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
        return reader(_Yielding(data), disable_datetime_conversion=True, **options)

    def chunks(width: int) -> Iterator[pd.DataFrame]:
        if not is_spss:
            # pandas is three times as quick, but refuses labels of which one is repeated.
            yield from pd.read_stata(
                io.BytesIO(data), convert_categoricals=False, convert_dates=False,
                chunksize=4 * chunk_rows(width),
            )  # fmt: skip
            return
        # An SPSS file need not say how many rows it has, so read until nothing is left.
        step = max(SPSS_CELLS_A_READ // max(width, 1), 1)
        for first in count(0, step):
            yield (chunk := read(row_offset=first, row_limit=step)[0])
            if len(chunk) < step:
                return

    def labelled(about: Any) -> Iterator[pd.DataFrame]:
        done = 0
        for chunk in chunks(about.number_columns):
            done += len(chunk)
            progress(done, max(about.number_rows or 0, done, 1))
            for variable, labels in about.variable_value_labels.items():
                cells = chunk[variable]
                chunk[variable] = cells.map({v: labels.get(v, v) for v in cells.unique()})
            yield chunk

    kind = "an SPSS file" if is_spss else "a Stata file"
    with as_input_error(name, kind), warnings.catch_warnings(action="ignore"):
        about = read(metadataonly=True)[1]
        check_size(name, about.number_rows or 0, about.number_columns)
        table = table_of(name, about.column_names, labelled(about))
    if not len(table):
        raise InputError(f"{name} has no observations. Export the data again.")
    return table
