"""Makes each pair a game, with each of its choices once."""

from collections import defaultdict

import numpy as np

from vod_engine.base.errors import InputError
from vod_engine.data.column import Column, stack
from vod_engine.data.numbering import combine, firsts
from vod_engine.data.pairs import meetings
from vod_engine.data.questions import OpenQuestion
from vod_engine.data.roles import SPLIT, Roles, quoted
from vod_engine.data.table import Table
from vod_engine.data.wide import melted

PAIR_MADE = "(the pair)"


def _mirror_images(table: Table, roles: Roles, me: Column) -> Column:
    """Each row's partner: whoever has the same game the other way round."""
    own, theirs = np.split(stack([table.columns[name] for name in roles.choices]).codes, 2)
    meeting, member = meetings(table, roles), table.combine(*roles.group, roles.player)
    order = np.lexsort((meeting, member))
    waiting: dict[tuple[bytes, ...], list[int]] = defaultdict(list)
    twin = np.full(len(firsts(member)), -1)
    for one, rows in enumerate(np.split(order, firsts(member[order])[1:])):
        when, mine, yours = (each[rows].tobytes() for each in (meeting, own, theirs))
        if waiting[when, yours, mine]:
            twin[one] = other = waiting[when, yours, mine].pop()
            twin[other] = one
        else:
            waiting[when, mine, yours].append(one)
    people = me.take(firsts(member))
    if (twin < 0).any():
        problem = (
            f"nobody's rows mirror those of {quoted(people[twin.argmin()])}, so partners may "
            "change, and a repeated game needs a fixed pair. Add a column that names the partner, "
            "or say that there is no player column if each pair is listed only once."
        )
        raise OpenQuestion(table, roles, "player", [""], problem, roles.choices)
    return people.take(twin[member])


def _pairs(table: Table, roles: Roles, me: Column, you: Column) -> Column:
    """What each row's pair is called, if it has a partner."""
    people, known = stack([me, you]), me.filled & you.filled
    mine, yours = np.split(people.codes, 2)
    if roles.regrouped != SPLIT:
        member = combine(np.tile(table.combine(*roles.group), 2), people.codes)
        member, other = combine(member[np.tile(known, 2)]), np.append(yours[known], mine[known])
        if (changed := other != other[firsts(member)][member]).any():
            at = np.flatnonzero(np.tile(known, 2))[changed.argmax()]
            problem = (
                f"{quoted(people[at])} changes partners in row {table.rows[at % len(table)]}. A "
                "repeated game needs a fixed pair. Correct the rows, or read each pair as a game."
            )
            raise OpenQuestion(table, roles, "regrouped", [SPLIT], problem, [roles.partner or ""])
    pair = combine(np.minimum(mine, yours), np.maximum(mine, yours))
    names = (f"{me[row]} & {you[row]}" for row in firsts(pair).tolist())
    return Column.of(names, np.where(known, pair, -1))


def one_game_a_pair(table: Table, roles: Roles) -> tuple[Table, Roles]:
    player = str(roles.player)
    me = table.columns[player]
    you = table.columns[roles.partner] if roles.partner else _mirror_images(table, roles, me)
    table = table.with_columns({PAIR_MADE: _pairs(table, roles, me, you)})
    meeting, names = meetings(table, roles), roles.columns_of("players")
    session = (*roles.columns_of("session"), *roles.columns_of("game"))
    roles = roles.replace(game=PAIR_MADE, session=session, partner="")
    if not names:
        return table, roles
    # The second half is each row as the partner would have written it.
    long, own = melted(table, roles, names, [*roles.group, *roles.columns_of("round")])
    people, chose = stack([me, you]), long.columns[str(own.decision)]
    turn = combine(np.tile(meeting, 2), people.codes)
    first, rows = firsts(turn)[turn], np.arange(len(long))
    copied = (rows >= len(table)) & long.columns[PAIR_MADE].filled
    differs = copied & chose.filled & chose.filled[first] & (chose.codes != chose.codes[first])
    if differs.any():
        at = differs.argmax()
        raise InputError(
            f"rows {long.rows[first[at]]} and {long.rows[at]} disagree on what "
            f"{quoted(people[at])} chose. Correct one."
        )
    # What a row says of its own person, such as being strong, does not hold for the partner.
    personal = {
        name: Column(column.cells, np.append(column.at, np.zeros_like(column.at)))
        for name, column in table.columns.items() if name not in (*long.columns, *names)
    }  # fmt: skip
    long = long.with_columns(personal | {player: people})
    return long.take((rows < len(table)) | (copied & (first == rows))), own
