"""Keeps the results of the study and its pinned settings up to date, quickest parts first."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from vod_engine.dynamics import Dynamics, find_dynamics
from vod_engine.errors import InputError
from vod_engine.runs import Results, run, sample_games
from vod_engine.study import Study
from vodgui import warm_up
from vodgui.compare.luck import Luck, find_luck
from vodgui.document import Document
from vodgui.worker import Job, Worker

# A run younger than this is left to finish, or a steady drag would cancel every one of them.
PATIENCE_MS = 60
# The details wait for a pause in the edits, so that they never delay the bars.
DETAILS_AFTER = 0.12


def only_the_run(study: Study) -> Study:
    """Without the parts that do not change a run."""
    return study.replace(condition="", game=1, people=(), forks=(), pinned=(), sweep={}, fit={})


class Comparison(QObject):
    scored = Signal()
    detailed = Signal()
    luck_found = Signal()

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self.document = document
        self.runs: list[Results] = []
        """The study's, then each pinned setting's."""
        self.sets: list[Dynamics] = []
        self.luck: Luck | None = None
        self.active = False
        self._asked: list[Study] = []
        self._young = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._young.timeout.connect(self.update)
        self.worker = Worker(self, self._failed)
        document.changed.connect(self.update)

    @property
    def behind(self) -> bool:
        return not self.runs or self.runs[0].study != only_the_run(self.document.study)

    def set_active(self, active: bool) -> None:
        self.active = active
        if not active and self.worker.busy:
            self.worker.cancel()
            self._asked = []
        self.update()

    def update(self) -> None:
        if not self.active or self._young.isActive():
            return
        study = only_the_run(self.document.study)
        try:
            studies = [study, *map(study.with_setting, self.document.study.pinned)]
        except InputError as error:
            self.worker.cancel()
            self._asked = []
            self._failed(InputError(f"A pinned setting does not fit this game. {error}"))
            return
        if studies != self._asked:
            self._asked, known = studies, self.runs
            self._young.start()
            self.worker.submit(lambda job: self._work(job, studies, known), self._show_luck)

    def _work(self, job: Job, studies: list[Study], known: list[Results]) -> Luck | None:
        runs = []
        for study in studies:
            warm_up.wait(job, study)
            results = next((each for each in known if each.study == study), None)
            runs.append(results or run(study, progress=job.progress).ready())
        job.send(self._show_runs, runs)
        for _ in range(12):
            time.sleep(DETAILS_AFTER / 12)
            job.check()
        games = sample_games(studies[0], progress=job.progress)
        job.send(self._show_sets, find_dynamics(games, studies[0].conditions, job.progress))
        return find_luck(studies[0], job.progress)

    def _show_runs(self, runs: list[Results]) -> None:
        if not self.runs or not runs or self.runs[0] is not runs[0]:
            self._show_luck(None)
        self.runs = runs
        self.scored.emit()
        self._young.stop()
        self.update()

    def _show_sets(self, sets: list[Dynamics]) -> None:
        self.sets = sets
        self.detailed.emit()

    def _show_luck(self, luck: Luck | None) -> None:
        self.luck = luck
        self.luck_found.emit()

    def _failed(self, error: InputError) -> None:
        self.document.complain(error)
        self.runs = []
        self.scored.emit()
        self._show_sets([])
        self._show_luck(None)
