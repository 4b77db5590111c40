"""New, open, save and the recent files, never losing work on the way."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from vod_engine.base.errors import InputError
from vod_engine.base.files import digest_of
from vod_engine.base.results import is_part_of_sweep, read_record
from vod_engine.simulation.live import LiveGame, keep_game
from vod_engine.studies.study import Study
from vod_engine.studies.study_file import SUFFIXES, read_study
from vodgui.core import dialogs
from vodgui.core.dialogs import Answer, preferences
from vodgui.core.document import Document, first_study
from vodgui.core.worker import Worker

RECENT_FILES = 8
STUDIES = f"Studies ({' '.join(f'*{suffix}' for suffix in SUFFIXES)})"


def ready_study(path: Path) -> Study:
    """For a worker to call: with all that the window would otherwise have to work out."""
    study = read_study(path)
    if study.people and LiveGame(study).over and not (study.all_sets or study.edits):
        study = keep_game(study)  # a script's game, or one from a release that kept no sets
    _ = study.target
    return study


class StudyFiles(QObject):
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
        for path in dialogs.ask_for_files(self.window, "Open a study", STUDIES):
            self.open(path)

    def open(self, path: Path) -> None:
        """The file is read first, so that a damaged one costs nothing."""

        def opened(found: tuple[str, Study]) -> None:
            digest, study = found
            if self.may_discard():
                self.document.begin(study, path, digest)
                self.document.told.emit(" ".join(study.edits), bool(study.edits))
                self._remember(path)

        self.worker.submit(lambda _: (digest_of(path), ready_study(path)), opened)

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

    @staticmethod
    def recent() -> list[str]:
        return str(preferences().value("recent", "")).splitlines()

    def _remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([str(path.absolute()), *self.recent()]))
        preferences().setValue("recent", "\n".join(paths[:RECENT_FILES]))

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for name in self.recent():
            self.recent_menu.addAction(name.replace("&", "&&"), partial(self.open, Path(name)))
        if self.recent_menu.isEmpty():
            self.recent_menu.addAction("Nothing yet").setEnabled(False)
