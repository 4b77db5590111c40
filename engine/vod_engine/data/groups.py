"""Finds the columns that together say which game a row belongs to."""

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.data.candidates import ask, named, recurring_columns, varied_columns
from vod_engine.data.layouts import OTREE, OWN
from vod_engine.data.numbering import combine, count, firsts, is_constant
from vod_engine.data.pairs import meetings
from vod_engine.data.questions import OpenQuestion
from vod_engine.data.roles import Roles, listed
from vod_engine.data.table import Table
from vod_engine.data.tidying import filled_down
from vod_engine.data.words import IDS, NAMES, SMALL_GROUPS, key


def settle_groups(table: Table, roles: Roles) -> Roles:
    """A table with sessions, parts, games and pairs needs them all to tell its games apart."""
    games, sessions, parts = (named(table, roles, role) for role in ("game", "session", "part"))
    if roles.game is None and games:
        roles, games = roles.replace(game=games[0]), games[1:]
    else:
        # Beside the column that was given, "game" or "group" may name an arm of the study.
        games = [
            name for name in games
            if key(name) not in SMALL_GROUPS and not table.is_fixed(name, *roles.group, roles.round)
        ]  # fmt: skip
    if table.layout or roles.session is not None:
        # What a game is has been settled, so another column can only describe it.
        sessions, parts, games = (
            [name for name in own if table.is_fixed(name, *roles.group)]
            for own in (sessions, parts, [])
        )
    session = [*sessions, *games, *parts] if roles.session is None else list(roles.session)
    if roles.part is None:
        parts = [name for name in session if key(name) in NAMES["part"]] + parts
        roles = roles.replace(part=parts[0] if parts else "")
    return roles.replace(session=tuple(name for name in session if name != roles.part))


def check_one_game(table: Table, roles: Roles) -> None:
    """A table may do without a game column, unless one with no role might be it."""
    candidates = varied_columns(table, roles)
    player = (*roles.group, roles.player)
    if roles.round and count(table.combine(*player, roles.round)) == len(table):
        candidates = [name for name in candidates if roles.player and table.is_fixed(name, *player)]
    if candidates:
        raise ask(table, roles, "game", [*candidates, ""])


def check_seats(table: Table, roles: Roles) -> None:
    """Asks where a column of ids shows that people move from seat to seat."""

    def names_people(name: str | None) -> bool:
        return count(table.combine(*roles.scope, roles.round, name)) == len(table)

    moving = [
        name for name in varied_columns(table, roles)
        if IDS.match(key(name)) and names_people(name) and not names_people(roles.player)
        and not table.is_fixed(name, *roles.group, roles.player)
        and 2 * count(table.combine(*roles.scope, name)) <= len(table)
    ]  # fmt: skip
    if moving:
        problem = f"{listed(moving)} changes within a seat. Which column says who chose?"
        raise OpenQuestion(table, roles, "player", [*moving, str(roles.player)], problem)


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
    free = recurring_columns(table, roles)
    if not free or table.layout in (*OTREE, OWN):
        return
    # Naming the column that would have been taken anyway is the answer "no".
    confirmed = given.game == "" or key(given.game or "") in NAMES["game"]
    if given.game is not None and (confirmed or given.session is not None):
        return
    # A row with all players is a group. With no round column either, only a game's rows tell.
    meeting = table.combine(*roles.group, roles.round) if roles.players else meetings(table, roles)
    least = 1 if roles.players and roles.round else 2
    if np.bincount(meeting).max() < 2 * least:
        return
    member, columns = table.combine(*roles.group, roles.player), filled_down(table, free).columns
    found = [name for name in free if _divides(columns[name].codes, meeting, member, least)]
    if found and given.game is None:
        problem = f"{listed(found)} would divide the groups. Which column gives the game?"
        raise OpenQuestion(table, roles, "game", [*found, roles.game or ""], problem)
    if found:
        problem = f"{listed(found)} would divide the groups. Do group numbers start again in it?"
        raise OpenQuestion(table, roles, "session", [*found, ""], problem)
