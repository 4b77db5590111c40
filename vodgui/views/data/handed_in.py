"""Saved studies and students' files: their games join the study, and their answers make a table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from vod_engine.base.names import free_name
from vod_engine.games.dataset import Dataset
from vod_engine.lessons.answers import answers_table
from vod_engine.lessons.handed_in import HandedIn
from vod_engine.studies.study import Study
from vodgui.core.commands import Command, Commands
from vodgui.core.document import Document
from vodgui.core.exports import Export, shown_table_export
from vodgui.core.worker import Job, Worker
from vodgui.widgets.basics import Button, column, label, row, squeezable
from vodgui.widgets.table import Table

NOTE = "A row a file. This table is not saved with the study, so export it."


class HandedInCard(QFrame):
    arrived = Signal(str)
    """The name of a set that has joined the study, if one has."""

    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("card")
        self.document, self.pool = document, HandedIn()
        self.names: dict[str, str] = {}
        """What each of the files' sets is called in the study."""
        self.waiting: list[Path] = []
        self.table = Table("Students' answers", left=10**6)
        export = Button("Export this table…", commands[Command.EXPORT_TABLE].trigger, primary=True)
        note = squeezable(label(NOTE, "muted", wrap=True))
        heading = row((note, 1), Button("Clear", self.forget), export)
        self.setLayout(column(heading, (self.table, 1), margin=10))
        self.worker = Worker(self, document.complain)
        document.opened.connect(self.forget)

    @property
    def has_answers(self) -> bool:
        return any(sheet.answers for sheet in self.pool.sheets.values())

    def read(self, paths: Sequence[Path]) -> None:
        self.waiting += paths  # a second drop replaces the job, which must not lose the first
        pool, waiting = self.pool, list(self.waiting)

        def work(job: Job) -> tuple[HandedIn, tuple[Dataset, ...]]:
            grown = pool.adding(waiting, job.progress)
            return grown, grown.sets if grown.sheets != pool.sheets else ()

        self.worker.submit(work, self._keep)

    def _keep(self, found: tuple[HandedIn, tuple[Dataset, ...]]) -> None:
        (self.pool, sets), self.waiting = found, []

        def change(study: Study) -> Study:
            for data in sets:
                taken = {each.name for each in study.all_sets}.__contains__
                name = self.names.setdefault(data.name, free_name(data.name, taken))
                study = study.with_set(replace(data, name=name))
            return study

        self.document.edit("import", change)
        self.document.told.emit(self.pool.account, bool(self.pool.left_out))
        self.table.show_columns(answers_table(self.pool.sheets))
        self.arrived.emit(self.names[sets[0].name] if sets else "")

    def forget(self) -> None:
        self.worker.cancel()
        self.pool, self.names, self.waiting = HandedIn(), {}, []
        self.arrived.emit("")

    def export(self) -> Export:
        return replace(shown_table_export(answers_table(self.pool.sheets)), name="answers")
