"""Spreadsheets. Each sheet goes the way of text, so it may hold any layout."""

import csv
import io
import re
import zipfile
from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.data.delimited import ROWS_A_CHUNK
from vod_engine.data.limits import as_input_error, check_bytes, check_size
from vod_engine.data.roles import quoted
from vod_engine.data.table import Table
from vod_engine.data.text import read_text

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

ZIP, OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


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


def _sheet_text(sheet: "CalamineSheet", has_merges: bool, progress: Progress) -> str:
    """Tab-separated, with a cell that is merged down a column repeated in each of its rows."""
    left = sheet.start[1] if sheet.start else 0
    merged = defaultdict(list)
    for (top, column), (bottom, last) in (has_merges and sheet.merged_cell_ranges) or ():
        if column == last and 0 <= column - left < sheet.width:
            for number in range(top + 1, min(bottom, sheet.total_height) + 1):
                merged[number].append(column - left)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t")
    above: list[Any] = []
    for number, row in enumerate(sheet.iter_rows()):
        for column in merged.get(number, ()):
            row[column] = above[column]
        if sheet.width == 1:
            # Separated text that a spreadsheet opened without splitting it.
            text.write(f"{row[0]}\n")
        else:
            writer.writerow(row)
        if number % ROWS_A_CHUNK == 0:
            progress(0, 1)
        above = row
    return text.getvalue()


def read_workbook(name: str, data: bytes, progress: Progress) -> list[Table]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with as_input_error(name, "a workbook"):
        if data.startswith(ZIP):
            _check_unpacked(name, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        # calamine cannot list the merged cells of an OpenDocument file.
        merges = b"mimetypeapplication/vnd.oasis" not in data[:100]
        sheets = [book.get_sheet_by_name(own, load_merged_cells=merges) for own in shown]
        sheets = [sheet for sheet in sheets if sheet.height]
    tables, errors = [], {}
    for sheet in sheets:
        text = _sheet_text(sheet, merges, progress)
        try:
            own = f"{name}, sheet {sheet.name}" if len(sheets) > 1 else name
            tables.append(replace(read_text(text, own, progress), book=name, sheet=sheet.name))
        except InputError as error:
            if sheet.height > ROWS_A_CHUNK:
                raise
            errors[sheet.name] = error
    if not tables:
        raise next(iter(errors.values()), InputError(f"{name} is empty. Export the data again."))
    for own, why in errors.items():
        tables[0] = tables[0].noting(f"Left out sheet {quoted(own)}: {str(why).split('. ')[0]}.")
    return tables
