"""Keeps the games that people played, and refuses what is no game of a fixed group."""

from dataclasses import replace

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError, counted
from vod_engine.data.entries import Entries
from vod_engine.data.layouts import OTREE_DEMO, OWN, stated_conditions
from vod_engine.data.limits import MAX_GAMES
from vod_engine.data.numbering import combine, count, firsts, is_constant, totals
from vod_engine.data.questions import OpenQuestion
from vod_engine.data.roles import SPLIT, listed, quoted
from vod_engine.data.words import YES
from vod_engine.games.game import BOT, CHOOSERS, MISSING, PERSON
from vod_engine.games.payoffs import PLAYERS, ROUNDS

NOT_PEOPLE = "made by a bot or after a timeout"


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


def choosers(entries: Entries) -> Array:
    """Who made each choice. Only our own exports say."""
    table = entries.table
    if table.layout != OWN or "by" not in table.columns:
        return np.zeros(len(table), np.int8)
    found = np.array([table.columns["by"].among([each]) for each in CHOOSERS])
    odd = ~found.any(axis=0) & (entries.action != MISSING)
    table.refuse(odd, "by", f"which can only be {', '.join(CHOOSERS)}. Correct the cell.")
    return np.asarray(found.argmax(axis=0))


def _scheduled(entries: Entries) -> Array:
    """Flags the choices that a treatment made, which are part of the game."""
    flags = np.zeros(len(entries.table), bool)
    for name, condition in stated_conditions(entries.table).items():
        if "condition" not in entries.table.columns or not len(flags):
            break
        rounds = int(min(entries.round.max(), ROUNDS.high))
        rows = entries.table.columns["condition"].among([name]) & (entries.seat < condition.players)
        rows &= (entries.round >= 1) & (entries.round <= rounds)
        flags[rows] = condition.scheduled(rounds)[entries.round[rows] - 1, entries.seat[rows]]
    return flags


def _only_people(entries: Entries, notes: list[str]) -> Entries:
    """Stand-ins' choices become missing ones. A model's run, which has only bots, stays whole."""
    by, chosen = choosers(entries), entries.action != MISSING
    others = chosen & (by != PERSON) & ~_scheduled(entries)
    if not others.any() or (by[chosen] == BOT).all():
        return entries
    if "game" not in entries.table.columns:  # rounds.csv, where learners are opponents by design
        notes.append("Played by people and learners together. The exports say who chose.")
        return entries
    notes.append(f"Left out {counted(int(others.sum()), 'choice')} {NOT_PEOPLE}, as missing.")
    return replace(entries, action=np.where(others, MISSING, entries.action))


def _check_duplicates(entries: Entries) -> None:
    cell, rows = combine(entries.meeting, entries.player.codes), entries.table.rows
    if count(cell) < len(cell):
        again = int((cell != np.arange(len(cell))).argmax())
        raise InputError(
            f"rows {rows[cell[again]]} and {rows[again]} both give the decision of player "
            f"{quoted(entries.player[again])} in {entries.place(again)}. Delete one, or choose "
            "the column that tells their games or sessions apart."
        )


def _check_sizes(entries: Entries) -> None:
    odd = (entries.sizes < PLAYERS.low) | (entries.sizes > PLAYERS.high)
    if odd.any():
        row = firsts(entries.game)[odd.argmax()]
        raise InputError(
            f"{entries.game_name(row)} (row {entries.table.rows[row]}) has "
            f"{counted(entries.sizes[odd.argmax()], 'player')}, but a group has {PLAYERS.low} to "
            f"{PLAYERS.high}. Correct the rows, or choose other game and player columns."
        )
    if count(entries.game) > MAX_GAMES:
        raise InputError(f"it is past the limit of {MAX_GAMES:,} games. Analyse it in parts.")


def played_entries(entries: Entries, notes: list[str]) -> Entries:
    """Checked, and without unplayed rounds, unplayed games and demos."""
    entries, unplayed = _only_people(entries, notes), count(entries.game)
    entries = entries.take(totals(entries.action != MISSING, entries.meeting) > 0)
    unplayed -= count(entries.game)
    if OTREE_DEMO in entries.table.columns:
        real = entries.take(~entries.table.columns[OTREE_DEMO].among(YES))
        if 0 < count(real.game) < count(entries.game):
            demos = count(entries.game) - count(real.game)
            notes.append(f"Left out {counted(demos, 'game')} played in demo sessions.")
            entries = real
    _check_duplicates(entries)
    entries = fix_members(entries)
    _check_sizes(entries)
    played = entries.take(totals(entries.complete, entries.game) > 0)
    if unplayed := unplayed + count(entries.game) - count(played.game):
        notes.append(
            f"Left out {counted(unplayed, 'unplayed game')}, with no round in which everyone chose."
        )
    return played
