"""Studies as versioned TOML. Reading one never runs code. See docs/file-formats.md."""

import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Any

import tomli_w

from vod_engine.base.errors import InputError
from vod_engine.base.files import write_text
from vod_engine.base.results import is_part_of_sweep
from vod_engine.base.toml import MAX_BYTES, Table, check_keys, read_each, read_toml
from vod_engine.games.payoffs import PLAYERS
from vod_engine.studies import format_1
from vod_engine.studies.changes import Fork, Newcomer, Person
from vod_engine.studies.stored_conditions import (
    change_table,
    condition_table,
    read_change,
    read_condition,
    setting_from_table,
    setting_table,
)
from vod_engine.studies.stored_sets import needs_format_2, read_set, set_text
from vod_engine.studies.study import COLOUR, SCALARS, Study, usual_protocol

SUFFIXES = (".vodlab", ".toml")
"""A study is TOML under either. The first lets a double click open it."""
FORMAT = 2
"""The newest. A study is written as format 1 unless it holds something that format 1 cannot."""


class EditedLearnerWarning(UserWarning):
    """A study was saved with another version of a learner."""


def save_study(study: Study, path: Path | str) -> None:
    """Write `study` to the TOML file at `path`, whole or not at all."""
    path = Path(path)
    if is_part_of_sweep(path):
        raise InputError(f"{path} belongs to the sweep in that folder. Save under another name.")
    text = study_text(study)
    if len(text.encode()) > MAX_BYTES:
        raise InputError(
            f"The study would be past the limit of {MAX_BYTES // 10**6} MB, and so would not open. "
            "Remove a set of games, or import fewer."
        )
    write_text(text, path)


def load_study(path: Path | str) -> Study:
    """The study in the TOML file at `path`, of this release or an earlier one.

    It warns if one of the user's own learners has been edited since the study was saved.
    """
    study = read_study(path)
    for edit in study.edits:
        warnings.warn(edit, EditedLearnerWarning, stacklevel=2)
    return study


def read_study(path: Path | str) -> Study:
    """`load_study` for a caller that tells the user of `Study.edits` itself."""
    table = read_toml(Path(path))
    try:
        return study_from_table(table)
    except InputError as error:
        raise InputError(f"{Path(path).name}: {error}") from error


def study_text(study: Study) -> str:
    table: dict[str, Any] = {"format": _format(study)}
    table |= {each.name: getattr(study, each.name) for each in SCALARS}
    table["condition"] = study.condition
    table["colours"] = study.colours if _has_own_colours(study) else ()
    if study.setting:
        table["setting"] = setting_table(study.setting)
    else:
        table["seats"] = [setting_table(setting) for setting in study.seats]
    table |= {
        "conditions": [condition_table(condition) for condition in study.conditions],
        "people": [asdict(person) for person in study.people],
        "forks": [{"changes": [change_table(c) for c in fork.changes]} for fork in study.forks],
        "pinned": [setting_table(setting) for setting in study.pinned],
        "sweep": study.sweep,
        "fit": study.fit,
        "design": study.design,
        "learners": study.digests,
    }
    text = tomli_w.dumps({key: value for key, value in table.items() if value or key == "seed"})
    sets = (set_text(each, target=each is study.data) for each in study.all_sets)
    return "\n".join([text, *sets])


def _has_own_colours(study: Study) -> bool:
    return study.colours != tuple(range(1, len(study.colours) + 1))


def _format(study: Study) -> int:
    newer = (
        study.digests
        or study.sets
        or study.design
        or any(isinstance(c, Newcomer) and not c.setting for f in study.forks for c in f.changes)
        or any(each.treatment for each in study.conditions)
        or any(each.drawn for each in study.settings)
        or _has_own_colours(study)
        or any(map(needs_format_2, study.all_sets))
    )
    return FORMAT if newer or format_1.upgraded_axes(study.sweep) != study.sweep else 1


def study_from_table(table: Table) -> Study:
    version = table.get("format")
    if version not in range(1, FORMAT + 1):
        newer = isinstance(version, int) and version > FORMAT
        fix = "Update VOD Lab to open it." if newer else f"Start a study with format = {FORMAT}."
        raise InputError(f"format is {'missing' if version is None else repr(version)}. {fix}")
    if version == 1:
        table = format_1.upgraded(table)
    plain = [*(each.name for each in SCALARS), "condition", "sweep", "fit", "design", "learners"]
    parts = [
        "setting",
        "seats",
        "conditions",
        "people",
        "forks",
        "pinned",
        "data",
        "sets",
        "colours",
    ]
    check_keys(table, "the study", "format", [*plain, *parts])
    if ("setting" in table) == ("seats" in table):
        raise InputError("Give either one [setting] for all players or a [[seats]] for each.")
    fields = {key: table[key] for key in plain if key in table}
    for key in ("sweep", "fit", "design", "learners"):
        if not isinstance(fields.get(key, {}), dict):
            raise InputError(f"{key} must be a table of keys and values.")
    fields |= {
        "people": read_each(table, "people", _person),
        "forks": read_each(table, "forks", _fork),
        "pinned": read_each(table, "pinned", setting_from_table),
        "data": read_set(table["data"]) if "data" in table else None,
        "sets": read_each(table, "sets", read_set),
        "colours": read_each(table, "colours", COLOUR.check),
    }
    if "conditions" in table:
        fields["conditions"] = read_each(table, "conditions", read_condition)
        if version == 1 and fields["data"]:
            fields["conditions"] = format_1.with_focal(fields["conditions"], fields["data"])
    if "setting" in table:
        setting = setting_from_table(table["setting"])
        if "preset" in table["setting"]:
            # By name, so that the preset's rounds come too.
            study = Study.of(table["setting"]["preset"], **fields)
            return study.with_setting(setting)
        return Study.of(setting, **fields)
    seats = read_each(table, "seats", setting_from_table)
    PLAYERS.check(len(seats))
    fields.setdefault("protocol", usual_protocol(seats, fields["data"]))
    return Study.of(seats[0], len(seats), **fields).replace(seats=seats)


def _person(table: object) -> Person:
    entry = check_keys(table, "a person", "player", ["choices"])
    return Person(entry["player"], entry.get("choices", ""))


def _fork(table: object) -> Fork:
    return Fork(read_each(check_keys(table, "a fork", "changes"), "changes", read_change))
