"""From tables and roles to a data set, with an account of what was taken for what."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.data.account import describe_games, describe_roles
from vod_engine.data.assemble import MAX_GAMES, build_games, played_entries
from vod_engine.data.choices import read_meanings, rows_with_decision
from vod_engine.data.entries import read_entries
from vod_engine.data.layouts import OTREE_ALL, OTREE_APP, OWN
from vod_engine.data.payoffs import Costs, Stated, assign_conditions, stated_payoffs
from vod_engine.data.questions import OpenQuestion, TableError
from vod_engine.data.reading import read_files
from vod_engine.data.recognise import find_column, find_roles
from vod_engine.data.roles import SEVERAL, SINGLE, Roles, listed, quoted
from vod_engine.data.seating import seat_players
from vod_engine.data.table import Table, clean
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import MISSING, Game
from vod_engine.studies.study_file import read_study


@dataclass(frozen=True, eq=False)
class Imported:
    data: Dataset
    roles: tuple[Roles, ...]
    """For each table, as taken. Given back to `interpret`, they repeat the result."""
    notes: tuple[str, ...]
    """Plain sentences: what was taken for what, what was left out, and what is missing."""


def _read_table(
    table: Table, given: Roles, *, lenient: bool
) -> tuple[list[Game], Roles, Stated, list[str]]:
    try:
        roles = find_roles(table, given)
        own = rows_with_decision(table, roles)
        yes, no = read_meanings(own, roles, lenient=lenient)
        roles = roles.replace(volunteer=yes[0] if yes else None)
        notes, entries = describe_roles(own, roles, yes, no), read_entries(own, roles, yes)
        if yes and not no and table.layout != OWN and (entries.action == MISSING).any():
            raise entries.error(
                f"every decision is {listed(yes)} or empty, and an empty cell is a missing choice. "
                "Write holding back as 0 or D."
            )
        entries = played_entries(entries, notes)
        if not len(entries.game):
            return [], roles, {}, notes
        seating = seat_players(entries)
        return build_games(entries, seating, notes), roles, stated_payoffs(entries, seating), notes
    except TableError as error:
        error.table = table
        raise


def _shared_roles(tables: Sequence[Table], roles: Roles) -> list[Roles]:
    """A column that only some of the tables have applies to those alone."""
    each = [roles] * len(tables)
    for role in (*SINGLE, *SEVERAL):
        has = [all(find_column(table, n) for n in roles.columns_of(role)) for table in tables]
        if any(has):
            each = [r if ok else r.replace(**{role: None}) for r, ok in zip(each, has, strict=True)]
    return each


def _check_new(
    games: Sequence[Game], table: Table, roles: Roles, seen: dict[tuple[str, bytes], Table]
) -> None:
    """Each oTree export holds every session so far, so two of them easily share games."""
    for game in games:
        session = game.label.partition(" / ")[0]
        other = seen.setdefault((session, game.actions.tobytes()), table)
        if other is not table:
            problem = f"game {quoted(game.label)} is also in {other.name}. Give only one of them."
            raise TableError(table, roles, problem)


def interpret(
    tables: Sequence[Table],
    roles: Roles | Sequence[Roles] = (),
    *,
    costs: Costs | None = None,
    benefit: float | str | None = None,
    progress: Progress | None = None,
) -> Imported:
    """The games in these tables. `roles` is one for all tables, or one for each.

    Raises OpenQuestion where only the user can say, and TableError where a table is at fault.
    """
    if not tables:
        raise InputError("There is nothing to read. Give a file, a pasted table or a sequence.")
    each = (
        _shared_roles(tables, roles)
        if isinstance(roles, Roles)
        else roles or [Roles()] * len(tables)
    )
    several = len(tables) > 1
    games: list[Game] = []
    stated: Stated = {}
    taken, notes = [], []
    otree_games: dict[tuple[str, bytes], Table] = {}
    for number, (table, given) in enumerate(zip(tables, each, strict=True)):
        if progress:
            progress(number, len(tables))
        found, own_roles, own_payoffs, own_notes = _read_table(table, given, lenient=several)
        if table.layout in (OTREE_APP, OTREE_ALL):
            _check_new(found, table, own_roles, otree_games)
        if (several and table.layout != OWN) or (len(found) == 1 and not found[0].label):
            found = [
                replace(g, label=" / ".join(filter(None, [table.name, g.label]))) for g in found
            ]
        games += found
        taken.append(own_roles)
        for kind, condition in own_payoffs.items():
            if stated.setdefault(kind, condition) != condition:
                own_notes.append(
                    f"Its payoffs for {quoted(kind[0])} differ from an earlier file's."
                )
        notes += [f"{table.name}: {note}" if several else note for note in own_notes]
    asked = clean(roles.volunteer or "").casefold() if isinstance(roles, Roles) else ""
    if several and asked and all(asked != (own.volunteer or "").casefold() for own in taken):
        # No table has that value, which a strict reading reports.
        _read_table(tables[0], each[0], lenient=False)
    if not games:
        raise TableError(
            tables[0], taken[0],
            "no game has a round in which everyone chose, going by "
            f"{listed(taken[0].players or taken[0].columns_of('decision'))}. Check that the games "
            "were played, or choose another column.",
        )  # fmt: skip
    if len(games) > MAX_GAMES:
        raise InputError(f"The files are past the limit of {MAX_GAMES:,} games. Give fewer.")
    notes += describe_games(games)
    name = f"{tables[0].name} and {len(tables) - 1} more" if several else tables[0].name
    data = assign_conditions(name, games, stated, costs or {}, benefit, notes)
    return Imported(data, tuple(taken), tuple(notes))


def study_data(path: Path | str) -> Dataset:
    data = read_study(path).data
    if data is None:
        raise InputError(f"{Path(path).name} holds no imported games. Give a data file.")
    return data


def read_games(
    *paths: Path | str,
    costs: Costs | None = None,
    benefit: float | None = None,
    progress: Progress | None = None,
    **roles: Any,
) -> Dataset:
    """The games in data files, or in one saved study. `roles` are the fields of `Roles`."""
    if len(paths) == 1 and Path(paths[0]).suffix.lower() == ".toml":
        return study_data(paths[0])
    try:
        return interpret(
            read_files(paths, progress), Roles(**roles), costs=costs, benefit=benefit
        ).data
    except OpenQuestion as error:
        error.args = (
            f"{error} That is a flag of 'vod analyse', whose study.toml can be the target.",
        )
        raise
