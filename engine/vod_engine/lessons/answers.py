"""A student's answers and games as one file, and many such files as one table.

A file holds no name. It has a random mark, so that one handed in twice counts once.
"""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import tomli_w

from vod_engine.base.errors import InputError
from vod_engine.base.files import write_text
from vod_engine.base.folders import data_folder
from vod_engine.base.toml import Table, check_keys, read_each, read_toml
from vod_engine.games.dataset import Dataset
from vod_engine.lessons.lesson import Lesson
from vod_engine.studies.stored_sets import read_set, set_text

FORMAT = 1


@dataclass(frozen=True)
class Answer:
    lesson: str
    question: str
    chosen: str
    right: bool | None = None
    """None for a poll."""

    def __str__(self) -> str:
        return {True: "✓ ", False: "✗ ", None: ""}[self.right] + self.chosen


@dataclass(frozen=True)
class Sheet:
    mark: str = field(default_factory=lambda: secrets.token_hex(8))
    answers: tuple[Answer, ...] = ()
    sets: tuple[Dataset, ...] = ()

    def with_answer(self, lesson: Lesson, step_number: int, option: int) -> "Sheet":
        """Only the first guess counts, since a later one has seen the answer. Both count from 0."""
        step = lesson.steps[step_number]
        question = f"{step_number + 1}. {step.question}"
        if any((each.lesson, each.question) == (lesson.title, question) for each in self.answers):
            return self
        right = None if step.answer is None else option + 1 == step.answer
        answer = Answer(lesson.title, question, step.options[option], right)
        return replace(self, answers=(*self.answers, answer))

    def with_sets(self, sets: Sequence[Dataset]) -> "Sheet":
        return replace(self, sets=merged([*self.sets, *sets]))


def merged(sets: Sequence[Dataset]) -> tuple[Dataset, ...]:
    """A set for each name, so that games with learners stay apart from people's own."""
    found: dict[str, Dataset] = {}
    for data in sets:
        into = found.get(data.name, replace(data, games=(), conditions=()))
        for condition, games in data.by_condition.items():
            for game in games:
                into = into.with_game(game, condition)
        found[data.name] = into
    return tuple(found.values())


def save_sheet(sheet: Sheet, path: Path) -> None:
    answers = [{k: v for k, v in asdict(each).items() if v is not None} for each in sheet.answers]
    text = tomli_w.dumps({"format": FORMAT, "mark": sheet.mark, "answers": answers})
    write_text("\n".join([text, *(set_text(each, target=False) for each in sheet.sets)]), path)


def sheet_from_table(table: Table, path: Path) -> Sheet:
    try:
        check_keys(table, "the answers", "format mark answers", ["sets"])
        if table["format"] != FORMAT:
            raise InputError(
                f"format is {table['format']!r}, but must be {FORMAT}. Newer answers need a newer "
                "VOD Lab."
            )
        answers, sets = read_each(table, "answers", _answer), read_each(table, "sets", read_set)
        return Sheet(str(table["mark"]), answers, sets)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error


def _answer(table: object) -> Answer:
    entry = check_keys(table, "an answer", "lesson question chosen", ["right"])
    if not isinstance(right := entry.get("right"), bool | None):
        raise InputError("right must be true or false.")
    return Answer(str(entry["lesson"]), str(entry["question"]), str(entry["chosen"]), right)


def own_sheet_path() -> Path:
    return data_folder() / "answers.toml"


def own_sheet() -> Sheet:
    """What has been answered on this computer so far."""
    path = own_sheet_path()
    return sheet_from_table(read_toml(path), path) if path.exists() else Sheet()


def answers_table(sheets: Mapping[str, Sheet]) -> dict[str, list[object]]:
    """A row a file, by its name, and a column a question. Its games have its session's number."""
    rows = list(sheets.values())
    table: dict[str, list[object]] = {
        "File": list(sheets),
        "Session": list(range(1, len(rows) + 1)),
        "Answered": [len(each.answers) for each in rows],
        "Right": [sum(answer.right is True for answer in each.answers) for each in rows],
        "Games": [sum(len(data.games) for data in each.sets) for each in rows],
    }
    cells = {
        (f"{answer.lesson}: {answer.question}", row): str(answer)
        for row, sheet in enumerate(rows)
        for answer in sheet.answers
    }
    for title in dict.fromkeys(title for title, _ in cells):
        table[title] = [cells.get((title, row), "") for row in range(len(rows))]
    return table
