"""What the readers share: limits on size, and one error for a damaged file."""

from collections.abc import Iterator
from contextlib import contextmanager

from vod_engine.base.errors import InputError

MAX_BYTES = 300_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 50_000
MAX_CELLS = 100_000_000
MAX_GAMES = 200_000


def unwatched(done: int, total: int) -> None:
    pass


def chunk_rows(columns: int) -> int:
    """Few enough that no single call keeps a window's thread waiting."""
    return min(max(500_000 // max(columns, 1), 200), 25_000)


def check_bytes(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{name} is past the limit of {MAX_BYTES // 10**6} MB. "
            "Analyse it in parts, or remove the columns that you do not need."
        )


def check_size(name: str, rows: int, columns: int = 1) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise InputError(
            f"{name} is past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. "
            "Analyse it in parts, or remove what you do not need."
        )


@contextmanager
def as_input_error(name: str, kind: str) -> Iterator[None]:
    """The libraries raise errors of every sort on a damaged file."""
    try:
        yield
    except InputError:
        raise
    except BaseException as error:
        # A panic in calamine's Rust is no Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"{name} cannot be read as {kind}: {str(error).strip()[:120]}. Save it again as CSV."
        ) from error
