"""Starts a user's own learner, and takes up each save of its file while the window is open."""

from PySide6.QtCore import QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from vod_engine.base.errors import InputError
from vod_engine.base.files import cannot_write
from vod_engine.learners import learner_problems, learners, reload_learners
from vod_engine.learners.own import own_folder, watched_files
from vod_engine.learners.template import new_learner
from vod_engine.studies.study import Study
from vodgui.core import warm_up
from vodgui.core.document import Document
from vodgui.core.worker import Worker
from vodgui.widgets.basics import Button, column, label, row, squeezable, tip

# Looking is more dependable than being told: editors save in many ways, and the folder may be
# missing or on a network.
LOOK_EVERY_MS = 250
MAX_PROBLEMS, PATIENT_LOOKS = 3, 6
STARTS_AGAIN = "starts again"
"""The name of a worker that a reload need not wait for."""
HELD = "The edited learner will be loaded once nothing is running and nobody is seated."


def _files() -> object:
    used = [path for each in learners().values() for path in each.files]
    return watched_files([*used, *(path for each in learner_problems() for path in each.helpers)])


def _versions() -> dict[str, str]:
    return {name: each.version for name, each in learners().items()}


def _renewed(study: Study) -> Study:
    """The study with settings of the learners as they are now, which has every view play again."""
    seats, pinned = (tuple(each.replace() for each in old) for old in (study.seats, study.pinned))
    return study.replace(seats=seats, pinned=pinned)


class OwnLearners(QWidget):
    made = Signal(str)
    """The name of a new learner, once it is loaded."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.new_button = Button("New learner", self.new_learner)
        self.new_button.setToolTip(tip("Write a model of your own in plain Python."))
        self.folder_button = Button("Learners folder", self.open_folder)
        self.folder_button.setToolTip(tip(f"Your learners are in {own_folder()}"))
        self.problems = squeezable(label(style="problem", wrap=True))
        self.problems.setAccessibleName("Problems with learners")
        buttons = row(self.new_button, self.folder_button, spacing=6)
        self.setLayout(column(buttons, self.problems, spacing=4))
        self.setContentsMargins(0, 2, 0, 4)
        self.worker = Worker(self, document.complain)
        self._seen, self._shown, self._new = _files(), _versions(), ""
        self._looks_held = 0
        self._timer = QTimer(self, interval=LOOK_EVERY_MS)
        self._timer.timeout.connect(self.look)
        self._timer.start()

    def new_learner(self) -> None:
        """Write a learner from the template, give it to the players, and show its folder."""
        try:
            self._new, _ = new_learner()
        except InputError as error:
            self.document.complain(error)
            return
        self.look()
        self.open_folder()

    def open_folder(self) -> None:
        """Show the folder of the user's learners. Opening a .py file itself might run it."""
        folder = own_folder()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            self.document.complain(cannot_write(folder, error))
        else:
            QDesktopServices.openUrl(QUrl.fromLocalFile(folder))

    def _is_held(self) -> bool:
        """Whether a reload would change rounds that people have played, or a fit halfway."""
        workers = self.window().findChildren(Worker)
        working = any(each.busy and each.objectName() != STARTS_AGAIN for each in workers)
        return working or bool(self.document.study.people)

    def look(self) -> None:
        """Reload if a file has changed."""
        if self.worker.busy or (files := _files()) == self._seen:
            return
        if self._is_held():
            self._looks_held += 1
            if self._looks_held == PATIENT_LOOKS:
                self.document.tell(HELD)
            return
        self._seen, self._looks_held = files, 0
        self.worker.submit(lambda _: reload_learners(keep_lost=True), lambda _: self._take_up())

    def _take_up(self) -> None:
        document, before, self._shown = self.document, self._shown, _versions()
        changed = [learners()[name] for name, now in self._shown.items() if before.get(name) != now]
        try:
            study = _renewed(document.study)
        except InputError as error:
            study = document.study
            document.complain(error)
        else:
            if loaded := [each.path.name for each in changed if not each.problem]:
                document.tell(f"Loaded {', '.join(loaded)}.")
        warm_up.start(study)
        document.show(study)
        if self._new in learners():
            name, self._new = self._new, ""
            self.made.emit(name)
            path = learners()[name].path
            document.tell(f"Edit {path.name} in any text editor. Each save plays the game again.")

    def refresh(self) -> None:
        """Name the files that were left out."""
        reasons = [
            each.reason
            if each.reason.startswith(each.path.name)
            else f"{each.path.name}: {each.reason}"
            for each in learner_problems()[:MAX_PROBLEMS]
        ]
        self.problems.setText("\n".join(reasons))
        self.problems.setVisible(bool(reasons))
