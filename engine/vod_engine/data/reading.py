"""From files to tables. A file's content, not its extension, gives its format."""

import codecs
import re
from collections.abc import Iterable
from pathlib import Path

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.base.text import encoding_of
from vod_engine.data.layouts import recognise_layout
from vod_engine.data.limits import MAX_BYTES, check_bytes, unwatched
from vod_engine.data.statistics import SPSS, STATA, read_statistics
from vod_engine.data.table import Table
from vod_engine.data.text import not_text, read_text
from vod_engine.data.workbook import OLD_WORKBOOK, ZIP, read_workbook

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".dta", ".sav", ".zsav")
"""The usual endings of the files that can be read."""
# R saves with gzip, bzip2, xz or zstd, or without compressing.
R_DATA = re.compile(
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|RD[ABX]\d\r?\n|X\n\0|A\r?\n[23]\r?\n\d{6}"
)


def read_files(
    paths: Iterable[Path | str], progress: Progress | None = None, encoding: str | None = None
) -> list[Table]:
    """A table for each of `paths`, or for each sheet of a workbook.

    `progress` is told the bytes read. `encoding` is that of text files, if not to be recognised.
    """
    files = [Path(path) for path in paths]
    if len({path.absolute() for path in files}) < len(files):
        raise InputError("A file is given twice, so its games would count twice. Give it once.")
    tables: list[Table] = []
    try:
        sizes = [path.stat().st_size for path in files]
        check_bytes(files[0].name if len(files) == 1 else "The set of files", sum(sizes))
        for number, path in enumerate(files):

            def report(done: int, total: int, number: int = number) -> None:
                so_far = sum(sizes[:number]) + sizes[number] * done // total
                (progress or unwatched)(so_far, sum(sizes))

            namesakes = sum(other.name == path.name for other in files) > 1
            name = f"{path.parent.name}/{path.name}" if namesakes else path.name
            with path.open("rb") as file:
                data = file.read(sizes[number] or MAX_BYTES + 1)
            tables += read_bytes(data, name, report, encoding)
    except OSError as error:
        raise InputError(
            f"Cannot read {error.filename}: {error.strerror}. Check the path."
        ) from error
    return tables


def read_bytes(
    data: bytes, name: str, progress: Progress | None = None, encoding: str | None = None
) -> list[Table]:
    """The tables in a file's `data`, called `name`. `progress` and `encoding` are as for files."""
    check_bytes(name, len(data))
    if data.startswith((ZIP, OLD_WORKBOOK)):
        return read_workbook(name, data, progress or unwatched)
    if STATA.match(data) or data.startswith(SPSS):
        return [recognise_layout(read_statistics(name, data, progress or unwatched))]
    if R_DATA.match(data):
        raise InputError(
            f"{name} is an R file (.rds, .RData) or another compressed file, which is not read. "
            'In R, save the table with write.csv(games, "games.csv"). Unpack any other file first.'
        )
    try:
        codec = encoding or encoding_of(data) or "utf-8"
        text = data.decode(codec)
    except LookupError as error:
        raise InputError(f"Unknown encoding {codec!r}. Give one such as windows-1250.") from error
    except UnicodeError as error:
        raise not_text(name) from error
    table = read_text(text, name, progress)
    if not (encoding or codec.lower().startswith("utf") or data.isascii()):
        table = table.noting(
            f"Took the text's encoding for {codecs.lookup(codec).name.replace('cp', 'Windows-')}. "
            "If names look wrong, as Czech or Polish ones will, save the file as CSV UTF-8, or "
            "give vod analyse a flag such as --encoding windows-1250."
        )
    return [table]
