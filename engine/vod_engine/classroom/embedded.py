"""A class that the window runs in a second process, so that neither ever waits for the other.

They exchange lines of JSON over a pipe. The class stops when the pipe closes, so it cannot outlive
a window that was killed.
"""

import json
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from vod_engine.base.errors import InputError
from vod_engine.classroom.network import LOOPBACK, root_url
from vod_engine.classroom.page import read_words, words_file
from vod_engine.classroom.plan import Plan
from vod_engine.classroom.remote import Remote
from vod_engine.studies.study import Study
from vod_engine.studies.study_file import study_from_table, study_text

FLAG = "--for-window"


class Embedded:
    """The window's end. It returns at once; `open` waits until the class listens."""

    def __init__(self, path: Path, study: Study, plan: Plan | None) -> None:
        learners = study_text(Study(study.seats, study.conditions, study.seed))
        files = {"path": str(path), "words": str(words_file())}
        self._class = {**files, "study": learners, "plan": plan and plan.table()}
        self.listen, self.port = LOOPBACK, 0
        self._launch()

    def _launch(self) -> None:
        program = Path(sys.executable)
        frozen = getattr(sys, "frozen", False)
        vod = [str(program.with_stem("vod"))] if frozen else [str(program), "-m", "vod_engine.cli"]
        self._process = subprocess.Popen(
            [*vod, "host", FLAG],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    @property
    def root(self) -> str:
        return root_url(self.listen, self.port)

    def open(self, listen: str) -> Remote:
        """Listen on loopback, which the teacher steers through, and at `listen`."""
        opened = self._ask(self._class)
        self.port = opened["port"]
        self.listen_at(listen)
        return Remote(root_url(LOOPBACK, self.port), opened["key"])

    def listen_at(self, address: str) -> None:
        self._ask({"listen": address})
        self.listen = address

    def restart(self) -> tuple[Remote, str]:
        """Resume a class that no longer answers. Also gives the reason, if it left one."""
        reason = self.stop()
        self._launch()
        return self.open(self.listen), reason

    def stop(self) -> str:
        """Gives the reason if the class had already failed."""
        assert self._process.stdout
        if self._process.stdout.closed:
            return ""
        last_words = self._process.communicate()[0]
        return str(json.loads(last_words or "{}").get("problem", ""))

    def _ask(self, request: dict[str, Any]) -> Any:
        process = self._process
        assert process.stdin
        assert process.stdout
        with suppress(OSError):
            print(json.dumps(request), file=process.stdin, flush=True)
        answer = json.loads(process.stdout.readline() or '{"problem": "The class has stopped."}')
        if "problem" in answer:
            raise InputError(answer["problem"])
        return answer


def serve_the_window() -> None:
    """The class's end."""
    from vod_engine.classroom.host import Host

    pipe, sys.stdout = sys.stdout, sys.stderr  # a user's learner may print

    def answer(**fields: object) -> None:
        with suppress(OSError):
            print(json.dumps(fields), file=pipe, flush=True)

    host = None
    for request in map(json.loads, sys.stdin):
        try:
            if host:
                host.also_listen(request["listen"])
            else:
                study = study_from_table(tomllib.loads(request["study"]))
                plan = request["plan"] and Plan.read(request["plan"])
                host = Host(Path(request["path"]), read_words(Path(request["words"])), study, plan)
                host.start()
            answer(port=host.port, key=host.setup["key"])
        except InputError as error:
            answer(problem=str(error))
    if host:
        host.stop()
        if host.failure:
            answer(problem=str(host.failure))
        elif not host.room.groups and (host.room.ended or not host.room.students):
            host.journal.path.unlink()  # nothing to come back to
