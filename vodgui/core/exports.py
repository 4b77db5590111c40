"""Writes tables and pictures off the window's thread."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt

from vod_engine.base import workbooks
from vod_engine.base.errors import InputError
from vod_engine.base.tables import write_csv, write_parts
from vod_engine.comparison.panels import Panel
from vod_engine.simulation.decisions import decision_tables
from vod_engine.simulation.runs import Results, run
from vod_engine.studies.study import Study
from vodgui.core import warm_up
from vodgui.core.document import Document
from vodgui.core.worker import Job, Worker

if TYPE_CHECKING:
    import pandas as pd


class Kind(Enum):
    """What can be exported. The value is the usual name of its file."""

    FIGURE = "figure"
    GIF = "gif"
    SHOWN_TABLE = "table"
    ROUNDS = "rounds"
    GAMES = "games"
    LNI = "lni"
    FIT = "fit"


@dataclass(frozen=True)
class Export:
    suffixes: tuple[str, ...]
    write: Callable[[Path, Job], object]
    name: str = ""
    """The file name to suggest, if not the kind of export."""


def csv_export(write: Callable[[Path, Job], object], name: str = "") -> Export:
    """A table that `write` makes as CSV, which can also be saved as a workbook."""

    def write_either(path: Path, job: Job) -> None:
        if path.suffix.lower() != workbooks.SUFFIX:
            write(path, job)
            return
        with TemporaryDirectory() as folder:
            write(table := Path(folder, "table.csv"), job)
            workbooks.write_workbook(table, path, job.check)

    return Export(("csv", "xlsx"), write_either, name)


def table_export(make: Callable[[Job], "pd.DataFrame"], name: str = "") -> Export:
    return csv_export(lambda path, job: write_csv(make(job), path, job.progress), name)


def shown_table_export(columns: Mapping[str, Any]) -> Export:
    def make(job: Job) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame({name: list(map(str, cells)) for name, cells in columns.items()})

    return table_export(make, "lni-table")


def figure_export(name: str, make: Callable[[Job], Any]) -> Export:
    """`make` imports what draws the figure, since matplotlib is too slow to load at launch."""

    def write(path: Path, job: Job) -> None:
        from vod_engine.figures import save_figure

        save_figure(make(job), path)

    return Export(("png", "svg", "pdf"), write, name)


def panels_export(make: Callable[[Job], Sequence[Panel]]) -> Export:
    def draw(job: Job) -> object:
        from vod_engine.figures.bars import panels_figure

        return panels_figure(make(job))

    return figure_export("lni", draw)


def run_export(study: Study, kind: Kind) -> Export | None:
    """The tables of `vod run`, which any view can export."""

    def results(job: Job) -> Results:
        warm_up.wait(job, study)
        return run(study, progress=job.progress)

    def write_games(path: Path, job: Job) -> None:
        write_parts(results(job).game_tables(job.progress), path)

    def write_decisions(path: Path, job: Job) -> None:
        warm_up.wait(job, study)
        write_parts(decision_tables(study, job.progress), path)

    return {
        Kind.GAMES: csv_export(write_games),
        Kind.LNI: table_export(lambda job: results(job).lni),
        Kind.FIT: table_export(lambda job: results(job).fit),
        Kind.ROUNDS: csv_export(write_decisions, "decisions"),
    }.get(kind)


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
