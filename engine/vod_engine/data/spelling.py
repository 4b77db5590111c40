"""Finds the columns that a user means."""

import re
from collections.abc import Sequence

from vod_engine.data.column import clean
from vod_engine.data.questions import OpenQuestion
from vod_engine.data.roles import SEVERAL, SINGLE, Roles, quoted
from vod_engine.data.table import Table
from vod_engine.data.words import numbered


def find_column(table: Table, name: str) -> str | None:
    """In any letter case, and with or without oTree's prefixes."""
    if name in table.columns:
        return name
    wanted = re.sub(r"\.\d+\.(?=player\.)", ".", clean(name).casefold())
    same = [own for own in table.columns if own.casefold() == wanted]
    ending = [own for own in table.columns if own.casefold().endswith(f".{wanted}")]
    return next((each[0] for each in (same, ending) if len(each) == 1), None)


def _find_columns(table: Table, name: str) -> list[str]:
    """One column, or FIRST..LAST. Between numbered ends, only their like counts."""
    if found := find_column(table, name):
        return [found]
    first, last = (find_column(table, end) for end in name.partition("..")[::2])
    if not (first and last):
        return []
    between = table.names[table.names.index(first) : table.names.index(last) + 1]
    stem = numbered(first)[0]
    return [own for own in between if numbered(last)[0] != stem or numbered(own)[0] == stem]


def spelled(table: Table, roles: Roles, *, strict: bool) -> Roles:
    """The roles with the table's own spelling of each column."""
    for role in (*SINGLE, *SEVERAL):
        found = {name: _find_columns(table, name) for name in roles.columns_of(role)}
        lost = [name for name, own in found.items() if not own or (own[1:] and role in SINGLE)]
        if lost:
            roles = roles.replace(**{role: None})
            if strict:
                problem = f"there is no one column called {quoted(lost[0])}."
                raise OpenQuestion(table, roles, role, table.names, problem)
        elif found:
            names = tuple(dict.fromkeys(name for own in found.values() for name in own))
            roles = roles.replace(**{role: names if role in SEVERAL else names[0]})
    return roles


def own_roles(table: Table, roles: Roles) -> Roles:
    """Without the columns that were made in reshaping the table."""
    made = [role for role in SINGLE if getattr(roles, role) not in (None, "", *table.names)]
    return roles.replace(**dict.fromkeys(made, ""))


def shared_roles(tables: Sequence[Table], roles: Roles) -> list[Roles]:
    """A column that only some of the tables have applies to those alone."""
    each = [roles] * len(tables)
    for role in (*SINGLE, *SEVERAL):
        has = [all(find_column(table, n) for n in roles.columns_of(role)) for table in tables]
        if any(has):
            each = [r if ok else r.replace(**{role: None}) for r, ok in zip(each, has, strict=True)]
    return each
