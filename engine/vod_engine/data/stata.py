"""Stata's .dta files, with values shown by their labels."""

import io
import warnings

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.data.delimited import CELLS_A_CHUNK, ROWS_A_CHUNK
from vod_engine.data.limits import as_input_error, check_size
from vod_engine.data.table import Coder, Column, Table, column_names


def read_stata(name: str, data: bytes, progress: Progress) -> Table:
    import pandas as pd

    # Labels are applied here, since pandas refuses a file in which any variable repeats one.
    reader = pd.read_stata(
        io.BytesIO(data), convert_categoricals=False, convert_dates=False, iterator=True
    )
    with as_input_error(name, "a Stata file"), warnings.catch_warnings(action="ignore"):
        variables = list(reader.variable_labels())
        rows, label_sets = reader._nobs, reader._lbllist  # type: ignore[attr-defined]
        check_size(name, rows, len(variables))
        if not rows or not variables:
            raise InputError(f"{name} has no observations. Export the data again.")
        frame = reader.read()  # type: ignore[attr-defined]
        labels = reader.value_labels()
    columns = {}
    named = zip(column_names(variables), label_sets, frame.items(), strict=False)
    for number, (own, label_set, (_, cells)) in enumerate(named):
        progress(number, len(variables))
        if cells.dtype.kind == "f" and rows > ROWS_A_CHUNK < (cells % 1 > 0).sum():
            continue
        coder = Coder()
        parts: list[Array] = []
        for start in range(0, len(cells), CELLS_A_CHUNK // 5):
            codes, distinct = pd.factorize(cells[start : start + CELLS_A_CHUNK // 5])
            words = labels.get(label_set, {})
            parts.append(coder.recode(codes, (words.get(v, v) for v in distinct.tolist())))
        columns[own] = Column(np.concatenate(parts), coder.texts)
    return Table(name, columns, np.arange(1, len(frame) + 1))
