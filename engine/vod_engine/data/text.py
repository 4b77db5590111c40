"""Text from a file or the clipboard: a table, or a typed sequence."""

import csv
import re

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.data.delimited import Text, read_delimited
from vod_engine.data.layouts import recognise_layout
from vod_engine.data.limits import check_bytes, check_size, unwatched
from vod_engine.data.sequence import is_sequence, read_sequence
from vod_engine.data.table import Table

MARKUP = re.compile(r"\A\s*(<[?!a-z][^<>]*>\s*<|MIME-Version:)|^\s*<table\b", re.I | re.M)


def read_text(text: str, name: str = "Pasted text", progress: Progress | None = None) -> Table:
    """The table in `text`, as a spreadsheet copies it, or a typed sequence.

    Messages call it `name`, and `progress` is told how much has been read.
    """
    check_bytes(name, len(text))
    return read_encoded(Text(name, text.encode(errors="replace"), "utf_8_sig"), progress)


def not_text(name: str) -> InputError:
    return InputError(
        f"{name} is text in an encoding that is not recognised, or else not a text, workbook, "
        "Stata or SPSS file. Save it as CSV UTF-8."
    )


def read_encoded(text: Text, progress: Progress | None) -> Table:
    from pandas.errors import EmptyDataError, ParserError

    try:
        lines, breaks, blank, typed = text.lines(), 0, True, True
        while piece := lines.read(1_000_000):
            if "\0" in piece:
                raise not_text(text.name)
            if not breaks and MARKUP.search(piece[:10_000]):
                raise InputError(
                    f"{text.name} is a web page (HTML) or XML, whatever its name says. "
                    "Open it in a spreadsheet, and save it as xlsx or CSV."
                )
            breaks += piece.count("\n")
            check_size(text.name, breaks - 1)
            blank, typed = blank and piece.isspace(), typed and is_sequence(piece)
        if blank:
            raise InputError(f"{text.name} is empty. Export or copy the data again.")
        if typed:
            return read_sequence(text.lines().read(), name=text.name)
        return recognise_layout(read_delimited(text, progress or unwatched))
    except UnicodeError as error:
        raise not_text(text.name) from error
    except (csv.Error, EmptyDataError, ParserError) as error:
        raise InputError(
            f"{text.name} is not a regular table: {str(error).strip()}. Look for an unclosed quote."
        ) from error
