"""Turns placed decisions into games."""

from collections.abc import Sequence

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import counted
from vod_engine.data.entries import Entries, check_duplicates
from vod_engine.data.layouts import OTREE_DEMO, OWN
from vod_engine.data.limits import MAX_ROWS
from vod_engine.data.members import fix_members
from vod_engine.data.people import People, choosers, origins
from vod_engine.data.seating import Seating, player_names
from vod_engine.data.table import combine, count, firsts
from vod_engine.data.words import YES
from vod_engine.games.game import BOT, MISSING, PERSON, PLAYERS, Game

MAX_GAMES = 200_000
MAX_CHOICES = 4 * MAX_ROWS


def played_entries(entries: Entries, notes: list[str]) -> Entries:
    """Checked, and without unplayed rounds, unplayed games and demos."""
    games = count(entries.game)
    if games:
        meeting = combine(entries.game, entries.round - entries.round.min())
        entries = entries.take((np.bincount(meeting, entries.action != MISSING) > 0)[meeting])
    unplayed = games - count(entries.game)
    if count(entries.game) and OTREE_DEMO in entries.table.columns:
        real = entries.take(~entries.column(OTREE_DEMO).among(YES))
        if 0 < count(real.game) < count(entries.game):
            demos = count(entries.game) - count(real.game)
            notes.append(f"Left out {counted(demos, 'game')} played in demo sessions.")
            entries = real
    if count(entries.game):
        check_duplicates(entries)
        entries = fix_members(entries)
        size = np.bincount(entries.game[firsts(combine(entries.game, entries.player))])
        _check_sizes(entries, size)
        meeting = combine(entries.game, entries.round - entries.round.min())
        complete = np.bincount(meeting, entries.action != MISSING)[meeting] == size[entries.game]
        played = np.bincount(entries.game, complete) > 0
        unplayed += int((~played).sum())
        entries = entries.take(played[entries.game])
    if unplayed:
        notes.append(
            f"Left out {counted(unplayed, 'unplayed game')}, with no round in which everyone chose."
        )
    return entries


def _check_sizes(entries: Entries, size: Array) -> None:
    odd = (size < PLAYERS.low) | (size > PLAYERS.high)
    if odd.any():
        entry = firsts(entries.game)[odd.argmax()]
        raise entries.error(
            f"{entries.game_name(entry)} (row {entries.line(entry)}) has "
            f"{counted(size[odd.argmax()], 'player')}, but a group has {PLAYERS.low} to "
            f"{PLAYERS.high}. Correct the rows, or choose other game and player columns."
        )
    if len(size) > MAX_GAMES:
        raise entries.error(f"it is past the limit of {MAX_GAMES:,} games. Analyse it in parts.")


def _by_round_and_seat(entries: Entries, seating: Seating, values: Array, gap: int) -> list[Array]:
    first, last = entries.span()
    size = np.diff(seating.starts)
    ends = np.cumsum((last - first + 1) * size)
    if ends[-1] > min(MAX_CHOICES, 100 * len(entries.game) + 10_000):
        worst = (last - first).argmax()
        entry = int(((entries.game == worst) & (entries.round == last[worst])).argmax())
        raise entries.error(
            f"{entries.game_name(entry)} runs from round {first[worst]} to {last[worst]} "
            f"(row {entries.line(entry)}), with few rounds between. Number the rounds 1, 2, 3."
        )
    starts, game = np.append(0, ends[:-1]), entries.game
    cells = np.full(ends[-1], gap, np.int8)
    cells[starts[game] + (entries.round - first[game]) * size[game] + seating.seat] = values
    bounds = zip(starts.tolist(), ends.tolist(), size.tolist(), strict=True)
    return [cells[start:end].reshape(-1, players) for start, end, players in bounds]


def _labels(entries: Entries) -> tuple[list[str], Array]:
    """Each game's name in its source, and the order in which to list the games."""
    roles, table, at = entries.roles, entries.table, firsts(entries.game)
    row, (first, last) = entries.row[at], entries.span()
    names = list(roles.columns_of("game"))
    # Session columns are named only where they are needed, or where they identify the session.
    for name in reversed((*roles.scope, *roles.columns_of("condition"))):
        told = len(np.unique(table.combine(*names)[row]))
        if name == "session.code" or len(np.unique(table.combine(name, *names)[row])) > told:
            names.insert(0, name)
    columns = [table.columns[name].take(row) for name in names]
    order = np.lexsort((first, *(column.order for column in reversed(columns))))
    if table.layout == OWN and "source" in table.columns:
        columns = [table.columns["source"].take(row)]
    parts = [[column.values[code] for code in column.codes.tolist()] for column in columns]
    labels = [" / ".join(own) for own in zip(*parts, strict=True)] or [""] * len(at)
    if len(set(labels)) < len(labels) and table.layout != OWN:
        spans = zip(labels, first.tolist(), last.tolist(), strict=True)
        labels = [f"{label}, rounds {low}–{high}" for label, low, high in spans]
    return labels, order


def build_games(
    entries: Entries, seating: Seating, strong: Sequence[int | None], people: People
) -> list[Game]:
    """Each condition is still called what the table calls it."""
    labels, order = _labels(entries)
    actions = _by_round_and_seat(entries, seating, entries.action, MISSING)
    by: Sequence[Array | None] = [None] * len(actions)
    if (who := choosers(entries)).any():
        by = _by_round_and_seat(entries, seating, who, BOT if (who == BOT).all() else PERSON)
    parts = zip(
        actions, entries.conditions(), labels, strong, player_names(entries, seating),
        *origins(entries, seating, order, people), by, strict=True,
    )  # fmt: skip
    games = [Game(*own) for own in parts]
    return [games[number] for number in order.tolist()]
