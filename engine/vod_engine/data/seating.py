"""What each game's players are called, and which of them is strong."""

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import counted
from vod_engine.data.column import Column, stack
from vod_engine.data.entries import Entries
from vod_engine.data.layouts import OTREE, OWN
from vod_engine.data.numbering import count, is_constant, totals
from vod_engine.data.wide import PLAYER_MADE
from vod_engine.data.words import NO, YES
from vod_engine.games.game import PLAYERS


def strong_seats(entries: Entries, notes: list[str]) -> list[int | None]:
    if not entries.roles.strong:
        return [None] * count(entries.game)
    column = entries.table.columns[entries.roles.strong]
    unclear = column.filled & ~column.among(NO | {"weak", "none"})
    marked = column.among(YES | {"strong", "x"})
    # A column that is the same for the whole group names the player, and does not mark one.
    if is_constant(column.codes, entries.meeting):
        marked = _names_the_player(entries, column)
        unclear &= totals(marked, entries.game) == 0
    else:
        # Beside a 2, a 1 is as unclear as the 2.
        unclear &= ~marked & ~column.among(["strong"]).any()
    entries.table.refuse(
        unclear, entries.roles.strong, "which is unclear. Mark the strong player with 1 and the "
        "others with 0, or name the strong player in every row.",
    )  # fmt: skip
    seats = np.zeros((count(entries.game), int(PLAYERS.high)), bool)
    seats[entries.game[marked], entries.seat[marked]] = True
    if several := int((seats.sum(axis=1) > 1).sum()):
        notes.append(
            f"Several players are marked strong in {counted(several, 'game')}, so none is."
        )
    return sole_seats(seats)


def sole_seats(flags: Array) -> list[int | None]:
    """From flags by game and seat: the seat that has its game's only flag."""
    found = zip(flags.argmax(axis=1).tolist(), flags.sum(axis=1).tolist(), strict=True)
    return [seat if marks == 1 else None for seat, marks in found]


def _names_the_player(entries: Entries, column: Column) -> Array:
    by_name = np.equal(*np.split(stack([column, entries.player]).codes, 2))
    by_seat = column.order == entries.seat + 1
    return np.asarray(np.where(totals(by_name, entries.game) > 0, by_name, by_seat))


def player_names(entries: Entries) -> list[tuple[str, ...]]:
    """Empty where they are only the seat numbers. oTree's participant codes are not kept."""
    table, roles = entries.table, entries.roles
    if table.layout in OTREE or (roles.rounds and roles.player == PLAYER_MADE):
        return [()] * count(entries.game)
    column = table.columns.get("name", entries.player) if table.layout == OWN else entries.player
    seats = range(1, int(PLAYERS.high) + 1)
    plain = [tuple(f"{word} {seat}" for seat in seats) for word in ("Player", "column")]
    groups = (
        tuple(f"Player {name}" if name.isdecimal() else name for name in own)
        for own in entries.by_seat(column)
    )
    return [() if "" in own or own in (p[: len(own)] for p in plain) else own for own in groups]
