"""Recognises two-player games in which a row has a person's and the partner's choice."""

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.data.candidates import ask, free_columns, is_two_valued, named, recurring_columns
from vod_engine.data.column import stack
from vod_engine.data.layouts import OWN
from vod_engine.data.numbering import combine, count, places
from vod_engine.data.questions import OpenQuestion
from vod_engine.data.roles import Roles
from vod_engine.data.table import Table
from vod_engine.data.words import NAMES, PARTNERS, key


def meetings(table: Table, roles: Roles) -> Array:
    """A number for each round of each group, or of each session if no group is named."""
    if roles.round:
        return table.combine(*roles.group, roles.round)
    return combine(table.combine(*roles.group), places(table.combine(*roles.group, roles.player)))


def _mirrored(table: Table, roles: Roles, one: str, other: str) -> float:
    """Of the rows whose two values differ, the share that their round has the other way round."""
    both = stack([table.columns[one], table.columns[other]])
    (a, b), filled = np.split(both.codes, 2), np.logical_and(*np.split(both.filled, 2))
    rows = combine(np.tile(meetings(table, roles), 2), both.codes, np.append(b, a))
    written, swapped = np.split(rows, 2)
    times = np.bincount(written, minlength=count(rows))
    mutual = (times[written] == times[swapped])[filled & (a != b)]
    return float(mutual.sum() / max(len(mutual), 1))


def _settle_person(table: Table, roles: Roles) -> Roles:
    """With two columns of choices: whether a row is a pair's, or one person's."""
    own, other = roles.choices
    said = roles.partner or named(table, roles, "partner")
    said = said or [name for name in roles.choices if PARTNERS.search(key(name))]
    people, game = named(table, roles, "player"), roles.game or ""
    if game and key(game) not in NAMES["game"]:
        as_person = roles.replace(player=game, game="")
        if said or key(game) in NAMES["player"]:
            return as_person
        if _mirrored(table, as_person, own, other) == 1:
            problem = (
                "every choice seems to be given twice, as when a row holds a person's and the "
                "partner's. Which column names that person?"
            )
            raise OpenQuestion(table, roles, "player", [game, ""], problem)
    return roles.replace(player=people[0] if people and (said or not game) else "")


def _find_partner(table: Table, roles: Roles, player: str) -> str:
    """A column that is named for it and holds people. One that only behaves so is asked about."""
    people = len(table.columns[player].tally)
    called = [n for n in named(table, roles, "partner") if not is_two_valued(table.columns[n])]
    if called and (roles.players or not roles.game):
        return called[0]
    for name in recurring_columns(table, roles):
        alike = people / 2 <= len(table.columns[name].tally) <= 2 * people
        if alike and _mirrored(table, roles, player, name) >= 0.9:
            if not PARTNERS.search(key(name)):
                raise ask(table, roles, "partner", [name, ""])
            return name
    return ""


def _find_their_choice(table: Table, roles: Roles, own: str) -> Roles:
    """A second column of choices is needed where the partner has no row, or is not named."""
    values = table.columns[own].tally.keys()
    alike = [n for n in recurring_columns(table, roles) if table.columns[n].tally.keys() == values]
    called = [name for name in alike if PARTNERS.search(key(name))]
    mirrored = [name for name in alike if _mirrored(table, roles, own, name) == 1]
    crowded = np.bincount(meetings(table, roles)).max() > 2
    if crowded and (sure := [name for name in called if name in mirrored]):
        return roles.replace(players=(own, sure[0]), decision="")
    if roles.partner:
        doubtful = [] if _mirrored(table, roles, str(roles.player), roles.partner) else alike
    else:
        doubtful = (mirrored or ([] if roles.game else called)) if crowded else []
    if doubtful:
        problem = "does each row hold a person's and the partner's choice? If so, in which columns?"
        raise OpenQuestion(table, roles, "players", [own, *doubtful, ""], problem)
    return roles


def settle_pairs(table: Table, roles: Roles) -> Roles:
    if len(players := roles.columns_of("players")) == 2 and roles.player is None:
        roles = _settle_person(table, roles)
    if not roles.player or len(players) not in (0, 2):
        return roles.replace(player="", partner="")
    if table.layout == OWN or not (free_columns(table, roles) or roles.partner or players):
        return roles
    # Groups of two need no more, and groups of three have no pairs.
    if roles.game and not players and np.bincount(meetings(table, roles)).max() < 4:
        return roles
    if roles.partner is None:
        roles = roles.replace(partner=_find_partner(table, roles, roles.player))
    if roles.players is not None or not roles.decision:
        return roles
    return _find_their_choice(table, roles, roles.decision)
