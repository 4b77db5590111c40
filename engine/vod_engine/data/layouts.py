"""Recognises tables from oTree, from the 2016 experiment and from VOD Lab itself."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from vod_engine.data.column import Column, blank, clean, stack
from vod_engine.data.limits import check_size
from vod_engine.data.roles import Roles
from vod_engine.data.table import Table, stack_tables
from vod_engine.games.condition import Condition
from vod_engine.studies.stored_conditions import RULES, read_rules

OTREE_APP, OTREE_ALL = "oTree's per-app export", "oTree's all-apps export"
EXPERIMENT, OWN = "the 2016 experiment's layout", "a VOD Lab export"
OTREE = (OTREE_APP, OTREE_ALL)
OTREE_SEAT, OTREE_DEMO, APP = "player.id_in_group", "session.is_demo", "app"
OTREE_ROLES = Roles(
    game="group.id_in_subsession",
    round="subsession.round_number",
    player="participant.code",
    session=("session.code",),
)
OTREE_FIELD = re.compile(r"(\w+)\.([0-9]{1,6})\.((?:player|group|subsession)\.\w+)")
OTREE_PRIVATE = re.compile(
    r"(participant|session)\.(_|label|mturk|ip_address|time_started|comment|experimenter)"
)
LAYOUTS = {
    OTREE_APP: OTREE_ROLES,
    EXPERIMENT: Roles(game="gid", round="period", player="member", decision="dec"),
}
OWN_COLUMNS = (
    {"round", "player", "action", "cost", "strong", "condition"},
    {"game", "round", "player", "volunteer", "by"},
)


def recognise_layout(table: Table) -> Table:
    if table.layout:
        return table
    lower = {name.lower(): column for name, column in table.columns.items()}
    if "participant.code" in lower:
        kept = {name: column for name, column in lower.items() if not OTREE_PRIVATE.match(name)}
        table = replace(table, columns=kept)
        if any(map(OTREE_FIELD.fullmatch, kept)):
            return _one_row_a_round(table)
    for layout, roles in LAYOUTS.items():
        if all(name in lower for name in roles.columns):
            return replace(table, layout=layout, known=roles)
    if any(each <= lower.keys() for each in OWN_COLUMNS):
        own = {role: role * (role in lower) for role in ("game", "session", "part", "person")}
        decision = "action" if "action" in lower else "volunteer"
        roles = Roles(round="round", player="player", decision=decision, partner="").replace(**own)
        return replace(table, columns=lower, layout=OWN, known=roles)
    return table


def _one_row_a_round(table: Table) -> Table:
    """An all-apps file in the per-app shape. An app's own fields keep its name before theirs."""
    apps: dict[str, dict[str, dict[int, Column]]] = defaultdict(lambda: defaultdict(dict))
    shared = {}
    for name, column in table.columns.items():
        if match := OTREE_FIELD.fullmatch(name):
            app, round, field = match.groups()
            own = field if field in (OTREE_ROLES.game, OTREE_SEAT) else f"{app}.{field}"
            if field != OTREE_ROLES.round:
                apps[app][own][int(round)] = column
        else:
            shared[name] = column
    parts, gap = [], blank(len(table))
    for app, fields in apps.items():
        rounds = sorted({round for by_round in fields.values() for round in by_round})
        check_size(table.name, len(rounds) * len(table), len(shared) + len(fields))
        in_round, row = np.divmod(np.arange(len(rounds) * len(table)), len(table))
        columns = {
            APP: Column.of([app], np.zeros_like(row)),
            str(OTREE_ROLES.round): Column.of(rounds, in_round),
            **{f: stack([by.get(r, gap) for r in rounds]) for f, by in fields.items()},
            **{name: column.take(row) for name, column in shared.items()},
        }
        parts.append(Table(table.name, columns, table.rows[row]))
    if not parts:
        return table
    # An app of one round is a survey or a quiz.
    long = stack_tables(table.name, [part for part in parts if len(part) > len(table)] or parts)
    return replace(long, layout=OTREE_ALL, known=OTREE_ROLES.replace(part=APP))


def stated_conditions(table: Table) -> dict[str, Condition]:
    """By name, the treated conditions that one of our own exports spells out."""
    if table.layout != OWN or RULES not in table.columns:
        return {}
    found = map(read_rules, table.columns[RULES].tally)
    return {clean(each.name).casefold(): each for each in found}
