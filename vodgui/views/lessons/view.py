"""A lesson beside a live game of its own, so that the user's study is left alone."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMenu

from vod_engine.base.errors import InputError
from vod_engine.base.files import free_path, write_text
from vod_engine.lessons import (
    Evidence,
    Lesson,
    Step,
    gather_evidence,
    lesson_files,
    load_lesson,
    own_lessons_folder,
)
from vod_engine.simulation.warm_up import BATCH, RECORDING
from vodgui.core import warm_up
from vodgui.core.commands import Commands
from vodgui.core.document import Document
from vodgui.core.exports import Export, Kind
from vodgui.core.worker import Job, Worker
from vodgui.views.classroom.steering import NO_BALLOT, Steering
from vodgui.views.lessons.guide import Guide
from vodgui.views.play.view import PlayView
from vodgui.views.view import View, ViewName
from vodgui.widgets.basics import Button, Choice, column, em, framed, label, row, scrolled

SECONDS_A_GAME = 12


class LessonsView(View):
    uses_panel = False

    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.document = document
        self.lessons: list[Lesson] = []
        self.lesson_number = self.step_number = 0
        self.steering = Steering.of(document)
        self.active = self.tallied = False
        self.own = Document(self, document.study)
        self.own.told.connect(document.told)
        self.game = PlayView(self.own, commands, editable=False)
        self.main_picture, self.details = self.game.main_picture, self.game.details
        self.worker = Worker(self, document.complain)
        self.picker = Choice("Lesson", lambda number: self.open(number, 0))
        self.heading, self.guide = label(style="title", wrap=True), Guide()
        self.place = label(style="muted")
        self.back = Button("Back", lambda: self.turn(-1))
        self.go = Button("Play it", self._proceed, primary=True)
        more = Button("More", lambda: None)
        menu = QMenu(more)
        menu.addAction("Explore this game in Play", self._explore)
        menu.addAction("Copy this lesson to edit it", self._copy)
        menu.addAction("Reload the lessons", self.entered)
        more.setMenu(menu)
        self.chooser = framed(row((self.picker, 1), more))
        steps = row((self.place, 1), self.back, self.go)
        parts = (self.chooser, self.heading, (scrolled(self.guide), 1), steps)
        self.side = framed(column(*parts, margin=14, spacing=10), "panel")
        self.setLayout(row(self.side, (self.game, 1), spacing=0))
        self.game.session.moved.connect(self._follow)
        self.steering.changed.connect(self._follow)
        self.present(False)

    @property
    def finished(self) -> bool:
        return self.game.session.seen >= self.game.session.length

    @property
    def vote(self) -> Mapping[str, Any] | None:
        """The phones' vote on the step on show, if a class is open."""
        vote, step = self.steering.screen.get("vote"), self.guide.step
        same = vote and step and (vote["text"], *vote["options"]) == (step.question, *step.options)
        return vote if same else None

    @property
    def tally_due(self) -> bool:
        return not self.tallied and bool(self.vote and self.vote["cast"])

    def entered(self) -> None:
        self.active = True
        before, self.lessons = self.lessons, []
        for path in lesson_files():
            try:
                self.lessons.append(load_lesson(path))
            except InputError as error:
                self.document.complain(error)
        if self.lessons != before:
            self.open(min(self.lesson_number, len(self.lessons) - 1), 0)
        self._follow()

    def left(self) -> None:
        self.active = False
        self.steering.ask(NO_BALLOT)
        self.game.left()

    def present(self, presenting: bool) -> None:
        self.side.setFixedWidth(em(self, 14.5 if presenting else 18))
        self.chooser.setVisible(not presenting)
        self.game.present(presenting, narrow=True)

    def open(self, lesson_number: int, step_number: int) -> None:
        self.lesson_number, self.step_number = lesson_number, step_number
        lesson = self.lessons[lesson_number]
        step = lesson.steps[step_number]
        self.picker.offer(
            [(f"{n + 1}. {each.title}", n) for n, each in enumerate(self.lessons)], lesson_number
        )
        self.heading.setText(lesson.title)
        self.place.setText(f"{step_number + 1} of {len(lesson.steps)}")
        self.back.setEnabled((lesson_number, step_number) > (0, 0))
        self.game.names = step.titles
        self.own.begin(step.study)
        # Only now that the game is back at its start, or the new vote would count as closed.
        self.guide.show_step(step)
        self.tallied = False
        beside = step.study.forks or step.study.pinned
        self.game.session.show_beside(beside[0] if beside else None)
        self.game.transport.set_speed_near(step.study.length / SECONDS_A_GAME)
        self.worker.submit(lambda job: _evidence(job, step), self.guide.show_evidence)
        self._follow()

    def turn(self, direction: int) -> None:
        places = [(n, s) for n, lesson in enumerate(self.lessons) for s in range(len(lesson.steps))]
        here = places.index((self.lesson_number, self.step_number))
        if here + direction == len(places):
            self.document.tell("That was the last lesson.")
        else:
            self.open(*places[max(here + direction, 0)])

    def page(self, direction: int) -> None:
        """A clicker shows any votes, plays the game, skips to its end, and then turns the page."""
        session = self.game.session
        if direction < 0:
            session.reset() if session.seen else self.turn(-1)
        else:
            self._proceed()

    def _proceed(self) -> None:
        session = self.game.session
        if self.finished:
            self.turn(1)
        elif self.tally_due:
            self.tallied = True
            self._follow()
        elif session.playing:
            session.go(session.length)
        else:
            session.set_playing(True)

    def _follow(self) -> None:
        session = self.game.session
        self.tallied |= session.seen > 0
        if step := self.guide.step:
            self.guide.reveal(self.finished)
            self.guide.show_votes(self.vote, self.steering.students, answered=self.finished)
            if self.active:
                self.steering.ask((step.question, step.options, not self.tallied))
        waiting = "Show the votes" if self.tally_due else "Play it"
        playing = "Skip to the end" if session.playing else waiting
        self.go.setText("Next" if self.finished else playing)

    def _explore(self) -> None:
        if self.document.edit("lesson's game", self.own.study.keeping):
            self.wants_view.emit(ViewName.PLAY)

    def _copy(self) -> None:
        source, folder = self.lessons[self.lesson_number].path, own_lessons_folder()
        copy = free_path(folder / f"{source.stem}-copy.toml")
        try:
            write_text(source.read_text("utf-8-sig"), copy)
        except InputError as error:
            self.document.complain(error)
            return
        self.entered()
        self.document.tell(f"Edit {copy} in any text editor, then reload the lessons.")
        QDesktopServices.openUrl(QUrl.fromLocalFile(folder))

    def export(self, kind: Kind) -> Export | None:
        return self.game.export(kind)


def _evidence(job: Job, step: Step) -> list[Evidence]:
    warm_up.wait(job, step.study, (*RECORDING, *BATCH))
    return gather_evidence(step, job.progress)
