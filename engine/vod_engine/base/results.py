"""A folder of results has one writer at a time, and is replaced as a whole or not at all."""

import json
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vod_engine.base.errors import InputError
from vod_engine.base.files import cannot_write, write_text

STUDY, SWEEP_MARK = "study.toml", "sweep.toml"
RECORD = ".vod-lab.json"
"""Lists the files that VOD Lab wrote in a folder, so that it never removes a user's own."""
LOCK, NEW, OLD = ".vod-lab.lock", ".vod-lab-new", ".vod-lab-old"
ARRIVING = ".arriving.json"

Record = dict[str, dict[str, Any]]
"""By file name: its `size` (None if it still grows), and its `command` and `dice`."""


@dataclass(frozen=True)
class Origin:
    """What makes a result."""

    command: str
    dice: str = ""
    """Results of different commands may share a folder if they have the same, non-empty dice."""


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and keep other writers out. One thread may nest this."""
    from filelock import FileLock, Timeout

    try:
        made = [path for path in (folder, *folder.absolute().parents) if not path.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.resolve() / LOCK, is_singleton=True)
        lock.acquire(blocking=False)
    except Timeout as error:
        raise InputError(
            f"Another command is writing into {folder}. Wait for it, or choose another folder."
        ) from error
    except OSError as error:
        raise cannot_write(folder, error) from error
    try:
        if lock.lock_counter == 1:
            _roll_back(folder)  # a kill may have cut the last replacement short
        yield
    finally:
        with suppress(OSError):
            # The library removes its file only on Windows. Removing it after the release could
            # take it from under the next writer.
            if lock.lock_counter == 1 and os.name != "nt":
                (folder / LOCK).unlink()
        lock.release()
        with suppress(OSError):
            for path in made:
                path.rmdir()  # only if nothing was written


def read_record(folder: Path) -> Record:
    """Empty if there is none, or if it is damaged."""
    with suppress(OSError, ValueError, AttributeError):
        found = json.loads((folder / RECORD).read_text("utf-8")).items()
        return {n: own for n, own in found if isinstance(own, dict) and Path(n).name == n}
    return {}


def is_part_of_sweep(path: Path) -> bool:
    """Whether changing this file would keep the sweep in its folder from opening."""
    return path.name.lower() in (STUDY, SWEEP_MARK) and os.path.lexists(path.parent / SWEEP_MARK)


def record(folder: Path, origin: Origin, name: str) -> None:
    """Count a file that was added to a locked folder as a part of its result."""
    entry = {"size": (folder / name).stat().st_size, **vars(origin)}
    write_text(json.dumps(read_record(folder) | {name: entry}, indent=1), folder / RECORD)


@contextmanager
def new_result(
    folder: Path, origin: Origin, names: Collection[str], *, force: bool, growing: bool = False
) -> Iterator[Path]:
    """An empty folder to write into. Its files replace the result in `folder` at the block's end.

    Args:
        folder: Where the result belongs.
        origin: What makes it.
        names: The files that it may have, besides study.toml.
        force: Whether it may replace files that are there.
        growing: Whether those files are added to later, as a sweep's are.
    """
    with locked(folder):
        taken = [name for name in (*names, STUDY) if os.path.lexists(folder / name)]
        if taken and not force:
            raise InputError(
                f"{folder} already has {', '.join(taken)}. Choose another folder, or add --force."
            )
        if blocked := [name for name in taken if (folder / name).is_dir()]:
            raise InputError(f"{folder / blocked[0]} is a folder. Move it, or write elsewhere.")
        draft = folder / NEW
        try:
            draft.mkdir()
            yield draft
            _replace(folder, origin, names if growing else ())
        except OSError as error:
            raise cannot_write(Path(error.filename or folder), error) from error
        finally:
            _roll_back(folder)


def _replace(folder: Path, origin: Origin, growing: Collection[str]) -> None:
    draft, old = folder / NEW, folder / OLD
    sizes = {path.name: path.stat().st_size for path in sorted(draft.iterdir())}
    entries = {
        n: {"size": size, **vars(origin)} for n, size in (sizes | dict.fromkeys(growing)).items()
    }
    earlier = {n: own for n, own in read_record(folder).items() if _is_unchanged(folder / n, own)}
    staying = {
        name: own
        for name, own in earlier.items()
        if origin.dice and own.get("dice") == origin.dice and own.get("command") != origin.command
    }
    write_text(json.dumps(staying | entries, indent=1), draft / RECORD)
    # study.toml leaves first and arrives last, so it never stands beside another study's files.
    arriving = sorted([*sizes, RECORD], key=lambda name: name == STUDY)
    leaving = dict.fromkeys([STUDY, *arriving, *growing, *(earlier.keys() - staying)])
    old.mkdir()
    for name in (name for name in leaving if os.path.lexists(folder / name)):
        (folder / name).replace(old / name)
    write_text(json.dumps(arriving), old / ARRIVING)
    for name in arriving:
        (draft / name).replace(folder / name)
    draft.rmdir()  # from here on the new result stands


def _is_unchanged(path: Path, entry: dict[str, Any]) -> bool:
    return path.is_file() and entry.get("size") in (None, path.stat().st_size)


def _roll_back(folder: Path) -> None:
    """Put the old result back if the new one did not arrive whole, and clear both away."""
    draft, old = folder / NEW, folder / OLD
    try:
        if draft.is_dir() and old.is_dir():
            if (old / ARRIVING).exists():
                for name in json.loads((old / ARRIVING).read_text("utf-8")):
                    (folder / Path(name).name).unlink(missing_ok=True)
                (old / ARRIVING).unlink()
            for path in sorted(old.iterdir(), key=lambda path: path.name == STUDY):
                path.replace(folder / path.name)
    except OSError as error:
        raise InputError(
            f"{cannot_write(folder, error)} The earlier files are in {old}."
        ) from error
    shutil.rmtree(old, ignore_errors=True)
    shutil.rmtree(draft, ignore_errors=True)
