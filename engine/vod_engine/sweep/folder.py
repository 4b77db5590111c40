"""A sweep's folder, from which it resumes or reopens. See docs/sweeps.md."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.files import write_text
from vod_engine.base.progress import Progress
from vod_engine.base.results import STUDY, SWEEP_MARK, Origin, new_result
from vod_engine.base.toml import read_toml
from vod_engine.base.version import __version__
from vod_engine.studies.setting import digests_of
from vod_engine.studies.study_file import read_study, study_text
from vod_engine.sweep import tables
from vod_engine.sweep.grid import Grid
from vod_engine.sweep.listed import SETTINGS
from vod_engine.sweep.results import Sweep
from vod_engine.sweep.sources import study_grid

FORMAT = 1
MARK, PARTIAL, FITS, LEADERS = SWEEP_MARK, "partial.csv", "fits.csv", "leaders.csv"
ORIGIN = Origin("sweep")
ELSEWHERE = "Choose another folder, or add --force to replace it."


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:32]


def _study_text(grid: Grid) -> str:
    """With the digests of the learners that its rows bring."""
    seats = {seat for group in grid.groups for seat in group.study.seats}
    return study_text(grid.study.replace(learners=dict(sorted(digests_of(seats).items()))))


def _mark(grid: Grid) -> dict[str, Any]:
    """What tells one sweep from another."""
    arrays = (array for own in grid.columns.values() for array in (own.levels, own.codes))
    names = "\n".join([*grid.columns, *([] if grid.ids is None else grid.ids)])
    rules = {seat.learner.source for group in grid.groups for seat in group.study.settings}
    names += "".join(sorted(rules))  # empty but for a user's own learner, which may be edited
    return {
        "format": FORMAT,
        "version": __version__,
        "seed": grid.study.seed,
        "settings": grid.size,
        "study": _digest(_study_text(grid).encode()),
        "grid": _digest(names.encode(), *(array.tobytes() for array in arrays)),
    }


def _read_mark(folder: Path) -> dict[str, Any]:
    mark = read_toml(folder / MARK)
    if mark.get("format") != FORMAT:
        raise InputError(
            f"{folder} holds a sweep of format {mark.get('format')!r}, and this VOD Lab reads "
            f"format {FORMAT}. Update VOD Lab, or choose another folder."
        )
    return mark


def unfinished_seed(folder: Path) -> int | None:
    """The seed of the sweep that is waiting in `folder`, if one is."""
    with _using(folder):
        waiting = (folder / MARK).exists() and not (folder / LEADERS).exists()
    return _read_mark(folder).get("seed") if waiting else None


@contextmanager
def _using(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot use {folder}: {error.strerror or error}. Make room or choose another folder. "
            "Repeating a sweep resumes it from the results that are there."
        ) from error


def check_folder(grid: Grid, folder: Path, force: bool = False) -> bool:
    """Whether a sweep of `grid` would resume in `folder`.

    A folder that holds anything else is refused, unless `force` allows replacing that.
    """
    with _using(folder):
        taken = [name for name in (*_files(grid), STUDY) if (folder / name).exists()]
    if force or not taken:
        return False
    if MARK not in taken:
        raise InputError(f"{folder} already has {', '.join(taken)}. {ELSEWHERE}")
    theirs, ours = _read_mark(folder), _mark(grid)
    causes = {
        "seed": f"seed {theirs.get('seed')}",
        "grid": "another grid, or a learner whose file has changed",
        "study": "other games, rounds, payoffs, protocol or target",
        "version": f"VOD Lab {theirs.get('version')}",
    }
    if LEADERS in taken:
        raise InputError(f"{folder} already has a finished sweep in {FITS}. {ELSEWHERE}")
    with suppress(InputError):
        # An earlier release may have written this very study in other words.
        theirs["study"] = _digest(study_text(read_study(folder / STUDY)).encode())
    for key, cause in causes.items():
        if theirs.get(key) != ours[key]:
            raise InputError(f"{folder} holds a different study's sweep, with {cause}. {ELSEWHERE}")
    return True


def _files(grid: Grid) -> list[str]:
    return [MARK, PARTIAL, FITS, LEADERS, *[SETTINGS] * _is_listed(grid)]


def _is_listed(grid: Grid) -> bool:
    return grid.study.sweep.get("grid") == SETTINGS


def begin(sweep: Sweep, folder: Path, force: bool, waiting: Callable[[], None]) -> None:
    """Make the locked folder this sweep's, and take in the results that it already has."""
    grid = sweep.grid
    resuming = check_folder(grid, folder, force)

    def settings(rows: Array) -> str:
        waiting()
        return tables.setting_lines(grid, rows)

    with _using(folder):
        for draft in folder.glob(".????????.part.*"):  # left by a kill
            draft.unlink()
        if resuming and (folder / PARTIAL).exists():
            tables.read_fits(sweep, folder / PARTIAL, waiting)
            _drop_cut_line(folder / PARTIAL)
            return
    with new_result(folder, ORIGIN, _files(grid), force=True, growing=True) as draft:
        write_text(tomli_w.dumps(_mark(grid)), draft / MARK)
        write_text(_study_text(grid), draft / STUDY)
        if _is_listed(grid):
            tables.write_rows(draft / SETTINGS, ["id", *grid.columns], grid.size, settings)
        tables.write_rows(draft / PARTIAL, sweep.names, 0, settings)


def _drop_cut_line(path: Path) -> None:
    with path.open("r+b") as file:
        start = file.seek(max(file.seek(0, os.SEEK_END) - 2**20, 0))
        file.truncate(start + file.read().rfind(b"\n") + 1)


def append(sweep: Sweep, folder: Path, rows: Array) -> None:
    with _using(folder), (folder / PARTIAL).open("ab") as file:
        parts = tables.chunks(rows, len(sweep.names))
        file.write("".join(tables.fit_lines(sweep, part) for part in parts).encode())


def finish(sweep: Sweep, folder: Path, waiting: Callable[[], None]) -> None:
    with _using(folder):
        tables.sort_fits(sweep, folder / PARTIAL, folder / FITS, waiting)
        tables.write_leaders(sweep, folder / LEADERS)
        (folder / PARTIAL).unlink(missing_ok=True)


def open_sweep(folder: Path | str, progress: Progress | None = None) -> Sweep:
    """The sweep in `folder`, finished or not. `run_sweep(sweep.grid, folder)` resumes it.

    `progress` is called with the rows read and the rows in all.
    """
    folder = Path(folder)
    with _using(folder):
        if not (folder / MARK).exists():
            raise InputError(f"{folder} has no {MARK}. Choose a folder that a sweep wrote.")
        mark, study = _read_mark(folder), read_study(folder / STUDY)
        if mark.get("study") != _digest((folder / STUDY).read_text("utf-8").encode()):
            raise tables.damaged(folder / STUDY, "it was changed after the sweep began")
        sweep = Sweep(study_grid(study, folder))
        if sweep.grid.size != mark.get("settings"):
            raise tables.damaged(folder / SETTINGS, "it was changed after the sweep began")
        sweep.finished = (folder / LEADERS).exists()
        path = folder / (FITS if sweep.finished else PARTIAL)

        def report() -> None:
            if progress:
                progress(int(np.count_nonzero(sweep.done)), sweep.grid.size)

        if sweep.finished or path.exists():
            tables.read_fits(sweep, path, report)
    if sweep.finished:
        if not sweep.done.all():
            raise tables.damaged(path, f"it lacks {(~sweep.done).sum():,} of its rows")
        sweep.leaders = tables.read_leaders(sweep.grid, folder / LEADERS)
    return sweep
