"""From files to tables. A file's content, not its extension, gives its format."""

import re
from collections.abc import Iterable
from pathlib import Path

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.base.text import encoding_of
from vod_engine.data.delimited import Text
from vod_engine.data.layouts import recognise_layout
from vod_engine.data.limits import MAX_BYTES, check_bytes, unwatched
from vod_engine.data.stata import read_stata
from vod_engine.data.table import Table
from vod_engine.data.text import not_text, read_encoded
from vod_engine.data.workbook import OLD_WORKBOOK, ZIP, read_workbook

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".dta")
STATA = re.compile(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01")


def read_files(paths: Iterable[Path | str], progress: Progress | None = None) -> list[Table]:
    """A table for each file, or for each sheet of games in a workbook."""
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
            tables += read_bytes(data, name, report)
    except OSError as error:
        raise InputError(
            f"Cannot read {error.filename}: {error.strerror}. Check the path."
        ) from error
    return tables


def read_bytes(data: bytes, name: str, progress: Progress | None = None) -> list[Table]:
    check_bytes(name, len(data))
    if data.startswith((ZIP, OLD_WORKBOOK)):
        return read_workbook(name, data, progress or unwatched)
    if STATA.match(data):
        return [recognise_layout(read_stata(name, data, progress or unwatched))]
    if (encoding := encoding_of(data)) is None:
        raise not_text(name)
    return [read_encoded(Text(name, data, encoding), progress)]
