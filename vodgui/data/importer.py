"""Reads files in the background, and reads them again as the user settles their roles."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Signal

from vod_engine.bars import Panel, data_panels
from vod_engine.data import Roles, Table, TableError, interpret
from vod_engine.dynamics import Dynamics, find_dynamics
from vod_engine.errors import InputError
from vod_engine.game import Dataset
from vod_engine.target import find_target
from vodgui.document import Document
from vodgui.worker import Job, Worker

Payoffs = dict[str, Any]
"""The `costs` and `benefit` that `interpret` takes, where the user has stated them."""


@dataclass(frozen=True, eq=False)
class Reading:
    """Tables and what came of them: games, or a problem."""

    tables: tuple[Table, ...] = ()
    given: tuple[Roles, ...] = ()
    """What the user has said of each table."""
    payoffs: Payoffs = field(default_factory=dict)
    taken: tuple[Roles, ...] = ()
    problem: TableError | None = None
    data: Dataset | None = None
    notes: tuple[str, ...] = ()
    sets: tuple[Dynamics, ...] = ()
    panels: tuple[Panel, ...] = ()


def _measured(job: Job, data: Dataset, **fields: object) -> Reading:
    for protocol in ("thesis", "experiment"):
        find_target(data, protocol)  # cached, so that the window never has to work it out
    sets = tuple(find_dynamics(data.games, data.conditions, job.progress))
    return Reading(data=data, sets=sets, panels=tuple(data_panels(data)), **fields)  # type: ignore[arg-type]


def _interpret(
    job: Job, tables: tuple[Table, ...], given: tuple[Roles, ...], payoffs: Payoffs
) -> Reading:
    try:
        found = interpret(tables, given, progress=job.progress, **payoffs)
    except TableError as error:
        taken = tuple(
            error.roles if t is error.table else r for t, r in zip(tables, given, strict=True)
        )
        return Reading(tables, given, payoffs, taken, error)
    return _measured(
        job,
        found.data,
        tables=tables,
        given=given,
        payoffs=payoffs,
        taken=found.roles,
        notes=found.notes,
    )


class Importer(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self.document = document
        self.reading = Reading()
        self.worker = Worker(self, document.complain)

    def read(self, source: Callable[[Job], list[Table]]) -> None:
        def work(job: Job) -> Reading:
            tables = tuple(source(job))
            return _interpret(job, tables, (Roles(),) * len(tables), {})

        self.document.tell("")
        self.worker.submit(work, self._show)

    def assign(self, table: Table, role: str, value: str | tuple[str, ...] | None) -> None:
        """Tables with the same columns share the answer."""
        changes: dict[str, object] = {role: value}
        if role in ("decision", "players") and value:
            changes |= {"volunteer": None, "players" if role == "decision" else "decision": None}
        tables = self.reading.tables
        try:
            given = tuple(
                roles.replace(**changes) if each.names == table.names else roles
                for each, roles in zip(tables, self.reading.given, strict=True)
            )
        except InputError as error:
            self.document.complain(error)
        else:
            self._read_again(given, self.reading.payoffs)

    def state_payoff(self, name: str, value: object) -> None:
        self._read_again(self.reading.given, self.reading.payoffs | {name: value})

    def _read_again(self, given: tuple[Roles, ...], payoffs: Payoffs) -> None:
        tables = self.reading.tables
        self.document.tell("")
        self.worker.submit(lambda job: _interpret(job, tables, given, payoffs), self._show)

    def adopt(self, data: Dataset) -> None:
        notes = (f"{len(data.games):,} games, kept in the open study.",)
        self.worker.submit(lambda job: _measured(job, data, notes=notes), self._show)

    def _show(self, reading: Reading) -> None:
        self.reading = reading
        self.changed.emit()
