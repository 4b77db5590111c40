"""Tells VOD Lab's own files apart by what is in them, and pools those that students hand in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from vod_engine.base.errors import InputError, counted
from vod_engine.base.files import digest_of
from vod_engine.base.names import free_name
from vod_engine.base.progress import Progress
from vod_engine.base.toml import read_toml
from vod_engine.games.dataset import Dataset
from vod_engine.lessons.answers import Sheet, merged, sheet_from_table
from vod_engine.lessons.files import lesson_from_table
from vod_engine.lessons.lesson import Lesson
from vod_engine.simulation.live import with_finished_game
from vod_engine.studies.study import Study
from vod_engine.studies.study_file import study_from_table

MOST_NAMED = 3


def read_any(path: Path) -> Study | Lesson | Sheet:
    table = read_toml(path)
    if "steps" in table:
        return lesson_from_table(table, path)
    if "answers" in table:
        return sheet_from_table(table, path)
    try:
        return with_finished_game(study_from_table(table))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error


@dataclass(frozen=True)
class HandedIn:
    sheets: Mapping[str, Sheet] = field(default_factory=dict)
    """By the name of the file. A study counts as a sheet with games and no answers."""
    left_out: tuple[str, ...] = ()
    """A sentence for each file of the latest batch that was."""

    def adding(self, paths: Sequence[Path], progress: Progress) -> "HandedIn":
        """One damaged file does not hold up the others."""
        sheets, left_out = dict(self.sheets), []
        for done, path in enumerate(paths):
            progress(done, len(paths))
            try:
                sheet = _sheet(path)
            except InputError as error:
                left_out.append(str(error))
                continue
            twin = next((name for name, own in sheets.items() if own.mark == sheet.mark), None)
            if twin is None or _work(sheet) >= _work(sheets[twin]):
                sheets[twin or free_name(path.stem, sheets.__contains__)] = sheet
        return HandedIn(sheets, tuple(left_out))

    @property
    def sets(self) -> tuple[Dataset, ...]:
        """The files' games, each file as a session. Their names are not kept."""
        if len(self.sheets) == 1:
            return next(iter(self.sheets.values())).sets
        return merged(
            [
                replace(data, games=tuple(
                    replace(game, label=f"File {row}, game {number}", session=str(row), people=())
                    for number, game in enumerate(data.games, 1)
                ))
                for row, sheet in enumerate(self.sheets.values(), 1)
                for data in sheet.sets
            ]
        )  # fmt: skip

    @property
    def account(self) -> str:
        answers, games = (
            sum(n) for n in zip((0, 0), *map(_work, self.sheets.values()), strict=True)
        )
        found = f"{counted(answers, 'answer')} and {counted(games, 'game')}"
        told = [f"{counted(len(self.sheets), 'file')} so far, with {found}."] * bool(self.sheets)
        rest = len(self.left_out) - MOST_NAMED
        more = [f"Another {counted(rest, 'file')} could not be used either."] * (rest > 0)
        return " ".join([*told, *self.left_out[:MOST_NAMED], *more])


def _work(sheet: Sheet) -> tuple[int, int]:
    return len(sheet.answers), sum(len(data.games) for data in sheet.sets)


def _sheet(path: Path) -> Sheet:
    found = read_any(path)
    if isinstance(found, Sheet):
        return found
    if isinstance(found, Lesson) or not found.all_sets:
        kind = (
            "a lesson" if isinstance(found, Lesson) else "a study with no games that people played"
        )
        raise InputError(f"{path.name} is {kind}. Use File > Open for it.")
    return Sheet(digest_of(path), (), found.all_sets)
