"""Turns placed decisions into games."""

from collections.abc import Sequence

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.data.earnings import pay_scales
from vod_engine.data.entries import Entries
from vod_engine.data.layouts import OWN
from vod_engine.data.limits import MAX_ROWS
from vod_engine.data.numbering import count, firsts
from vod_engine.data.people import People, origins, player_names, strong_seats
from vod_engine.data.played import choosers
from vod_engine.games.game import BOT, MISSING, PERSON, Game

Paid = dict[Game, Array]
"""Games, each with its pay scale."""


def _by_round_and_seat(entries: Entries, values: Array, gap: int) -> list[Array]:
    (first, last), size, game = entries.span, entries.sizes, entries.game
    ends = np.cumsum((last - first + 1) * size)
    if ends[-1] > min(4 * MAX_ROWS, 100 * len(game) + 10_000):
        worst = (last - first).argmax()
        row = int(((game == worst) & (entries.round == last[worst])).argmax())
        raise InputError(
            f"{entries.game_name(row)} runs from round {first[worst]} to {last[worst]} (row "
            f"{entries.table.rows[row]}), with few rounds between. Number the rounds 1, 2, 3."
        )
    starts, cells = np.append(0, ends[:-1]), np.full(ends[-1], gap, np.int8)
    cells[starts[game] + (entries.round - first[game]) * size[game] + entries.seat] = values
    bounds = zip(starts.tolist(), ends.tolist(), size.tolist(), strict=True)
    return [cells[start:end].reshape(-1, players) for start, end, players in bounds]


def _labels(entries: Entries, several_tables: bool) -> tuple[list[str], Array]:
    """Each game's name in its source, and the order in which to list the games."""
    roles, (first, last) = entries.roles, entries.span
    games, names = entries.table.take(firsts(entries.game)), list(roles.columns_of("game"))
    # Session columns are named only where they are needed, or where they identify the session.
    for name in reversed((*roles.scope, *roles.columns_of("condition"))):
        if name == "session.code" or not games.is_fixed(name, *names):
            names.insert(0, name)
    order = np.lexsort((first, *(games.columns[name].order for name in reversed(names))))
    is_own = games.layout == OWN
    labels = entries.by_game(["source"] if is_own and "source" in games.columns else names)
    if count(games.combine(*names)) < len(labels) and not is_own:
        spans = zip(labels, first.tolist(), last.tolist(), strict=True)
        labels = [f"{label}, rounds {low}–{high}" for label, low, high in spans]
    if (several_tables and not is_own) or labels == [""]:
        labels = [f"{games.name} / {label}" if label else games.name for label in labels]
    return labels, order


def build_games(entries: Entries, people: People, notes: list[str]) -> Paid:
    """Each condition is still called what the table calls it."""
    if not len(entries.table):
        return {}
    labels, order = _labels(entries, people.several_tables)
    actions = _by_round_and_seat(entries, entries.action, MISSING)
    by: Sequence[Array | None] = [None] * len(actions)
    if (who := choosers(entries)).any():
        by = _by_round_and_seat(entries, who, BOT if (who == BOT).all() else PERSON)
    parts = zip(
        actions, entries.by_game(entries.roles.columns_of("condition")), labels,
        strong_seats(entries, notes), player_names(entries), *origins(entries, order, people), by,
        strict=True,
    )  # fmt: skip
    games, scales = [Game(*own) for own in parts], pay_scales(entries)
    return {games[n]: scales[n] for n in order.tolist()}
