"""Finds the columns that together say which game a row belongs to."""

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.data.choices import named, possible_columns
from vod_engine.data.layouts import OTREE_ALL, OTREE_APP, OWN
from vod_engine.data.questions import OpenQuestion
from vod_engine.data.roles import Roles, listed
from vod_engine.data.table import Table, combine, firsts, is_constant
from vod_engine.data.words import NAMES, SMALL_GROUPS, key


def settle_groups(table: Table, roles: Roles) -> Roles:
    """A table with sessions, parts, games and pairs needs them all to tell its games apart."""
    games = named(table, roles, "game")

    def splits(name: str, *within: str | None) -> bool:
        return not is_constant(table.columns[name].codes, table.combine(*within))

    if roles.game is None and games:
        roles, games = roles.replace(game=games[0]), games[1:]
    else:
        # Beside the column that was given, "game" or "group" may name an arm of the study.
        games = [
            name for name in games
            if key(name) not in SMALL_GROUPS and splits(name, *roles.group, roles.round)
        ]  # fmt: skip
    sessions, parts = named(table, roles, "session"), named(table, roles, "part")
    if table.layout or roles.session is not None:
        # What a game is has been settled, so another column can only describe it.
        games = []
        sessions, parts = (
            [n for n in own if not splits(n, *roles.group)] for own in (sessions, parts)
        )
    session = [*sessions, *games] if roles.session is None else list(roles.session)
    if roles.part is None:
        parts = [name for name in session if key(name) in NAMES["part"]] + parts
        roles = roles.replace(part=parts[0] if parts else "")
    session += parts if roles.session is None else []
    return roles.replace(session=tuple(name for name in session if name != roles.part))


def _divides(codes: Array, meeting: Array, member: Array, least: int) -> bool:
    """Whether these values sort those who meet into groups: lasting ones, or ones of one size."""
    part = combine(meeting, codes)
    divided = (np.bincount(meeting[firsts(part)]) > 1)[meeting]
    if not divided.any():
        return False
    sizes = np.bincount(part)[part[divided]]
    if is_constant(codes, member) and (sizes >= least).mean() >= 0.9:
        return True
    usual = np.bincount(sizes).argmax()
    return bool(usual >= least and (sizes == usual).mean() >= 0.9 and divided.mean() >= 0.25)


def check_subgroups(table: Table, roles: Roles, given: Roles) -> None:
    """Asks where a column with no role divides the groups into smaller ones."""
    free = [name for name in possible_columns(table, roles) if len(table.columns[name].values) > 3]
    if not (free and roles.round) or table.layout in (OTREE_APP, OTREE_ALL, OWN):
        return
    # Naming the column that would have been taken anyway is the answer "no".
    confirmed = given.game == "" or key(given.game or "") in NAMES["game"]
    if given.game is not None and (confirmed or given.session is not None):
        return
    meeting, least = table.combine(*roles.group, roles.round), 1 if roles.players else 2
    if np.bincount(meeting).max() < 2 * least:
        return
    member = table.combine(*roles.group, roles.player)
    found = [name for name in free if _divides(table.columns[name].codes, meeting, member, least)]
    if found and given.game is None:
        problem = f"{listed(found)} would divide the groups. Which column gives the game?"
        raise OpenQuestion(table, roles, "game", [*found, roles.game or ""], problem)
    if found:
        problem = f"{listed(found)} would divide the groups. Do group numbers start again in it?"
        raise OpenQuestion(table, roles, "session", [*found, ""], problem)
