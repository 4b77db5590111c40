"""Reads TOML files, and checks their tables with messages that name the place."""

import tomllib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from vod_engine.base.errors import InputError, unknown

MAX_BYTES = 1_000_000_000

Table = Mapping[str, Any]
Item = TypeVar("Item")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path.name} is past the limit of {MAX_BYTES // 10**6} MB.")
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (UnicodeDecodeError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path.name} is damaged or is not UTF-8 TOML: {error}. Mend it, or open another copy."
        ) from error


def check_keys(table: object, where: str, required: str, optional: Iterable[str] = ()) -> Table:
    """`table`, once it is a table with the required keys (space-separated) and no unknown one."""
    if not isinstance(table, dict):
        raise InputError(f"{where} must be a table of keys and values.")
    known = [*required.split(), *optional]
    for key in table:
        if key not in known:
            raise unknown(f"key in {where}:", key, known)
    for key in required.split():
        if key not in table:
            raise InputError(f"{where} has no '{key}'. Add it.")
    return table


def read_each(table: Table, key: str, read: Callable[[Any], Item]) -> tuple[Item, ...]:
    """The entries of a list, with an entry's number added to its error."""
    if not isinstance(table.get(key, []), list):
        raise InputError(f"{key} must be a list.")
    items = []
    for number, entry in enumerate(table.get(key, []), 1):
        try:
            items.append(read(entry))
        except InputError as error:
            raise InputError(f"{key}, entry {number}: {error}") from error
    return tuple(items)


def plain(value: Any) -> Any:
    """As a file would give it back, with Python's lists and numbers in place of numpy's."""
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(each) for each in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
