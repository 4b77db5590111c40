"""The lessons, the place reached in them, and a teacher's edits, which are saved at once."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from vod_engine.base.errors import InputError
from vod_engine.lessons import BUILT_IN, Lesson, Step, lesson_files, load_lesson, save_lesson
from vod_engine.lessons.files import new_lesson_path
from vodgui.core.document import Document

SAVE_AFTER_MS = 500


class Library(QObject):
    turned = Signal()
    """Another step is on show."""
    edited = Signal()

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self.document = document
        self.lessons: list[Lesson] = []
        self.lesson_number = self.step_number = 0
        self.unsaved: dict[Path, Lesson] = {}
        self._timer = QTimer(self, singleShot=True, interval=SAVE_AFTER_MS)
        self._timer.timeout.connect(self.save)

    @property
    def lesson(self) -> Lesson:
        return self.lessons[self.lesson_number]

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.step_number]

    @property
    def is_own(self) -> bool:
        return self.lesson.path.parent != BUILT_IN

    def reload(self, wanted: Path | None = None) -> None:
        """Read the files again, and keep the place unless its lesson has changed."""
        self.save()
        shown, found = self.lesson if self.lessons else None, {}
        for path in lesson_files():
            try:
                found[path] = load_lesson(path)
            except InputError as error:
                self.document.complain(error)
        found |= self.unsaved
        self.lessons, path = list(found.values()), wanted or (shown.path if shown else BUILT_IN)
        self.lesson_number = list(found).index(path) if path in found else 0
        if wanted or self.lesson != shown:
            self.open(self.lesson_number, 0)
        else:
            self.edited.emit()

    def open(self, lesson_number: int, step_number: int) -> None:
        self.lesson_number, self.step_number = lesson_number, step_number
        self.turned.emit()

    def neighbour(self, direction: int) -> tuple[int, int] | None:
        places = [(n, s) for n, lesson in enumerate(self.lessons) for s in range(len(lesson.steps))]
        there = places.index((self.lesson_number, self.step_number)) + direction
        return places[there] if 0 <= there < len(places) else None

    def begin(self, title: str, steps: tuple[Step, ...], step_number: int = 0) -> None:
        """A new lesson of the user's own."""
        self.lessons.append(Lesson(title, steps, new_lesson_path()))
        self.lesson_number, self.step_number = len(self.lessons) - 1, step_number
        self._keep(self.lesson)
        self.save()
        self.turned.emit()

    def retitle(self, title: str) -> None:
        self._keep(replace(self.lesson, title=title.strip() or "Untitled lesson"))
        self.edited.emit()

    def change(self, **changes: object) -> bool:
        try:
            step = replace(self.step, **changes)  # type: ignore[arg-type]
        except InputError as error:
            self.document.complain(error)
            return False
        self._splice(self.step_number, 1, step)
        self.edited.emit()
        return True

    def put(self, step: Step) -> None:
        self._splice(self.step_number, 1, step)
        self.turned.emit()

    def add(self, step: Step) -> None:
        """After the step on show, or in its place if that is still blank."""
        blank = self.step == Step()
        self._splice(place := self.step_number + (not blank), int(blank), step)
        self.open(self.lesson_number, place)

    def remove(self) -> None:
        self._splice(self.step_number, 1)
        self.open(self.lesson_number, min(self.step_number, len(self.lesson.steps) - 1))

    def move(self, direction: int) -> None:
        first = min(self.step_number, there := self.step_number + direction)
        if 0 <= there < len(self.lesson.steps):
            self._splice(first, 2, *reversed(self.lesson.steps[first : first + 2]))
            self.open(self.lesson_number, there)

    def delete(self) -> None:
        path = self.lesson.path
        self.unsaved.pop(path, None)
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            self.document.complain(InputError(f"Cannot delete {path}: {error.strerror}."))
        self.reload()

    def _splice(self, first: int, count: int, *new: Step) -> None:
        steps = self.lesson.steps
        steps = (*steps[:first], *new, *steps[first + count :])
        self._keep(replace(self.lesson, steps=steps or (Step(),)))

    def _keep(self, lesson: Lesson) -> None:
        self.lessons[self.lesson_number] = self.unsaved[lesson.path] = lesson
        self._timer.start()

    def save(self) -> None:
        self._timer.stop()
        try:
            for path, lesson in list(self.unsaved.items()):
                save_lesson(lesson, path)
                del self.unsaved[path]
        except InputError as error:
            self.document.complain(error)
