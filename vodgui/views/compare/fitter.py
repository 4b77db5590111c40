"""Searches for the parameters that best match the humans, showing the search as it goes."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QWidget

from vod_engine.base.errors import InputError
from vod_engine.base.files import free_path
from vod_engine.base.parameters import Parameter, Value
from vod_engine.base.results import Origin, new_result
from vod_engine.prediction import TREMBLE
from vod_engine.search import OPTIONS, FitOptions, Fitted, Update, fit
from vod_engine.search.fitter import FILES
from vod_engine.studies.study import Study
from vodgui.core import dialogs, warm_up
from vodgui.core.document import Document
from vodgui.core.worker import Job, Worker
from vodgui.panel.fields import ParameterField
from vodgui.widgets.basics import (
    STRETCH,
    Button,
    ProgressBar,
    card,
    clear,
    column,
    em,
    framed,
    label,
    row,
    scrolled,
)
from vodgui.widgets.plot import Plot, copyable
from vodgui.widgets.table import Table

INVITATION = "Press Start. The score will come from games that the search never saw."
GAP_NOTE = "The search's gap to the humans, by generation"
LOSS_NOTE = "The search's loss, by generation"


class Fitter(QDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self.setWindowTitle("Fit a model")
        self.document = document
        self.fitted: Fitted | None = None
        self.kept = True
        """Whether the last result has been saved or used. It outlasts the open study."""
        self.distances: list[float] = []
        self.worker = Worker(self, lambda error: self._fall_back(str(error)))
        self.heading = label(style="title", wrap=True)
        self.fields = [ParameterField(each, self._edit, slider=False) for each in OPTIONS]
        self.boxes: dict[str, QCheckBox] = {}
        self.free = QGridLayout()
        self.form = framed(
            column(*self.fields, label("Search over", "heading"), self.free, STRETCH, spacing=4)
        )
        side = scrolled(self.form)
        side.setFixedWidth(em(self, 15) + 34)
        self.plot, self.table = Plot().with_grid(), Table("Fitted parameters", left=4)
        self.note = label(GAP_NOTE, "muted")
        self.plot.setRange(xRange=(0, 50), yRange=(0, 30))
        self.verdict = label(INVITATION, wrap=True)
        self.start = Button("Start", self._start_or_stop, primary=True)
        self.keep = Button("Save results…", self._save)
        self.use = Button("Use this setting", self._use)
        progress = ProgressBar("Progress of the fit", self.worker)
        search = copyable(card(self.note, (self.plot, 1)), "Progress of the search")
        body = row(side, (column((search, 1), (card(self.table), 3), self.verdict), 1), spacing=14)
        buttons = row(
            self.start, (progress, 1), STRETCH, self.keep, self.use, Button("Close", self.reject)
        )
        self.setLayout(column(self.heading, (body, 1), buttons, margin=14))
        self.resize(em(self, 58), em(self, 35))
        self.worker.busy_changed.connect(self._refresh)
        self.rejected.connect(self._stop)
        document.changed.connect(self._refresh)
        self._refresh()

    def _options(self) -> FitOptions:
        try:
            return FitOptions.of(self.document.study)
        except InputError as error:
            self._failed(error)
            return FitOptions()

    def _change(self, **changes: object) -> bool:
        def change(study: Study) -> Study:
            options = replace(self._options(), **changes)  # type: ignore[arg-type]
            return study.replace(fit=options.applied_to(study).fit)

        return self.document.edit("change of the fit's options", change)

    def _edit(self, parameter: Parameter, value: Value, gesture: int) -> bool:
        return self._change(**{parameter.name: value})

    def _refresh(self) -> None:
        study, options, busy = self.document.study, self._options(), self.worker.busy
        learner = study.seats[0].learner
        if not (busy or self.fitted):
            self.heading.setText(_title(study))
        for field in self.fields:
            field.put(getattr(options, field.parameter.name))
            field.setVisible(field.parameter.name != "folds" or study.data is not None)
        searched = (*learner.parameters, *[TREMBLE] * options.by_choices)
        if list(self.boxes) != [*{each.name: 0 for each in searched}]:
            clear(self.free)
            self.boxes = {each.name: QCheckBox(each.title) for each in searched}
            for box in self.boxes.values():
                box.clicked.connect(self._hold)
                self.free.addWidget(box)
        for name, box in self.boxes.items():
            box.setChecked(name not in options.hold)
        self.form.setEnabled(not busy)
        self.start.setText("Stop" if busy else "Start")
        self.keep.setEnabled(self.fitted is not None and not busy)
        self.use.setEnabled(self.fitted is not None and not (busy or study.people))

    def _held(self) -> list[str]:
        return [name for name, box in self.boxes.items() if not box.isChecked()]

    def _hold(self) -> None:
        self._change(hold=tuple(self._held()))

    def _stop(self) -> None:
        if self.worker.busy:
            self.worker.cancel()
            self._fall_back("Stopped. An unfinished search has no score.")

    def _fall_back(self, news: str) -> None:
        """A search that did not finish leaves the last result in place."""
        self.table.show_columns({})
        if self.fitted:
            self._show(self.fitted)
            news += f"\nThe fit before it: {self.verdict.text()}"
        self.verdict.setText(news)

    def unfinished(self) -> str:
        if self.worker.busy:
            return "A fit is still running."
        return "" if self.kept else "The last fit has been neither saved nor used."

    def _start_or_stop(self) -> None:
        if self.worker.busy:
            self._stop()
            return
        study = self.document.study.replace(fit={**self.document.study.fit, "hold": self._held()})
        self.heading.setText(_title(study))
        self.table.show_columns({})
        self.plot.show_lines([])
        self.distances = []
        self.verdict.setText("Searching…")
        self.note.setText(LOSS_NOTE if self._options().by_choices else GAP_NOTE)

        def work(job: Job) -> Fitted:
            warm_up.wait(job, study)
            fitted = fit(
                study, progress=job.progress, on_update=lambda new: job.send(self._follow, new)
            )
            _ = fitted.results.ready(), fitted.verdict
            return fitted

        self.worker.submit(work, self._finish)

    def _follow(self, update: Update) -> None:
        self.distances.append(update.distance)
        generations = np.arange(len(self.distances)) + 1
        self.plot.show_lines([(generations, np.array(self.distances), "accent")], 2)
        # A log loss falls by a few hundredths, which would not show above zero.
        floor = min(self.distances) - 0.002 if self.note.text() == LOSS_NOTE else 0
        self.plot.setRange(
            xRange=(0, update.generations), yRange=(floor, max(self.distances)), padding=0.02
        )
        if update.generation == update.generations:
            self.verdict.setText("Finding the intervals…")
        setting = update.setting
        names = [each.title for each in setting.parameters]
        self.table.show_columns(
            {"Parameter": names, "Best so far": [_short(v) for _, v in setting.items]}
        )

    def _finish(self, fitted: Fitted) -> None:
        self.fitted, self.kept = fitted, False
        self._show(fitted)

    def _show(self, fitted: Fitted) -> None:
        intervals, study = fitted.intervals, fitted.results.study
        self.heading.setText(_title(study))
        self.table.show_columns(
            {
                "Parameter": [each.parameter.title for each in intervals],
                "Best": [_short(each.best) for each in intervals],
                "95% interval": [str(each) for each in intervals],
                "Note": [each.note for each in intervals],
            }
        )
        self.verdict.setText("\n".join([*fitted.verdict, *study.caveats]))
        self._refresh()

    def _failed(self, error: InputError) -> None:
        self.verdict.setText(str(error))

    def _save(self) -> None:
        if self.fitted and (parent := dialogs.ask_for_folder(self, "Where should the results go?")):
            folder = free_path(parent / "fit")
            try:
                with new_result(folder, Origin("fit"), FILES, force=False) as draft:
                    self.fitted.save(draft)
            except InputError as error:
                self.document.complain(error)
            else:
                self.kept = True
                self.document.tell(f"Wrote {folder}")

    def _use(self) -> None:
        if fitted := self.fitted:
            best = fitted.results.study

            def change(study: Study) -> Study:
                changes = {"protocol": best.protocol, "rounds": best.rounds, "forks": ()}
                if fitted.prediction:
                    study = study.replace(fit={**study.fit, "tremble": fitted.prediction.tremble})
                return study.with_setting(fitted.setting).replace(**changes)

            if self.document.edit("fitted setting", change):
                self.kept = True
                self.accept()


def _title(study: Study) -> str:
    return f"{study.seats[0].learner.title} against {study.target.name}"


def _short(value: Value) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)
