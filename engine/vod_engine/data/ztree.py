"""z-Tree's session files, in which many tables and their repeated headers share one text."""

import csv
import io
from collections import defaultdict
from dataclasses import replace
from itertools import takewhile

import numpy as np

from vod_engine.base.errors import InputError, counted
from vod_engine.base.progress import Progress
from vod_engine.data.delimited import lines_of, read_records, read_rows
from vod_engine.data.limits import unwatched
from vod_engine.data.roles import Roles
from vod_engine.data.table import Table, stack_tables

SESSION, TREATMENT = "z-Tree session", "z-Tree treatment"
ROLES = Roles("Group", "Period", "Subject", session=(SESSION,), part=TREATMENT)


def _is_header(row: list[str], *tables: str) -> bool:
    return len(row) > 3 and row[2].strip() in tables and row[3].strip().lower() == "period"


def is_ztree(head: list[list[str]]) -> bool:
    return any(_is_header(row, "globals", "subjects") for row in head)


def read_ztree(name: str, data: bytes, separator: str, progress: Progress) -> Table:
    """The lines under each header, wherever it is repeated, are read as a text of their own."""
    texts: dict[tuple[str, ...], io.StringIO] = defaultdict(io.StringIO)
    numbers: dict[tuple[str, ...], list[int]] = defaultdict(list)
    header: tuple[str, ...] = ()
    lines, practice = lines_of(data), 0
    for number, row in enumerate(read_records(lines, separator), 1):
        if number % 5000 == 0:
            progress(lines.buffer.tell(), len(data))
        if len(row) < 4 or row[2].strip() != "subjects":
            continue
        if _is_header(row, "subjects"):
            header = (SESSION, TREATMENT, "Period", *takewhile(bool, map(str.strip, row[4:])))
            writer, padding = csv.writer(texts[header]), [""] * len(header)
        elif row[3].strip() in ("0", "0.0") or row[3].startswith("-"):
            practice += 1
        elif header:
            writer.writerow((row[:2] + row[3:] + padding)[: len(header)])
            numbers[header].append(number)
    if not numbers:
        raise InputError(f"{name} is a z-Tree file with no subjects table. Open another session's.")
    tables = [read_rows(name, texts[h].getvalue().encode(), ",", [*h], unwatched) for h in numbers]
    rows = np.concatenate(list(numbers.values()))
    table = replace(stack_tables(name, tables), rows=rows, layout="a z-Tree file", known=ROLES)
    note = f"Left out {counted(practice, 'row')} of practice periods, numbered below 1."
    return table.noting(note) if practice else table
