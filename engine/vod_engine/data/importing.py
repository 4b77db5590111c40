"""From tables and roles to a data set, with an account of what was taken for what."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.data.account import describe_games, describe_roles, is_simulated
from vod_engine.data.assemble import Paid, build_games
from vod_engine.data.choices import read_meanings
from vod_engine.data.column import clean
from vod_engine.data.entries import read_entries
from vod_engine.data.layouts import OTREE, OWN, stated_conditions
from vod_engine.data.limits import MAX_GAMES, unwatched
from vod_engine.data.partners import one_game_a_pair
from vod_engine.data.payoffs import Costs, assign_conditions
from vod_engine.data.people import People
from vod_engine.data.played import NOT_PEOPLE, played_entries
from vod_engine.data.questions import OpenQuestion, TableError
from vod_engine.data.reading import read_files
from vod_engine.data.recognise import find_roles
from vod_engine.data.roles import Roles, listed, quoted
from vod_engine.data.sheets import choose_sheets
from vod_engine.data.spelling import own_roles, shared_roles
from vod_engine.data.table import Table
from vod_engine.data.wide import one_row_a_player
from vod_engine.games.condition import Condition
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import MISSING
from vod_engine.studies import study_file
from vod_engine.studies.study_file import read_study


@dataclass(frozen=True, eq=False)
class Imported:
    """The games in some tables.

    Args:
        data: The games.
        roles: For each table, as taken. Given back to `interpret`, they repeat the result.
        notes: Plain sentences: what was taken for what, what was left out, and what is missing.
    """

    data: Dataset
    roles: tuple[Roles, ...]
    notes: tuple[str, ...]


def _read_table(table: Table, given: Roles, people: People) -> tuple[Paid, Roles, list[str]]:
    shown = None
    try:
        own, roles = find_roles(table, given)
        shown = own_roles(table, roles)
        yes, no = read_meanings(own, roles, lenient=people.several_tables)
        shown = shown.replace(volunteer=yes[0] if yes else None)
        notes = [*describe_roles(table, shown, yes, no), *own.notes]
        if roles.in_pairs:
            own, roles = one_game_a_pair(own, roles)
        elif roles.players:
            own, roles = one_row_a_player(own, roles)
        entries = read_entries(own, roles, yes)
        if yes and not no and table.layout != OWN and (entries.action == MISSING).any():
            raise InputError(
                f"every decision is {listed(yes)} or empty, and an empty cell is a missing choice. "
                "Write holding back as 0 or D."
            )
        return build_games(played_entries(entries, notes), people, notes), shown, notes
    except TableError as error:
        error.table, error.roles = table, shown or own_roles(table, error.roles)
        raise
    except InputError as error:
        raise TableError(table, shown or given, str(error)) from error


def _check_new(games: Paid, table: Table, roles: Roles, seen: dict[object, Table]) -> None:
    """Each oTree export holds every session so far, and a workbook may hold a copy of its games."""
    marks: dict[object, str] = {}
    if table.layout in OTREE:
        marks = {(g.session, g.actions.tobytes()): f"session {quoted(g.session)} is" for g in games}
    elif table.book:
        # Two groups may well play the same pattern, but will not make the same mistakes.
        rough = [g for g in games if 3 < (g.actions.sum(axis=1) != 1).sum() < g.rounds - 3]
        marks = {(table.book, g.actions.tobytes()): "a game of it is" for g in rough}
        if len(games) > 1:
            marks[table.book, *sorted(g.actions.tobytes() for g in games)] = "its games are"
    for mark, what in marks.items():
        if (other := seen.setdefault(mark, table)) is not table:
            advice = "Choose with --sheet NAME." * bool(table.book)
            raise TableError(
                table, roles, f"{what} also in {other.name}. Give only one of them.", advice
            )


def interpret(
    tables: Sequence[Table],
    roles: Roles | Sequence[Roles] = (),
    *,
    costs: Costs | None = None,
    benefit: float | str | None = None,
    several: str | None = None,
    rotate: int | str | None = None,
    sheets: Sequence[str] = (),
    progress: Progress | None = None,
) -> Imported:
    """The games in these tables.

    Raises OpenQuestion where only the user can say, and TableError where a table is at fault.

    Args:
        tables: As the readers return them.
        roles: One for all tables, or one for each.
        costs: A cost a player, by the condition's name, or under "" for all.
        benefit: What everyone gains when somebody volunteers.
        several: What several volunteers got: "all-pay", "share" or "spoil".
        rotate: After how many rounds the costs moved on one seat.
        sheets: The sheets of workbooks to read. By default, those that hold choices.
        progress: Told how many tables are done.
    """
    if not tables:
        raise InputError("There is nothing to read. Give a file, a pasted table or a sequence.")
    taken = shared_roles(tables, roles) if isinstance(roles, Roles) else list(roles)
    taken = taken or [Roles()] * len(tables)
    notes: list[str] = []
    chosen = choose_sheets(tables, sheets, notes)
    first, many = tables[chosen[0]], len(chosen) > 1
    games: Paid = {}
    stated: dict[str, Condition] = {}
    seen: dict[object, Table] = {}
    people = People(many)
    for number in chosen:
        (progress or unwatched)(number, len(tables))
        table = tables[number]
        found, taken[number], own_notes = _read_table(table, taken[number], people)
        _check_new(found, table, taken[number], seen)
        if games and found and is_simulated(next(iter(games))) != is_simulated(next(iter(found))):
            problem = "a model's run and people's games cannot be one set. Read them one by one."
            raise TableError(table, taken[number], problem)
        games |= found
        stated |= stated_conditions(table)
        notes += [f"{table.name}: {note}" if many else note for note in own_notes]
    asked = clean(roles.volunteer or "").casefold() if isinstance(roles, Roles) else ""
    if many and asked and all(asked != (taken[n].volunteer or "").casefold() for n in chosen):
        raise InputError(f"No decision in these files is {quoted(asked)}. Correct --volunteer.")
    if not games:
        why = "".join(f" {note}" for note in notes if NOT_PEOPLE in note)
        raise TableError(
            first, taken[chosen[0]],
            "no game has a round in which everyone chose."
            + (why or " Check that the games were played, or choose another decision column."),
        )  # fmt: skip
    if len(games) > MAX_GAMES:
        raise InputError(f"The files are past the limit of {MAX_GAMES:,} games. Give fewer.")
    notes += describe_games(list(games))
    name = f"{first.name} and {len(chosen) - 1} more" if many else first.name
    data = assign_conditions(
        name,
        games,
        stated,
        costs or {},
        {"benefit": benefit, "several": several, "rotate": rotate},
        notes,
    )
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
    several: str | None = None,
    rotate: int | str | None = None,
    sheets: Sequence[str] = (),
    progress: Progress | None = None,
    **roles: Any,
) -> Dataset:
    """The games in the data files at `paths`, or in one saved study.

    `costs`, `benefit`, `several`, `rotate`, `sheets` and `progress` are as for `interpret`, and
    `roles` are the fields of `Roles`.
    """
    if len(paths) == 1 and Path(paths[0]).suffix.lower() in study_file.SUFFIXES:
        return study_data(paths[0])
    try:
        return interpret(
            read_files(paths, progress),
            Roles(**roles),
            costs=costs,
            benefit=benefit,
            several=several,
            rotate=rotate,
            sheets=sheets,
        ).data
    except OpenQuestion as error:
        error.args = (
            f"{error} That is a flag of 'vod analyse', whose study.toml can be the target.",
        )
        raise
