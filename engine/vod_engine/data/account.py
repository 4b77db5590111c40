"""The sentences that tell a user what was taken for what, and what was found."""

from collections.abc import Sequence

import numpy as np

from vod_engine.base.errors import counted
from vod_engine.data.roles import SINGLE, Roles, listed
from vod_engine.data.table import Table
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import BOT, MISSING, Game
from vod_engine.games.protocols import Protocol

FEW_SESSIONS = 8


def describe_roles(table: Table, roles: Roles, yes: list[str], no: list[str]) -> list[str]:
    shape = "one column a player" if roles.players else "one row a decision"
    if roles.rounds:
        shape = "one column a round"
    elif roles.players and roles.in_pairs:
        shape = "a player's and the partner's choice in each row"
    taken = [
        f"{role} = {listed(roles.columns_of(role), 3 if role == 'rounds' else 12)}"
        for role in ("session", *SINGLE, "players", "rounds")
        if roles.columns_of(role)
    ]
    notes = [f"Read as {table.layout or shape}, with {', '.join(taken)}."]
    meanings = {"volunteering": yes, "holding back": no}
    if said := [f"{listed(values)} for {what}" for what, values in meanings.items() if values]:
        notes.append(f"Took {' and '.join(said)}.")
    if not (roles.round or roles.rounds or table.layout):
        notes.append("Took the order of the rows for the order of the rounds.")
    unused = [
        name for name, column in table.columns.items()
        if name not in roles.columns and (column.variety or not name.startswith("column "))
    ]  # fmt: skip
    if roles.players and not roles.player and unused:
        notes.append(f"Not taken for players: {listed(unused)}.")
    return notes


def is_simulated(game: Game) -> bool:
    return game.by is not None and bool((game.by == BOT).all())


def describe_intervals(sets: Sequence[Dataset]) -> list[str]:
    """Nothing where they resample games that have no players in common."""
    sessions = [
        own.sessions
        for data in sets
        for name, own in data.target(Protocol.EXPERIMENT).conditions.items()
        if name in data.recurring and own.games > 1
    ]
    notes = []
    if any(sessions):
        fewest = min(filter(None, sessions))
        rough = f" With only {fewest}, they are rough." * (fewest < FEW_SESSIONS)
        notes.append(f"Where people recur, intervals resample whole lab sessions.{rough}")
    if not all(sessions):
        notes.append(
            "Intervals may be too narrow: people recur, but not in several known sessions."
        )
    return notes


def describe_games(games: Sequence[Game]) -> list[str]:
    def reach(values: list[int]) -> str:
        return f"{min(values):,}" + (f" to {max(values):,}" if max(values) > min(values) else "")

    rounds, players = [game.rounds for game in games], [game.players for game in games]
    shape = f"{reach(players)} players and {reach(rounds)} rounds"
    people = len({person for game in games for person in game.people})
    sessions = len({game.session for game in games} - {""})
    shape += f", played by {people:,} people" * bool(people)
    shape += f" in {counted(sessions, 'session')}" * bool(sessions)
    notes = [f"Found {counted(len(games), 'game')} of {shape}."]
    if all(map(is_simulated, games)):
        notes.append("Played by a model: every choice is a bot's, and none is a person's.")
    gaps = [gap for game in games if (gap := np.count_nonzero(game.actions == MISSING))]
    if gaps:
        notes.append(
            f"Missing: {counted(int(sum(gaps)), 'choice')} in "
            f"{counted(len(gaps), 'game')}. A round with a missing choice is in no pattern and is "
            "left out of the percentages."
        )
    if short := [game for game in games if game.rounds < max(game.players, 3)]:
        notes.append(
            f"Too short to show any pattern: {counted(len(short), 'game')} "
            f"({listed([game.label for game in short], 3)})."
        )
    return notes
