"""Tables whose choices stand side by side: a column for each player, or for each round."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from vod_engine.data.candidates import ask, choice_columns, free_columns
from vod_engine.data.column import Column, stack
from vod_engine.data.limits import check_size
from vod_engine.data.numbering import count
from vod_engine.data.questions import OpenQuestion, TableError
from vod_engine.data.roles import Roles, quoted
from vod_engine.data.table import Table
from vod_engine.data.words import IDS, NAMES, PAYOFFS, SPOKEN, VOLUNTEERS, key, numbered

ROUND_STEM = re.compile(rf"({'|'.join(NAMES['round'])}|(?<![a-z])(r|rd|t))[\W_]*#")
ROUND_MADE, PLAYER_MADE, ROW_MADE = "(the column's round)", "(the column's player)", "(the row)"
FEWEST_ROUNDS = 4


def is_series(names: Sequence[str]) -> bool:
    """Whether the names differ only in a number, or in letters that follow one another."""
    if len({numbered(name)[0] for name in names}) == 1:
        return True
    lettered = [re.fullmatch(r"(|.*[\W_a-z])([A-Z])|(|.*[\W_])([a-z])", name) for name in names]
    if not all(lettered) or len({name[:-1].casefold() for name in names}) > 1:
        return False
    letters = [ord(name[-1].lower()) for name in names]
    return max(letters) - min(letters) == len(names) - 1


def _are_people(table: Table, roles: Roles, names: Sequence[str]) -> bool:
    """Whether all hold such as C and D, and none is fixed in each game or sums up the others."""
    if not all(table.columns[name].among(SPOKEN).any() for name in names):
        return False
    said = np.array([table.columns[name].among(VOLUNTEERS) for name in names])
    return len(names) == 2 or not any(
        (own.any() and ((own == (rest > 0)).all() or (own == (rest == 1)).all()))
        or (table.columns[name].variety > 1 and table.is_fixed(name, *roles.group))
        for name, own, rest in zip(names, said, said.sum(axis=0) - said, strict=True)
    )


def settle_players(table: Table, roles: Roles) -> Roles:
    """In a table with no player column. A column of 0 and 1 may be a treatment or an outcome."""
    names = [] if roles.decision or roles.players == () else choice_columns(table, roles)
    sure = len(names) > 1 and (is_series(names) or _are_people(table, roles, names))
    meetings = count(table.combine(*roles.group, roles.round))
    if len(names) < 2 or (roles.game and roles.round and 1.5 * meetings < len(table) and not sure):
        if free := free_columns(table, roles):
            raise ask(table, roles, "player", free)
        raise TableError(table, roles, "no column is left for the players. Check the roles.")
    beside_weak = any(key(name).startswith("weak") for name in names)
    if roles.strong and (beside_weak or not table.is_fixed(roles.strong, *roles.group)):
        # Here "Strong" may head one player's choices.
        names = [name for name in table.names if name in (roles.strong, *names)]
        roles, sure = roles.replace(strong=None), False
    if not sure:
        problem = "which columns are players, and not a treatment or an outcome?"
        raise OpenQuestion(table, roles, "players", names, problem)
    return roles.replace(players=tuple(names))


def _by_stem(names: Sequence[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name in names:
        found[numbered(name)[0]].append(name)
    return found


def round_columns(table: Table, roles: Roles) -> tuple[str, ...]:
    """In a table with no round column: the numbered columns of choices, if they are rounds."""
    choices, found = choice_columns(table, roles), _by_stem(free_columns(table, roles))
    longest = np.bincount(table.combine(*roles.group)).max()

    def may_be_rounds(stem: str, names: list[str]) -> bool:
        if ROUND_STEM.search(stem) or roles.player:
            return len(names) > 1
        # P may be a period too, and a game has more rounds than players.
        tall = key(stem) in ("p", "column") and longest >= len(names)
        return len(names) >= FEWEST_ROUNDS and key(stem) not in NAMES["player"] and not tall

    series = {stem: found[stem] for stem in _by_stem(choices) if may_be_rounds(stem, found[stem])}
    if not series and len(choices) > max(longest, FEWEST_ROUNDS) and not is_series(choices):
        series = {"": choices}
    if not series:
        return ()
    stem, names = next(iter(series.items()))
    if len(series) == 1 and ROUND_STEM.search(stem):
        return tuple(names)
    raise OpenQuestion(
        table, roles, "rounds", [*(f"{own[0]}..{own[-1]}" for own in series.values()), ""],
        "the table may have a column for each round. If so, which columns are the rounds?",
        [name for own in series.values() for name in own],
    )  # fmt: skip


def melted(
    table: Table, roles: Roles, names: Sequence[str], kept: Collection[str]
) -> tuple[Table, Roles]:
    """The table once for each of `names`, end to end, with their choices in one column.

    As many columns of payoffs go with them. Whether they belong to the choices is checked later.
    """
    check_size(table.name, len(table) * len(names), len(kept) + 3)
    paid = [n for n in free_columns(table, roles) if n not in kept and PAYOFFS.match(key(n))]
    decision = f"{names[0]}..{names[-1]}"
    made = {decision: names} | ({"payoff": paid} if len(paid) == len(names) else {})
    long = replace(table, columns={name: table.columns[name] for name in kept})
    long = long.take(np.tile(np.arange(len(table)), len(names)))
    columns = {name: stack([table.columns[n] for n in own]) for name, own in made.items()}
    return long.with_columns(columns), roles.replace(decision=decision, players=())


def one_row_a_round(table: Table, roles: Roles) -> tuple[Table, Roles]:
    """From a row for each player and a column for each round."""
    names, rows = roles.columns_of("rounds"), np.arange(len(table))
    numbers = [numbered(name)[1] for name in names]
    if None in numbers or len(set(numbers)) < len(names):
        numbers = list(range(1, len(names) + 1))
    if not roles.player:
        table = table.with_columns({ROW_MADE: Column.of(rows + 1, rows)})
        roles = roles.replace(player=ROW_MADE)
    kept = [name for name in roles.columns if name not in names]
    for stem, own in _by_stem(free_columns(table, roles)).items():
        # The other columns of each round would only be mistaken for something.
        if 2 * len(own) <= len(names):
            kept += own
        elif key(ROUND_STEM.sub("", stem)) in NAMES["game"] + NAMES["partner"][:2]:
            kept += own[:1]
            if count(table.combine(*own)) > count(table.combine(own[0])):
                problem = f"{quoted(own[0])} changes by round. A repeated game needs a fixed group."
                raise TableError(table, roles, f"{problem} Give one row a decision to split it.")
    long, roles = melted(table, roles, names, kept)
    round = Column.of(numbers, np.arange(len(long)) // len(table))
    return long.with_columns({ROUND_MADE: round}), roles.replace(round=ROUND_MADE)


def one_row_a_player(table: Table, roles: Roles) -> tuple[Table, Roles]:
    """From a row for each round and a column for each player."""
    names = roles.choices
    ids = [table.columns[n] for n in free_columns(table, roles) if IDS.match(key(n))]
    long, roles = melted(table, roles, names, [n for n in roles.columns if n not in names])
    who = Column.of(names, np.arange(len(long)) // len(table))
    # Beside each player's choices, a column may say who sat there.
    chose = long.columns[roles.choices[0]].filled
    if len(ids) == len(names) > 1 and stack(ids).filled[chose].all():
        who = stack(ids)
    return long.with_columns({PLAYER_MADE: who}), roles.replace(player=PLAYER_MADE, players=names)
