"""A sweep's CSV files. Rows go out and come in by the chunk, so a million never sit in memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, fields
from itertools import islice
from pathlib import Path

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.tables import as_text, csv_lines, header_line, write_lines
from vod_engine.sweep.grid import Grid
from vod_engine.sweep.leaders import Leader
from vod_engine.sweep.results import DECIMALS, Sweep

# Formatting holds the GIL, so a chunk is kept to about a millisecond's work.
CELLS_A_CHUNK = 5_000
LEADER_FIELDS = [field.name for field in fields(Leader)]


def _described(grid: Grid, rows: Array) -> list[Sequence[object]]:
    ids = grid.row_ids(rows)
    safe = ids if grid.ids is None else [as_text(own) for own in ids]
    return [safe, *(column.texts(rows) for column in grid.columns.values())]


def setting_lines(grid: Grid, rows: Array) -> str:
    return csv_lines(zip(*_described(grid, rows), strict=True))


def fit_lines(sweep: Sweep, rows: Array) -> str:
    # One format for the whole chunk is several times quicker than pandas' writer.
    pattern = ("%d" + f",%.{DECIMALS}f" * len(sweep.figures) + "\n") * len(rows)
    numbers = pattern % tuple(np.vstack([rows, sweep.figures[:, rows]]).T.ravel().tolist())
    halves = setting_lines(sweep.grid, rows).splitlines(), numbers.replace("nan", "").splitlines()
    return "".join(f"{setting},{figures}\n" for setting, figures in zip(*halves, strict=True))


def chunks(rows: Array, columns: int) -> Iterator[Array]:
    step = max(CELLS_A_CHUNK // columns, 1)
    return (rows[first : first + step] for first in range(0, len(rows), step))


def write_rows(path: Path, names: Sequence[str], size: int, lines: Callable[[Array], str]) -> None:
    write_lines(path, names, map(lines, chunks(np.arange(size), len(names))))


def write_fits(sweep: Sweep, path: Path, waiting: Callable[[], None]) -> None:
    def lines(rows: Array) -> str:
        waiting()
        return fit_lines(sweep, rows)

    write_rows(path, sweep.names, sweep.grid.size, lines)


def sort_fits(sweep: Sweep, arrived: Path, path: Path, waiting: Callable[[], None]) -> None:
    """`write_fits` from lines that are already on disk, which is several times quicker."""
    starts = np.zeros(sweep.grid.size, np.int64)
    with arrived.open("rb") as file:
        start = len(file.readline())
        while chunk := file.readlines(2**20):
            waiting()
            for line in chunk:
                starts[int(line.rsplit(b",", len(sweep.figures) + 1)[1])] = start
                start += len(line)
        if not starts.all():
            raise damaged(arrived, "rows were removed while the sweep ran")

        def line_at(start: int) -> bytes:
            file.seek(start)
            return file.readline()

        def lines(rows: Array) -> str:
            waiting()
            return b"".join(map(line_at, starts[rows].tolist())).decode()

        write_rows(path, sweep.names, sweep.grid.size, lines)


def write_leaders(sweep: Sweep, path: Path) -> None:
    def lines(ranks: Array) -> str:
        leaders = [sweep.leaders[rank] for rank in ranks]
        settings = zip(*_described(sweep.grid, np.array([own.row for own in leaders])), strict=True)
        return csv_lines(
            (*setting, *("" if np.isnan(cell) else cell for cell in astuple(leader)))
            for setting, leader in zip(settings, leaders, strict=True)
        )

    write_rows(path, ["id", *sweep.grid.columns, *LEADER_FIELDS], len(sweep.leaders), lines)


def _last_columns(path: Path, names: Sequence[str]) -> Iterator[Array]:
    """Chunks of the numbers that end each line. A last line that was cut short is left out."""
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            if not file.readline().endswith("," + header_line(names)):
                # Not read more leniently: a spreadsheet that saves it may also rescale its numbers.
                raise ValueError("its header was changed, as when a spreadsheet saves over it")
            while chunk := list(islice(file, CELLS_A_CHUNK // len(names))):
                whole = [line for line in chunk if line.endswith("\n") and line.strip(" ,\n")]
                cells = [c or "nan" for line in whole for c in line[:-1].split(",")[-len(names) :]]
                yield np.array(cells, float).reshape(len(whole), len(names))
    except (OSError, ValueError) as error:
        raise damaged(path, error) from error


def damaged(path: Path, cause: object) -> InputError:
    return InputError(f"{path} is damaged: {cause}. Restore it, or sweep again with --force.")


def read_fits(sweep: Sweep, path: Path, each_chunk: Callable[[], None]) -> None:
    for numbers in _last_columns(path, ["stream", *sweep.grid.figure_names]):
        sweep.store(_rows(numbers[:, 0], sweep.grid, path), numbers[:, 1:])
        each_chunk()


def read_leaders(grid: Grid, path: Path) -> tuple[Leader, ...]:
    leaders = []
    for numbers in _last_columns(path, LEADER_FIELDS):
        if np.isnan(numbers[:, -2:]).any():
            raise damaged(path, "a leader has no games or no stream")
        for row, own in zip(_rows(numbers[:, 0], grid, path), numbers.tolist(), strict=True):
            sweep_rmse, rmse, low, high, nrmse, r2, games, stream = own[1:]
            played = int(games), int(stream)
            leaders.append(Leader(int(row), sweep_rmse, rmse, low, high, nrmse, r2, *played))
    return tuple(leaders)


def _rows(numbers: Array, grid: Grid, path: Path) -> Array:
    if not ((numbers >= 0) & (numbers < grid.size)).all():
        raise damaged(path, "it has a row that is not in the grid")
    return numbers.astype(int)
