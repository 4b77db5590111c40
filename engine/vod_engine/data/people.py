"""Where each game came from: its lab session, its part and its people."""

from dataclasses import dataclass, field

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.data.column import Column
from vod_engine.data.entries import Entries
from vod_engine.data.layouts import OWN
from vod_engine.data.members import persons
from vod_engine.data.numbering import firsts
from vod_engine.data.roles import SPLIT
from vod_engine.data.wide import PLAYER_MADE
from vod_engine.data.words import MISSING_WORDS, NAMES, PERSONS, key

MAX_PART = 10**6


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
    if entries.table.layout == OWN or (roles.rounds and roles.player == PLAYER_MADE):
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
