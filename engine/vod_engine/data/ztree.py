"""z-Tree's session files, in which many tables and their repeated headers share one text."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError, counted
from vod_engine.base.progress import Progress
from vod_engine.data.limits import check_size
from vod_engine.data.roles import Roles
from vod_engine.data.table import Coder, Column, Table, clean, column_names, stack_tables

SESSION, TREATMENT = "z-Tree session", "z-Tree treatment"
ROWS_A_CHUNK, CELLS_A_CHUNK = 5_000, 20_000


def _is_header(row: list[str], *tables: str) -> bool:
    return len(row) > 3 and row[2].strip() in tables and row[3].strip().lower() == "period"


def is_ztree(head: list[list[str]]) -> bool:
    return any(_is_header(row, "globals", "subjects") for row in head)


class _Block:
    """The lines under one header, wherever in the file it is repeated."""

    def __init__(self, header: tuple[str, ...]) -> None:
        self.names = column_names([SESSION, TREATMENT, "", *header])
        self.coders = {n: Coder() for n, cell in enumerate(("s", "t", "", *header)) if cell}
        self.parts: dict[int, list[Array]] = {number: [] for number in self.coders}
        self.waiting: list[str] = []
        self.rows: list[int] = []

    def add(self, number: int, row: list[str]) -> None:
        width = len(self.names)
        self.waiting += row if len(row) == width else (row + [""] * width)[:width]
        self.rows.append(number)
        if len(self.waiting) > CELLS_A_CHUNK:
            self._encode()

    def _encode(self) -> None:
        for number, coder in self.coders.items():
            cells = self.waiting[number :: len(self.names)]
            self.parts[number].append(np.fromiter(map(coder.__getitem__, cells), np.int32))
        self.waiting = []

    def table(self) -> Table:
        self._encode()
        columns = {
            self.names[number]: Column(np.concatenate(self.parts[number]), coder.texts)
            for number, coder in self.coders.items()
        }
        return Table("", columns, np.array(self.rows))


def read_ztree(name: str, records: Iterable[list[str]], progress: Progress) -> Table:
    blocks: dict[tuple[str, ...], _Block] = {}
    block, practice = None, 0
    for number, row in enumerate(records, 1):
        if number % ROWS_A_CHUNK == 0:
            check_size(name, number, len(row))
            progress(0, 1)
        if len(row) < 4 or row[2].strip() != "subjects":
            continue
        if row[3].isdigit() and row[3] != "0":
            if block:
                block.add(number, row)
        elif _is_header(row, "subjects"):
            header = ("Period", *(cell.strip() for cell in row[4:]))
            block = blocks[header] = blocks.get(header) or _Block(header)
        elif clean(row[3]) == "0" or row[3].startswith("-"):
            practice += 1
        elif block:
            block.add(number, row)
    tables = [block.table() for block in blocks.values() if block.rows]
    if not tables:
        raise InputError(f"{name} is a z-Tree file with no subjects table. Open another session's.")
    table = replace(
        stack_tables(name, tables),
        layout="a z-Tree file",
        known=Roles("Group", "Period", "Subject", session=(SESSION,), part=TREATMENT),
    )
    note = f"Left out {counted(practice, 'row')} of practice periods, numbered below 1."
    return table.noting(note) if practice else table
