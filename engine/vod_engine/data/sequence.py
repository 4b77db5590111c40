"""Typed games: each round's sole volunteer, as in 1112312123."""

import re

import numpy as np

from vod_engine.base.errors import InputError
from vod_engine.data.column import Column
from vod_engine.data.limits import check_size
from vod_engine.data.roles import Roles
from vod_engine.data.table import Table
from vod_engine.games.game import PLAYERS

NOBODY, UNKNOWN = 0, -1
SIGNS = {"-": NOBODY, "–": NOBODY, "?": UNKNOWN}
SEATS = SIGNS | {str(seat): seat for seat in range(int(PLAYERS.high) + 1)}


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
