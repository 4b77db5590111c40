"""Which columns could take a role, by their names and by what they hold."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from vod_engine.data.column import MANY, Column
from vod_engine.data.questions import OpenQuestion
from vod_engine.data.roles import Roles
from vod_engine.data.table import Table
from vod_engine.data.words import DEFECTS, NAMES, OUTCOMES, SPOKEN, VOLUNTEERS, key


def free_columns(table: Table, roles: Roles) -> list[str]:
    """The columns with no role yet that hold anything."""
    taken = set(roles.columns)
    return [name for name, own in table.columns.items() if name not in taken and own.variety]


def possible_columns(table: Table, roles: Roles) -> list[str]:
    """The free columns but payoffs, totals and times."""
    return [name for name in free_columns(table, roles) if not OUTCOMES.match(key(name))]


def varied_columns(table: Table, roles: Roles) -> list[str]:
    return [name for name in possible_columns(table, roles) if table.columns[name].variety > 1]


def recurring_columns(table: Table, roles: Roles) -> list[str]:
    """The varied columns but those that, like times, are new in nearly every row of a game."""
    rows = np.flatnonzero(table.combine(*roles.group) == 0)
    most = max(MANY, 0.9 * len(rows))
    return [n for n in varied_columns(table, roles) if table.columns[n].spellings(rows) <= most]


def named(table: Table, roles: Roles, role: str) -> list[str]:
    """The free columns whose names suit the role, the likeliest first."""
    names = {name: key(re.sub(r" \(\d+\)$", "", name)) for name in free_columns(table, roles)}
    suited = [name for name, own in names.items() if own in NAMES[role]]
    if role == "strong" and not suited:
        kinds = [name for name, own in names.items() if own in ("role", "type")]
        return [name for name in kinds if table.columns[name].among(["strong"]).any()]
    return sorted(suited, key=lambda name: NAMES[role].index(names[name]))


def ask(table: Table, roles: Roles, role: str, candidates: Sequence[str]) -> OpenQuestion:
    return OpenQuestion(table, roles, role, candidates, f"which column gives the {role}?")


def share(column: Column, words: Collection[str]) -> float:
    """Of its filled cells, those that hold one of these lower-case words."""
    if column.variety == MANY:
        return 0
    found = sum(times for value, times in column.tally.items() if value.casefold() in words)
    return found / max(sum(column.tally.values()), 1)


def is_two_valued(column: Column) -> bool:
    """Nearly is enough, so that a slip is reported and does not hand the role to another column."""
    if column.variety in (0, MANY):
        return False
    rows, pair = sum(column.tally.values()), [v.casefold() for v in list(column.tally)[:2]]
    enough = 0.9 - 1 / rows if rows > 3 else 1
    return max(share(column, pair), share(column, VOLUNTEERS | DEFECTS)) >= enough


def pooled(table: Table, names: Sequence[str]) -> dict[str, str]:
    """These columns' values, the commonest first: in lower case, and as they are written."""
    counts: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for name in names:
        for value, times in table.columns[name].tally.items():
            counts[spelling.setdefault(value.casefold(), value)] += times
    return {value.casefold(): value for value, _ in counts.most_common()}


def choice_columns(table: Table, roles: Roles) -> list[str]:
    """The columns that share the table's commonest pair of values."""
    free = {name: table.columns[name] for name in possible_columns(table, roles)}
    binary = [name for name, column in free.items() if is_two_valued(column)]
    # A column of one value, such as a remark, says nothing on what the choices are called.
    pair = set(list(pooled(table, [n for n in binary if free[n].variety > 1] or binary))[:2])
    if pair <= SPOKEN:
        pair = set(SPOKEN)
    # Counts and ids hold 0 and 1 too, but hardly any other column holds a C.
    enough = 0.5 if all(value.isdigit() for value in pair) else 0
    return [name for name, column in free.items() if share(column, pair) > enough]
