"""Writes tables and pictures off the window's thread."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt

from vod_engine.errors import InputError
from vod_engine.files import write_csv
from vod_engine.runs import run
from vod_engine.study import Study
from vodgui import warm_up
from vodgui.document import Document
from vodgui.worker import Job, Worker

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Export:
    suffixes: tuple[str, ...]
    write: Callable[[Path, Job], object]
    name: str = ""
    """The file name to suggest, if not the kind of export."""


def table_export(make: Callable[[Job], "pd.DataFrame"], name: str = "") -> Export:
    return Export(("csv",), lambda path, job: write_csv(make(job), path, job.progress), name)


def shown_table_export(columns: Mapping[str, Any]) -> Export:
    def make(job: Job) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(dict(columns))

    return table_export(make, "lni-table")


def figure_export(name: str, make: Callable[[ModuleType, Job], Any]) -> Export:
    """`make` is handed `vod_engine.figures`, which is too slow to import at launch."""

    def write(path: Path, job: Job) -> None:
        from vod_engine import figures

        figures.save_figure(make(figures, job), path)

    return Export(("png", "svg", "pdf"), write, name)


def results_export(study: Study, kind: str) -> Export | None:
    """The tables of `vod run`, which any view can export."""

    def make(job: Job) -> "pd.DataFrame":
        warm_up.wait(job, study)
        table: pd.DataFrame = getattr(run(study, progress=job.progress), kind)
        return table

    return table_export(make) if kind in ("games", "lni", "fit") else None


class Exporter(QObject):
    """Takes exports in turn, so that starting one never cancels another."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.queue: deque[tuple[Export, Path]] = deque()
        self.problems: list[str] = []
        self.worker = Worker(self, self._failed)
        # Queued, so that the next export starts after the last one's outcome, whatever that was.
        self.worker.busy_changed.connect(self._next, Qt.ConnectionType.QueuedConnection)

    def write(self, export: Export, path: Path) -> None:
        self.queue.append((export, path))
        if not self.worker.busy:
            self.problems = []
        self.document.tell(f"Writing {path.name}…")
        self._next()

    def _next(self) -> None:
        if self.queue and not self.worker.busy:
            export, path = self.queue.popleft()
            self.worker.submit(lambda job: export.write(path, job), lambda _: self._wrote(path))

    def _wrote(self, path: Path) -> None:
        self.document.told.emit(" ".join([*self.problems, f"Wrote {path}"]), bool(self.problems))

    def _failed(self, error: InputError) -> None:
        self.problems.append(str(error))
        self.document.told.emit(" ".join(self.problems), True)
