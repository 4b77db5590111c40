"""Studies as versioned TOML. Reading one never runs code. See docs/file-formats.md."""

import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import tomli_w

from vod_engine.changes import Change, Force, Fork, Newcomer, NewCosts, Person
from vod_engine.errors import InputError, unknown
from vod_engine.files import write_text
from vod_engine.game import PLAYERS, Condition, Dataset, Game
from vod_engine.presets import find_preset
from vod_engine.setting import Setting
from vod_engine.study import ROUNDS, SCALARS, Study

FORMAT = 1
MAX_BYTES = 64_000_000
LETTERS = np.frombuffer(b"DC?", np.uint8)
PLAYER = replace(PLAYERS, name="player", low=1)
Table = Mapping[str, Any]
Item = TypeVar("Item")


def save_study(study: Study, path: Path | str) -> None:
    write_text(study_text(study), Path(path))


def load_study(path: Path | str) -> Study:
    table = read_toml(Path(path))
    try:
        return study_from_table(table)
    except InputError as error:
        raise InputError(f"{Path(path).name}: {error}") from error


def read_toml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path.name} is past the limit of {MAX_BYTES // 10**6} MB.")
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (UnicodeDecodeError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path.name} is damaged or is not UTF-8 TOML: {error}. Mend it, or open another copy."
        ) from error


def study_text(study: Study) -> str:
    table: dict[str, Any] = {"format": FORMAT}
    table |= {each.name: getattr(study, each.name) for each in SCALARS}
    table["condition"] = study.condition
    if study.setting:
        table["setting"] = _setting_table(study.setting)
    else:
        table["seats"] = [_setting_table(setting) for setting in study.seats]
    table |= {
        "conditions": [asdict(condition) for condition in study.conditions],
        "people": [asdict(person) for person in study.people],
        "forks": [{"changes": [_change_table(c) for c in fork.changes]} for fork in study.forks],
        "pinned": [_setting_table(setting) for setting in study.pinned],
        "sweep": study.sweep,
        "fit": study.fit,
    }
    text = tomli_w.dumps({key: value for key, value in table.items() if value or key == "seed"})
    return f"{text}\n{_data_text(study.data)}" if study.data else text


def _setting_table(setting: Setting) -> Table:
    return {"model": setting.model} | setting.values


def _change_table(change: Change) -> Table:
    if isinstance(change, Newcomer):
        return vars(change) | {"setting": _setting_table(change.setting)}
    return vars(change)


@lru_cache(maxsize=1)
def _data_text(data: Dataset) -> str:
    """Kept, since it is nearly all of the work and the window backs up after every edit."""
    games = []
    for game in data.games:
        choices = [LETTERS[column].tobytes().decode() for column in game.actions.T]
        strong = None if game.strong is None else game.strong + 1
        known = {"label": game.label, "strong": strong, "names": game.names}
        known = {key: value for key, value in known.items() if value}
        games.append({"condition": game.condition, **known, "choices": choices})
    conditions = [asdict(condition) for condition in data.conditions]
    return tomli_w.dumps({"data": {"name": data.name, "conditions": conditions, "games": games}})


def check_keys(table: object, where: str, required: str, optional: Iterable[str] = ()) -> Table:
    """`table`, once it is a table with the required keys (space-separated) and no unknown one."""
    if not isinstance(table, dict):
        raise InputError(f"{where} must be a table of keys and values.")
    known = [*required.split(), *optional]
    for key in table:
        if key not in known:
            raise unknown(f"key in {where}:", key, known)
    for key in required.split():
        if key not in table:
            raise InputError(f"{where} has no '{key}'. Add it.")
    return table


def read_each(table: Table, key: str, read: Callable[[Any], Item]) -> tuple[Item, ...]:
    """The entries of a list, with an entry's number added to its error."""
    if not isinstance(table.get(key, []), list):
        raise InputError(f"{key} must be a list.")
    items = []
    for number, entry in enumerate(table.get(key, []), 1):
        try:
            items.append(read(entry))
        except InputError as error:
            raise InputError(f"{key}, entry {number}: {error}") from error
    return tuple(items)


def study_from_table(table: Table) -> Study:
    version = table.get("format")
    if version != FORMAT:
        newer = isinstance(version, int) and version > FORMAT
        fix = "Update VOD Lab to open it." if newer else f"A study starts with: format = {FORMAT}"
        raise InputError(f"format is {'missing' if version is None else repr(version)}. {fix}")
    plain = [*(each.name for each in SCALARS), "condition", "sweep", "fit"]
    parts = ["setting", "seats", "conditions", "people", "forks", "pinned", "data"]
    check_keys(table, "the study", "format", [*plain, *parts])
    if ("setting" in table) == ("seats" in table):
        raise InputError("Give either one [setting] for all players or a [[seats]] for each.")
    fields = {key: table[key] for key in plain if key in table}
    for key in ("sweep", "fit"):
        if not isinstance(fields.get(key, {}), dict):
            raise InputError(f"{key} must be a table of keys and values.")
    fields |= {
        "people": read_each(table, "people", _person),
        "forks": read_each(table, "forks", _fork),
        "pinned": read_each(table, "pinned", setting_from_table),
        "data": _data(table["data"]) if "data" in table else None,
    }
    if "conditions" in table:
        fields["conditions"] = read_each(table, "conditions", _condition)
    if "setting" in table:
        setting = setting_from_table(table["setting"])
        if "preset" in table["setting"]:
            # By name, so that the preset's rounds come too.
            study = Study.of(table["setting"]["preset"], **fields)
            return study.with_setting(setting)
        return Study.of(setting, **fields)
    seats = read_each(table, "seats", setting_from_table)
    PLAYERS.check(len(seats))
    return Study.of(seats[0], len(seats), **fields).replace(seats=seats)


def setting_from_table(table: object) -> Setting:
    if not isinstance(table, dict) or not ("model" in table or "preset" in table):
        raise InputError('A setting must be a table with a model, such as model = "coordinatex".')
    values = {key: value for key, value in table.items() if key != "preset"}
    if "preset" in table:
        return find_preset(table["preset"]).setting.replace(**values)
    return Setting(**values)


def _condition(table: object) -> Condition:
    return Condition(**check_keys(table, "a condition", "name costs", ["benefit"]))


def _person(table: object) -> Person:
    entry = check_keys(table, "a person", "player", ["choices"])
    return Person(int(PLAYER.check(entry["player"])), entry.get("choices", ""))


def _fork(table: object) -> Fork:
    return Fork(read_each(check_keys(table, "a fork", "changes"), "changes", _change))


def _change(table: object) -> Change:
    entry = check_keys(table, "a change", "round", ["player", "action", "costs", "setting"])
    at = int(replace(ROUNDS, name="round").check(entry["round"]))
    if "costs" in entry:
        check_keys(entry, "a change of costs", "round costs")
        return NewCosts(at, Condition("fork", entry["costs"]).costs)
    check_keys(entry, "a change", f"round player {'setting' if 'setting' in entry else 'action'}")
    player = int(PLAYER.check(entry["player"]))
    if "setting" in entry:
        return Newcomer(at, player, setting_from_table(entry["setting"]))
    return Force(at, player, entry["action"])


def _data(table: object) -> Dataset:
    entry = check_keys(table, "data", "name conditions games")
    games, conditions = read_each(entry, "games", _game), read_each(entry, "conditions", _condition)
    played = {(game.condition, game.players) for game in games if (game.actions >= 0).all(1).any()}
    if not any((condition.name, condition.players) in played for condition in conditions):
        raise InputError("data has no played game in any of its conditions. Import it again.")
    return Dataset(str(entry["name"]), games, conditions)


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
