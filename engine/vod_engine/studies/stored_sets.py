"""Sets of games as they stand in a study file."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import tomli_w

from vod_engine.base.errors import InputError
from vod_engine.base.toml import Table, check_keys, plain, read_each
from vod_engine.games.changes import PLAYER
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import MISSING, Actions, Game
from vod_engine.games.payoffs import PLAYERS
from vod_engine.studies.stored_conditions import condition_table, read_condition

# A letter for each value from 0. The last choice is -1, which counts from the end.
CHOICES, CHOOSERS = "DC?", "PTB"
NUMBER = replace(PLAYER, low=0, high=10**9)

# Writing the games is nearly all of a save's work, and the window backs up after every edit.
_texts: WeakKeyDictionary[Dataset, tuple[bool, str]] = WeakKeyDictionary()


def set_text(data: Dataset, *, target: bool) -> str:
    """The study's [data] table if the set is its target, and otherwise one of its [[sets]]."""
    if data not in _texts or _texts[data][0] != target:
        table = _set_table(data)
        _texts[data] = target, tomli_w.dumps({"data": table} if target else {"sets": [table]})
    return _texts[data][1]


def needs_format_2(data: Dataset) -> bool:
    games = (g.session or g.part or g.people or g.by is not None for g in data.games)
    return bool(data.assumed) or any(games) or any(each.treatment for each in data.conditions)


def _letters(values: Actions, letters: str) -> list[str]:
    codes = np.frombuffer(letters.encode(), np.uint8)
    return [codes[column].tobytes().decode() for column in values.T]


def _values(entry: Table, key: str, letters: str) -> Actions:
    """The place of each letter in `letters`, by round and seat."""
    texts = read_each(entry, key, str)
    players, joined = int(PLAYERS.check(len(texts))), "".join(texts)
    if len(set(map(len, texts))) > 1 or set(joined) - set(letters):
        raise InputError(f"{key} must be equally long texts of {', '.join(letters)}, one a player.")
    places = joined.encode().translate(bytes.maketrans(letters.encode(), b"\0\1\2"))
    return np.frombuffer(places, np.int8).reshape(players, -1).T.copy()


def _set_table(data: Dataset) -> Table:
    games = []
    for game in data.games:
        choices = _letters(game.actions, CHOICES)
        strong = None if game.strong is None else int(game.strong) + 1
        known: dict[str, object] = {"label": game.label, "strong": strong, "names": game.names}
        known |= {"session": game.session, "part": plain(game.part), "people": plain(game.people)}
        known["by"] = None if game.by is None else _letters(game.by, CHOOSERS)
        known = {key: value for key, value in known.items() if value}
        games.append({"condition": game.condition, **known, "choices": choices})
    conditions = [condition_table(condition) for condition in data.conditions]
    assumed = {"assumed": data.assumed} if data.assumed else {}
    return {"name": data.name, **assumed, "conditions": conditions, "games": games}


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
    optional = ["label", "strong", "names", "session", "part", "people", "by"]
    entry = check_keys(table, "a game", "condition choices", optional)
    actions, names = _values(entry, "choices", CHOICES), read_each(entry, "names", str)
    actions[actions == CHOICES.index("?")] = MISSING
    people, players = tuple(map(int, read_each(entry, "people", NUMBER.check))), actions.shape[1]
    if {len(names), len(people)} - {0, players}:
        raise InputError("names and people must have one entry a player.")
    by = _values(entry, "by", CHOOSERS) if "by" in entry else None
    if by is not None and by.shape != actions.shape:
        raise InputError("by must have a letter for each choice.")

    def counted_from_1(key: str, high: int) -> int | None:
        return int(replace(PLAYER, name=key, high=high).check(entry[key])) if key in entry else None

    strong, part = counted_from_1("strong", players), counted_from_1("part", 10**6)
    label, session = str(entry.get("label", "")), str(entry.get("session", ""))
    seat = None if strong is None else strong - 1
    return Game(actions, str(entry["condition"]), label, seat, names, session, part, people, by)
