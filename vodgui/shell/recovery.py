"""Keeps a copy of unsaved work, so that a crash or a kill loses none."""

import secrets
from contextlib import suppress

from PySide6.QtCore import QLockFile, QObject, QTimer

from vod_engine.base.errors import InputError
from vod_engine.base.folders import data_folder
from vod_engine.studies.study_file import read_study, save_study
from vodgui.core.document import Document
from vodgui.core.worker import Worker


class Recovery(QObject):
    """Each running window locks its own copy; a copy that nobody holds was left by a crash."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.folder = data_folder() / "unsaved"
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
        self.path = self.folder / f"{secrets.token_hex(6)}.toml"
        self.lock = QLockFile(f"{self.path}.lock")
        self.lock.tryLock(0)
        self.worker = Worker(self, self._cannot_keep)
        self.warned = False
        self.timer = QTimer(self, singleShot=True, interval=400)
        self.timer.timeout.connect(self._keep)
        document.changed.connect(self._keep_soon)
        document.history.cleanChanged.connect(self._keep_soon)

    def _keep_soon(self) -> None:
        if not self.timer.isActive():
            self.timer.start()

    def _keep(self) -> None:
        study, unsaved, path = self.document.study, self.document.unsaved, self.path
        self.worker.submit(
            lambda _: save_study(study, path) if unsaved else self._forget(), lambda _: None
        )

    def _forget(self) -> None:
        with suppress(OSError):
            self.path.unlink()

    def _cannot_keep(self, error: InputError) -> None:
        if not self.warned:
            self.warned = True
            self.document.complain(InputError(f"Unsaved work is not being backed up. {error}"))

    def recover(self) -> bool:
        """Open one abandoned copy. Any others wait for later launches."""
        for path in sorted(self.folder.glob("*.toml")):
            lock = QLockFile(f"{path}.lock")
            lock.setStaleLockTime(0)
            if path.name.startswith(".") or not lock.tryLock(0):
                continue
            try:
                study = read_study(path)
            except InputError as error:
                with suppress(OSError):
                    kept = path.rename(path.with_suffix(".unreadable"))
                    self.document.complain(InputError(f"Unsaved work is in {kept}, but: {error}"))
                lock.unlock()
                continue
            self.lock.unlock()
            self.path, self.lock = path, lock
            self.document.begin(study)
            self.document.history.resetClean()
            self.document.tell("Recovered the work that was unsaved when VOD Lab last stopped.")
            return True
        return False

    def close(self) -> None:
        self.timer.stop()
        self.worker.close()
        self._forget()
        self.lock.unlock()
