"""Stata's and SPSS's files, with values shown by their labels."""

import io
import re
import warnings
from typing import Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.data.limits import as_input_error, check_size
from vod_engine.data.table import Coder, Column, Table, column_names

STATA, SPSS = re.compile(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01"), (b"$FL2", b"$FL3")
CELLS_A_READ = 2_000_000


class _Yielding(io.BytesIO):
    """pyreadstat holds the GIL and would freeze the window. A read in Python lets go of it."""

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size)


def read_statistics(name: str, data: bytes, progress: Progress) -> Table:
    import pyreadstat

    is_spss = data.startswith(SPSS)

    def read(**options: Any) -> Any:
        kind = "an SPSS file" if is_spss else "a Stata file"
        reader = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
        with as_input_error(name, kind), warnings.catch_warnings(action="ignore"):
            return reader(
                _Yielding(data), output_format="dict", disable_datetime_conversion=True, **options
            )

    about = read(metadataonly=True)[1]
    variables = about.column_names
    check_size(name, about.number_rows or 0, len(variables))
    coders = [Coder() for _ in variables]
    parts: list[list[Array]] = [[] for _ in variables]
    rows, step = 0, max(CELLS_A_READ // max(len(variables), 1), 1)
    # An SPSS file need not say how many rows it has, so read until a step comes up short.
    while variables and rows % step == 0 and rows != about.number_rows:
        progress(rows, max(about.number_rows or 0, rows + 1))
        cells, labelled = read(row_offset=rows, row_limit=step)
        if not (found := len(cells[variables[0]])):
            break
        rows += found
        check_size(name, rows, len(variables))
        for variable, coder, own in zip(variables, coders, parts, strict=True):
            labels = {None: "", **labelled.variable_value_labels.get(variable, {})}
            codes = (coder[labels.get(cell, cell)] for cell in cells[variable])
            own.append(np.fromiter(codes, np.int32))
    if not rows:
        raise InputError(f"{name} has no observations. Export the data again.")
    columns = (Column(np.concatenate(own), c.texts) for own, c in zip(parts, coders, strict=True))
    named = dict(zip(column_names(variables), columns, strict=True))
    return Table(name, named, np.arange(1, rows + 1))
