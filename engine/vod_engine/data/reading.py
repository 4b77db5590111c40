"""From files and pasted text to tables. A file's content, not its extension, gives its format."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from vod_engine.batch import Progress
from vod_engine.data.delimited import CELLS_A_CHUNK, ROWS_A_CHUNK, Text, read_delimited
from vod_engine.data.layouts import recognise_layout
from vod_engine.data.roles import listed
from vod_engine.data.sequence import is_sequence, read_sequence
from vod_engine.data.table import Coder, Column, Table, check_size, column_names
from vod_engine.data.words import NAMES, key
from vod_engine.errors import InputError
from vod_engine.lanes import Lanes

MAX_BYTES = 300_000_000
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".dta")
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
ZIP, OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
STATA = re.compile(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01")


def _unwatched(done: int, total: int) -> None:
    pass


def _check_bytes(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{name} is past the limit of {MAX_BYTES // 10**6} MB. "
            "Analyse it in parts, or remove the columns that you do not need."
        )


@contextmanager
def _damage(name: str, kind: str) -> Iterator[None]:
    """The libraries raise errors of every sort on a damaged file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{name} cannot be read as {kind}: {str(error).strip()[:120]}. Save it again as CSV."
        ) from error


def read_files(paths: Iterable[Path | str], progress: Progress | None = None) -> list[Table]:
    """A table for each file, or for each sheet of games in a workbook."""
    files = [Path(path) for path in paths]
    if len({path.absolute() for path in files}) < len(files):
        raise InputError("A file is given twice, so its games would count twice. Give it once.")
    tables: list[Table] = []
    try:
        sizes = [path.stat().st_size for path in files]
        _check_bytes(files[0].name if len(files) == 1 else "The set of files", sum(sizes))
        for number, path in enumerate(files):

            def report(done: int, total: int, number: int = number) -> None:
                so_far = sum(sizes[:number]) + sizes[number] * done // total
                (progress or _unwatched)(so_far, sum(sizes))

            namesakes = sum(other.name == path.name for other in files) > 1
            name = f"{path.parent.name}/{path.name}" if namesakes else path.name
            with path.open("rb") as file:
                data = file.read(sizes[number] or MAX_BYTES + 1)
            tables += read_bytes(data, name, report)
    except OSError as error:
        raise InputError(
            f"Cannot read {error.filename}: {error.strerror}. Check the path."
        ) from error
    return tables


def read_bytes(data: bytes, name: str, progress: Progress | None = None) -> list[Table]:
    from charset_normalizer import from_bytes

    _check_bytes(name, len(data))
    if data.startswith((ZIP, OLD_WORKBOOK)):
        return _read_workbook(name, data, progress or _unwatched)
    if STATA.match(data):
        return [recognise_layout(_read_stata(name, data, progress or _unwatched))]
    match = from_bytes(
        data, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False
    ).best()
    if match is None:
        raise _not_text(name)
    return [_read_text(Text(name, data, match.encoding.replace("utf_8", "utf_8_sig")), progress)]


def read_text(text: str, name: str = "Pasted text", progress: Progress | None = None) -> Table:
    """A table as a spreadsheet copies it, or a typed sequence."""
    _check_bytes(name, len(text))
    return _read_text(Text(name, text.encode(errors="replace"), "utf_8_sig"), progress)


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is damaged, or is not text, a workbook or a Stata file. Save it as UTF-8 CSV."
    )


def _read_text(text: Text, progress: Progress | None) -> Table:
    from pandas.errors import EmptyDataError, ParserError

    try:
        lines, breaks, blank, typed = text.lines(), 0, True, True
        while piece := lines.read(1_000_000):
            if "\0" in piece:
                raise _not_text(text.name)
            breaks += piece.count("\n")
            check_size(text.name, breaks - 1)
            blank, typed = blank and piece.isspace(), typed and is_sequence(piece)
        if blank:
            raise InputError(f"{text.name} is empty. Export or copy the data again.")
        if typed:
            return read_sequence(text.lines().read(), name=text.name)
        return recognise_layout(read_delimited(text, progress or _unwatched))
    except UnicodeError as error:
        raise _not_text(text.name) from error
    except (csv.Error, EmptyDataError, ParserError) as error:
        raise InputError(
            f"{text.name} is not a regular table: {str(error).strip()}. Look for an unclosed quote."
        ) from error


def _check_unpacked(name: str, data: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell can make it enormous."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_bytes(f"{name}, unpacked,", sum(part.file_size for part in archive.infolist()))
        for part in archive.infolist():
            with archive.open(part) as file:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', file.read(4096))
            if corner:
                width = sum(26**n * (letter - 64) for n, letter in enumerate(corner[1][::-1]))
                check_size(name, int(corner[2]), width)


def _read_workbook(name: str, data: bytes, progress: Progress) -> list[Table]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with _damage(name, "a workbook"):
        if data.startswith(ZIP):
            _check_unpacked(name, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = [sheet for sheet in map(book.get_sheet_by_name, shown) if sheet.height]
    tables, errors = {}, []
    for sheet in sheets:
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t")
        for number, row in enumerate(sheet.iter_rows()):
            # A sheet of one column may be separated text that was opened without being split.
            text.write(f"{row[-1]}\n") if sheet.width == 1 else writer.writerow(row)
            if number % ROWS_A_CHUNK == 0:
                progress(0, 1)
        try:
            own = f"{name}, sheet {sheet.name}" if len(sheets) > 1 else name
            tables[sheet.name] = read_text(text.getvalue(), own, progress)
        except InputError as error:
            if sheet.height > ROWS_A_CHUNK:
                raise
            errors.append(error)
    if not tables:
        raise errors[0] if errors else InputError(f"{name} is empty. Export the data again.")
    with_rounds = {
        sheet: table for sheet, table in tables.items()
        if any(key(column) in NAMES["round"] for column in table.names)
    } or tables  # fmt: skip
    first, *others = with_rounds.values()
    if skipped := [sheet.name for sheet in sheets if sheet.name not in with_rounds]:
        first = first.noting(f"Left out the sheets with no table of rounds: {listed(skipped)}.")
    return [first, *others]


def _read_stata(name: str, data: bytes, progress: Progress) -> Table:
    import pandas as pd

    # Labels are applied here, since pandas refuses a file in which any variable repeats one.
    reader = pd.read_stata(
        io.BytesIO(data), convert_categoricals=False, convert_dates=False, iterator=True
    )
    with _damage(name, "a Stata file"), warnings.catch_warnings(action="ignore"):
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
        parts: list[Lanes] = []
        for start in range(0, len(cells), CELLS_A_CHUNK // 5):
            codes, distinct = pd.factorize(cells[start : start + CELLS_A_CHUNK // 5])
            words = labels.get(label_set, {})
            parts.append(coder.recode(codes, (words.get(v, v) for v in distinct.tolist())))
        columns[own] = Column(np.concatenate(parts), coder.texts)
    return Table(name, columns, np.arange(1, len(frame) + 1))
