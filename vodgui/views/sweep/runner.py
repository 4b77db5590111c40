"""Plans, runs and reopens sweeps in the background."""

import time
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from vod_engine.base.errors import InputError
from vod_engine.base.files import free_path
from vod_engine.base.folders import data_folder
from vod_engine.studies.study import Study
from vod_engine.sweep import (
    Estimate,
    Grid,
    Sweep,
    estimate_sweep,
    open_sweep,
    run_sweep,
    study_grid,
)
from vodgui.core import warm_up
from vodgui.core.dialogs import preferences
from vodgui.core.document import Document
from vodgui.core.worker import Job, Worker
from vodgui.views.sweep.axes_form import axes_of

ROWS_EVERY = 0.25


class Runner(QObject):
    planned = Signal(str, bool)
    """The size and time of the sweep, or what is wrong with it, and which of the two."""
    grew = Signal()
    """`sweep` has more rows, has finished, or is another one."""

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self.document = document
        self.sweep: Sweep | None = None
        self.folder: Path | None = None
        self.paused = False
        self.planner = Worker(self, lambda error: self.planned.emit(str(error), True))
        self.worker, self.reader = Worker(self, self._failed), Worker(self, self._failed)

    def _source(self) -> tuple[Study, Path]:
        study, path = self.document.study, self.document.path
        if "grid" not in study.sweep:
            study = study.replace(sweep=axes_of(study))
        return study, path.parent if path else Path()

    def plan(self) -> None:
        source = self._source()

        def work(job: Job) -> Estimate:
            time.sleep(0.1)  # a drag should not start a probe at every step
            job.check()
            return estimate_sweep(_grid(job, *source))

        self.planner.submit(work, lambda estimate: self.planned.emit(f"{estimate}.", False))

    def start(self, parent: Path | None = None) -> None:
        """Always in a new folder, so that nothing is overwritten."""
        name = time.strftime("sweep %Y-%m-%d %H%M%S")
        source, target = self._source(), free_path((parent or data_folder() / "sweeps") / name)
        self.sweep = None
        self.planner.cancel()
        self.reader.cancel()
        self.paused = False
        self.worker.submit(lambda job: self._run(job, _grid(job, *source), target), self._show)

    def resume(self) -> None:
        if (sweep := self.sweep) and (folder := self.folder):
            self.paused = False
            self.worker.submit(lambda job: self._run(job, sweep.grid, folder), self._show)

    def open(self, folder: Path) -> None:
        self.reader.submit(lambda job: (open_sweep(folder, job.progress), folder), self._show)

    def open_last(self) -> None:
        """A sweep that a crash cut short is there to resume."""
        if folder := str(preferences().value("sweep", "")):
            path = Path(folder)
            self.reader.submit(
                lambda job: (open_sweep(path, job.progress), path), self._show, lambda _: None
            )

    def set_paused(self, paused: bool) -> None:
        self.paused = paused
        self.worker.pause(paused)
        self.grew.emit()

    def stop(self) -> None:
        self.paused = False
        self.worker.cancel()
        self.grew.emit()

    def _run(self, job: Job, grid: Grid, folder: Path) -> tuple[Sweep, Path]:
        told = 0.0

        def on_rows(sweep: Sweep, rows: object) -> None:
            nonlocal told
            if time.monotonic() - told > ROWS_EVERY:
                told = time.monotonic()
                job.send(self._show, (sweep, folder))

        return run_sweep(grid, folder, progress=job.progress, on_rows=on_rows), folder

    def _show(self, found: tuple[Sweep, Path]) -> None:
        if found[1] != self.folder:
            preferences().setValue("sweep", str(found[1]))
        self.sweep, self.folder = found
        self.grew.emit()

    def _failed(self, error: InputError) -> None:
        self.document.complain(error)
        self.grew.emit()


def _grid(job: Job, study: Study, folder: Path) -> Grid:
    grid = study_grid(study, folder)
    for group in {group.study.seats[0].model: group for group in grid.groups}.values():
        warm_up.wait(job, group.study)
    return grid
