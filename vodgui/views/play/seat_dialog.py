"""Who takes which seat, against whom, and for how long."""

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QGridLayout, QWidget

from vod_engine.base.errors import InputError
from vod_engine.classroom.plan import usual_rounds
from vod_engine.simulation.live import Opponents, opponents, seat_people
from vodgui.core.document import Document
from vodgui.widgets.basics import Choice, Entry, column, em, label

A_COLUMN = 6
INTRO = "Tick a seat for each person at this keyboard. The computer plays the rest."
OWN = "The learners that are set in the panel."


class SeatDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self.setWindowTitle("Play it yourself")
        self.document = document
        self.boxes = [
            QCheckBox(f"Player {seat + 1} (cost {cost:g})")
            for seat, cost in enumerate(document.study.payoffs.costs)
        ]
        self.boxes[0].setChecked(True)
        seats = QGridLayout()
        for seat, box in enumerate(self.boxes):
            seats.addWidget(box, seat % A_COLUMN, seat // A_COLUMN)
        self.against, self.about = (
            Choice("Opponents", self._describe),
            label("", "muted", wrap=True),
        )
        self.about.setMinimumSize(em(self, 14), em(self, 2))
        offered = [(each.title, each) for each in opponents()]
        self.against.offer([*offered, ("This study's learners", None)], opponents()[0])
        self._describe(opponents()[0])
        self.rounds = Entry("Rounds of the game")
        self.rounds.setText(str(usual_rounds([document.study.payoffs])))
        form = QGridLayout()
        rows = ("Opponents", self.against), ("", self.about), ("Rounds", self.rounds)
        for line, (title, control) in enumerate(rows):
            form.addWidget(label(title), line, 0)
            form.addWidget(control, line, 1)
        self.problem = label(style="problem", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Start", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self._start)
        buttons.rejected.connect(self.reject)
        self.setLayout(
            column(label(INTRO, wrap=True), seats, form, self.problem, buttons, margin=16)
        )

    def _describe(self, picked: Opponents | None) -> None:
        self.about.setText(picked.summary if picked else OWN)

    def _start(self) -> None:
        players = [seat for seat, box in enumerate(self.boxes, 1) if box.isChecked()]
        picked = self.against.value
        against = picked.setting if isinstance(picked, Opponents) else None
        try:
            study = seat_people(self.document.study, players, self.rounds.text(), against)
        except InputError as error:
            self.problem.setText(str(error))
        else:
            self.document.edit("new game with people", lambda _: study)
            self.accept()
