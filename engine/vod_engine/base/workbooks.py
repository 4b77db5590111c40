"""Copies our CSV files as Excel workbooks, where any language's letters and any name stay whole."""

import csv
import math
from collections.abc import Callable
from itertools import chain, islice
from pathlib import Path

from vod_engine.base.errors import InputError
from vod_engine.base.files import replacing
from vod_engine.base.results import Origin, locked, read_record, record
from vod_engine.base.tables import as_text

SUFFIX = ".xlsx"
SHEET_ROWS = 2**20
ROWS_A_REPORT = 500
# Columns of users' own words. A name such as 007 or 1e5 must not become a number.
TEXT_COLUMNS = frozenset({"condition", "id", "name", "session", "source"})
# Excel keeps 15 digits, which would change a seed.
MAX_DIGITS = 15


def _text(cell: str) -> str:
    """A workbook marks text as text, and so needs no apostrophe before a formula's first sign."""
    return cell[1:] if as_text(cell[1:]) == cell else cell


def _number(cell: str) -> float | None:
    try:
        number = float(cell)
    except ValueError:
        return None
    too_long = cell.isdigit() and len(cell) > MAX_DIGITS
    return number if math.isfinite(number) and not too_long else None


def write_workbook(table: Path, path: Path, waiting: Callable[[], object] = lambda: None) -> None:
    """Rows past a sheet's limit go on in more sheets. `waiting` is called often, and may raise."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with table.open(encoding="utf-8", newline="") as file, replacing(path) as draft:
        rows = csv.reader(file)
        header = [_text(name) for name in next(rows)]
        is_text = [name.lower() in TEXT_COLUMNS for name in header]
        book = Workbook(draft, {"constant_memory": True, "use_zip64": True})
        bold, first = book.add_format({"bold": True}), next(rows, None)
        try:
            while first is not None or not book.worksheets():
                sheet = book.add_worksheet()
                sheet.freeze_panes(1, 0)
                for column, name in enumerate(header):
                    sheet.set_column(
                        column, column, max(len(name) + 2, 16 if is_text[column] else 9)
                    )
                    sheet.write_string(0, column, name, bold)
                for row, cells in enumerate(chain([first or []], islice(rows, SHEET_ROWS - 2)), 1):
                    if row % ROWS_A_REPORT == 0:
                        waiting()
                    for column, cell in enumerate(cells):
                        if cell and not is_text[column] and (number := _number(cell)) is not None:
                            sheet.write_number(row, column, number)
                        elif cell:
                            sheet.write_string(row, column, _text(cell))
                first = next(rows, None)
        except BaseException:
            for (
                sheet
            ) in book.worksheets():  # each keeps its rows in a file of its own until the end
                sheet.row_data_fh.close()
                Path(sheet.row_data_filename).unlink()
            raise
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error


def add_workbooks(folder: Path, command: str, *, force: bool) -> None:
    """A workbook beside each table that this command wrote in the folder."""
    with locked(folder):
        written = read_record(folder)
        for name, entry in written.items():
            table, path = folder / name, (folder / name).with_suffix(SUFFIX)
            if entry.get("command") != command or table.suffix != ".csv" or not table.exists():
                continue
            if path.exists() and path.name not in written and not force:
                raise InputError(f"{path} already exists. Move it, or add --force.")
            write_workbook(table, path)
            record(folder, Origin(command, entry.get("dice", "")), path.name)
