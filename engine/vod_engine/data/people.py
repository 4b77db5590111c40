"""Who played each game and who was strong, and its lab session and part."""

from dataclasses import dataclass, field

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import counted
from vod_engine.data.column import Column, stack
from vod_engine.data.entries import Entries
from vod_engine.data.layouts import OTREE, OWN, stated_conditions
from vod_engine.data.numbering import count, firsts, is_constant, totals
from vod_engine.data.played import persons
from vod_engine.data.roles import SPLIT
from vod_engine.data.wide import ROW_MADE
from vod_engine.data.words import MISSING_WORDS, NAMES, NO, PERSONS, YES, key
from vod_engine.games.payoffs import PLAYERS

MAX_PART = 10**6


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
    if stated_conditions(entries.table):
        marked &= entries.round == entries.span[0][entries.game]  # the rules say how it moves on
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
    if table.layout in OTREE or roles.player == ROW_MADE:
        return [()] * count(entries.game)
    column = table.columns.get("name", entries.player) if table.layout == OWN else entries.player
    seats = range(1, int(PLAYERS.high) + 1)
    plain = [tuple(f"{word} {seat}" for seat in seats) for word in ("Player", "column")]
    groups = (
        tuple(f"Player {name}" if name.isdecimal() else name for name in own)
        for own in entries.by_seat(column)
    )
    return [() if "" in own or own in (p[: len(own)] for p in plain) else own for own in groups]


@dataclass(eq=False)
class People:
    """Hands out the anonymous numbers of one import. An id holds within its lab session."""

    several_tables: bool
    numbers: dict[tuple[str, str], int] = field(default_factory=dict)

    def number(self, session: str, name: str) -> int:
        return self.numbers.setdefault((session, name.casefold()), len(self.numbers) + 1)


def _parts(entries: Entries, name: str, sessions: list[str]) -> list[int | None]:
    """A file's own numbers from 1 stay. Anything else is counted through in each session."""
    import pandas as pd

    column = entries.table.columns[name].take(firsts(entries.game))
    parts = pd.Series(column.order).where(column.filled)
    # z-Tree numbers its quizzes and questionnaires too.
    own = key(name) in NAMES["part"] or not entries.table.layout
    if not (own and parts.dropna().between(1, MAX_PART).all()):
        parts = pd.Series(column.order).groupby(sessions).rank(method="dense")
    return [int(part) or None for part in parts.fillna(0)]


def _regrouped_parts(entries: Entries, members: list[tuple[int, ...]]) -> list[int | None]:
    """Where rounds run on while groups change, a game's part is one past its people's last."""
    parts: list[int | None] = [None] * len(members)
    played: dict[int, int] = {}
    for game in np.argsort(entries.span[0], kind="stable").tolist():
        if members[game]:
            parts[game] = part = 1 + max(played.get(person, 0) for person in members[game])
            played |= dict.fromkeys(members[game], part)
    return parts


def _ids(entries: Entries) -> Column | None:
    """What the file calls each row's person. None if it only names seats."""
    roles = entries.roles
    if roles.person:
        return entries.table.columns[roles.person]
    if entries.table.layout == OWN or roles.player == ROW_MADE:
        return None
    many = len(entries.player.tally) > entries.sizes.max()
    are_people = many or (key(str(roles.player)) in PERSONS and persons(entries)[1])
    return entries.player if are_people else None


def origins(
    entries: Entries, order: Array, people: People
) -> tuple[list[str], list[int | None], list[tuple[int, ...]]]:
    """Each game's session, part and people. People are numbered in the games' `order`."""
    roles, table = entries.roles, entries.table
    # Group numbers may start again in parts and arms too.
    names = [n for n in roles.columns_of("session") if key(n) not in NAMES["part"] + NAMES["game"]]
    unnamed = table.name if people.several_tables else ""
    sessions = [own if names else unnamed for own in entries.by_game(names)]
    members: list[tuple[int, ...]] = [()] * len(sessions)
    if ids := _ids(entries):
        # Our own numbers are anonymous already.
        keep = table.layout == OWN and not people.several_tables
        keep = keep and all(name.isdecimal() and len(name) < 10 for name in ids.tally)
        seated = entries.by_seat(ids)
        for game in order.tolist():
            own = seated[game]
            if len({name.casefold() for name in own} - MISSING_WORDS) == len(own):
                members[game] = tuple(
                    int(name) if keep else people.number(sessions[game], name) for name in own
                )
    if roles.part:
        return sessions, _parts(entries, roles.part, sessions), members
    if roles.regrouped == SPLIT:
        return sessions, _regrouped_parts(entries, members), members
    return sessions, [None] * len(sessions), members
