"""Grids from a CSV file with one setting a row.

Every cell counts here, so rows are read whole: the importer of games leaves out columns of
fractions and cells past the header, which no game needs.
"""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError, unknown
from vod_engine.base.numbers import readings
from vod_engine.base.parameters import Parameter
from vod_engine.base.progress import Progress
from vod_engine.base.tables import as_text
from vod_engine.base.text import encoding_of
from vod_engine.data.delimited import read_records, sniff_head
from vod_engine.data.limits import MAX_BYTES
from vod_engine.studies.presets import find_preset
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study
from vod_engine.sweep.building import MAX_SETTINGS, build_grid
from vod_engine.sweep.columns import EMPTY, Column
from vod_engine.sweep.grid import Grid
from vod_engine.sweep.varying import declared

SETTINGS = "settings.csv"
"""The checked copy of a listed grid that a sweep keeps in its folder."""
ROWS_A_CHUNK = 4_000
BLANK = ("", "na", "n/a", "nan", "null", "none", "-", "–")
# Remarks, and what a sweep itself writes, so that an edited fits.csv is a grid.
PASSED_OVER = re.compile(
    r"notes?|comments?|remarks?|row|stream|(.*_)?(n?rmse|r2|solitary|turns_\d+|other|mean_.+)"
)

Row = tuple[int, list[str]]


def read_grid(
    path: Path | str, study: Study, progress: Progress | None = None, *, has_setting: bool = True
) -> Grid:
    """The grid in a CSV file with one setting a row.

    Args:
        path: The file.
        study: What the rows change. A row that names its model starts from that model's defaults.
        progress: Called with the bytes read and the bytes in all.
        has_setting: False if the study's learners are a placeholder, so the rows must name theirs.
    """
    path = Path(path)
    text = _text(path)
    try:
        columns, ids, lines = _read(text, progress)
    except csv.Error as error:
        raise InputError(f"{path.name} is not a table: {error}. Look for a stray quote.") from error
    except InputError as error:
        raise InputError(f"{path.name}, {error}") from error
    del text

    def place(row: int) -> str:
        return f"{path.name}, row {lines[row]}" + ("" if ids is None else f" ({ids[row]})")

    naming = [columns[name].codes != EMPTY for name in ("model", "preset") if name in columns]
    if naming:
        for row in np.flatnonzero(~np.any(naming, axis=0))[:1]:
            raise InputError(f"{place(row)}: model is empty. Name one, such as coordinatex.")
        study = study.with_setting(Setting("random"))
    elif not has_setting:
        raise InputError(f"{path.name} has no model column. Add one, or give --model or --preset.")
    grid = build_grid(study.replace(sweep={"grid": SETTINGS}), columns, ids, place)
    if "model" not in grid.columns:
        return grid
    # The rows now spell out their learners, so the kept copy must read back as the same sweep.
    plain = grid.study.with_setting(Setting("random"))
    return replace(grid, study=plain, names_learners=bool(naming))


def _text(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1) if path.stat().st_size <= MAX_BYTES else None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"Cannot read the grid {path}: {cause}. Check the path.") from error
    if data is None or len(data) > MAX_BYTES:
        raise InputError(f"{path.name} is past the limit of {MAX_BYTES // 10**6} MB. Split it.")
    encoding = encoding_of(data)
    text = data.decode(encoding, "replace") if encoding else "\0"
    if "\0" in text:
        raise InputError(f"{path.name} is not text. Save the grid as CSV.")
    if not text.strip():
        raise InputError(f"{path.name} is empty. Give it a header and one setting a row.")
    if text.count("\n") > MAX_SETTINGS + 100:
        raise InputError(f"{path.name} is past the limit of {MAX_SETTINGS:,} rows. Split it.")
    return text.encode()


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not "".join(cells[1:]).strip()


def _name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.strip().lower()).strip("_")


def _header(rows: Iterator[Row], known: Sequence[str]) -> tuple[list[str], list[str]]:
    """The first row that names a column, as typed and as names. Titles may stand above it."""
    for line, cells in rows:
        names = [_name(cell) for cell in cells]
        if set(names).isdisjoint(known):
            continue
        for cell, name in zip(cells, names, strict=True):
            if name and name not in known and not PASSED_OVER.fullmatch(name):
                raise InputError(f"row {line}: {unknown('column', cell.strip()[:40], known)}")
            if name in known and names.count(name) > 1:
                raise InputError(f"row {line}: two columns are called {name}. Keep one.")
        if set(names) & set(known) == {"id"}:
            break
        return cells, names
    raise InputError("row 1: no parameter is named. Add a header, such as: model,alpha,gamma")


def _read(text: bytes, progress: Progress | None) -> tuple[dict[str, Column], Array | None, Array]:
    separator, source = sniff_head(text)[0], io.TextIOWrapper(io.BytesIO(text), "utf-8")
    numbered = enumerate(read_records(source, separator), 1)
    rows = (row for row in numbered if "".join(row[1]).strip() and not _is_comment(row[1]))
    known = declared() | {"preset": Parameter("preset", "Preset", "", "")}
    header, names = _header(rows, ["id", *known])
    readers = {name: _Cells(known[name], separator) for name in names if name in known}
    ids: dict[str, int] = {}
    lines: list[int] = []
    while chunk := list(islice(rows, ROWS_A_CHUNK)):
        if not (chunk := [row for row in chunk if row[1] != header]):
            continue
        own, table = [line for line, _ in chunk], [_padded(row, len(names)) for row in chunk]
        for name, cells in zip(names, zip(*table, strict=True), strict=True):
            if name in readers:
                readers[name].add(cells, own)
            elif name == "id":
                _add_ids(ids, cells, own)
            elif not name and names[0] and (stray := [bool(c.strip()) for c in cells]).count(True):
                raise _too_long(own[stray.index(True)])
        lines += own
        if progress:
            progress(source.buffer.tell(), len(text))
    if not lines:
        raise InputError("below the header: there is no setting. Add one a row.")
    columns = {name: reader.column() for name, reader in readers.items()}
    return columns, np.array(list(ids), object) if ids else None, np.array(lines)


def _too_long(line: int) -> InputError:
    return InputError(
        f"row {line}: it has more cells than the header has names. "
        "Remove the extra ones, and write decimals with a point."
    )


def _padded(row: Row, width: int) -> list[str]:
    line, cells = row
    if len(cells) == width:
        return cells
    if "".join(cells[width:]).strip():
        raise _too_long(line)
    if len(cells) < width:
        raise InputError(
            f"row {line}: it has {len(cells)} of the header's {width} cells. "
            "Keep a separator for each empty cell."
        )
    return cells[:width]


def _add_ids(ids: dict[str, int], cells: Sequence[str], lines: Sequence[int]) -> None:
    for cell, line in zip(cells, lines, strict=True):
        text = " ".join(cell.split()) or str(len(ids) + 1)
        text = text[1:] if text[0] == "'" and as_text(text[1:]) == text else text
        if ids.setdefault(text, line) != line:
            raise InputError(f"row {line}: id {text!r} is row {ids[text]}'s too. Change one.")


class _Cells:
    """Gathers one column. Ranges are checked later, since they depend on each row's model."""

    def __init__(self, parameter: Parameter, separator: str) -> None:
        self.parameter, self.separator = parameter, separator
        self.choices: dict[str, int] = {}
        self.parts: list[Array] = []

    def add(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        numbers = {}
        for cell in dict.fromkeys(cells):
            try:
                numbers[cell] = self._number(cell.strip().lower())
            except InputError as error:
                raise InputError(f"row {lines[cells.index(cell)]}: {error}") from error
        self.parts.append(np.array([numbers[cell] for cell in cells]))

    def _number(self, text: str) -> float:
        parameter = self.parameter
        if text in BLANK and text not in parameter.choices:
            return math.nan
        if isinstance(parameter.default, str):
            choice = parameter.check(text[:60]) if parameter.choices else find_preset(text).name
            return self.choices.setdefault(str(choice), len(self.choices))
        numbers = readings(text)
        # Between commas or tabs, a point marks decimals, as it does in a sweep's own files.
        is_decimal = parameter.is_real and "," not in text and self.separator != ";"
        certain = len(numbers) == 1 or (numbers and is_decimal)
        return float(
            numbers[0] if certain and math.isfinite(numbers[0]) else parameter.check(text[:60])
        )

    def column(self) -> Column:
        numbers = np.concatenate(self.parts)
        self.parts.clear()
        if self.choices:
            return Column.of(list(self.choices), np.nan_to_num(numbers, nan=EMPTY).astype(int))
        return Column.of(numbers, np.where(np.isnan(numbers), EMPTY, np.arange(len(numbers))))
