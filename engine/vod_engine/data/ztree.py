"""z-Tree's session files, in which many tables and their repeated headers share one text."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import takewhile

import numpy as np

from vod_engine.base.errors import InputError, counted
from vod_engine.base.progress import Progress
from vod_engine.base.tables import csv_lines
from vod_engine.data.delimited import lines_of, read_records, read_rows
from vod_engine.data.limits import unwatched
from vod_engine.data.roles import Roles
from vod_engine.data.table import Table, stack_tables

SESSION, TREATMENT = "z-Tree session", "z-Tree treatment"
ROLES = Roles("Group", "Period", "Subject", session=(SESSION,), part=TREATMENT)
PRACTICE = re.compile(r"0(\.0)?|-.*")


def _is_header(row: list[str], *tables: str) -> bool:
    return len(row) > 3 and row[2].strip() in tables and row[3].strip().lower() == "period"


def is_ztree(head: list[list[str]]) -> bool:
    return any(_is_header(row, "globals", "subjects") for row in head)


def read_ztree(name: str, data: bytes, separator: str, progress: Progress) -> Table:
    """The lines under each header, wherever it is repeated, are read as a text of their own."""
    blocks: dict[tuple[str, ...], dict[int, str]] = defaultdict(dict)
    header: tuple[str, ...] = ()
    lines, practice = lines_of(data), 0
    for number, row in enumerate(read_records(lines, separator), 1):
        if number % 5000 == 0:
            progress(lines.buffer.tell(), len(data))
        if len(row) < 4 or row[2].strip() != "subjects":
            continue
        if _is_header(row, "subjects"):
            header = (SESSION, TREATMENT, "Period", *takewhile(bool, map(str.strip, row[4:])))
        elif PRACTICE.fullmatch(row[3].strip()):
            practice += 1
        elif header:
            cells = row[:2] + row[3:] + [""] * len(header)
            blocks[header][number] = csv_lines([cells[: len(header)]])
    if not blocks:
        raise InputError(f"{name} is a z-Tree file with no subjects table. Open another session's.")
    tables = [
        read_rows(name, "".join(block.values()).encode(), ",", list(header), unwatched)
        for header, block in blocks.items()
    ]
    rows = np.array([number for block in blocks.values() for number in block])
    table = replace(stack_tables(name, tables), rows=rows, layout="a z-Tree file", known=ROLES)
    note = f"Left out {counted(practice, 'row')} of practice periods, numbered below 1."
    return table.noting(note) if practice else table
