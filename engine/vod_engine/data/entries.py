"""A table with one row a decision, each placed in a game, a round and a seat."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.data.column import EMPTY, Column
from vod_engine.data.layouts import OTREE_SEAT, OWN
from vod_engine.data.numbering import combine, count, firsts, places, totals
from vod_engine.data.roles import Roles, quoted
from vod_engine.data.table import Table
from vod_engine.data.words import NAMES
from vod_engine.games.game import DEFECT, MISSING, VOLUNTEER

ROUND = re.compile(rf"(?:(?:r|t|{'|'.join(NAMES['round'])})[ _]?)?(-?\d{{1,9}})\.?", re.IGNORECASE)
NO_ROUND = -(2**40)


@dataclass(frozen=True, eq=False)
class Entries:
    """Its arrays have a value for each of the table's rows, unless they say otherwise."""

    table: Table
    roles: Roles
    game: Array
    """Numbered as `combine` does."""
    round: Array
    action: Array

    def take(self, wanted: Array) -> "Entries":
        if wanted.all():
            return self
        game, round, action = combine(self.game[wanted]), self.round[wanted], self.action[wanted]
        return replace(self, table=self.table.take(wanted), game=game, round=round, action=action)

    @property
    def player(self) -> Column:
        return self.table.columns[str(self.roles.player)]

    def in_round(self, codes: Array) -> Array:
        return combine(codes, self.round - self.round.min(initial=0))

    @cached_property
    def meeting(self) -> Array:
        """A number for each round of each game."""
        return self.in_round(self.game)

    @cached_property
    def member(self) -> Array:
        """A number for each player of each game."""
        return combine(self.game, self.player.codes)

    @cached_property
    def sizes(self) -> Array:
        """By game."""
        return np.bincount(self.game[firsts(self.member)])

    @cached_property
    def complete(self) -> Array:
        """Flags the rounds in which everyone chose."""
        return np.asarray(totals(self.action != MISSING, self.meeting) == self.sizes[self.game])

    @cached_property
    def span(self) -> tuple[Array, Array]:
        """By game: its first and last round."""
        first, last = np.full(count(self.game), -NO_ROUND), np.full(count(self.game), NO_ROUND)
        np.minimum.at(first, self.game, self.round)
        np.maximum.at(last, self.game, self.round)
        return first, last

    @cached_property
    def seated(self) -> Array:
        """A row of each member, by game and then by seat."""
        rows = firsts(self.member)
        by = self.table.columns.get(OTREE_SEAT, self.player).take(rows)
        rank = by.codes if self.roles.players else by.order
        return rows[np.lexsort((rank, self.game[rows]))]

    @cached_property
    def seat(self) -> Array:
        return places(self.game[self.seated])[self.member[self.seated].argsort()][self.member]

    def by_seat(self, column: Column) -> list[list[str]]:
        """By game: what the column says of each seat."""
        texts = column.take(self.seated).texts()
        return [texts[a:b] for a, b in pairwise([0, *self.sizes.cumsum().tolist()])]

    def by_game(self, names: Sequence[str]) -> list[str]:
        """By game: what these columns say in its first row."""
        columns = [self.table.columns[name].take(firsts(self.game)).texts() for name in names]
        return [" / ".join(own) for own in zip(*columns, strict=True)] or [""] * count(self.game)

    def game_name(self, row: int) -> str:
        cells = (f"{name} {quoted(self.table.columns[name][row])}" for name in self.roles.group)
        return f"the game with {', '.join(cells)}" if self.roles.group else "the game"

    def place(self, row: int) -> str:
        return f"round {self.round[row]} of {self.game_name(row)}"


def _round_numbers(column: Column) -> Array:
    return column.mapped(
        int(m[1]) if (m := ROUND.fullmatch(v)) else NO_ROUND for v in column.values
    )


def _placed_rows(table: Table, roles: Roles) -> Table:
    """Without rows that have no place and no decision, such as remarks."""
    decided, placed = table.columns[str(roles.decision)].filled, np.ones(len(table), bool)
    # Our own exports leave the session and the part empty where they are not known.
    for role in ("game", "round", "player", *("session", "part") * (table.layout != OWN)):
        for name in roles.columns_of(role):
            column = table.columns[name]
            known = column.filled if role in ("game", "round") else column.codes != EMPTY
            advice = f"so its decision has no {role}. Fill in the cell, or delete the row."
            table.refuse(decided & ~known, name, advice)
            if role == "round":
                known = _round_numbers(column) != NO_ROUND
                table.refuse(decided & ~known, name, "but a round is a whole number. Correct it.")
            placed &= known
    return table.take(placed)


def _with_conditions(table: Table, roles: Roles, name: str) -> Table:
    """Naming a group's condition in one of its rows is enough, unless it has several."""
    game, column = table.combine(*roles.scope, roles.game), table.columns[name]
    rows = np.zeros(count(game), np.int64)
    named = column.codes != EMPTY
    rows[game] = np.arange(len(table))
    rows[game[named]] = np.flatnonzero(named)
    if (column.codes[rows[game]] == column.codes)[named].all():
        return table.with_columns({name: column.take(rows[game])})
    table.refuse(~named, name, "and groups have several conditions. Fill in the cell.")
    return table


def read_entries(table: Table, roles: Roles, volunteers: Sequence[str]) -> Entries:
    table = _placed_rows(table, roles)
    if roles.condition:
        table = _with_conditions(table, roles, roles.condition)
    game, chose = table.combine(*roles.group), table.columns[str(roles.decision)]
    if roles.round:
        round = _round_numbers(table.columns[roles.round])
    else:
        round = places(combine(game, table.combine(roles.player))) + 1
    action = np.where(chose.among(value.casefold() for value in volunteers), VOLUNTEER, DEFECT)
    entries = Entries(table, roles, game, round, np.where(chose.filled, action, MISSING))
    if not roles.players:
        return entries
    # A column that is empty throughout a game is not one of its players.
    plays = totals(chose.filled, entries.member) > 0
    return entries.take(plays | (totals(chose.filled, game) == 0))
