"""Finds the columns that hold decisions, and what their values mean."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.data import words
from vod_engine.data.layouts import OTREE_ALL, OTREE_APP, OTREE_SEAT
from vod_engine.data.questions import OpenQuestion, TableError
from vod_engine.data.roles import Roles, listed, quoted
from vod_engine.data.table import ABSENT, Column, Table, clean, combine, count, is_constant
from vod_engine.data.words import DEFECTS, VOLUNTEERS, key
from vod_engine.games.game import DEFECT, MISSING, VOLUNTEER

# A column with more distinct values than this is not two choices and a few slips.
MOST_VALUES = 40


def free_columns(table: Table, roles: Roles) -> list[str]:
    """The columns with no role yet that hold anything."""
    taken = set(roles.columns)
    return [
        name
        for name, own in table.columns.items()
        if name not in taken and own.codes.max(initial=0) > ABSENT
    ]


def _share(tally: dict[str, int], words: Collection[str]) -> float:
    found = sum(times for value, times in tally.items() if value.casefold() in words)
    return found / max(sum(tally.values()), 1)


def _is_two_valued(column: Column) -> bool:
    """Nearly is enough, so that a slip is reported and does not hand the role to another column."""
    if len(column.values) > MOST_VALUES:
        return False
    tally = column.tally
    rows, pair = sum(tally.values()), [value.casefold() for value in list(tally)[:2]]
    enough = 0.9 - 1 / rows if rows > 3 else 1
    return max(_share(tally, pair), _share(tally, VOLUNTEERS | DEFECTS)) >= enough


def find_decision(table: Table, roles: Roles) -> str:
    free = [name for name in free_columns(table, roles) if not words.OUTCOMES.match(key(name))]
    free = [
        name for name in free if key(name) not in words.NAMES["condition"] + words.NAMES["strong"]
    ]
    if table.layout in (OTREE_APP, OTREE_ALL):
        free = [name for name in free if "player." in name and name != OTREE_SEAT]
    named = [name for name in free if key(name) in words.DECISIONS]
    if len(named) == 1 and key(named[0]) in words.SURE_DECISIONS:
        others = [name for name in free if "volunt" in key(name) and name != named[0]]
        if not any(_is_two_valued(table.columns[name]) for name in others):
            return named[0]
    binary = [
        name for name in free
        if _is_two_valued(table.columns[name]) and len(table.columns[name].tally) > 1
    ]  # fmt: skip
    if binary != named:
        game = table.combine(*roles.session or (), roles.game)
        player, round = (combine(game, table.combine(n)) for n in (roles.player, roles.round))
        # A trait never changes for a player, and an outcome is the same for the whole group.
        fixed_in = [player, round] if roles.round else [player]
        named += [n for n in binary if n not in named and _varies(table.columns[n], fixed_in)]
    if len(named) == 1:
        return named[0]
    problem = (
        "several columns could hold the decision."
        if named
        else "no column looks like a choice between volunteering and not, which has two values."
    )
    candidates = named or binary or free or [n for n in table.names if n not in roles.columns]
    raise OpenQuestion(table, roles, "decision", candidates, problem)


def rows_with_decision(table: Table, roles: Roles) -> Table:
    """Without the z-Tree treatments and oTree apps that have no such column."""
    return table.take(table.columns[roles.decision].codes != ABSENT) if roles.decision else table


def _varies(column: Column, groupings: Sequence[Array]) -> bool:
    codes = column.codes[column.filled]
    return not any(is_constant(codes, combine(each[column.filled])) for each in groupings)


def player_columns(table: Table, roles: Roles) -> list[str]:
    """The columns that share the table's commonest pair of values."""
    free = {
        name: table.columns[name].tally for name in free_columns(table, roles)
        if not words.OUTCOMES.match(key(name)) and len(table.columns[name].values) <= MOST_VALUES
    }  # fmt: skip
    # A column of one value, such as a remark, says nothing on what the choices are called.
    binary = [name for name in free if _is_two_valued(table.columns[name])]
    pooled = _pooled(table, [name for name in binary if len(free[name]) > 1] or binary)
    pair = {value.casefold() for value in list(pooled)[:2]}
    if pair <= (spoken := (VOLUNTEERS | DEFECTS) - words.YES - words.NO):
        pair = set(spoken)
    # Counts and ids hold 0 and 1 too, but hardly any other column holds a C.
    enough = 0.5 if all(value.isdigit() for value in pair) else 0
    return [name for name, tally in free.items() if _share(tally, pair) > enough]


def check_players(table: Table, roles: Roles, names: Sequence[str]) -> None:
    """Asks where some of these columns look more like a player than the rest do."""
    stems = Counter(re.sub(r"\d+", "#", name.casefold()) for name in names)
    doubtful = len(stems) > 1 and max(stems.values()) > 1
    if 2 < len(names) <= MOST_VALUES:
        said = np.array([table.columns[name].among(VOLUNTEERS) for name in names])
        total = said.sum(axis=0)
        for own in said:
            rest = total - own
            doubtful |= own.any() and ((own == (rest > 0)).all() or (own == (rest == 1)).all())
    if doubtful:
        raise OpenQuestion(table, roles, "players", names, "which of the columns are players?")


def _pooled(table: Table, names: Sequence[str]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for name in names:
        for value, times in table.columns[name].tally.items():
            counts[spelling.setdefault(value.casefold(), value)] += times
    return dict(counts.most_common())


def _as_written(value: str) -> str:
    return clean(value).casefold()


def read_meanings(table: Table, roles: Roles, *, lenient: bool) -> tuple[list[str], list[str]]:
    """The values that mean volunteering, and those that mean holding back.

    `lenient` lets values that speak for themselves do so where `roles.volunteer` is not among them.
    """
    names = roles.players or roles.columns_of("decision")
    pooled = _pooled(table, names)
    values = {value.casefold(): value for value in pooled}
    where = f"column {quoted(names[0])}" if len(names) == 1 else "the players' columns"
    if not values:
        return [], []
    yes, no = ([v for v in values if v in side] for side in (VOLUNTEERS, DEFECTS))
    plain = len(yes + no) == len(values) and (bool(yes and no) or len(values) == 1)
    if not plain and len(values) > 2:
        usual = yes + no if yes and no else list(values)[:2]
        _refuse_third_value(table, roles, names, usual)
    given = _as_written(roles.volunteer or "")
    if given in values:
        if not plain:
            yes, no = [given], [value for value in values if value != given]
        elif given in no:
            yes, no = no, yes
    elif given and not (plain and (lenient or (given in VOLUNTEERS and not yes))):
        problem = f"no decision in {where} is {quoted(roles.volunteer or '')}."
        raise OpenQuestion(table, roles, "volunteer", list(pooled), problem)
    elif not plain or (
        roles.decision
        and words.NEGATIVE_NAMES.search(key(roles.decision))
        and values.keys() & (words.YES | words.NO)
    ):
        problem = f"which value in {where} means 'volunteer'?"
        raise OpenQuestion(table, roles, "volunteer", sorted(pooled), problem)
    return [values[value] for value in yes], [values[value] for value in no]


def _refuse_third_value(table: Table, roles: Roles, names: Sequence[str], usual: list[str]) -> None:
    odd = {name: table.columns[name].filled & ~table.columns[name].among(usual) for name in names}
    row, name = min((int(flags.argmax()), name) for name, flags in odd.items() if flags.any())
    raise TableError(
        table, roles,
        f"row {table.rows[row]} has {quoted(table.columns[name][row])} in column {quoted(name)}, "
        f"but a decision has two values and this has {listed(list(_pooled(table, names)))}. "
        "Correct the cell, empty it if the choice is missing, or choose another column.",
    )  # fmt: skip


def read_actions(column: Column, volunteers: Sequence[str]) -> Array:
    chosen = np.where(column.among(value.casefold() for value in volunteers), VOLUNTEER, DEFECT)
    return np.where(column.filled, chosen, MISSING).astype(np.int8)


def repeats(table: Table, *names: str | None) -> bool:
    """Whether most rows share these columns' values with another row."""
    return 1.5 * count(table.combine(*names)) < len(table)
