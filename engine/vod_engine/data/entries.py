"""A table's decisions, one an entry, each placed in a game, a round and a player."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.data.choices import read_actions
from vod_engine.data.layouts import OWN
from vod_engine.data.limits import check_size
from vod_engine.data.questions import TableError
from vod_engine.data.roles import Roles, quoted
from vod_engine.data.table import ABSENT, Column, Table, combine, count, firsts, places
from vod_engine.data.words import NAMES
from vod_engine.games.game import MISSING

ROUND = re.compile(rf"(?:(?:r|t|{'|'.join(NAMES['round'])})[ _]?)?(-?\d{{1,9}})\.?", re.IGNORECASE)
NO_ROUND = -(2**40)


@dataclass(frozen=True, eq=False)
class Entries:
    table: Table
    roles: Roles
    player_names: Sequence[str]
    row: Array
    game: Array
    """Numbered as `combine` does."""
    round: Array
    player: Array
    """A position in `player_names`."""
    action: Array

    def take(self, wanted: Array) -> "Entries":
        if wanted.all():
            return self
        kept = {name: getattr(self, name)[wanted] for name in ("row", "round", "player", "action")}
        return replace(self, game=combine(self.game[wanted]), **kept)

    def column(self, name: str) -> Column:
        return self.table.columns[name].take(self.row)

    def span(self) -> tuple[Array, Array]:
        """Each game's first and last round."""
        first, last = np.full(count(self.game), -NO_ROUND), np.full(count(self.game), NO_ROUND)
        np.minimum.at(first, self.game, self.round)
        np.maximum.at(last, self.game, self.round)
        return first, last

    def conditions(self) -> list[str]:
        """What the table calls each game's condition."""
        if not self.roles.condition:
            return [""] * count(self.game)
        column, codes = self.column(self.roles.condition), np.zeros(count(self.game), np.int32)
        np.maximum.at(codes, self.game, column.codes)
        return [column.values[code] for code in codes.tolist()]

    def game_name(self, entry: int) -> str:
        names = self.roles.group
        cells = {name: self.table.columns[name][self.row[entry]] for name in names}
        named = ", ".join(f"{name} {quoted(cell)}" for name, cell in cells.items())
        return f"the game with {named}" if named else "the game"

    def place(self, entry: int) -> str:
        return f"round {self.round[entry]} of {self.game_name(entry)}"

    def line(self, entry: int) -> int:
        return int(self.table.rows[self.row[entry]])

    def error(self, problem: str) -> TableError:
        return TableError(self.table, self.roles, problem)


def _round_numbers(column: Column) -> Array:
    def number(text: str) -> int:
        if text.isdecimal() and len(text) < 10:
            return int(text)
        return int(match[1]) if (match := ROUND.fullmatch(text)) else NO_ROUND

    return np.array([number(text) for text in column.values], np.int64)[column.codes]


def _placed_rows(table: Table, roles: Roles) -> Table:
    """Without rows that have no place and no decision, such as remarks."""
    decided = np.logical_or.reduce([table.columns[name].filled for name in roles.choices])
    placed = np.ones(len(table), bool)
    if roles.round and not decided.all():
        placed = decided | (_round_numbers(table.columns[roles.round]) != NO_ROUND)
    # Our own exports leave the session and the part empty where they are not known.
    for role in ("game", "round", "player", *("session", "part") * (table.layout != OWN)):
        for name in roles.columns_of(role):
            column = table.columns[name]
            known = column.codes > ABSENT if role not in ("game", "round") else column.filled
            if (decided & ~known).any():
                row = table.rows[(decided & ~known).argmax()]
                raise TableError(
                    table, roles,
                    f"row {row} has a decision but no {role} in column {quoted(name)}. "
                    "Fill in the cell, or delete the row.",
                )  # fmt: skip
            placed &= known
    return table.take(placed)


def _games(table: Table, roles: Roles) -> Array:
    """A group that plays under two conditions plays two games. Naming it in one row is enough."""
    game = table.combine(*roles.scope, roles.game)
    if not roles.condition:
        return game
    codes = table.columns[roles.condition].codes
    named = codes > ABSENT
    if count(combine(game[named], codes[named])) == count(combine(game[named])):
        return game
    if not named.all():
        raise TableError(
            table, roles,
            f"row {table.rows[named.argmin()]} has no condition in column "
            f"{quoted(roles.condition)}, and groups have several. Fill in the cell.",
        )  # fmt: skip
    return combine(game, codes)


def read_entries(table: Table, roles: Roles, volunteers: Sequence[str]) -> Entries:
    table = _placed_rows(table, roles)
    game, row = _games(table, roles), np.arange(len(table))
    if roles.round:
        column = table.columns[roles.round]
        round = _round_numbers(column)
        if (odd := round == NO_ROUND).any():
            raise TableError(
                table, roles,
                f"row {table.rows[odd.argmax()]} has {quoted(column[odd.argmax()])} in column "
                f"{quoted(roles.round)}, but a round is a whole number. Correct the cell.",
            )  # fmt: skip
    else:
        round = places(combine(game, table.combine(roles.player))) + 1
    if not roles.players:
        who, chose = table.columns[roles.player or ""], table.columns[roles.decision or ""]
        actions = read_actions(chose, volunteers)
        return Entries(table, roles, who.values, row, game, round, who.codes, actions)
    check_size(table.name, len(table), len(roles.players) * 5)
    actions = np.column_stack([read_actions(table.columns[n], volunteers) for n in roles.players])
    # A column that is empty throughout a game is not one of its players.
    plays = np.column_stack([np.bincount(game, own != MISSING) > 0 for own in actions.T])
    row, player = np.nonzero((plays | ~plays.any(axis=1, keepdims=True))[game])
    return Entries(
        table, roles, roles.players, row, game[row], round[row], player, actions[row, player]
    )


def check_duplicates(entries: Entries) -> None:
    cell = combine(entries.game, entries.round - entries.round.min(), entries.player)
    if count(cell) < len(cell):
        again = int((cell != np.arange(len(cell))).argmax())
        first, who = firsts(cell)[cell[again]], entries.player_names[entries.player[again]]
        raise entries.error(
            f"rows {entries.line(first)} and {entries.line(again)} both give the decision of "
            f"player {quoted(who)} in {entries.place(again)}. Delete one, or choose the column "
            "that tells their games or sessions apart."
        )
