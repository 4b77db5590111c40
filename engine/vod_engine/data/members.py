"""A repeated game is a fixed set of players. This finds the groups that are not."""

from dataclasses import replace

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.data.entries import Entries
from vod_engine.data.numbering import combine, count, firsts, is_constant
from vod_engine.data.questions import OpenQuestion
from vod_engine.data.roles import SPLIT, listed


def persons(entries: Entries) -> tuple[Array, bool]:
    """A number for each id in each part of a session, and whether the ids stand for people.

    Seat numbers recur in every group, while a person is in one group at a time.
    """
    person = entries.table.combine(*entries.roles.scope, entries.roles.player)
    return person, count(entries.in_round(person)) == len(person)


def fix_members(entries: Entries) -> Entries:
    """The entries with each game one set of players, whatever number its group had in a round."""
    game_of = entries.game[firsts(entries.meeting)]
    full = np.bincount(entries.meeting) == entries.sizes[game_of]
    if full.all():
        return entries
    person, are_people = persons(entries)
    changing = np.bincount(game_of, full) == 0
    if are_people:
        changing |= _share_a_person(entries, person)
    if not changing.any():
        return entries
    company = _company(entries.meeting, person)[entries.meeting]
    if not (are_people and is_constant(company, person)) and entries.roles.regrouped != SPLIT:
        raise _question(entries, company, changing)
    condition = entries.table.combine(entries.roles.condition)
    by_company = combine(company, condition if are_people else entries.game)
    moved = changing[entries.game]
    return replace(entries, game=combine(moved, np.where(moved, by_company, entries.game)))


def _share_a_person(entries: Entries, person: Array) -> Array:
    """Flags the games with a member who is in another game before this one has ended."""
    (first, last), rows = entries.span, firsts(entries.member)
    rows = rows[np.lexsort((first[entries.game[rows]], person[rows]))]
    who, game = person[rows], entries.game[rows]
    overlap = (who[1:] == who[:-1]) & (first[game[1:]] <= last[game[:-1]])
    return np.isin(np.arange(len(first)), [game[1:][overlap], game[:-1][overlap]])


def _company(meeting: Array, person: Array) -> Array:
    """A number for each meeting's set of people, from the sum of their random 64-bit tokens."""
    tokens = np.random.default_rng(0).integers(2**64, size=count(person), dtype=np.uint64)
    sums = np.zeros(count(meeting), np.uint64)
    np.add.at(sums, meeting, tokens[person])
    return np.unique(sums, return_inverse=True)[1]


def _question(entries: Entries, company: Array, changing: Array) -> OpenQuestion:
    order = np.lexsort((entries.round, entries.game))
    order = order[changing[entries.game[order]]]
    step = int(((np.diff(entries.game[order]) == 0) & (np.diff(company[order]) != 0)).argmax())
    rows, roles = order[step : step + 2], entries.roles
    before, after = (
        listed(entries.player.take(entries.meeting == own).texts()) for own in entries.meeting[rows]
    )
    return OpenQuestion(
        entries.table, roles, "regrouped", [SPLIT],
        f"the group changes members in {entries.place(rows[1])} "
        f"(row {entries.table.rows[rows[1]]}): {before} become {after}. A repeated game needs a "
        "fixed group. Correct the rows, or have each set of members read as a game of its own.",
        [*roles.columns_of("game"), *roles.columns_of("player")],
    )  # fmt: skip
