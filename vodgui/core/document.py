"""The open study: its undo history, its file, and whether it has unsaved work."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from vod_engine.base.errors import InputError
from vod_engine.base.files import digest_of
from vod_engine.games.condition import thesis_conditions
from vod_engine.simulation.live import LiveGame
from vod_engine.studies.study import Study
from vod_engine.studies.study_file import save_study

UNDO_KEYS = "⌘Z" if sys.platform == "darwin" else "Ctrl+Z"


def first_study() -> Study:
    """A game chosen because its players come to take turns, as a third of this setting's do."""
    return Study.of("CX.2807", seed=4)


def _dropped(before: Study, after: Study) -> list[str]:
    """The work that an edit takes out of the study, which a user may not expect."""
    kept = {each.name for each in after.all_sets}
    gone = {f"“{each.name}”": each.name not in kept for each in before.all_sets}
    played, playing = LiveGame(before), LiveGame(after)
    abandoned = played.played > 0 and not played.over
    gone["the game that people played"] = abandoned and not playing.played
    gone["the forks"] = bool(before.forks) and not after.forks
    # The humans' own conditions come back with their games.
    known = {*thesis_conditions(), *(c for each in before.all_sets for c in each.conditions)}
    names = {each.name for each in after.conditions}
    fewer = len(after.conditions) < len(before.conditions) or after.data is not before.data
    gone["a condition"] = fewer and any(
        c not in known and c.name not in names for c in before.conditions
    )
    return [what for what, is_gone in gone.items() if is_gone]


class _Edit(QUndoCommand):
    def __init__(self, document: "Document", text: str, study: Study, gesture: int) -> None:
        super().__init__(text)
        self.document, self.before, self.after = document, document.study, study
        self.gesture = gesture

    def id(self) -> int:
        return self.gesture

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, _Edit)
        self.after = other.after
        return True

    def redo(self) -> None:
        self.document.show(self.after)

    def undo(self) -> None:
        self.document.show(self.before)


class Document(QObject):
    changed = Signal()
    opened = Signal()
    """A different study has replaced the one being edited."""
    told = Signal(str, bool)
    """A message for the user, and whether it is a problem."""

    def __init__(self, parent: QObject, study: Study) -> None:
        super().__init__(parent)
        self.study = study
        self.unseated: Study | None = None if study.people else study
        """The study as it last was with nobody seated."""
        self.path: Path | None = None
        self.digest = ""
        """Of that file, when it was opened or last saved."""
        self.history = QUndoStack(self)
        self.history.setUndoLimit(500)

    @property
    def unsaved(self) -> bool:
        return not self.history.isClean()

    @property
    def changed_on_disk(self) -> bool:
        return self.path is not None and digest_of(self.path) not in ("", self.digest)

    def tell(self, text: str) -> None:
        self.told.emit(text, False)

    def complain(self, error: InputError) -> None:
        self.told.emit(str(error), True)

    def show(self, study: Study) -> None:
        self.study = study
        if not study.people:
            self.unseated = study
        self.changed.emit()

    def edit(self, text: str, change: Callable[[Study], Study], gesture: int = -1) -> bool:
        """Apply an undoable change. Changes that share a gesture, such as a drag, undo as one."""
        try:
            study = change(self.study)
        except InputError as error:
            self.complain(error)
            self.changed.emit()  # puts the refused control back
            return False
        if study != self.study:
            lost = " and ".join(_dropped(self.study, study))
            news = f"That dropped {lost}. Undo ({UNDO_KEYS}) goes back." if lost else ""
            if study.protocol is not self.study.protocol and study.seats != self.study.seats:
                news = (
                    f"The protocol is now “{study.protocol}”, which goes with these players. {news}"
                )
            self.tell(news.strip())
            self.history.push(_Edit(self, text, study, gesture))
        return True

    def begin(self, study: Study, path: Path | None = None, digest: str = "") -> None:
        self.path, self.digest, self.unseated = path, digest, None
        self.history.clear()
        self.show(study)
        self.opened.emit()

    def save(self, path: Path) -> None:
        save_study(self.study, path)
        self.path, self.digest = path, digest_of(path)
        self.history.setClean()
