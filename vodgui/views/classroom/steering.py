"""The window's hold on a class: it opens one or reaches one, gives orders, and follows it."""

from collections import deque
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from vod_engine.base.errors import InputError
from vod_engine.classroom.embedded import Embedded
from vod_engine.classroom.plan import Plan
from vod_engine.classroom.remote import Remote, UnreachableError
from vod_engine.classroom.results import ClassResults, Screen
from vod_engine.classroom.state import BREAK, OVER
from vodgui.core.document import Document
from vodgui.core.worker import Job, Worker
from vodgui.views.classroom import last_class

LOOK_EVERY_MS = 400
Ballot = tuple[str, tuple[str, ...], bool]
"""A question, its options, and whether the phones may still vote."""
NO_BALLOT: Ballot = "", (), False


class Steering(QObject):
    changed = Signal()

    @classmethod
    def of(cls, document: Document) -> "Steering":
        """The one that the Class and Lessons views share."""
        return document.findChild(cls) or cls(document)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.host: Embedded | None = None
        """None if the class runs on another machine."""
        self.remote: Remote | None = None
        self.screen: Screen = {}
        """Empty while no class is open."""
        self.results: ClassResults | None = None
        self.opening, self.trouble = False, ""
        self._ballot, self._results_at = NO_BALLOT, ("", 0)
        self._queue: deque[tuple[Callable[[Job], Any], Callable[[Any], object], bool]] = deque()
        self.worker = Worker(self, document.complain)
        self._timer = QTimer(self, interval=LOOK_EVERY_MS)
        self._timer.timeout.connect(self._look)

    @property
    def stage(self) -> str:
        return str(self.screen.get("stage", ""))

    @property
    def students(self) -> int:
        return sum(student[2] != "removed" for student in self.screen.get("students", ()))

    @property
    def address(self) -> str:
        """The one to type."""
        assert self.remote
        root = (self.host or self.remote).root
        return f"{self.screen['public_url'] or root}{self.screen['code']}"

    def open(self, path: Path, listen: str, plan: Plan | None = None) -> None:
        """A new class with `plan`, or the one that the file holds."""
        if not (self.opening or self.remote):
            # Not in the worker, whose low priority the process would inherit.
            self.host = host = Embedded(path, self.document.study, plan)
            self._attach(lambda: host.open(listen))

    def reach(self, remote: Remote) -> None:
        if not (self.opening or self.remote):
            self._attach(lambda: remote)

    def _attach(self, find: Callable[[], Remote]) -> None:
        def first_look(_: Job) -> tuple[Remote, Screen]:
            import_module("segno")  # here, so that the lobby does not wait for it
            remote = find()
            return remote, remote.order("look")

        self.opening = True
        self._submit(first_look, self._attached)
        self.changed.emit()

    def _attached(self, found: tuple[Remote, Screen]) -> None:
        self.remote, self.opening = found[0], False
        self.results, self._results_at = None, ("", 0)
        self._note_listening()
        self._timer.start()
        if self._ballot != NO_BALLOT or found[1]["vote"]:
            self._send_ballot()
        self._show(found[1])

    def listen_at(self, address: str) -> None:
        if self.remote and (host := self.host):
            self._submit(lambda _: host.listen_at(address), self._note_listening)

    def _note_listening(self, _: object = None) -> None:
        if self.host:
            last_class.note_listening(self.host.listen)

    def order(self, do: str, **details: object) -> None:
        if remote := self.remote:
            self._submit(lambda _: remote.order(do, **details), self._show, quiet=do == "look")

    def ask(self, ballot: Ballot) -> None:
        """Put this to the phones, now or as soon as a class is open."""
        if ballot != self._ballot:
            self._ballot = ballot
            self._send_ballot()

    def _send_ballot(self) -> None:
        text, options, is_open = self._ballot
        self.order("ask", text=text, options=options, open=is_open)

    def close(self) -> None:
        """Send the phones home and stop listening. A class that does not answer is just let go."""
        remote, silent = self.remote, bool(self.trouble)

        def finish(_: Job) -> None:
            try:
                if remote and not silent:
                    remote.order("close")
            finally:
                self._stop_host()

        if self.host:
            last_class.note_listening("")
        self._timer.stop()
        self.remote, self.screen, self.trouble, self.opening = None, {}, "", True
        self._submit(finish, self._closed)
        self.changed.emit()

    def _closed(self, _: None) -> None:
        self.opening = False
        self.changed.emit()

    def shut_down(self) -> None:
        """The window is closing. An unfinished class stays in its file, to be reopened."""
        self._timer.stop()
        self.worker.close()
        if self.host:
            self._stop_host()
            last_class.note_listening("")

    def _stop_host(self) -> None:
        host, self.host = self.host, None
        if host:
            host.stop()

    def _look(self) -> None:
        if self.worker.busy:
            return
        if self._queue:
            self._next()
        elif self.trouble and (host := self.host):
            self._submit(lambda _: host.restart(), self._restarted, quiet=True)
        else:
            self.order("look")

    def _restarted(self, outcome: tuple[Remote, str]) -> None:
        if self.remote:
            self.remote, self.trouble = outcome[0], ""
        if outcome[1]:
            self.document.complain(InputError(outcome[1]))

    def _show(self, screen: Screen) -> None:
        if not (remote := self.remote):
            return
        self.screen, self.trouble = screen, ""
        now = screen["stage"], screen["part"]
        if screen["stage"] in (BREAK, OVER) and now != self._results_at:
            self._results_at = now
            self._submit(lambda _: ClassResults.of(remote.order("results")), self._keep)
        self.changed.emit()

    def _keep(self, results: ClassResults) -> None:
        self.results = results
        self.document.edit("class's games", results.kept_in)
        self.changed.emit()

    def _submit(
        self, work: Callable[[Job], Any], done: Callable[[Any], object], *, quiet: bool = False
    ) -> None:
        """In turn, since a worker's newer job would replace an order that is still on its way."""
        self._queue.append((work, done, quiet))
        self._next()

    def _next(self) -> None:
        if self.worker.busy or not self._queue:
            return
        work, done, quiet = self._queue.popleft()

        def succeeded(value: object) -> None:
            done(value)
            self._next()

        def failed(error: InputError) -> None:
            if not self.remote:
                self._stop_host()
            self.opening = False
            if done == self._keep:
                self._results_at = "", 0  # so that they are fetched again
            if quiet or (self.remote and isinstance(error, UnreachableError)):
                self.trouble = str(error)
            if not quiet:
                self.document.complain(error)
            self.changed.emit()
            self._next()

        self.worker.submit(work, succeeded, failed)
