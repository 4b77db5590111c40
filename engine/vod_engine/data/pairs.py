"""Two-player games as they are often stored: a row has a person's and the partner's choice."""

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.data.choices import ask, free_columns, is_two_valued, named
from vod_engine.data.layouts import OWN
from vod_engine.data.questions import OpenQuestion, TableError
from vod_engine.data.roles import SPLIT, Roles, listed, quoted
from vod_engine.data.table import (
    EMPTY,
    Column,
    Table,
    combine,
    count,
    firsts,
    places,
    stack,
    text_column,
)
from vod_engine.data.words import NAMES, PARTNERS, key


def _meetings(table: Table, roles: Roles) -> Array:
    """A number for each round of each group, or of each session if no group is named."""
    own = table.combine(*roles.group, roles.player)
    return combine(
        table.combine(*roles.group), table.combine(roles.round) if roles.round else places(own)
    )


def _both(table: Table, one: str, other: str) -> tuple[Array, Array]:
    """Two columns, with the same numbers for the same values."""
    codes = stack([table.columns[one], table.columns[other]]).codes
    return codes[: len(table)], codes[len(table) :]


def _are_mutual(table: Table, roles: Roles, one: str, other: str) -> Array:
    """For each row whose two values differ: whether its round has them the other way round too."""
    (a, b), meeting = _both(table, one, other), _meetings(table, roles)
    rows = combine(np.tile(meeting, 2), np.append(a, b), np.append(b, a))
    times = np.bincount(rows[: len(a)], minlength=count(rows))
    filled = table.columns[one].filled & table.columns[other].filled
    return np.asarray((times[rows[: len(a)]] == times[rows[len(a) :]])[filled & (a != b)])


def _mirror(table: Table, roles: Roles, one: str, other: str) -> bool:
    return bool(len(mutual := _are_mutual(table, roles, one, other)) and mutual.all())


def _find_partner(table: Table, roles: Roles, player: str) -> str:
    """A column that is named for it and holds people. One that only behaves so is asked about."""
    me, called = table.columns[player], named(table, roles, "partner")
    for name in [*called, *free_columns(table, roles)]:
        column = table.columns[name]
        if name in called and roles.players and not is_two_valued(column):
            return name
        if len(column.values) > 2 * len(me.values) or 2 * len(column.tally) < len(me.tally):
            continue
        mutual = _are_mutual(table, roles, player, name)
        if mutual.sum() >= 0.9 * column.filled.sum() > 0:
            if name not in called and not PARTNERS.search(key(name)):
                raise ask(table, roles, "partner", [name, ""])
            return name
    return next(
        (name for name in called if not (roles.game or is_two_valued(table.columns[name]))), ""
    )


def _settle_person(table: Table, roles: Roles) -> Roles:
    """With two columns of choices: whether a row is a pair's, or one person's."""
    own, other = roles.columns_of("players")
    said = (
        roles.partner
        or named(table, roles, "partner")
        or PARTNERS.search(key(own) + " " + key(other))
    )
    people, game = named(table, roles, "player"), roles.game or ""
    if game and key(game) not in NAMES["game"]:
        as_person = roles.replace(player=game, game="")
        if said or key(game) in NAMES["player"]:
            return as_person
        if _mirror(table, as_person, own, other):
            problem = (
                "every choice seems to be given twice, as when a row holds a person's and the "
                "partner's. Which column names that person?"
            )
            raise OpenQuestion(table, roles, "player", [game, ""], problem)
    return roles.replace(player=people[0] if people and (said or not game) else "")


def settle_pairs(table: Table, roles: Roles) -> Roles:
    if len(players := roles.columns_of("players")) == 2 and roles.player is None:
        roles = _settle_person(table, roles)
    if not roles.player or len(players) not in (0, 2):
        return roles.replace(player="", partner="")
    if table.layout == OWN or not (free_columns(table, roles) or roles.partner or players):
        return roles
    # Groups of two need no more, and groups of three have no pairs.
    if roles.game and not players and np.bincount(_meetings(table, roles)).max() < 4:
        return roles
    if roles.partner is None:
        roles = roles.replace(partner=_find_partner(table, roles, roles.player))
    if roles.players is not None or not roles.decision:
        return roles
    return _find_their_choice(table, roles, roles.decision)


def _find_their_choice(table: Table, roles: Roles, own: str) -> Roles:
    """A second column of choices forms the pairs where neither a group nor a partner does."""
    values = table.columns[own].tally.keys()
    alike = [n for n in free_columns(table, roles) if table.columns[n].tally.keys() == values]
    called = [name for name in alike if PARTNERS.search(key(name))]
    mirrored = [name for name in alike if _mirror(table, roles, own, name)]
    crowded = np.bincount(_meetings(table, roles)).max() > 2
    if crowded and (sure := [name for name in called if name in mirrored]):
        return roles.replace(players=(own, sure[0]), decision="")
    if roles.partner:
        listed_once = not _are_mutual(table, roles, str(roles.player), roles.partner).any()
        doubtful = alike if listed_once else []
    else:
        doubtful = (mirrored or ([] if roles.game else called)) if crowded else []
    if doubtful:
        problem = "does each row hold a person's and the partner's choice? If so, in which columns?"
        raise OpenQuestion(table, roles, "players", [own, *doubtful, ""], problem)
    return roles


def _twins(table: Table, roles: Roles) -> Column:
    """Each row's partner: whoever has the same game the other way round."""
    import pandas as pd

    (a, b), meeting = _both(table, *roles.choices), _meetings(table, roles)
    member = table.combine(*roles.group, roles.player)
    rows = pd.util.hash_array(combine(np.tile(meeting, 2), np.append(a, b), np.append(b, a)) + 1)
    games = np.zeros(2 * count(member), np.uint64)
    np.add.at(games, np.append(member, member + count(member)), rows)
    mine, mirrored = np.split(combine(games.view(np.int64)), 2)
    waiting: dict[int, list[int]] = {}
    twin = np.full(len(mine), -1)
    for one, (own, wanted) in enumerate(zip(mine.tolist(), mirrored.tolist(), strict=True)):
        if waiting.get(wanted):
            twin[one] = other = waiting[wanted].pop()
            twin[other] = one
        else:
            waiting.setdefault(own, []).append(one)
    me = table.columns[str(roles.player)].take(firsts(member))
    if (twin < 0).any():
        problem = (
            f"nobody's rows mirror those of {quoted(me[(twin < 0).argmax()])}, so partners may "
            "change, and a repeated game needs a fixed pair. Add a column that names the partner, "
            "or say that there is no player column if each pair is listed only once."
        )
        raise OpenQuestion(table, roles, "player", [""], problem, roles.choices)
    return me.take(twin[member])


def one_row_a_player(table: Table, roles: Roles) -> tuple[Table, Roles]:
    """The table with each choice once, and with each pair as a game."""
    if not (roles.player and (roles.partner or roles.players)):
        return table, roles
    partner = table.columns[roles.partner] if roles.partner else _twins(table, roles)
    people, size = stack([table.columns[roles.player], partner]), len(table)
    # The second half of these arrays is each row as the partner would have written it.
    row, me, you = np.tile(np.arange(size), 2), people.codes, np.roll(people.codes, size)
    known = people.filled & np.roll(people.filled, size)
    pair = combine(np.minimum(me, you), np.maximum(me, you))
    names = (f"{people[at]} & {people.values[you[at]]}" for at in firsts(pair).tolist())
    if roles.regrouped != SPLIT:
        member = combine(table.combine(*roles.group)[row][known], me[known])
        if (changed := you[known] != you[known][firsts(member)][member]).any():
            at = np.flatnonzero(known)[changed.argmax()]
            problem = (
                f"{quoted(people[at])} changes partners in row {table.rows[row[at]]}. A repeated "
                "game needs a fixed pair. Correct the rows, or have each pair read as a game."
            )
            raise OpenQuestion(table, roles, "regrouped", [SPLIT], problem, [roles.partner or ""])
    game, decision = roles.partner or "(the pair)", roles.choices[0]
    made = {roles.player: people, game: text_column(np.where(known, pair, -1), names)}
    kept = np.arange(2 * size) < size
    if roles.players:
        made[decision] = chose = stack([table.columns[name] for name in roles.players])
        turn = combine(_meetings(table, roles)[row], me)
        first = firsts(turn)[turn]
        differs = (
            known & ~kept & chose.filled & chose.filled[first] & (chose.codes != chose.codes[first])
        )
        if differs.any():
            at = int(differs.argmax())
            lines = listed([str(table.rows[row[each]]) for each in (first[at], at)]).replace(
                "'", ""
            )
            problem = f"rows {lines} disagree on what {quoted(people[at])} chose. Correct one."
            raise TableError(table, roles, problem)
        kept |= known & (first == np.arange(2 * size))
    long = table.take(row)
    # What a row says of its own person, such as the payoff, does not hold for the partner.
    theirs = {
        name: Column(np.where(np.arange(2 * size) < size, column.codes, EMPTY), column.values)
        for name, column in long.columns.items() if name not in (*roles.group, roles.round)
    }  # fmt: skip
    session = (*roles.columns_of("session"), *roles.columns_of("game"))
    roles = roles.replace(game=game, session=session, decision=decision, players=(), partner="")
    return long.with_columns(theirs | made).take(kept), roles
