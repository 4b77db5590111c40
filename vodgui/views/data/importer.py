"""Reads files in the background, and reads them again as the user settles their roles."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from vod_engine.base.errors import InputError
from vod_engine.base.names import free_name
from vod_engine.data import Roles, Table, TableError, interpret
from vod_engine.data.account import describe_games
from vod_engine.games.dataset import Dataset
from vod_engine.games.protocols import Protocol
from vod_engine.lessons.example import example_class, example_study
from vodgui.core import warm_up
from vodgui.core.document import Document
from vodgui.core.worker import Job, Worker
from vodgui.views.data.selection import Selection, Shown, select

Options = dict[str, Any]
"""The `costs`, `benefit`, `several` and `sheets` of `interpret`, where the user has stated them."""


@dataclass(frozen=True, eq=False)
class Reading:
    """Tables and what came of them: games, or a problem."""

    tables: tuple[Table, ...] = ()
    given: tuple[Roles, ...] = ()
    """What the user has said of each table."""
    options: Options = field(default_factory=dict)
    taken: tuple[Roles, ...] = ()
    problem: TableError | None = None
    data: Dataset | None = None
    notes: tuple[str, ...] = ()
    shown: Shown | None = None
    name: str = ""
    """The set's name in the study, once these tables have given it games."""
    is_example: bool = False


def _interpret(job: Job, asked: Reading, taken_names: Collection[str]) -> Reading:
    tables, given = asked.tables, asked.given
    try:
        found = interpret(tables, given, progress=job.progress, **asked.options)
    except TableError as error:
        taken = (error.roles if t is error.table else r for t, r in zip(tables, given, strict=True))
        return Reading(tables, given, asked.options, tuple(taken), error, name=asked.name)
    name = asked.name or free_name(found.data.name, taken_names.__contains__)
    data = replace(found.data, name=name)
    data.target(Protocol.EXPERIMENT)  # cached, so that the window never has to work it out
    return Reading(tables, given, asked.options, found.roles, None, data, found.notes, name=name)


def _example(job: Job) -> Reading:
    warm_up.wait(job, example_study())
    data = example_class()
    return Reading(data=data, shown=select(data, Selection(), 1), is_example=True)


class Importer(QObject):
    """Games join the study as soon as they are read, so that undo and the backup cover them."""

    changed = Signal()

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self.document = document
        self.reading = Reading()
        self._readings: dict[str, Reading] = {}
        """By name, for the sets whose tables are still to hand."""
        self.worker = Worker(self, document.complain)
        self.measurer = Worker(self, document.complain)

    def read(self, source: Callable[[Job], list[Table]], name: str = "") -> None:
        """With a `name`, the games replace that set's. Otherwise they make a new set."""

        def asked(job: Job) -> Reading:
            tables = tuple(source(job))
            return Reading(tables, (Roles(),) * len(tables), name=name)

        self._submit(asked)

    def assign(self, table: Table, role: str, value: str | tuple[str, ...] | None) -> None:
        """Tables with the same columns share the answer."""
        changes: dict[str, object] = {role: value}
        if role in ("decision", "players") and value:
            changes |= {"volunteer": None, "players" if role == "decision" else "decision": None}
        if role == "rounds" and value:
            changes |= dict.fromkeys(("round", "decision", "players", "volunteer"))
        elif role == "players":
            changes["player"] = None
        tables = self.reading.tables
        try:
            given = tuple(
                roles.replace(**changes) if each.names == table.names else roles
                for each, roles in zip(tables, self.reading.given, strict=True)
            )
        except InputError as error:
            self.document.complain(error)
        else:
            self._read_again(given, self.reading.options)

    def set_option(self, name: str, value: object) -> None:
        self._read_again(self.reading.given, self.reading.options | {name: value})

    def _read_again(self, given: tuple[Roles, ...], options: Options) -> None:
        asked = replace(self.reading, given=given, options=options)
        self._submit(lambda _: asked)

    def _submit(self, asked: Callable[[Job], Reading]) -> None:
        names = {each.name for each in self.document.study.all_sets}
        self.document.tell("")
        self.worker.submit(lambda job: _interpret(job, asked(job), names), self._keep)

    def _keep(self, reading: Reading) -> None:
        if not (data := reading.data):
            self.measurer.cancel()
            self._show(reading)
            return
        self._readings[data.name] = reading
        if self.document.edit("import", lambda study: study.with_set(data)):
            self.pick(data.name)

    def pick(self, name: str, selection: Selection | None = None) -> None:
        """Show the study's set of this name, or else its last one: all of it, or a selection."""
        study = self.document.study
        sets = {each.name: each for each in study.all_sets}
        self._readings = {n: own for n, own in self._readings.items() if own.data is sets.get(n)}
        if not sets:
            self._show(Reading())
            self.measurer.submit(_example, self._show)
            return
        data = sets.get(name) or study.all_sets[-1]
        reading, place = self._readings.get(data.name), study.colour_of[data.name]

        def measure(job: Job) -> Reading:
            own = reading or Reading(
                data=data, notes=tuple(describe_games(data.games)), name=data.name
            )
            return replace(own, shown=select(data, selection or Selection(), place))

        self.measurer.submit(measure, self._show)

    def follow_study(self) -> None:
        """Undo, redo or another study may have taken the set on show away."""
        shown, sets = self.reading, self.document.study.all_sets
        if not shown.problem and shown.data not in sets and (sets or not shown.is_example):
            self.pick(shown.name)

    def forget(self) -> None:
        self.worker.cancel()
        self.pick("")

    def _show(self, reading: Reading) -> None:
        self.reading = reading
        self.changed.emit()
