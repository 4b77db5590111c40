"""A class's file: an SQLite database with its setup and every event. See docs/hosting.md."""

import asyncio
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from vod_engine.base.errors import InputError
from vod_engine.base.files import cannot_write

FORMAT = 1
APPLICATION = int.from_bytes(b"VODC")
SCHEMA = f"""
BEGIN;
CREATE TABLE setup (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE events (number INTEGER PRIMARY KEY, event TEXT NOT NULL);
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Journal:
    """One process at a time can have it open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._waiting: list[list[Any]] = []
        self._added = self._written = 0
        self._writing: asyncio.Task[None] | None = None
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                path.touch(0o600)  # it holds the teacher's key
        except OSError as error:
            raise cannot_write(path, error) from error
        with self._explained():
            self._db = sqlite3.connect(path, timeout=0, check_same_thread=False)
        try:
            with self._explained():
                self._prepare()
        except InputError:
            self.close()
            raise

    def _prepare(self) -> None:
        def pragma(text: str) -> Any:
            return self._db.execute(f"PRAGMA {text}").fetchone()

        pragma("locking_mode = EXCLUSIVE")
        is_new = not self._db.execute("SELECT 1 FROM sqlite_master").fetchone()
        if not is_new and pragma("application_id") != (APPLICATION,):
            raise InputError(f"{self.path} is not a class's file. Move it away.")
        if not is_new and pragma("user_version") != (FORMAT,):
            raise InputError(f"{self.path} is from a newer VOD Lab. Update VOD Lab to open it.")
        pragma("journal_mode = WAL")
        pragma("synchronous = FULL")
        self._db.executescript(SCHEMA if is_new else "BEGIN EXCLUSIVE; COMMIT;")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                problem = f"The class in {self.path} is already open elsewhere. Close it there."
            elif isinstance(error, sqlite3.OperationalError):
                problem = f"Cannot write {self.path}: {error}. Make room, then resume the class."
            else:
                problem = f"{self.path} is damaged: {error}. Move it away to start a new class."
            raise InputError(problem) from error

    def setup(self) -> dict[str, Any]:
        """Empty for a new class."""
        with self._explained():
            rows = self._db.execute("SELECT name, value FROM setup")
            return {name: json.loads(value) for name, value in rows}

    def set_up(self, **values: object) -> None:
        rows = [(name, json.dumps(value)) for name, value in values.items()]
        with self._explained(), self._db:
            self._db.executemany("REPLACE INTO setup VALUES (?, ?)", rows)

    def events(self) -> Iterator[list[Any]]:
        with self._explained():
            for (text,) in self._db.execute("SELECT event FROM events ORDER BY number"):
                yield json.loads(text)

    def add(self, event: list[Any]) -> None:
        self._waiting.append(event)
        self._added += 1

    async def saved(self) -> None:
        """Wait until all that was added is on disk. Those who wait together share one write."""
        wanted = self._added
        while self._written < wanted:
            self._writing = self._writing or asyncio.create_task(self._write_waiting())
            await asyncio.shield(self._writing)

    async def _write_waiting(self) -> None:
        # After a failure `_writing` stays, so nothing later is ever reported as saved.
        events, self._waiting = self._waiting, []
        await asyncio.to_thread(self._write, [(json.dumps(event),) for event in events])
        self._written, self._writing = self._written + len(events), None

    def _write(self, rows: list[tuple[str]]) -> None:
        with self._explained(), self._db:
            self._db.executemany("INSERT INTO events (event) VALUES (?)", rows)

    def close(self) -> None:
        self._db.close()
