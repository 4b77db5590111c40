"""Sets of games as they stand in a study file."""

from dataclasses import asdict, replace
from weakref import WeakKeyDictionary

import numpy as np
import tomli_w

from vod_engine.base.errors import InputError
from vod_engine.base.toml import Table, check_keys, read_each
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import PLAYERS, Condition, Game
from vod_engine.studies.changes import PLAYER

LETTERS = np.frombuffer(b"DC?", np.uint8)

# Writing the games is nearly all of a save's work, and the window backs up after every edit.
_texts: WeakKeyDictionary[Dataset, tuple[bool, str]] = WeakKeyDictionary()


def set_text(data: Dataset, *, target: bool) -> str:
    """The study's [data] table if the set is its target, and otherwise one of its [[sets]]."""
    if data not in _texts or _texts[data][0] != target:
        table = _set_table(data)
        _texts[data] = target, tomli_w.dumps({"data": table} if target else {"sets": [table]})
    return _texts[data][1]


def _set_table(data: Dataset) -> Table:
    games = []
    for game in data.games:
        choices = [LETTERS[column].tobytes().decode() for column in game.actions.T]
        strong = None if game.strong is None else int(game.strong) + 1
        known = {"label": game.label, "strong": strong, "names": game.names}
        known = {key: value for key, value in known.items() if value}
        games.append({"condition": game.condition, **known, "choices": choices})
    conditions = [asdict(condition) for condition in data.conditions]
    assumed = {"assumed": data.assumed} if data.assumed else {}
    return {"name": data.name, **assumed, "conditions": conditions, "games": games}


def read_condition(table: object) -> Condition:
    return Condition(**check_keys(table, "a condition", "name costs", ["benefit"]))


def read_set(table: object) -> Dataset:
    entry = check_keys(table, "data", "name conditions games", ["assumed"])
    games, conditions = (
        read_each(entry, "games", _game),
        read_each(entry, "conditions", read_condition),
    )
    played = {(game.condition, game.players) for game in games if (game.actions >= 0).all(1).any()}
    if not any((condition.name, condition.players) in played for condition in conditions):
        raise InputError("data has no played game in any of its conditions. Import it again.")
    return Dataset(str(entry["name"]), games, conditions, read_each(entry, "assumed", str))


def _game(table: object) -> Game:
    entry = check_keys(table, "a game", "condition choices", ["label", "strong", "names"])
    choices, names = read_each(entry, "choices", str), read_each(entry, "names", str)
    players = int(PLAYERS.check(len(choices)))
    if len(set(map(len, choices))) > 1 or set("".join(choices)) - set("CD?"):
        raise InputError("choices must be equally long texts of C, D and ?, one a player.")
    if len(names) not in (0, players):
        raise InputError("names must have one name a player.")
    letters = np.frombuffer("".join(choices).encode(), np.uint8).reshape(players, -1).T
    actions = (letters == ord("C")).astype(np.int8) - (letters == ord("?"))
    strong = None
    if "strong" in entry:
        strong = int(replace(PLAYER, name="strong", high=players).check(entry["strong"])) - 1
    return Game(actions, str(entry["condition"]), str(entry.get("label", "")), strong, names)
