"""Tables whose choices stand side by side: a column for each player, or for each round."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vod_engine.data.choices import choice_columns, free_columns
from vod_engine.data.limits import check_size
from vod_engine.data.questions import OpenQuestion
from vod_engine.data.roles import Roles
from vod_engine.data.table import ABSENT, Column, Table, is_constant, stack, text_column
from vod_engine.data.words import NAMES, SPOKEN, VOLUNTEERS, key, numbered

ROUND_STEM = re.compile(rf"({'|'.join(NAMES['round'])}|(?<![a-z])(r|rd|t))[\W_]*#")
ROUND_MADE, PLAYER_MADE = "(the column's round)", "(the row's player)"
FEWEST_ROUNDS = 4


def _is_series(names: Sequence[str]) -> bool:
    """Whether the names differ only in a number, or in letters that follow one another."""
    if len({numbered(name)[0] for name in names}) == 1:
        return True
    lettered = [re.fullmatch(r"(|.*[\W_a-z])([A-Z])|(|.*[\W_])([a-z])", name) for name in names]
    if not all(lettered) or len({name[:-1].casefold() for name in names}) > 1:
        return False
    letters = [ord(name[-1].lower()) for name in names]
    return max(letters) - min(letters) == len(names) - 1


def are_players(table: Table, roles: Roles, names: Sequence[str]) -> bool:
    """Whether nothing else can be meant. A column of 0 and 1 may be a treatment or an outcome."""
    if _is_series(names):
        return True
    columns = [table.columns[name] for name in names]
    if not all(column.among(SPOKEN).any() for column in columns):
        return False
    if len(names) == 2:
        return True
    game = table.combine(*roles.group)
    said = np.array([column.among(VOLUNTEERS) for column in columns])
    total = said.sum(axis=0)
    for column, own in zip(columns, said, strict=True):
        rest = total - own
        sums_up = own.any() and ((own == (rest > 0)).all() or (own == (rest == 1)).all())
        if sums_up or (len(column.tally) > 1 and is_constant(column.codes, game)):
            return False
    return True


def round_columns(table: Table, roles: Roles) -> tuple[str, ...]:
    """In a table with no round column: the numbered columns of choices, if they are rounds."""
    found = defaultdict(list)
    stems = {numbered(name)[0] for name in choice_columns(table, roles)}
    for name in free_columns(table, roles):
        if (stem := numbered(name)[0]) in stems:
            found[stem].append(name)
    longest = np.bincount(table.combine(*roles.group)).max()

    def may_be_rounds(stem: str, names: list[str]) -> bool:
        if ROUND_STEM.search(stem) or roles.player:
            return len(names) > 1
        # P may be a period too, and a game has more rounds than players.
        tall = key(stem) in ("p", "column") and longest >= len(names)
        return len(names) >= FEWEST_ROUNDS and key(stem) not in NAMES["player"] and not tall

    series = {stem: names for stem, names in found.items() if may_be_rounds(stem, names)}
    if not series:
        return ()
    stem, names = next(iter(series.items()))
    if len(series) == 1 and ROUND_STEM.search(stem):
        return tuple(names)
    raise OpenQuestion(
        table, roles, "rounds", [*(f"{own[0]}..{own[-1]}" for own in series.values()), ""],
        "the table may have a column for each round. If so, which columns are the rounds?",
        [name for own in series.values() for name in own],
    )  # fmt: skip


def one_row_a_round(table: Table, roles: Roles) -> tuple[Table, Roles]:
    """From a row for each player and a column for each round."""
    names = roles.columns_of("rounds")
    numbers = [numbered(name)[1] for name in names]
    if None in numbers or len(set(numbers)) < len(names):
        numbers = list(range(1, len(names) + 1))
    # The other columns of each round, such as its payoff, would only be mistaken for something.
    kept = {
        name: column for name, column in table.columns.items()
        if name not in names and (name in roles.columns or numbered(name)[1] not in numbers)
    }  # fmt: skip
    check_size(table.name, len(table) * len(names), len(kept) + 3)
    round, row = np.divmod(np.arange(len(table) * len(names)), len(table))
    decision = f"{names[0]}..{names[-1]}"
    made = {
        ROUND_MADE: text_column(round, numbers),
        decision: stack([table.columns[name] for name in names]),
    }
    if not roles.player:
        made[PLAYER_MADE] = Column(row + ABSENT + 1, [""] * (len(table) + ABSENT + 1))
    long = replace(table, columns=kept).take(row).with_columns(made)
    player = roles.player or PLAYER_MADE
    return long, roles.replace(round=ROUND_MADE, decision=decision, player=player, players=())
