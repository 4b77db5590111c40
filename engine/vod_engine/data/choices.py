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


def named(table: Table, roles: Roles, role: str) -> list[str]:
    """The free columns whose names suit the role, the likeliest first."""
    names = {name: key(re.sub(r" \(\d+\)$", "", name)) for name in free_columns(table, roles)}
    suited = [name for name, own in names.items() if own in words.NAMES[role]]
    if role == "strong" and not suited:
        kinds = [name for name, own in names.items() if own in ("role", "type")]
        return [name for name in kinds if table.columns[name].among(["strong"]).any()]
    return sorted(suited, key=lambda name: words.NAMES[role].index(names[name]))


def ask(table: Table, roles: Roles, role: str, candidates: Sequence[str]) -> OpenQuestion:
    return OpenQuestion(table, roles, role, candidates, f"which column gives the {role}?")


def possible_columns(table: Table, roles: Roles) -> list[str]:
    """The free columns but payoffs, totals and times."""
    return [name for name in free_columns(table, roles) if not words.OUTCOMES.match(key(name))]


def _share(tally: dict[str, int], words: Collection[str]) -> float:
    found = sum(times for value, times in tally.items() if value.casefold() in words)
    return found / max(sum(tally.values()), 1)


def is_two_valued(column: Column) -> bool:
    """Nearly is enough, so that a slip is reported and does not hand the role to another column."""
    if len(column.values) > MOST_VALUES:
        return False
    tally = column.tally
    rows, pair = sum(tally.values()), [value.casefold() for value in list(tally)[:2]]
    enough = 0.9 - 1 / rows if rows > 3 else 1
    return max(_share(tally, pair), _share(tally, VOLUNTEERS | DEFECTS)) >= enough


def find_decision(table: Table, roles: Roles) -> str:
    """The column that is named for it, or else the only one that changes as a choice does."""
    placing = words.NAMES["condition"] + words.NAMES["strong"]
    free = [name for name in possible_columns(table, roles) if key(name) not in placing]
    if table.layout in (OTREE_APP, OTREE_ALL):
        free = [name for name in free if "player." in name and name != OTREE_SEAT]
    own = [name for name in free if not words.PARTNERS.search(key(name))]
    binary = [name for name in own if is_two_valued(table.columns[name])]
    called = [name for name in own if key(name) in words.DECISIONS]
    if len(called) == 1 and key(called[0]) in words.SURE_DECISIONS:
        binary = [name for name in binary if "volunt" in key(name)]
    rivals = [name for name in (binary if called else own) if name not in called]
    if rivals:
        game = table.combine(*roles.scope, roles.game)
        player, round = (combine(game, table.combine(n)) for n in (roles.player, roles.round))
        # A trait never changes for a player, and an outcome is the same for the whole group.
        fixed_in = [player, round] if roles.round else [player]
        rivals = [name for name in rivals if _varies(table.columns[name], fixed_in)]
        if called and count(turn := combine(player, round)) < len(table):
            # What tells these rows apart is a group or a session, which is asked about later.
            rivals = [n for n in rivals if count(combine(turn, table.combine(n))) < len(table)]
    found = called + rivals
    if len(found) == 1 and (called or found[0] in binary):
        return found[0]
    problem = "several columns could hold the decision."
    if not called and not set(found) & set(binary):
        problem = (
            "no column looks like a choice between volunteering and not, which has two values."
        )
        found = free or [name for name in table.names if name not in roles.columns]
    raise OpenQuestion(table, roles, "decision", found, problem)


def rows_with_decision(table: Table, roles: Roles) -> Table:
    """Without the z-Tree treatments and oTree apps that have no such column."""
    return table.take(table.columns[roles.decision].codes != ABSENT) if roles.decision else table


def _varies(column: Column, groupings: Sequence[Array]) -> bool:
    codes = column.codes[column.filled]
    return not any(is_constant(codes, combine(each[column.filled])) for each in groupings)


def choice_columns(table: Table, roles: Roles) -> list[str]:
    """The columns that share the table's commonest pair of values."""
    free = {
        name: table.columns[name].tally for name in possible_columns(table, roles)
        if len(table.columns[name].values) <= MOST_VALUES
    }  # fmt: skip
    # A column of one value, such as a remark, says nothing on what the choices are called.
    binary = [name for name in free if is_two_valued(table.columns[name])]
    pooled = _pooled(table, [name for name in binary if len(free[name]) > 1] or binary)
    pair = {value.casefold() for value in list(pooled)[:2]}
    if pair <= words.SPOKEN:
        pair = set(words.SPOKEN)
    # Counts and ids hold 0 and 1 too, but hardly any other column holds a C.
    enough = 0.5 if all(value.isdigit() for value in pair) else 0
    return [name for name, tally in free.items() if _share(tally, pair) > enough]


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
    names = roles.choices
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
        raise OpenQuestion(table, roles, "volunteer", list(pooled), problem, names)
    elif not plain or (
        roles.decision
        and words.NEGATIVE_NAMES.search(key(roles.decision))
        and values.keys() & (words.YES | words.NO)
    ):
        problem = f"which value in {where} means 'volunteer'?"
        raise OpenQuestion(table, roles, "volunteer", sorted(pooled), problem, names)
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
