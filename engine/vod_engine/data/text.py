"""Text from a file or the clipboard: a table, or each round's sole volunteer as in 1112312123."""

import csv
import re

import numpy as np

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.data.column import Column
from vod_engine.data.delimited import read_delimited, sniff_head
from vod_engine.data.layouts import recognise_layout
from vod_engine.data.limits import check_bytes, check_size, unwatched
from vod_engine.data.roles import Roles
from vod_engine.data.table import Table
from vod_engine.data.ztree import is_ztree, read_ztree
from vod_engine.games.payoffs import PLAYERS

NOBODY, UNKNOWN = 0, -1
SIGNS = {"-": NOBODY, "–": NOBODY, "?": UNKNOWN}
SEATS = SIGNS | {str(seat): seat for seat in range(int(PLAYERS.high) + 1)}
MARKUP = re.compile(r"\A\s*(<[?!a-z][^<>]*>\s*<|MIME-Version:)|<table\b[^<>]*>\s*<", re.I)


def is_sequence(text: str) -> bool:
    """Several lines with separators in them are a table."""
    text = text.strip()
    if re.fullmatch(r"[-–?0-9,; \t]+", text):
        return True
    return bool(re.fullmatch(r"[-–?0-9\s]+", text)) and not re.search(r"\S[ \t]+\S", text)


def _volunteers(line: str) -> list[int]:
    words = re.findall(r"[^\s,;]+", line)
    if len(words) < 2 or not all(word in SEATS for word in words):
        words = list("".join(words))
    for round, word in enumerate(words, 1):
        if word not in SEATS:
            raise InputError(
                f"Round {round} of the sequence is {word!r}. Type the sole volunteer's number, "
                "- if there was none, or ? if it is not known."
            )
    return [SEATS[word] for word in words]


def read_sequence(text: str, players: int | None = None, name: str = "Typed sequence") -> Table:
    """A table called `name` of the games in `text`, one a line.

    The group has `players` players: by default three, or as many as the highest number needs.
    """
    check_size(name, len(text))
    games = [own for line in text.splitlines() if (own := _volunteers(line))]
    if not games:
        raise InputError("The sequence is empty. Type each round's volunteer, as in 1112312123.")
    sole = np.concatenate(games)
    size = max(int(sole.max()), 3) if players is None else int(PLAYERS.check(players))
    if sole.max() > size:
        raise InputError(f"The sequence has a player {sole.max()}, but the group has only {size}.")
    game = np.repeat(np.arange(len(games)), [len(each) for each in games])
    seats = {
        f"Player {seat}": Column.of("DC", np.where(sole == UNKNOWN, -1, sole == seat))
        for seat in range(1, size + 1)
    }
    return Table(
        name,
        {"game": Column.of(range(1, len(games) + 1), game)} | seats,
        np.arange(1, len(sole) + 1),
        "a sequence of sole volunteers",
        Roles(game="game", round="", players=tuple(seats)),
        ("A - counts as a round in which nobody volunteered.",) if NOBODY in sole else (),
    )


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
