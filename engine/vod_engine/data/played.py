"""Keeps the games that people played, and refuses what cannot be a game."""

from dataclasses import replace

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError, counted
from vod_engine.data.entries import Entries
from vod_engine.data.layouts import OTREE_DEMO, OWN
from vod_engine.data.limits import MAX_GAMES
from vod_engine.data.members import fix_members
from vod_engine.data.numbering import combine, count, firsts, totals
from vod_engine.data.roles import quoted
from vod_engine.data.words import YES
from vod_engine.games.game import BOT, CHOOSERS, MISSING, PERSON, PLAYERS

NOT_PEOPLE = "made by a bot or after a timeout"


def choosers(entries: Entries) -> Array:
    """Who made each choice. Only our own exports say."""
    table = entries.table
    if table.layout != OWN or "by" not in table.columns:
        return np.zeros(len(table), np.int8)
    found = np.array([table.columns["by"].among([each]) for each in CHOOSERS])
    odd = ~found.any(axis=0) & (entries.action != MISSING)
    table.refuse(odd, "by", f"which can only be {', '.join(CHOOSERS)}. Correct the cell.")
    return np.asarray(found.argmax(axis=0))


def _only_people(entries: Entries, notes: list[str]) -> Entries:
    """Stand-ins' choices become missing ones. A model's run, which has only bots, stays whole."""
    by, chosen = choosers(entries), entries.action != MISSING
    others = chosen & (by != PERSON)
    if not others.any() or (by[chosen] == BOT).all():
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
