"""New, open, save and the recent files, never losing work on the way."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from vod_engine.base.errors import InputError
from vod_engine.base.files import digest_of
from vod_engine.base.results import is_part_of_sweep, read_record
from vod_engine.simulation.live import with_finished_game
from vod_engine.studies.study import Study
from vod_engine.studies.study_file import SUFFIXES, read_study
from vodgui.core import dialogs
from vodgui.core.dialogs import Answer, preferences
from vodgui.core.document import Document, first_study
from vodgui.core.worker import Worker

if TYPE_CHECKING:
    from vod_engine.lessons.answers import Sheet

RECENT_FILES = 8
STUDIES = f"Studies and lessons ({' '.join(f'*{suffix}' for suffix in SUFFIXES)})"


def ready_study(path: Path) -> Study:
    """For a worker to call: with all that the window would otherwise have to work out."""
    study = with_finished_game(read_study(path))
    _ = study.target
    return study


def _read(path: Path) -> tuple[str, "Study | Path | Sheet"]:
    """The file's digest, and what is in it. For a lesson, that is where it is now kept."""
    from vod_engine.lessons.files import keep_lesson
    from vod_engine.lessons.handed_in import read_any
    from vod_engine.lessons.lesson import Lesson

    digest, found = digest_of(path), read_any(path)
    if isinstance(found, Study):
        _ = found.target
    return digest, keep_lesson(found) if isinstance(found, Lesson) else found


class StudyFiles(QObject):
    lesson_arrived = Signal(object)
    games_arrived = Signal(object)

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self.window, self.document = window, document
        self.worker = Worker(self, document.complain)
        self.recent_menu = QMenu("Open recent", window)
        self.recent_menu.aboutToShow.connect(self._list_recent)

    def may_discard(self) -> bool:
        if not self.document.unsaved:
            return True
        answers = Answer.Save | Answer.Discard | Answer.Cancel
        answer = dialogs.ask(self.window, "This study has unsaved changes. Save them?", answers)
        return self.save() if answer == Answer.Save else answer == Answer.Discard

    def new(self) -> None:
        if self.may_discard():
            self.document.begin(first_study())

    def choose(self) -> None:
        for path in dialogs.ask_for_files(self.window, "Open a study or a lesson", STUDIES):
            self.open(path)

    def open(self, path: Path, *, as_data: bool = False) -> None:
        """A study, a lesson or a student's answers. It is read first, so damage costs nothing.

        With `as_data`, a study that holds people's games only adds those to the open one.
        """

        def opened(found: tuple[str, object]) -> None:
            digest, study = found
            if isinstance(study, Path):
                self.lesson_arrived.emit(study)
            elif not isinstance(study, Study) or (as_data and study.all_sets):
                self.games_arrived.emit([path])
            elif self.may_discard():
                self.document.begin(study, path, digest)
                self.document.told.emit(" ".join(study.edits), bool(study.edits))
                self._remember(path)

        self.worker.submit(lambda _: _read(path), opened)

    def save(self) -> bool:
        path = self.document.path
        # A result's own study has to go on saying how that result was made.
        if path is None or is_part_of_sweep(path) or path.name in read_record(path.parent):
            return self.save_as()
        if self.document.changed_on_disk:
            question = (
                f"{path.name} has been changed by another program since it was opened. Replace "
                "it? Choose No to keep it, and save this study under another name."
            )
            answer = dialogs.ask(self.window, question, Answer.Yes | Answer.No | Answer.Cancel)
            if answer != Answer.Yes:
                return answer == Answer.No and self.save_as()
        return self._write(path)

    def save_as(self) -> bool:
        name = self.document.path.stem if self.document.path else "study"
        suffixes = [suffix.lstrip(".") for suffix in SUFFIXES]
        path = dialogs.ask_where_to_save(self.window, name, suffixes, "Save the study")
        return path is not None and self._write(path)

    def _write(self, path: Path) -> bool:
        try:
            self.document.save(path)
        except InputError as error:
            self.document.complain(error)
            return False
        self._remember(path)
        self.document.tell(f"Saved {path}")
        return True

    def _remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([str(path.absolute()), *dialogs.recent_files()]))
        preferences().setValue("recent", "\n".join(paths[:RECENT_FILES]))

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for name in dialogs.recent_files():
            self.recent_menu.addAction(name.replace("&", "&&"), partial(self.open, Path(name)))
        if self.recent_menu.isEmpty():
            self.recent_menu.addAction("Nothing yet").setEnabled(False)
