"""Writes files whole or not at all."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vod_engine.base.errors import InputError
from vod_engine.base.names import free_name


def cannot_write(path: Path, error: OSError) -> InputError:
    advice = "Choose a folder that you can write to and that has room."
    if isinstance(error, PermissionError) and os.path.isfile(path):  # noqa: PTH113
        advice = "If another program, such as Excel, has that file open, close it and try again."
    return InputError(f"Cannot write {path}: {error.strerror or error}. {advice}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft beside `path`, which takes its place once the block has filled it."""
    draft = path.with_name(f".{secrets.token_hex(4)}.part{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    except OSError as error:
        raise cannot_write(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def free_path(path: Path) -> Path:
    """`path`, or else the first of name-2, name-3 and so on that nothing has."""
    return path.with_stem(free_name(path.stem, lambda stem: os.path.lexists(path.with_stem(stem))))


def write_text(text: str, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")


def digest_of(path: Path) -> str:
    """Tells whether a file has changed. Empty if it cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
