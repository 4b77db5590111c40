"""A lesson's words, or the form that edits them, beside its games and evidence."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from vod_engine.lessons.answers import Sheet
from vodgui.core import dialogs
from vodgui.core.commands import Command, Commands
from vodgui.core.dialogs import Answer
from vodgui.core.document import Document
from vodgui.core.exports import Export, Kind
from vodgui.views.classroom.steering import NO_BALLOT, Steering
from vodgui.views.lessons.authoring import Authoring
from vodgui.views.lessons.editor import Editor
from vodgui.views.lessons.guide import Guide
from vodgui.views.lessons.library import Library
from vodgui.views.lessons.stage import Stage
from vodgui.views.lessons.student import Student
from vodgui.views.view import View, ViewName
from vodgui.widgets.basics import Button, Choice, column, em, framed, label, row, scrolled

IN_MORE = Command.HAND_IN, Command.EDIT_LESSON, Command.NEW_LESSON, Command.HAND_OUT
THE_END = "Finished. To hand it in: More > Save my answers."


class LessonsView(View):
    uses_panel = False

    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.document, self.steering = document, Steering.of(document)
        self.active = self.presenting = self.tallied = self.recorded = False
        self.library = library = Library(self, document)
        self.student, self.authoring = Student(self, document), Authoring(self, library)
        self.stage, self.guide = Stage(document, commands), Guide()
        self.editor = Editor(library, commands, self.authoring.replace_game)
        self.main_picture, self.details = self.stage.game.main_picture, self.stage.game.details
        self.picker = Choice("Lesson", lambda number: library.open(number, 0))
        self.heading, self.place = label(style="title", wrap=True), label(style="muted")
        self.back, self.on = Button("Back", lambda: self.turn(-1)), Button("Next", self.turn)
        self.go = Button("Play it", self._proceed, primary=True)
        self.chooser = framed(row((self.picker, 1), self._more(commands), spacing=4))
        self.form = scrolled(self.editor)
        steps = row((self.place, 1), self.back, self.on, self.go, spacing=4)
        parts = self.chooser, self.heading, (self.guide, 1), (self.form, 1), self.editor.tools
        self.side = framed(column(*parts, steps, margin=12), "panel")
        self.setLayout(row(self.side, (self.stage, 1), spacing=0))
        library.turned.connect(self._begin)
        for signal in (library.edited, self.authoring.changed):
            signal.connect(self._show_step)
        for signal in (self.stage.session.moved, self.steering.changed):
            signal.connect(self._follow)
        self.stage.session.playing_changed.connect(self._follow)

    def _more(self, commands: Commands) -> Button:
        more = Button("More", lambda: None)
        more.setMenu(menu := QMenu(more))
        self.explore = menu.addAction("Explore this game in Play", self._explore)
        reasons = menu.addAction("Show the players' reasons")
        reasons.setCheckable(True)
        reasons.toggled.connect(self._show_reasons)
        menu.addSeparator()
        menu.addActions([commands[each] for each in IN_MORE])
        menu.addSeparator()
        menu.addAction("Forget my answers and games…", self._forget)
        self.delete = menu.addAction("Delete this lesson…", self.authoring.delete)
        menu.addAction("Reload the lessons", self.library.reload)
        return more

    @property
    def vote(self) -> Mapping[str, Any] | None:
        """The phones' vote on the step on show, if a class is open."""
        vote, step = self.steering.screen.get("vote"), self.guide.step
        same = vote and (vote["text"], *vote["options"]) == (step.question, *step.options)
        return vote if same else None

    @property
    def tally_due(self) -> bool:
        return not self.tallied and bool(self.vote and self.vote["cast"])

    def entered(self) -> None:
        self.active = True
        self.library.reload()

    def left(self) -> None:
        self.active = False
        self.library.save()
        self.steering.ask(NO_BALLOT)
        self.stage.game.left()

    def unfinished(self) -> str:
        self.library.save()
        return "A lesson that you edited could not be saved." * bool(self.library.unsaved)

    def present(self, presenting: bool) -> None:
        self.presenting = presenting
        self.chooser.setVisible(not presenting)
        self.stage.game.present(presenting)
        if presenting and self.authoring.editing:
            self.authoring.set_editing(False)
        self._size_side()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_side()

    def _size_side(self) -> None:
        self.side.setFixedWidth(min(em(self, 22), max(int(self.width() * 0.3), em(self, 13))))

    def _begin(self) -> None:
        self.recorded = True  # until the last step's game and guess are gone
        self.stage.begin(self.library.step)
        self.guide.show_step(self.library.step)
        self.tallied = self.recorded = False
        self._show_step()
        self.main_picture = self.stage.main_picture
        if self.active and not (self.authoring.editing or self.picker.hasFocus()):
            self.main_picture.setFocus()
        self.rearranged.emit()

    def _show_step(self) -> None:
        library, editing = self.library, self.authoring.editing
        titles = [(f"{n + 1}. {each.title}", n) for n, each in enumerate(library.lessons)]
        self.picker.offer(titles, library.lesson_number)
        self.heading.setText(library.lesson.title)
        self.place.setText(f"{library.step_number + 1} of {len(library.lesson.steps)}")
        for parts, shown in (
            ((self.form, self.editor.tools, self.on), editing),
            ((self.heading, self.guide), not editing),
        ):
            for part in parts:
                part.setVisible(shown)
        self.back.setEnabled(self._neighbour(-1) is not None)
        self.on.setEnabled(self._neighbour(1) is not None)
        self.explore.setEnabled(library.step.game is not None)
        self.delete.setEnabled(library.is_own)
        if editing and not self.stage.editing:
            self.editor.boxes["text"].setFocus()
        self.stage.editing = editing
        self.stage.show_step(library.step)
        self._follow()

    def _neighbour(self, direction: int) -> tuple[int, int] | None:
        """Editing stays inside the lesson."""
        place = self.library.neighbour(direction)
        inside = place and place[0] == self.library.lesson_number
        return place if inside or not self.authoring.editing else None

    def turn(self, direction: int = 1) -> None:
        library, place = self.library, self._neighbour(direction)
        last = library.step is library.lesson.steps[-1] and (library.is_own or not place)
        if place:
            library.open(*place)
        if last and direction > 0:
            self.document.tell(THE_END)

    def page(self, direction: int) -> None:
        """A clicker shows any votes, plays the game, skips to its end, and then turns the page."""
        stage = self.stage
        if direction > 0:
            self._proceed()
        elif stage.revealed or (stage.session.seen and not stage.step.is_played):
            self._begin()
        else:
            self.turn(-1)

    def _proceed(self) -> None:
        stage, session = self.stage, self.stage.session
        if self.authoring.editing:
            self.authoring.set_editing(False)
        elif stage.finished or stage.step.is_played:
            self.turn(1)
        elif self.tally_due:
            self.tallied = True
        elif not stage.step.game:
            stage.revealed = True
        elif session.playing:
            session.go(session.length)
        else:
            session.set_playing(True)
        self._follow()

    def _follow(self) -> None:
        stage, step, editing = self.stage, self.guide.step, self.authoring.editing
        finished, started = stage.finished, stage.revealed or stage.session.seen > 0
        self.tallied |= started
        stage.follow()
        self.guide.reveal(finished, started=started)
        self.guide.show_votes(self.vote, self.steering.students, answered=finished)
        if finished and not (self.recorded or editing):
            self.recorded = True
            self._record()
        if self.active:
            asking = step.options and not editing
            self.steering.ask(
                (step.question, step.options, not self.tallied) if asking else NO_BALLOT
            )
        texts = {
            "Preview": editing,
            "Next": finished,
            "Skip": step.is_played or stage.session.playing,
            "Show votes": self.tally_due,
            "Play it": step.game,
            "Reveal": True,
        }
        self.go.setText(next(text for text, due in texts.items() if due))

    def _record(self) -> None:
        library, sheet = self.library, self.student.sheet
        if (guess := self.guide.group.checkedId()) >= 0:
            sheet = sheet.with_answer(library.lesson, library.step_number, guess)
        if library.step.is_played:
            sheet = sheet.with_sets(self.stage.own.study.sets)
        self.student.keep(sheet)

    def hand_in(self) -> None:
        title = "Save my answers and games"
        if path := dialogs.ask_where_to_save(self, "answers", ["vodlab"], title):
            self.student.hand_in(path)

    def _forget(self) -> None:
        question = "Forget every guess and game from the lessons on this computer?"
        if dialogs.ask(self, question, Answer.Yes | Answer.No) == Answer.Yes:
            self.student.keep(Sheet())

    def _show_reasons(self, shown: bool) -> None:
        self.stage.reasons = shown
        self.stage.follow()

    def _explore(self) -> None:
        if self.document.edit("lesson's game", self.stage.own.study.keeping):
            self.wants_view.emit(ViewName.PLAY)

    def export(self, kind: Kind) -> Export | None:
        return self.stage.game.export(kind) if self.library.step.game else None
