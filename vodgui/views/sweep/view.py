"""Sets up a sweep, runs it, and shows its results as they arrive."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMenu

from vod_engine.base.arrays import Array
from vod_engine.studies.study import Study
from vod_engine.sweep import Sweep
from vod_engine.sweep.tables import fit_lines, write_rows
from vodgui.core import dialogs
from vodgui.core.commands import Command, Commands
from vodgui.core.document import Document
from vodgui.core.exports import Export, Kind, csv_export
from vodgui.core.worker import Job
from vodgui.panel.run_fields import RunFields
from vodgui.views.sweep.axes_form import AxesForm
from vodgui.views.sweep.record_form import RecordForm
from vodgui.views.sweep.results import Results
from vodgui.views.sweep.runner import Runner
from vodgui.views.view import View, ViewName
from vodgui.widgets.basics import (
    STRETCH,
    Button,
    Choice,
    ProgressBar,
    card,
    column,
    label,
    row,
    squeezable,
)
from vodgui.widgets.plot import CENTRE

AXES, THESIS, ANOTHER_FILE = "axes", "thesis", ""
INVITATION = "Choose what to vary and press Start. Results appear here as they arrive."


def _about(sweep: Sweep, folder: Path | None) -> str:
    """Which sweep this is, since it need not be the open study's."""
    study, varied = sweep.grid.study, set(sweep.grid.varied)
    what = "Several models" if "model" in varied else sweep.grid.row_study(0).seats[0].learner.title
    text = f"{what} against {study.target.name}, {study.protocol} protocol, {study.games:,} games"
    notes = " ".join([*study.edits, *study.caveats, *sweep.grid.caveats])
    return f"{text}. {notes} Folder: {folder.name if folder else ''}".replace("  ", " ")


class SweepView(View):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.document, self.active = document, False
        self.runner = runner = Runner(self, document)
        self.source = Choice("Grid", self._pick_source).fitted()
        self.axes = AxesForm(document)
        self.record = RecordForm(document)
        self.add_axis = Button("Add a parameter", self.axes.add)
        self.start = Button("Start", commands[Command.SWEEP].trigger, "play", primary=True)
        self.pause = Button("Pause", self._pause)
        self.cancel = Button("Cancel", runner.stop)
        self.estimate, self.status = (
            label(style="muted", wrap=True),
            squeezable(label(style="heading", wrap=True)),
        )
        self.about = label(style="muted", wrap=True)
        folders = Button("Folders", lambda: None)
        menu = QMenu(folders)
        self.when_idle = [
            menu.addAction("Open a sweep…", self._open_folder),
            menu.addAction("Start in a folder of my choice…", self._start_in_folder),
        ]
        self.show_folder = menu.addAction("Show this sweep's files", self._show_folder)
        folders.setMenu(menu)
        top = row(self.source, RunFields(document), STRETCH, folders)
        setup = card(
            top, self.axes, row(self.add_axis, self.record, (self.estimate, 1), self.start)
        )
        progress = ProgressBar("Progress of the sweep", runner.worker)
        self.details: Results = Results(document)
        self.details.picked.connect(self._open_in_compare)
        self.main_picture = self.details.stack
        self.main_picture.setAccessibleName("Results of the sweep")
        invitation = label(INVITATION, "muted")
        invitation.setAlignment(CENTRE)
        self.empty = card(invitation)
        running = row(
            (column(self.status, self.about, spacing=0), 3), (progress, 1), self.pause, self.cancel
        )
        self.setLayout(column(setup, running, (self.empty, 1), (self.details, 1), margin=10))
        runner.planned.connect(self._show_estimate)
        runner.grew.connect(self._show_sweep)
        runner.worker.busy_changed.connect(self._show_state)
        document.changed.connect(self._show_study)
        self._show_sweep()
        runner.open_last()

    def entered(self) -> None:
        self.active = True
        self._show_study()

    def left(self) -> None:
        self.active = False
        self.runner.planner.cancel()

    def start_sweep(self) -> None:
        if not self.runner.worker.busy:
            self.document.tell("")
            self.runner.start()

    def _pause(self) -> None:
        runner = self.runner
        runner.set_paused(not runner.paused) if runner.worker.busy else runner.resume()

    def _pick_source(self, source: str) -> None:
        if source == ANOTHER_FILE:
            files = dialogs.ask_for_files(
                self, "A table with one setting a row", "Tables (*.csv *.tsv *.txt)"
            )
            source = str(files[0]) if files else str(self.document.study.sweep.get("grid", AXES))
        if source != self.document.study.sweep.get("grid", AXES):
            sweep = {} if source == AXES else {"grid": source}
            self.document.edit("change of grid", lambda study: study.replace(sweep=sweep))
        self._show_study()

    def _open_folder(self) -> None:
        if folder := dialogs.ask_for_folder(self, "Open a sweep"):
            self.runner.open(folder)

    def _start_in_folder(self) -> None:
        if folder := dialogs.ask_for_folder(self, "Where should the results go?"):
            self.runner.start(folder)

    def _show_folder(self) -> None:
        self.document.tell(f"This sweep is in {self.runner.folder}")
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self.runner.folder)))

    def _open_in_compare(self, row: Study) -> None:
        def change(study: Study) -> Study:
            return row.keeping(study).replace(sweep=study.sweep, fit=study.fit, design=study.design)

        if self.document.edit("setting from the sweep", change):
            self.wants_view.emit(ViewName.COMPARE)

    def _show_study(self) -> None:
        if not self.active:
            return
        source = str(self.document.study.sweep.get("grid", AXES))
        sources = [("Vary this setting", AXES), ("The thesis's 4,864 settings", THESIS)]
        if source not in (AXES, THESIS):
            sources.append((f"File: …{source[-28:]}", source))
        self.source.offer([*sources, ("Settings from a CSV file…", ANOTHER_FILE)], source)
        self.axes.setVisible(source == AXES)
        self.add_axis.setVisible(source == AXES)
        self.axes.refresh()
        self.record.refresh()
        if not self.runner.worker.busy:
            self.runner.plan()

    def _show_estimate(self, text: str, problem: bool) -> None:
        self.estimate.setText(text)
        self.estimate.setObjectName("problem" if problem else "muted")
        self.style().polish(self.estimate)

    def _show_state(self) -> None:
        self._show_sweep()
        self._show_study()

    def _show_sweep(self) -> None:
        sweep, busy = self.runner.sweep, self.runner.worker.busy
        unfinished = sweep is not None and not sweep.finished
        self.start.setEnabled(not busy)
        for action in self.when_idle:
            action.setEnabled(not busy)
        self.pause.setVisible(busy or unfinished)
        self.pause.setText("Pause" if busy and not self.runner.paused else "Resume")
        self.cancel.setVisible(busy)
        self.show_folder.setEnabled(sweep is not None)
        self.empty.setVisible(sweep is None)
        self.details.setVisible(sweep is not None)
        if sweep is None:
            self.status.setText("Starting…" if busy else "")
            self.about.clear()
            return
        self.details.show_sweep(sweep)
        self.about.setText(_about(sweep, self.runner.folder))
        text = f"{sweep.done.sum():,} of {sweep.grid.size:,} settings done"
        if sweep.leaders:
            best = sweep.leaders[0]
            varied = sweep.grid.varied if 0 < len(sweep.grid.varied) <= 3 else ["id"]
            named = ", ".join(f"{name} {sweep.text(best.row, name)}" for name in varied)
            text = f"Best: {named}. RMSE {best.rmse:.1f}"
            if best.is_fresh:
                text += (
                    f" ({best.rmse_low:.1f}–{best.rmse_high:.1f}) on {best.games:,} fresh games; "
                    f"it scored {best.sweep_rmse:.1f} in the sweep"
                )
        self.status.setText(text)

    def export(self, kind: Kind) -> Export | None:
        sweep = self.runner.sweep
        if kind is Kind.FIT and sweep:
            rows = sweep.done.nonzero()[0]

            def write(path: Path, job: Job) -> None:
                def lines(places: Array) -> str:
                    job.progress(int(places[0]), len(rows))
                    return fit_lines(sweep, rows[places])

                write_rows(path, sweep.names, len(rows), lines)

            return csv_export(write, "fits")
        return self.details.figure_export() if kind is Kind.FIGURE else None
