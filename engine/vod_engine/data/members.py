"""A repeated game is a fixed set of players. This finds the groups that are not."""

from dataclasses import replace

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.data.entries import Entries
from vod_engine.data.questions import OpenQuestion
from vod_engine.data.roles import SPLIT, listed
from vod_engine.data.table import combine, count, firsts, is_constant


def fix_members(entries: Entries) -> Entries:
    """The entries with each game one set of players, whatever number its group had in a round."""
    if entries.roles.players:
        return entries
    round = entries.round - entries.round.min()
    meeting, member = combine(entries.game, round), combine(entries.game, entries.player)
    size = np.bincount(entries.game[firsts(member)])
    game_of = entries.game[firsts(meeting)]
    full = np.bincount(meeting) == size[game_of]
    if full.all():
        return entries
    session = entries.table.combine(*entries.roles.scope)[entries.row]
    person = combine(session, entries.player)
    # Seat numbers recur in every group, while a person is in one group at a time.
    are_people = count(combine(person, round)) == len(person)
    changing = np.bincount(game_of, full) == 0
    if are_people:
        changing |= _share_a_person(entries, person, member)
    if not changing.any():
        return entries
    company = _company(meeting, person)[meeting]
    settled = are_people and is_constant(company, person)
    if not settled and entries.roles.regrouped != SPLIT:
        raise _question(entries, company, changing)
    condition = entries.table.combine(entries.roles.condition)[entries.row]
    by_company = combine(company, condition if are_people else entries.game)
    moved = changing[entries.game]
    return replace(entries, game=combine(moved, np.where(moved, by_company, entries.game)))


def _share_a_person(entries: Entries, person: Array, member: Array) -> Array:
    """Flags the games with a member who is in another game before this one has ended."""
    first, last = entries.span()
    who, game = person[firsts(member)], entries.game[firsts(member)]
    order = np.lexsort((first[game], who))
    who, game = who[order], game[order]
    overlap = (who[1:] == who[:-1]) & (first[game[1:]] <= last[game[:-1]])
    flags = np.zeros(len(first), bool)
    flags[game[1:][overlap]] = flags[game[:-1][overlap]] = True
    return flags


def _company(meeting: Array, person: Array) -> Array:
    """A number for each meeting's set of people, from the sum of their random 64-bit tokens."""
    tokens = np.random.default_rng(0).integers(2**64, size=count(person), dtype=np.uint64)
    sums = np.zeros(count(meeting), np.uint64)
    np.add.at(sums, meeting, tokens[person])
    return np.unique(sums, return_inverse=True)[1]


def _question(entries: Entries, company: Array, changing: Array) -> OpenQuestion:
    order = np.lexsort((entries.round, entries.game))
    order = order[changing[entries.game[order]]]
    game, company = entries.game[order], company[order]
    step = int(((game[1:] == game[:-1]) & (company[1:] != company[:-1])).argmax())
    before, after = order[step], order[step + 1]

    def members(entry: int) -> str:
        there = (entries.game == entries.game[entry]) & (entries.round == entries.round[entry])
        return listed([entries.player_names[code] for code in entries.player[there]])

    return OpenQuestion(
        entries.table, entries.roles, "regrouped", [SPLIT],
        f"the group changes members in {entries.place(after)} (row {entries.line(after)}): "
        f"{members(before)} become {members(after)}. A repeated game needs a fixed group. "
        "Correct the rows, or have each set of members read as a game of its own.",
        [*entries.roles.columns_of("game"), *entries.roles.columns_of("player")],
    )  # fmt: skip
