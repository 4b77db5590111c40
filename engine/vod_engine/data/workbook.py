"""Spreadsheets. Each sheet goes the way of text, so it may hold any layout."""

import csv
import io
import re
import zipfile
from dataclasses import replace
from typing import TYPE_CHECKING

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.data.limits import as_input_error, check_bytes, check_size
from vod_engine.data.roles import quoted
from vod_engine.data.table import Table
from vod_engine.data.text import read_text

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

ZIP, OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
LARGE = 25_000
"""A sheet with so many rows is no page of notes."""


def _check_unpacked(name: str, data: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell can make it enormous."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(f"{name}, unpacked,", sum(part.file_size for part in archive.infolist()))
        for part in archive.infolist():
            with archive.open(part) as file:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', file.read(4096))
            if corner:
                width = sum(26**n * (letter - 64) for n, letter in enumerate(corner[1][::-1]))
                check_size(name, int(corner[2]), width)


def _sheet_text(sheet: "CalamineSheet", progress: Progress) -> str:
    if sheet.width == 1:
        # Separated text that a spreadsheet opened without splitting it.
        return "".join(f"{cell}\n" for (cell,) in sheet.iter_rows())
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t")
    for number, row in enumerate(sheet.iter_rows()):
        writer.writerow(row)
        if number % LARGE == 0:
            progress(0, 1)
    return text.getvalue()


def read_workbook(name: str, data: bytes, progress: Progress) -> list[Table]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with as_input_error(name, "a workbook"):
        if data.startswith(ZIP):
            _check_unpacked(name, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(own, load_merged_cells=False) for own in shown]
        sheets = [sheet for sheet in sheets if sheet.height]
    tables, errors = [], {}
    for sheet in sheets:
        text = _sheet_text(sheet, progress)
        try:
            own = f"{name}, sheet {sheet.name}" if len(sheets) > 1 else name
            tables.append(replace(read_text(text, own, progress), book=name, sheet=sheet.name))
        except InputError as error:
            if sheet.height > LARGE:
                raise
            errors[sheet.name] = error
    if not tables:
        raise next(iter(errors.values()), InputError(f"{name} is empty. Export the data again."))
    for own, why in errors.items():
        tables[0] = tables[0].noting(f"Left out sheet {quoted(own)}: {str(why).split('. ')[0]}.")
    return tables
