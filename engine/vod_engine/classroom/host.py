"""Opens a class's file, and serves the class from a thread until it is stopped."""

import asyncio
import errno
import logging
import os
import sys
import threading
import tomllib
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from aiohttp import web

from vod_engine.base.errors import InputError
from vod_engine.classroom.door import new_secrets
from vod_engine.classroom.journal import Journal
from vod_engine.classroom.network import LOOPBACK, root_url
from vod_engine.classroom.page import Words
from vod_engine.classroom.plan import MAX_STUDENTS, Plan
from vod_engine.classroom.room import Room, try_learners
from vod_engine.classroom.screens import Screen, teacher_screen
from vod_engine.classroom.server import Server
from vod_engine.classroom.state import OVER
from vod_engine.studies.study import Study
from vod_engine.studies.study_file import study_from_table, study_text

USUAL_PORT = 8016
TICK_SECONDS, FAREWELL_SECONDS = 0.05, 3
Result = TypeVar("Result")
_silent = logging.Logger(__name__, logging.CRITICAL)


class Host:
    """The class in the file at `path`. A new one needs a `study`, for its learners, and a `plan`.

    Nothing listens until `start`. `stop` also closes the file.
    """

    def __init__(
        self, path: Path, words: Words, study: Study | None = None, plan: Plan | None = None
    ) -> None:
        self.journal = Journal(path)
        try:
            self.resumed = bool(self.journal.setup())
            if not self.resumed and study and plan:
                self._set_up(study, plan)
            self._restore(words)
        except BaseException:
            self.journal.close()
            raise
        self.port, self.listen = 0, LOOPBACK
        self.failure: Exception | None = None
        self._thread: threading.Thread | None = None
        self._second_site: web.TCPSite | None = None

    def _set_up(self, study: Study, plan: Plan) -> None:
        learners = Study(study.seats, study.conditions, study.seed)
        try_learners(learners, plan)
        secrets = new_secrets()
        name = f"Class {secrets['code']} of {date.today()}"
        self.journal.set_up(name=name, study=study_text(learners), plan=plan.table(), **secrets)

    def _restore(self, words: Words) -> None:
        try:
            self.setup = setup = self.journal.setup()
            study, plan = study_from_table(tomllib.loads(setup["study"])), Plan.read(setup["plan"])
            self.room = Room(study, plan, self.journal.events(), self.journal.add)
            self.server = Server(self.room, self.journal, setup, words)
        except InputError:
            raise
        except (LookupError, ValueError, TypeError, AttributeError) as error:
            raise InputError(
                f"{self.journal.path} is damaged. Move it away to start a new class."
            ) from error
        try_learners(self.room.study, self.room.plan)

    @property
    def root(self) -> str:
        return self.server.public_url or root_url(self.listen, self.port)

    @property
    def address(self) -> str:
        """Opening it joins the class."""
        return f"{self.root}{self.setup['code']}"

    @property
    def running(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def start(self, listen: str = LOOPBACK, port: int | None = None, public_url: str = "") -> None:
        """Without a `port` it takes the one it had, or the usual one, or any; 0 skips the usual."""
        allow_many_connections()
        self.listen, self.server.public_url = listen, public_url
        ports = [port] if port else [self.setup.get("port", 0 if port == 0 else USUAL_PORT), 0]
        started: Future[None] = Future()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._serve(ports, started)), name="class", daemon=True
        )
        self._thread.start()
        started.result()

    def also_listen(self, address: str) -> None:
        """Listen at `address` as well as where it started, in place of any earlier such address."""
        self._call(self._move_second_site(address))

    def results(self) -> Screen:
        async def read() -> Screen:
            screen = teacher_screen(self.room, self.server.nicknames, all_parts=True)
            await self.journal.saved()
            return screen | {"name": self.setup["name"]}

        return self._call(read())

    def mark_exported(self) -> None:
        async def mark() -> None:
            self.room.record("exported")
            await self.journal.saved()

        self._call(mark())

    def stop(self) -> None:
        if self._thread:
            self.server.stopping = True
            self._thread.join()
        self.journal.close()

    def _call(self, work: Coroutine[Any, Any, Result]) -> Result:
        if not self.running:
            work.close()
            raise self.failure or InputError("The class is closed. Open it again.")
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _serve(self, ports: list[int], started: Future[None]) -> None:
        self._loop = asyncio.get_running_loop()
        app = self.server.application(urlsplit(self.server.public_url).path.rstrip("/"))
        self._runner = web.AppRunner(
            app, access_log=None, logger=_silent, shutdown_timeout=0.5, keepalive_timeout=75,
            auto_decompress=False,
        )  # fmt: skip
        try:
            await self._runner.setup()
            await self._bind(ports)
            started.set_result(None)
            await self._keep_time()
        except Exception as error:
            self.failure = error
            if not started.done():
                started.set_exception(error)
        finally:
            self.server.stopping = True
            self.room.touched.update(self.room.students)
            self.server.wake()
            await self._runner.cleanup()

    async def _bind(self, ports: list[int]) -> None:
        for port in ports[:-1]:
            with suppress(InputError):
                await self._site(self.listen, port)
                break
        else:
            await self._site(self.listen, ports[-1])
        self.port = self._runner.addresses[0][1]
        self.journal.set_up(port=self.port)

    async def _site(self, address: str, port: int) -> web.TCPSite:
        site = web.TCPSite(self._runner, address, port, backlog=MAX_STUDENTS)
        try:
            await site.start()
        except OSError as error:
            await site.stop()
            fix = "Choose an address that this machine has, or another port."
            if error.errno == errno.EADDRINUSE:
                fix = "Close the program that uses it, or choose another port."
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
            raise InputError(f"Cannot listen at {address}, port {port}: {cause}. {fix}") from error
        return site

    async def _move_second_site(self, address: str) -> None:
        if address != self.listen:
            first = address == self._runner.addresses[0][0]
            site = None if first else await self._site(address, self.port)
            if self._second_site:
                await self._second_site.stop()
            self._second_site, self.listen = site, address

    async def _keep_time(self) -> None:
        room, server = self.room, self.server
        while not server.stopping:
            for _ in room.tick():
                server.wake()
                await asyncio.sleep(0)
            server.wake()
            await self.journal.saved()
            await asyncio.sleep(TICK_SECONDS)
        await self.journal.saved()
        # Phones and the teacher get a moment to fetch the last round.
        until = room.clock() + FAREWELL_SECONDS
        while room.stage == OVER and room.clock() < until and server.has_untold():
            await asyncio.sleep(TICK_SECONDS)


def allow_many_connections() -> None:
    """A phone holds two, and a Mac allows a program 256 open files unless it asks for more."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 4 * MAX_STUDENTS if hard < 0 else min(4 * MAX_STUDENTS, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
