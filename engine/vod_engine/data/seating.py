"""Who sits where in each game, what they are called, and which of them is strong."""

from dataclasses import dataclass

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import counted
from vod_engine.data.entries import Entries
from vod_engine.data.layouts import OTREE_ALL, OTREE_APP, OTREE_SEAT, OWN
from vod_engine.data.roles import quoted
from vod_engine.data.table import Column, combine, count, firsts, is_constant
from vod_engine.data.words import NO, YES
from vod_engine.games.game import PLAYERS


@dataclass(frozen=True, eq=False)
class Seating:
    """A row for each player of each game, by game and then by seat."""

    entry: Array
    """One of the player's entries."""
    starts: list[int]
    """Each game's first row, and the end."""
    seat: Array
    """By entry."""


def seat_players(entries: Entries) -> Seating:
    member = combine(entries.game, entries.player)
    entry = firsts(member)
    by = OTREE_SEAT if OTREE_SEAT in entries.table.columns else entries.roles.player
    rank = entries.column(by).order[entry] if by else entries.player[entry]
    order = np.lexsort((rank, entries.game[entry]))
    game = entries.game[entry[order]]
    starts = np.append(firsts(game), len(game))
    seat = np.empty(len(entry), np.int64)
    seat[order] = np.arange(len(entry)) - starts[game]
    return Seating(entry[order], starts.tolist(), seat[member])


def strong_seats(entries: Entries, seating: Seating, notes: list[str]) -> list[int | None]:
    if not entries.roles.strong:
        return [None] * count(entries.game)
    column = entries.column(entries.roles.strong)
    said = column.filled & ~column.among(NO | {"weak", "none"})
    marked = column.among(YES | {"strong", "x"})
    # A column that is the same for the whole group names the player, and does not mark one.
    if entries.roles.players or is_constant(column.codes, entries.game):
        marked = _names_the_player(entries, seating, column)
        said &= (np.bincount(entries.game, marked) == 0)[entries.game]
    elif not column.among(["strong"]).any():
        # Beside a 2, a 1 is as unclear as the 2.
        said &= ~marked
    else:
        said[:] = False
    if said.any():
        raise entries.error(
            f"row {entries.line(int(said.argmax()))} has {quoted(column[said.argmax()])} in column "
            f"{quoted(entries.roles.strong)}. Mark the strong player with 1 and the others with 0, "
            "or name the strong player in every row."
        )
    seats = np.zeros((count(entries.game), int(PLAYERS.high)), bool)
    seats[entries.game[marked], seating.seat[marked]] = True
    if several := int((seats.sum(axis=1) > 1).sum()):
        notes.append(
            f"Several players are marked strong in {counted(several, 'game')}, so none is."
        )
    found = zip(seats.argmax(axis=1).tolist(), seats.sum(axis=1).tolist(), strict=True)
    return [seat if marks == 1 else None for seat, marks in found]


def _names_the_player(entries: Entries, seating: Seating, column: Column) -> Array:
    codes = {name.casefold(): code for code, name in enumerate(entries.player_names) if name}
    named = np.array([codes.get(value.casefold(), -1) for value in column.values])[column.codes]
    by_name = named == entries.player
    by_seat = column.order == seating.seat + 1
    return np.asarray(
        np.where(np.bincount(entries.game, by_name)[entries.game] > 0, by_name, by_seat)
    )


def player_names(entries: Entries, seating: Seating) -> list[tuple[str, ...]]:
    """Empty where they are only the seat numbers. oTree's participant codes are not kept."""
    if entries.table.layout in (OTREE_APP, OTREE_ALL):
        return [()] * count(entries.game)
    column = Column(entries.player, entries.player_names)
    if entries.table.layout == OWN and "name" in entries.table.columns:
        column = entries.column("name")
    shown = [f"Player {name}" if name.isdecimal() else name for name in column.values]
    names = [shown[code] for code in column.codes[seating.entry].tolist()]
    seats = [f"Player {seat + 1}" for seat in range(int(PLAYERS.high))]
    headless = [f"column {seat + 1}" for seat in range(int(PLAYERS.high))]
    groups = (names[a:b] for a, b in zip(seating.starts, seating.starts[1:], strict=False))
    return [
        () if own in (seats[: len(own)], headless[: len(own)]) or "" in own else tuple(own)
        for own in groups
    ]
