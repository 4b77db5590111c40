"""A page of Compare that asks about two conditions, and works its answer out while on show."""

import time
from typing import Any

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from vod_engine.base.errors import InputError
from vod_engine.design.question import asked_spans, find_sides, offered_sides, usual_question
from vod_engine.games.catalogue import measure_names, measure_title
from vod_engine.games.spans import Span
from vod_engine.studies.study import Study
from vodgui.core import warm_up
from vodgui.core.commands import Command, Commands
from vodgui.core.document import Document
from vodgui.core.exports import Export, Kind
from vodgui.core.worker import Job, Worker
from vodgui.widgets.basics import Button, Choice, Entry, em, label, row, tip

PAUSE = 0.1


def _asked(study: Study) -> Study:
    """With one range of rounds, and without the parts that change nothing in the answer."""
    study = usual_question(study.replace(people=(), sweep={}, fit={}))
    return study.replace(design={**study.design, "during": str(asked_spans(study)[-1])})


class QuestionPage(QWidget):
    def __init__(self, document: Document, commands: Commands, *, of_one_measure: bool) -> None:
        super().__init__()
        self.document = document
        self.asked: Study | None = None
        self.worker = Worker(self, self._failed)
        self.a, self.b = (Choice(name, self._pick_sides) for name in ("Condition A", "Condition B"))
        for side in (self.a, self.b):
            side.setMinimumContentsLength(12)
        self.measure = Choice("Measure", lambda name: self._set(measure=name))
        self.during = Entry("Rounds to measure", self._enter_rounds)
        self.during.setToolTip(tip("Such as 31-60, 31- or all"))
        self.during.setFixedWidth(em(self, 5))
        self.note = label(style="muted", wrap=True)
        measure = [(self.measure, 1)] if of_one_measure else []
        self.controls = row(
            *measure, label("A"), (self.a, 1), label("B"), (self.b, 1),
            label("Rounds"), self.during,
            Button("Table", commands[Command.EXPORT_TABLE].trigger, "export"),
            Button("Figure", commands[Command.EXPORT_FIGURE].trigger, "export"), spacing=6,
        )  # fmt: skip
        self.measure.setParent(self)
        self.measure.setVisible(of_one_measure)
        document.changed.connect(self._refresh)

    def answer(self, job: Job, study: Study) -> Any:
        """On the worker's thread."""
        raise NotImplementedError

    def show_answer(self, answer: Any) -> None:
        """None clears the page."""
        raise NotImplementedError

    def export(self, kind: Kind) -> Export | None:
        raise NotImplementedError

    def _set(self, **keys: object) -> bool:
        return self.document.edit(
            "change of the question", lambda study: study.replace(design={**study.design, **keys})
        )

    def _pick_sides(self, _: object) -> None:
        self._set(between=[self.a.value, self.b.value])

    def _enter_rounds(self, text: str) -> bool:
        try:
            return self._set(during=str(Span.of(text)))
        except InputError as error:
            self.document.complain(error)
            return False

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.worker.busy:
            self.worker.cancel()
            self.asked = None

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        try:
            study = _asked(self.document.study)
        except InputError as error:
            self._failed(error)
            return
        sides = find_sides(study, study.design["between"])
        names = dict.fromkeys(map(str, (*offered_sides(study), *sides)))
        for choice, side in zip((self.a, self.b), sides, strict=True):
            choice.offer([(name, name) for name in names], str(side))
        measures = measure_names(min(side.condition.players for side in sides))
        self.measure.offer([(measure_title(n), n) for n in measures], study.design["measure"])
        self.during.put(study.design["during"])
        if study != self.asked:
            self.asked = study
            self.note.setText("Working it out…")
            self.worker.submit(lambda job: self._work(job, study), self.show_answer)

    def _work(self, job: Job, study: Study) -> Any:
        time.sleep(PAUSE)  # a drag should not start the games at every step
        warm_up.wait(job, study)
        job.check()
        return self.answer(job, study)

    def _failed(self, error: InputError) -> None:
        self.show_answer(None)
        self.note.setText(str(error))
