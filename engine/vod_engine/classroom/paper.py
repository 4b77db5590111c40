"""Games from paper score sheets, typed as the numbers of each round's volunteers."""

import re
from collections.abc import Sequence

import numpy as np

from vod_engine.base.errors import InputError
from vod_engine.games.condition import Condition
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import DEFECT, MISSING, VOLUNTEER

NOBODY = ("0", "-", "–")
Sheet = tuple[Condition, Sequence[str]]
"""A group's condition, and what was typed for each of its rounds."""


def read_round(text: str, players: int) -> list[int]:
    """Each player's action. An empty cell is a round that was not written down."""
    text = text.strip()
    if not text:
        return [MISSING] * players
    # With ten players or more, "12" is one of them.
    numbers = re.findall(r"[^\s,;+.]" + "+" * (players > 9), text)
    seats = [str(seat) for seat in range(1, players + 1)]
    repeated = len(set(numbers)) < len(numbers)
    if text not in NOBODY and (repeated or not numbers or not set(numbers) <= set(seats)):
        raise InputError(
            f"{text!r} is not a list of players from 1 to {players}. "
            "Type the volunteers' numbers, such as 1 2, or 0 for nobody."
        )
    return [VOLUNTEER if seat in numbers else DEFECT for seat in seats]


def paper_games(name: str, sheets: Sequence[Sheet]) -> Dataset:
    """Sheets with nothing on them are left out, as are the empty rounds at the end of one."""
    games, conditions = [], []
    for number, (condition, cells) in enumerate(sheets, 1):
        length = max((now for now, text in enumerate(cells, 1) if text.strip()), default=0)
        rounds = []
        for now, text in enumerate(cells[:length], 1):
            try:
                rounds.append(read_round(text, condition.players))
            except InputError as error:
                raise InputError(f"Group {number}, round {now}: {error}") from error
        if rounds:
            actions = np.array(rounds, np.int8)
            games.append(condition.game(actions, f"Group {number}"))
            conditions.append(condition)
    if not games:
        raise InputError("The grid is empty. Type in who volunteered in each round.")
    return Dataset(name, tuple(games), tuple(dict.fromkeys(conditions)))
