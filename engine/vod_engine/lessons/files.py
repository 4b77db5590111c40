"""Lessons as TOML: the built-in ones, a teacher's own, and those that are handed out."""

import tomllib
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import tomli_w

from vod_engine.base.errors import InputError
from vod_engine.base.files import free_path, write_text
from vod_engine.base.folders import data_folder
from vod_engine.base.toml import Table, check_keys, read_each, read_toml
from vod_engine.lessons.lesson import Lesson, Step
from vod_engine.studies.study_file import study_from_table, study_text
from vod_resources import FOLDER

FORMAT = 2
BUILT_IN = FOLDER / "lessons"
DEFAULTS: dict[str, Any] = {each.name: each.default for each in fields(Step)}


def own_lessons_folder() -> Path:
    return data_folder() / "lessons"


def new_lesson_path() -> Path:
    return free_path(own_lessons_folder() / "lesson.toml")


def lesson_files() -> list[Path]:
    return [*sorted(BUILT_IN.glob("*.toml")), *sorted(own_lessons_folder().glob("[!.]*.toml"))]


def load_lesson(path: Path) -> Lesson:
    return lesson_from_table(read_toml(path), path)


def lesson_from_table(table: Table, path: Path) -> Lesson:
    try:
        check_keys(table, "the lesson", "format title steps")
        if table["format"] not in range(1, FORMAT + 1):
            raise InputError(
                f"format is {table['format']!r}, but must be 1 or {FORMAT}. A newer lesson needs a "
                "newer VOD Lab."
            )
        if not (steps := read_each(table, "steps", _step)):
            raise InputError("A lesson needs at least one [[steps]].")
        return Lesson(str(table["title"]), steps, path)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error


def _step(table: object) -> Step:
    entry = dict(check_keys(table, "a step", "", DEFAULTS))
    for key, value in entry.items():
        if isinstance(DEFAULTS[key], str):
            entry[key] = _flowed(value)
        elif isinstance(DEFAULTS[key], tuple):
            entry[key] = read_each(entry, key, str)
        elif isinstance(DEFAULTS[key], bool) and not isinstance(value, bool):
            raise InputError(f"{key} must be true or false.")
    if "study" in entry:
        if not isinstance(entry["study"], dict):
            raise InputError("study must be a table, such as [steps.study].")
        entry["study"] = study_from_table({"format": 1, "seed": 1} | entry["study"])
    return Step(**entry)


def _flowed(text: object) -> str:
    """Single line breaks are only the file's; an empty line starts a paragraph."""
    return "\n\n".join(" ".join(part.split()) for part in str(text).strip().split("\n\n"))


def _step_table(step: Step) -> Table:
    table = {key: value for key, value in vars(step).items() if value != DEFAULTS[key]}
    return table | ({"study": tomllib.loads(study_text(step.study))} if step.study else {})


def _text(lesson: Lesson) -> str:
    steps = [_step_table(step) for step in lesson.steps]
    table = {"format": FORMAT, "title": lesson.title, "steps": steps}
    return tomli_w.dumps(table, multiline_strings=True)


def save_lesson(lesson: Lesson, path: Path) -> None:
    """One file holds it all, the games included."""
    write_text(_text(lesson), path)


def keep_lesson(lesson: Lesson) -> Path:
    """Where a lesson that was handed out is among the user's own, after copying it if need be."""
    for path in lesson_files():
        try:
            if replace(load_lesson(path), path=lesson.path) == lesson:
                return path
        except InputError:
            continue  # the Lessons view names a damaged file itself
    save_lesson(lesson, path := new_lesson_path())
    return path
