"""Finds the column that holds the decisions, and what its values mean."""

from vod_engine.data import words
from vod_engine.data.candidates import is_two_valued, pooled, possible_columns, share
from vod_engine.data.column import clean
from vod_engine.data.layouts import OTREE, OTREE_SEAT
from vod_engine.data.numbering import combine, count, is_constant
from vod_engine.data.questions import OpenQuestion
from vod_engine.data.roles import Roles, listed, quoted
from vod_engine.data.table import Table
from vod_engine.data.words import DEFECTS, VOLUNTEERS, key


def _varies(table: Table, roles: Roles, name: str, within: str | None) -> bool:
    """Whether the column ever differs within a game's rows of one player, or of one round."""
    column, own = table.columns[name], table.combine(*roles.scope, roles.game, within)
    return not (within and is_constant(column.codes[column.filled], combine(own[column.filled])))


def find_decision(table: Table, roles: Roles) -> str:
    """Only a name or values such as C and D settle it, since 1 and 0 may be a chance outcome."""
    placing = words.NAMES["condition"] + words.NAMES["strong"]
    free = [name for name in possible_columns(table, roles) if key(name) not in placing]
    if table.layout in OTREE:
        free = [name for name in free if "player." in name and name != OTREE_SEAT]
    own = [name for name in free if not words.PARTNERS.search(key(name))]
    binary = [name for name in own if is_two_valued(table.columns[name])]
    called = [name for name in own if key(name) in words.DECISIONS]
    # What is the same for the whole group is an outcome, whatever it is called.
    sure = bool(called) and (len(own) == 1 or _varies(table, roles, called[0], roles.round))
    rivals = [name for name in (binary if sure else own) if name not in called]
    if sure and len(called) == 1 and key(called[0]) in words.SURE_DECISIONS:
        rivals = [name for name in rivals if "volunt" in key(name)]
    # What never changes for a player is a trait.
    rivals = [
        name for name in rivals
        if _varies(table, roles, name, roles.player) and _varies(table, roles, name, roles.round)
    ]  # fmt: skip
    turn = (*roles.scope, roles.game, roles.player, roles.round)
    if called and rivals and count(table.combine(*turn)) < len(table):
        # What tells these rows apart is a group or a session, which is asked about later.
        rivals = [name for name in rivals if count(table.combine(*turn, name)) < len(table)]
    found = called + rivals
    if len(found) == 1 and (called or share(table.columns[found[0]], words.SPOKEN) > 0.5):
        return found[0]
    if called or set(rivals) & set(binary):
        problem = "which column holds the players' own choices, and not an outcome or a guess?"
        raise OpenQuestion(table, roles, "decision", found, problem)
    problem = "no column looks like a choice between volunteering and not, which has two values."
    free = free or [name for name in table.names if name not in roles.columns]
    raise OpenQuestion(table, roles, "decision", free, problem)


def read_meanings(table: Table, roles: Roles, *, lenient: bool) -> tuple[list[str], list[str]]:
    """The values that mean volunteering, and those that mean holding back.

    `lenient` lets values that speak for themselves do so where `roles.volunteer` is not among them.
    """
    names = roles.choices
    values = pooled(table, names)
    where = f"column {quoted(names[0])}" if len(names) == 1 else "the players' columns"
    yes, no = ([v for v in values if v in side] for side in (VOLUNTEERS, DEFECTS))
    plain = len(yes + no) == len(values) and (bool(yes and no) or len(values) < 2)
    if not plain and len(values) > 2:
        usual = yes + no if yes and no else list(values)[:2]
        for name in names:
            table.refuse(
                table.columns[name].filled & ~table.columns[name].among(usual), name,
                f"but a decision has two values and this has {listed(list(values.values()))}. "
                "Correct the cell, empty it if the choice is missing, or choose another column.",
            )  # fmt: skip
    given = clean(roles.volunteer or "").casefold()
    negative = words.NEGATIVE_NAMES.search(key(roles.decision or ""))
    if given in values:
        if not plain:
            yes, no = [given], [value for value in values if value != given]
        elif given in no:
            yes, no = no, yes
    elif given and values and not (plain and (lenient or (given in VOLUNTEERS and not yes))):
        problem = f"no decision in {where} is {quoted(roles.volunteer or '')}."
        raise OpenQuestion(table, roles, "volunteer", list(values.values()), problem, names)
    elif not plain or (negative and values.keys() - words.SPOKEN):
        problem = f"which value in {where} means 'volunteer'?"
        raise OpenQuestion(table, roles, "volunteer", sorted(values.values()), problem, names)
    return [values[value] for value in yes], [values[value] for value in no]
