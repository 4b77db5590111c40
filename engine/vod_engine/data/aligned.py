"""Tables that are lined up with spaces, where a name with a space or an empty cell shifts a row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable

from vod_engine.base.errors import InputError


def cut_columns(name: str, text: Iterable[str], top: int) -> str:
    """The table under line `top` with tabs, or "" if every space already separates two cells."""
    lines = [line.rstrip() for line in text][top:]
    widths = [len(row) for row in csv.reader(lines, delimiter=" ", skipinitialspace=True)]
    odd = next((n for n, width in enumerate(widths) if width not in (0, widths[0])), None)
    if odd is None:
        return ""
    inked = 0
    for shape in {re.sub(r"[^ ]", "1", line) for line in lines if line}:
        inked |= int(shape.replace(" ", "0")[::-1], 2)
    # Columns are at least two spaces apart in every line, and words within a cell only one.
    spans = [slice(*found.span()) for found in re.finditer("1+(01+)*", f"{inked:b}"[::-1])]
    usual = Counter(filter(None, widths[1:])).most_common(1)[0][0]
    if len(spans) < 2 or len(spans) not in (widths[0], usual):
        raise InputError(
            f"{name} is separated by spaces, and its header has {widths[0]} words, but row "
            f"{top + odd + 1} has {widths[odd]}. Separate the columns with commas or tabs."
        )
    cut = io.StringIO("\n" * top)
    cut.seek(0, io.SEEK_END)
    csv.writer(cut, delimiter="\t").writerows([line[s].strip() for s in spans] for line in lines)
    return cut.getvalue()
