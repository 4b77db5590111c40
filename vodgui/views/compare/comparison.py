"""Keeps the study's runs and sets of games side by side and up to date, quickest parts first."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from vod_engine.base.errors import InputError
from vod_engine.comparison.panels import Panel, compared_studies, compared_titles, study_panels
from vod_engine.games.dynamics import Dynamics
from vod_engine.simulation.luck import Luck, find_luck
from vod_engine.simulation.runs import Results, run, sample_dynamics
from vod_engine.studies.study import Study
from vodgui.core import warm_up
from vodgui.core.document import Document
from vodgui.core.worker import Job, Worker

# A run younger than this is left to finish, or a steady drag would cancel every one of them.
PATIENCE_MS = 60
# The details wait for a pause in the edits, so that they never delay the bars.
DETAILS_AFTER = 0.12

Details = dict[Results, dict[str, Dynamics]]


def _compared(study: Study) -> Study:
    """Without the parts that change nothing in a comparison."""
    return study.replace(condition="", game=1, people=(), forks=(), sweep={}, fit={}, design={})


class Comparison(QObject):
    scored = Signal()
    """`runs` and `panels` are new, though the models' dynamics may still be missing."""
    detailed = Signal()
    """`panels` now has the dynamics too."""
    luck_found = Signal()

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self.document = document
        self.study: Study | None = None
        """The one that is on show."""
        self.runs: list[Results] = []
        """The study's, then each pinned setting's."""
        self.panels: list[Panel] = []
        self.luck: Luck | None = None
        self.active = False
        self._details: Details = {}
        self._asked: Study | None = None
        self._young = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._young.timeout.connect(self.update)
        self.worker = Worker(self, self._failed)
        document.changed.connect(self.update)

    @property
    def behind(self) -> bool:
        return self.study != _compared(self.document.study)

    def set_active(self, active: bool) -> None:
        self.active = active
        if not active and self.worker.busy:
            self.worker.cancel()
            self._asked = None
        self.update()

    def update(self) -> None:
        if not self.active or self._young.isActive():
            return
        if (study := _compared(self.document.study)) != self._asked:
            self._asked, known, details = study, self.runs, self._details
            self._young.start()
            self.worker.submit(lambda job: self._work(job, study, known, details), self._show_luck)

    def _work(self, job: Job, study: Study, known: list[Results], details: Details) -> Luck | None:
        runs, titles = [], compared_titles(study)
        for each in compared_studies(study):
            warm_up.wait(job, each)
            results = next((own for own in known if own.study == each), None)
            runs.append(results or run(each, progress=job.progress).ready())
        job.send(self._show_runs, (study, runs, study_panels(study, runs, titles)))
        for _ in range(12):
            time.sleep(DETAILS_AFTER / 12)
            job.check()
        found = [
            details.get(own) or sample_dynamics(own.study, progress=job.progress) for own in runs
        ]
        panels = study_panels(study, runs, titles, found)
        job.send(self._show_details, (dict(zip(runs, found, strict=True)), panels))
        return find_luck(runs[0].study, job.progress)

    def _show_runs(self, scored: tuple[Study, list[Results], list[Panel]]) -> None:
        if self.runs[:1] != scored[1][:1]:
            self._show_luck(None)
        self.study, self.runs, self.panels = scored
        self.scored.emit()
        self._young.stop()
        self.update()

    def _show_details(self, detailed: tuple[Details, list[Panel]]) -> None:
        self._details, self.panels = detailed
        self.detailed.emit()

    def _show_luck(self, luck: Luck | None) -> None:
        self.luck = luck
        self.luck_found.emit()

    def _failed(self, error: InputError) -> None:
        self.document.complain(error)
        self.study, self.runs, self.panels = None, [], []
        self.scored.emit()
        self._show_details(({}, []))
        self._show_luck(None)
