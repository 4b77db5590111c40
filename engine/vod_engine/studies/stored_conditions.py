"""Settings, changes and conditions as they stand in a study file."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from vod_engine.base.errors import InputError
from vod_engine.base.toml import Table, check_keys, read_each
from vod_engine.games.changes import Change, Force, NewCosts
from vod_engine.games.condition import TREATMENT, Condition
from vod_engine.studies.changes import Newcomer
from vod_engine.studies.presets import find_preset
from vod_engine.studies.setting import Setting

if TYPE_CHECKING:
    import pandas as pd

RULES = "rules"
SAME = "same"
"""In place of the setting of a newcomer who is like the player that it replaces."""


def setting_table(setting: Setting) -> Table:
    return {"model": setting.model} | setting.given


def change_table(change: Change) -> Table:
    if isinstance(change, Newcomer):
        return vars(change) | {"setting": setting_table(change.setting) if change.setting else SAME}
    return vars(change)


def condition_table(condition: Condition) -> Table:
    table = {"name": condition.name, "costs": condition.costs, "benefit": condition.benefit}
    changes = {"changes": [change_table(each) for each in condition.changes]}
    return table | condition.treatment | (changes if condition.changes else {})


def setting_from_table(table: object) -> Setting:
    if not isinstance(table, dict) or not ("model" in table or "preset" in table):
        raise InputError('A setting must be a table with a model, such as model = "coordinatex".')
    values = {key: value for key, value in table.items() if key != "preset"}
    if "preset" in table:
        return find_preset(table["preset"]).setting.replace(**values)
    return Setting(**values)


def read_change(table: object) -> Change:
    entry = check_keys(table, "a change", "round", ["player", "action", "costs", "setting"])
    if "costs" in entry:
        check_keys(entry, "a change of costs", "round costs")
        return NewCosts(**entry)
    check_keys(entry, "a change", f"round player {'setting' if 'setting' in entry else 'action'}")
    if "setting" in entry:
        setting = None if entry["setting"] == SAME else setting_from_table(entry["setting"])
        return Newcomer(entry["round"], entry["player"], setting)
    return Force(**entry)


def read_condition(table: object) -> Condition:
    optional = ["benefit", "changes", *(each.name for each in TREATMENT)]
    entry = check_keys(table, "a condition", "name costs", optional)
    return Condition(**{**entry, "changes": read_each(entry, "changes", read_change)})


def with_rules(decisions: "pd.DataFrame", conditions: Sequence[Condition]) -> "pd.DataFrame":
    """decisions.csv with each treated game's condition in its first row, so that it reads back."""
    if not any(each.treatment for each in conditions):
        return decisions
    texts = {each.name: json.dumps(condition_table(each)) for each in conditions if each.treatment}
    first = (decisions["round"] == 1) & (decisions["player"] == 1)
    return decisions.assign(**{RULES: decisions["condition"][first].astype(str).map(texts)})


def read_rules(text: str) -> Condition:
    try:
        return read_condition(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"a cell of '{RULES}' is damaged: {error} Restore it, or empty it."
        ) from error
