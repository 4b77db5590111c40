"""What a teacher does with whole lessons: begin, copy, hand out and delete them."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from vod_engine.base.errors import InputError
from vod_engine.lessons import Step, save_lesson
from vodgui.core import dialogs
from vodgui.core.dialogs import Answer
from vodgui.views.lessons.library import Library
from vodgui.views.play.session import Session

NEW_TITLE = "My lesson"


class Authoring(QObject):
    changed = Signal()

    def __init__(self, view: QWidget, library: Library) -> None:
        super().__init__(view)
        self.view, self.library, self.document = view, library, library.document
        self._editing = False
        self.source: Session | None = None
        """Play's, whose game a step takes."""

    @property
    def editing(self) -> bool:
        return self._editing and self.library.is_own

    def set_editing(self, editing: bool) -> None:
        """A built-in lesson is copied first. Leaving the form shows the step from its start."""
        library, self._editing = self.library, editing
        if editing and not library.is_own:
            lesson = library.lesson
            library.begin(f"{lesson.title} (my copy)", lesson.steps, library.step_number)
        elif not editing:
            library.save()
            library.turned.emit()
        self.changed.emit()

    def begin(self) -> None:
        self.library.begin(NEW_TITLE, (Step(),))
        self.set_editing(True)

    def _with_game(self, step: Step) -> Step | None:
        assert self.source
        if self.source.imported:
            self.document.complain(
                InputError("A step cannot hold an imported game. Press Back to the model in Play.")
            )
            return None
        return step.with_game(self.document.study, self.source.beside)

    def add_game(self) -> None:
        if step := self._with_game(Step()):
            if not self.library.is_own:
                self.begin()
            self.library.add(step)
            self.set_editing(True)

    def replace_game(self) -> None:
        if step := self._with_game(self.library.step):
            self.library.put(step)

    def hand_out(self) -> None:
        lesson, title = self.library.lesson, "Save the lesson to hand out"
        name = "".join(c for c in lesson.title if c.isalnum() or c in " -").strip() or "lesson"
        if not (path := dialogs.ask_where_to_save(self.view, name, ["vodlab"], title)):
            return
        try:
            save_lesson(lesson, path)
        except InputError as error:
            self.document.complain(error)
            return
        own = sorted({name for step in lesson.steps if step.study for name in step.study.digests})
        also = f" They also need your own learners' files: {', '.join(own)}." * bool(own)
        self.document.tell(f"Wrote {path}. Students open it, or drop it on the window.{also}")

    def delete(self) -> None:
        question = f"Delete “{self.library.lesson.title}” from this computer for good?"
        if dialogs.ask(self.view, question, Answer.Yes | Answer.No) == Answer.Yes:
            self._editing = False
            self.library.delete()
