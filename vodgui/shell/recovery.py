"""Keeps a copy of unsaved work, so that a crash or a kill loses none."""

import json
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from vod_engine.base.errors import InputError
from vod_engine.base.files import free_path, write_text
from vod_engine.base.folders import data_folder
from vod_engine.studies.study import Study
from vod_engine.studies.study_file import SUFFIXES, save_study
from vodgui.core.document import Document
from vodgui.core.worker import Worker
from vodgui.shell.study_files import ready_study

# Beside a copy: the file that it belongs to, and a mark that stands while it is on trial.
ORIGIN, TRIAL = ".origin", ".trial"
TRIAL_MS = 1000


class Recovery(QObject):
    """Each running window locks its own copy; a copy that nobody holds was left by a crash."""

    def __init__(self, document: Document, window: QObject) -> None:
        super().__init__(document)
        self.document, self.window = document, window
        self.folder = data_folder() / "unsaved"
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
        self.path = self.folder / f"{secrets.token_hex(6)}.toml"
        self.lock = QLockFile(f"{self.path}.lock")
        self.lock.tryLock(0)
        self.worker, self.reader = Worker(self, self._cannot_keep), Worker(self, self._cannot_keep)
        self.warned = False
        self.on_trial = self.path
        self._writing = threading.Lock()
        self.timer = QTimer(self, singleShot=True, interval=400)
        self.timer.timeout.connect(self._keep)
        self.trial = QTimer(self, interval=TRIAL_MS)
        self.trial.timeout.connect(self._end_trial)
        document.changed.connect(self._keep_soon)
        document.history.cleanChanged.connect(self._keep_soon)

    def _keep_soon(self) -> None:
        if not self.timer.isActive():
            self.timer.start()

    def _copier(self) -> Callable[[], None]:
        """What brings the copy up to the present, on whichever thread."""
        document, path = self.document, self.path
        study, unsaved = document.study, document.unsaved
        origin = [str(document.path.absolute()), document.digest] if document.path else []

        def copy() -> None:
            with self._writing:
                if unsaved:
                    write_text(json.dumps(origin), path.with_suffix(ORIGIN))
                    save_study(study, path)
                else:
                    _remove(path, ".toml", ORIGIN)

        return copy

    def _keep(self) -> None:
        copy = self._copier()
        self.worker.submit(lambda _: copy(), lambda _: None)

    def leave_copy(self) -> None:
        """For a program that is about to be stopped without a chance to ask."""
        _remove(self.on_trial, TRIAL)
        if self.timer.isActive() or self.worker.busy:
            with suppress(InputError):
                self._copier()()

    def _cannot_keep(self, error: InputError) -> None:
        if not self.warned:
            self.warned = True
            self.document.complain(InputError(f"Unsaved work is not being backed up. {error}"))

    def recover(self) -> None:
        """Open one abandoned copy. Any others wait for later launches."""
        for path in sorted(self.folder.glob("[!.]*.toml")):
            lock = QLockFile(f"{path}.lock")
            lock.setStaleLockTime(0)
            if not lock.tryLock(0):
                continue
            if path.with_suffix(TRIAL).exists():
                self._set_aside(path, lock, "VOD Lab stopped as it last opened that work.")
                continue
            with suppress(OSError):
                path.with_suffix(TRIAL).touch()
            self.on_trial = path
            self.reader.submit(
                partial(_read, path),
                partial(self._open, path, lock),
                partial(self._set_aside, path, lock),
            )
            return

    def _set_aside(self, path: Path, lock: QLockFile, cause: object) -> None:
        with suppress(OSError):
            kept = path.rename(free_path(self.folder.with_name(f"unsaved work{SUFFIXES[0]}")))
            _remove(path, ORIGIN, TRIAL)
            message = f"Unsaved work was not opened, and is kept in {kept}. {cause}"
            self.document.complain(InputError(message))
        lock.unlock()

    def _open(self, path: Path, lock: QLockFile, study: Study) -> None:
        if self.document.unsaved or self.document.path:  # the user has begun something else
            _remove(path, TRIAL)
            lock.unlock()
            return
        self.lock.unlock()
        self.path, self.lock = path, lock
        self.document.begin(study, *_origin(path))
        self.document.history.resetClean()
        told = ["Recovered the work that was unsaved when VOD Lab last stopped.", *study.edits]
        self.document.told.emit(" ".join(told), bool(study.edits))
        self.trial.start()

    def _end_trial(self) -> None:
        """The study has played and been drawn, so a later crash is not for opening it."""
        if not any(worker.busy for worker in self.window.findChildren(Worker)):
            self.trial.stop()
            _remove(self.path, TRIAL)

    def close(self) -> None:
        self.timer.stop()
        self.trial.stop()
        self.worker.close()
        _remove(self.path, ".toml", ORIGIN)
        _remove(self.on_trial, TRIAL)
        self.lock.unlock()


def _read(path: Path, job: object) -> Study:
    return ready_study(path)


def _origin(path: Path) -> tuple[Path | None, str]:
    with suppress(OSError, ValueError, TypeError):
        name, digest = json.loads(path.with_suffix(ORIGIN).read_text("utf-8"))
        return Path(name), str(digest)
    return None, ""


def _remove(path: Path, *suffixes: str) -> None:
    for suffix in suffixes:
        with suppress(OSError):
            path.with_suffix(suffix).unlink()
