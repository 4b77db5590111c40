"""Where each game came from: its lab session and part, its people, and who made each choice."""

from dataclasses import dataclass, field, replace

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import counted
from vod_engine.data.entries import Entries
from vod_engine.data.layouts import OWN
from vod_engine.data.roles import SPLIT, quoted
from vod_engine.data.seating import Seating
from vod_engine.data.table import Column, combine, count, firsts
from vod_engine.data.words import NAMES, PERSONS, key
from vod_engine.games.game import BOT, CHOOSERS, MISSING, PERSON

NOT_PEOPLE = "made by a bot or after a timeout"
MAX_PART = 10**6


@dataclass(eq=False)
class People:
    """Hands out the anonymous numbers of one import. An id holds within its lab session."""

    several_tables: bool
    numbers: dict[tuple[str, str], int] = field(default_factory=dict)

    def number(self, session: str, name: str) -> int:
        return self.numbers.setdefault((session, name.casefold()), len(self.numbers) + 1)


def choosers(entries: Entries) -> Array:
    """Who made each choice. Only our own exports say."""
    if entries.table.layout != OWN or "by" not in entries.table.columns:
        return np.zeros(len(entries.row), np.int8)
    column = entries.column("by")
    if (odd := ~column.among(CHOOSERS) & (entries.action != MISSING)).any():
        raise entries.error(
            f"row {entries.line(int(odd.argmax()))} has {quoted(column[odd.argmax()])} in column "
            f"'by', which can only be {', '.join(CHOOSERS)}. Correct the cell."
        )
    return np.asarray(np.argmax([column.among([each]) for each in CHOOSERS], axis=0), np.int8)


def only_people(entries: Entries, notes: list[str]) -> Entries:
    """Stand-ins' choices become missing ones. A model's run, which has only bots, stays whole."""
    by, chosen = choosers(entries), entries.action != MISSING
    others = chosen & (by != PERSON)
    if not others.any() or (by[chosen] == BOT).all():
        return entries
    notes.append(f"Left out {counted(int(others.sum()), 'choice')} {NOT_PEOPLE}, as missing.")
    return replace(entries, action=np.where(others, MISSING, entries.action).astype(np.int8))


def _sessions(entries: Entries, people: People) -> list[str]:
    """Of the columns in which group numbers start again, those that are not parts or arms."""
    table, at = entries.table, entries.row[firsts(entries.game)]
    names = entries.roles.columns_of("session")
    columns = [table.columns[n] for n in names if key(n) not in NAMES["part"] + NAMES["game"]]
    if not columns:
        return [table.name * people.several_tables] * len(at)
    texts = ([column.values[code] for code in column.codes[at].tolist()] for column in columns)
    return [" / ".join(own) for own in zip(*texts, strict=True)]


def _parts(entries: Entries, sessions: list[str]) -> list[int | None]:
    """A file's own numbers from 1 stay. Anything else is counted through in each session."""
    if not entries.roles.part:
        return [None] * len(sessions)
    column = entries.column(entries.roles.part).take(firsts(entries.game))
    ranks, filled = column.order.tolist(), column.filled.tolist()
    # z-Tree numbers its quizzes and questionnaires too.
    own = key(entries.roles.part) in NAMES["part"] or not entries.table.layout
    if own and all(0 < rank <= MAX_PART for rank, ok in zip(ranks, filled, strict=True) if ok):
        return [rank if ok else None for rank, ok in zip(ranks, filled, strict=True)]
    seen: dict[str, dict[int, int]] = {}
    for rank, session in sorted(set(zip(ranks, sessions, strict=True))):
        earlier = seen.setdefault(session, {})
        earlier[rank] = len(earlier) + 1
    return [seen[session][rank] for rank, session in zip(ranks, sessions, strict=True)]


def _ids(entries: Entries, seating: Seating) -> Column | None:
    """For each seat of each game, what the file calls its person. None if it only names seats."""
    roles = entries.roles
    if roles.person:
        return entries.column(roles.person).take(seating.entry)
    ids = Column(entries.player[seating.entry], entries.player_names)
    if entries.table.layout == OWN:
        return None
    if len(np.unique(ids.codes)) > np.diff(seating.starts).max():
        return ids
    if key(roles.player or "") in PERSONS:
        # Seat numbers recur in every group, while a person is in one group at a time.
        scope = entries.table.combine(*roles.scope)[entries.row]
        turns = combine(scope, entries.player, entries.round - entries.round.min())
        return ids if count(turns) == len(turns) else None
    return None


def _regrouped_parts(entries: Entries, members: list[tuple[int, ...]]) -> list[int | None]:
    """Where rounds run on while groups change, a game's part is one past its people's last."""
    parts: list[int | None] = [None] * len(members)
    played: dict[int, int] = {}
    for game in np.argsort(entries.span()[0], kind="stable").tolist():
        if members[game]:
            parts[game] = part = 1 + max(played.get(person, 0) for person in members[game])
            played |= dict.fromkeys(members[game], part)
    return parts


def origins(
    entries: Entries, seating: Seating, order: Array, people: People
) -> tuple[list[str], list[int | None], list[tuple[int, ...]]]:
    """Each game's session, part and people. People are numbered in the games' `order`."""
    sessions = _sessions(entries, people)
    members: list[tuple[int, ...]] = [()] * len(sessions)
    if (ids := _ids(entries, seating)) is not None:
        names = np.where(ids.filled, np.array(ids.values, object)[ids.codes], "").tolist()
        # Our own numbers are anonymous already.
        keep = entries.table.layout == OWN and not people.several_tables
        keep = keep and all(name.isdecimal() and len(name) < 10 for name in ids.tally)
        for game in order.tolist():
            own = names[seating.starts[game] : seating.starts[game + 1]]
            if all(own) and len(set(own)) == len(own):
                members[game] = tuple(
                    int(name) if keep else people.number(sessions[game], name) for name in own
                )
    if entries.roles.regrouped == SPLIT and not entries.roles.part:
        return sessions, _regrouped_parts(entries, members), members
    return sessions, _parts(entries, sessions), members
