"""Works out which column has which role, and asks wherever there is more than one reading."""

import re

from vod_engine.data.choices import (
    check_players,
    find_decision,
    free_columns,
    player_columns,
    repeats,
    rows_with_decision,
)
from vod_engine.data.questions import OpenQuestion, TableError
from vod_engine.data.roles import SEVERAL, SINGLE, Roles, quoted
from vod_engine.data.table import Table, clean, combine, count, firsts, is_constant
from vod_engine.data.words import NAMES, OUTCOMES, key


def find_column(table: Table, name: str) -> str | None:
    """The column that a user means, in any letter case and with or without oTree's prefixes."""
    if name in table.columns:
        return name
    wanted = re.sub(r"\.\d+\.(?=player\.)", ".", clean(name).casefold())
    same = [own for own in table.columns if own.casefold() == wanted]
    ending = [own for own in table.columns if own.casefold().endswith(f".{wanted}")]
    return next((each[0] for each in (same, ending) if len(each) == 1), None)


def _spelled(table: Table, roles: Roles, *, strict: bool) -> Roles:
    """The roles with the table's own spelling of each column."""
    for role in (*SINGLE, *SEVERAL):
        names = roles.columns_of(role)
        found = [find_column(table, name) for name in names]
        if None in found:
            roles = roles.replace(**{role: None})
            if strict:
                problem = f"there is no one column called {quoted(names[found.index(None)])}."
                raise OpenQuestion(table, roles, role, table.names, problem)
        elif found:
            roles = roles.replace(
                **{role: tuple(dict.fromkeys(found)) if role in SEVERAL else found[0]}
            )
    return roles


def _named(table: Table, roles: Roles, role: str) -> list[str]:
    """The free columns whose names suit the role, the likeliest first."""
    names = {name: key(re.sub(r" \(\d+\)$", "", name)) for name in free_columns(table, roles)}
    suited = [name for name, own in names.items() if own in NAMES[role]]
    if role == "strong" and not suited:
        kinds = [name for name, own in names.items() if own in ("role", "type")]
        return [name for name in kinds if table.columns[name].among(["strong"]).any()]
    return sorted(suited, key=lambda name: NAMES[role].index(names[name]))


def _settle(table: Table, roles: Roles, role: str) -> Roles:
    """Gives the role to the column named for it. Several will do only if they say the same."""
    if getattr(roles, role) is not None or not (names := _named(table, roles, role)):
        return roles
    if len(names) > 1:
        game = (*(roles.session or ()), roles.game) if role == "player" else ()
        splits = {count(table.combine(*game, *own)) for own in (names, *([n] for n in names))}
        rows = firsts(table.combine(*names))[:1000]
        spellings = {tuple(table.columns[name][row].casefold() for row in rows) for name in names}
        if len(splits) > 1 or (len(spellings) > 1 and role != "player"):
            raise OpenQuestion(table, roles, role, names, f"several columns could be the {role}.")
    return roles.replace(**{role: names[0]})


def _ask(table: Table, roles: Roles, role: str, candidates: list[str]) -> OpenQuestion:
    return OpenQuestion(table, roles, role, candidates, f"which column gives the {role}?")


def _settle_game(table: Table, roles: Roles) -> Roles:
    """A table with both games and groups needs both to tell one repeated game from another."""
    others: list[str] = []
    if roles.game is None and (names := _named(table, roles, "game")):
        roles, others = roles.replace(game=names[0]), names[1:]
    if roles.session is None:
        roles = roles.replace(session=(*_named(table, roles, "session"), *others))
    return roles


def _settle_shape(table: Table, roles: Roles) -> Roles:
    """One row a decision, or one column a player."""
    if roles.players:
        return roles.replace(player="", decision="")
    roles = _settle(table, roles, "player")
    if roles.player:
        return roles.replace(players=())
    names = [] if roles.decision or roles.players == () else player_columns(table, roles)
    placed = (*(roles.session or ()), roles.game, roles.condition, roles.round)
    if len(names) < 2 or (roles.game and roles.round and repeats(table, *placed)):
        if free := free_columns(table, roles):
            raise _ask(table, roles, "player", free)
        raise TableError(table, roles, "no column is left for the players. Check the roles.")
    if roles.strong and not (
        is_constant(table.columns[roles.strong].codes, table.combine(*placed[:-1]))
        and not any(key(name).startswith("weak") for name in names)
    ):
        # Here "Strong" may head one player's choices.
        names = [name for name in table.names if name in (roles.strong, *names)]
        problem = "which of the columns are players?"
        raise OpenQuestion(table, roles.replace(strong=None), "players", names, problem)
    check_players(table, roles, names)
    return roles.replace(players=tuple(names), player="", decision="")


def _settle_unnamed(table: Table, roles: Roles) -> Roles:
    """A table may do without rounds or games, unless a column with no role might be them."""

    def varied() -> list[str]:
        free = [name for name in free_columns(table, roles) if not OUTCOMES.match(key(name))]
        return [name for name in free if len(table.columns[name].tally) > 1]

    if roles.round is None:
        if varied():
            raise _ask(table, roles, "round", [*varied(), ""])
        roles = roles.replace(round="")
    if roles.game is None:
        candidates = varied()
        player = table.combine(*roles.session or (), roles.condition, roles.player)
        if roles.round and count(combine(player, table.combine(roles.round))) == len(table):
            candidates = [
                name for name in candidates
                if roles.player and is_constant(table.columns[name].codes, player)
            ]  # fmt: skip
        if candidates:
            raise _ask(table, roles, "game", [*candidates, ""])
    return roles.over(Roles(game="", condition="", strong=""))


def find_roles(table: Table, given: Roles) -> Roles:
    """Every role but the volunteer's value, with what the user gave ahead of what is recognised."""
    roles, known = _spelled(table, given, strict=True), _spelled(table, table.known, strict=False)
    if roles.decision == "" and not roles.players:
        roles = roles.replace(decision=None)
    for role in SINGLE:
        if getattr(known, role) in roles.columns:
            known = known.replace(**{role: None})
    roles = _settle_game(table, roles.over(known))
    if table.layout and roles.player and not roles.players:
        roles = roles.replace(decision=roles.decision or find_decision(table, roles))
        table = rows_with_decision(table, roles)
    for role in ("round", "condition", "strong"):
        roles = _settle(table, roles, role)
    roles = _settle_shape(table, roles)
    if not roles.players and not roles.decision:
        roles = roles.replace(decision=find_decision(table, roles))
    roles = _settle_unnamed(table, roles)
    own = [
        name
        for role in ("round", "player", "decision", "players")
        for name in roles.columns_of(role)
    ]
    for name in own:
        if roles.columns.count(name) > 1:
            raise TableError(table, roles, f"column {quoted(name)} has two roles. Give it one.")
    return roles
