"""Text from a file or the clipboard: a table, or a typed sequence."""

import csv
import re

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.data.delimited import read_delimited, sniff_head
from vod_engine.data.layouts import recognise_layout
from vod_engine.data.limits import check_bytes, check_size, unwatched
from vod_engine.data.sequence import is_sequence, read_sequence
from vod_engine.data.table import Table
from vod_engine.data.ztree import is_ztree, read_ztree

MARKUP = re.compile(r"\A\s*(<[?!a-z][^<>]*>\s*<|MIME-Version:)|^\s*<table\b", re.I | re.M)


def not_text(name: str) -> InputError:
    return InputError(
        f"{name} is text in an encoding that is not recognised, or else not a text, workbook, "
        "Stata or SPSS file. Save it as CSV UTF-8."
    )


def read_text(text: str, name: str = "Pasted text", progress: Progress | None = None) -> Table:
    """The table in `text`, as a spreadsheet copies it, or a typed sequence.

    Messages call it `name`, and `progress` is told how much has been read.
    """
    from pandas.errors import EmptyDataError, ParserError

    check_bytes(name, len(text))
    # Each of the files that were joined into this one may have left a byte order mark.
    text = text.replace("\ufeff", "")
    if not text or text.isspace():
        raise InputError(f"{name} is empty. Export or copy the data again.")
    if "\0" in text:
        raise not_text(name)
    if MARKUP.search(text[:10_000]):
        raise InputError(
            f"{name} is a web page (HTML) or XML, whatever its name says. "
            "Open it in a spreadsheet, and save it as xlsx or CSV."
        )
    check_size(name, text.count("\n") - 1)
    if is_sequence(text[:10_000]) and is_sequence(text):
        return read_sequence(text, name=name)
    data, progress = text.encode(errors="replace"), progress or unwatched
    try:
        separator, head = sniff_head(data)
        if is_ztree(head):
            return read_ztree(name, data, separator, progress)
        return recognise_layout(read_delimited(name, data, separator, head, progress))
    except (csv.Error, EmptyDataError, ParserError) as error:
        raise InputError(
            f"{name} is not a regular table: {str(error).strip()}. Look for an unclosed quote."
        ) from error
