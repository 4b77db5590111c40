"""Works out which column has which role, and asks wherever there is more than one reading."""

from vod_engine.data.candidates import ask, named, varied_columns
from vod_engine.data.choices import find_decision
from vod_engine.data.groups import check_one_game, check_seats, check_subgroups, settle_groups
from vod_engine.data.numbering import count, firsts, totals
from vod_engine.data.pairs import settle_pairs
from vod_engine.data.questions import OpenQuestion, TableError
from vod_engine.data.roles import SINGLE, Roles, quoted
from vod_engine.data.spelling import spelled
from vod_engine.data.table import Table
from vod_engine.data.tidying import filled_down
from vod_engine.data.wide import one_row_a_round, round_columns, settle_players
from vod_engine.data.words import DECISIONS, key

NONE = Roles(game="", condition="", strong="", person="", partner="", player="", rounds=())


def _settle(table: Table, roles: Roles, role: str) -> Roles:
    """Gives the role to the column named for it. Several will do only if they say the same."""
    if getattr(roles, role) is not None or not (names := named(table, roles, role)):
        return roles
    if len(names) > 1:
        of_people = role in ("player", "person")
        game = (*roles.scope, roles.game) if of_people else ()
        splits = {count(table.combine(*game, *own)) for own in (names, *([n] for n in names))}
        rows = firsts(table.combine(*names))[:1000]
        spellings = {tuple(table.columns[name][row].casefold() for row in rows) for name in names}
        if len(splits) > 1 or (len(spellings) > 1 and not of_people):
            raise OpenQuestion(table, roles, role, names, f"several columns could be the {role}.")
    return roles.replace(**{role: names[0]})


def _settle_round(table: Table, roles: Roles) -> Roles:
    """A table may do without a round column, if nothing varies but the decision."""
    if roles.round is not None:
        return roles
    varied = varied_columns(table, roles)
    others = [name for name in varied if roles.choices or key(name) not in DECISIONS]
    if others and len(varied) > (not roles.choices):
        raise ask(table, roles, "round", [*others, ""])
    return roles.replace(round="")


def _parts_with_decision(table: Table, roles: Roles) -> tuple[Table, Roles]:
    """Without the z-Tree treatments and oTree apps that are something else, such as a quiz."""
    decision = roles.decision or find_decision(table, settle_groups(table, roles))
    played = totals(table.columns[decision].filled, table.combine(table.known.part)) > 0
    return table.take(played) if played.any() else table, roles.replace(decision=decision)


def _check_single_roles(table: Table, roles: Roles) -> None:
    # The person may well be the player too.
    columns = [*roles.replace(person=None).columns, *{roles.person} - {roles.player}]
    for name in (roles.round, roles.player, *roles.choices, *roles.columns_of("rounds")):
        if name and columns.count(name) > 1:
            raise TableError(table, roles, f"column {quoted(name)} has two roles. Give it one.")


def find_roles(table: Table, given: Roles) -> tuple[Table, Roles]:
    """Every role but the volunteer's value, with what the user gave ahead of what is recognised.

    The table comes back with the round, the group and the player in each of its rows.
    """
    given, known = spelled(table, given, strict=True), spelled(table, table.known, strict=False)
    taken = [role for role in SINGLE if getattr(known, role) in given.columns]
    roles = given.over(known.replace(**dict.fromkeys(taken)))
    if roles.players:
        same = roles.player and roles.player == roles.game
        roles = roles.replace(decision="", game="" if same else roles.game)
    elif table.layout and roles.player:
        table, roles = _parts_with_decision(table, roles)
    for role in ("round", "condition", "strong"):
        roles = _settle(table, roles, role)
    roles = settle_groups(table, roles)
    if not table.layout:
        placing = [*roles.group, roles.round, roles.player, *named(table, roles, "player")]
        table = filled_down(table, filter(None, placing), roles.condition)
    if not roles.players:
        roles = _settle(table, roles, "player")
    if roles.rounds is None and not (roles.round or roles.choices):
        roles = roles.replace(rounds=round_columns(table, roles))
    _check_single_roles(table, roles)
    if roles.rounds:
        table, roles = one_row_a_round(table, roles)
    if not (roles.player or roles.players):
        roles = settle_players(table, roles)
    if not roles.players:
        roles = _settle(table, roles, "person")
    roles = _settle_round(table, roles)
    decision = "" if roles.players else roles.decision or find_decision(table, roles)
    roles = settle_pairs(table, roles.replace(decision=decision))
    if not roles.in_pairs:
        if roles.game is None:
            check_one_game(table, roles)
        check_subgroups(table, roles, given)
        if roles.player and given.player is None and not table.layout:
            check_seats(table, roles)
    return table, roles.over(NONE.replace(players=()))
