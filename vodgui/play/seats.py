"""People in the game: choosing seats, then choosing in secret each round."""

from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QGridLayout, QLabel, QWidget

from vod_engine.changes import Person
from vod_engine.errors import InputError
from vod_engine.study import Study, new_seed
from vodgui import dialogs
from vodgui.dialogs import Answer
from vodgui.document import Document
from vodgui.play.session import Session
from vodgui.widgets.basics import (
    STRETCH,
    Button,
    Entry,
    card,
    clear,
    column,
    framed,
    label,
    row,
    scrolled,
)

CLASS_ROUNDS = 24
# Volunteer and hold back. The first few pairs lie far apart, for people sharing a keyboard.
KEYS = ("QA", "PL", "TG", "ZX", "NM", "ED", "IK", "YH", "WS", "UJ", "RF", "CV")

LEFT_TO_RIGHT = "QZWECRTYNUIP"


class SeatDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self.setWindowTitle("Take a seat")
        self.document = document
        study = document.study
        self.boxes = [
            QCheckBox(f"Player {seat + 1} (cost {cost:g})")
            for seat, cost in enumerate(study.payoffs.costs)
        ]
        self.boxes[0].setChecked(True)
        self.rounds = Entry("Rounds of the game")
        self.rounds.setText(str(CLASS_ROUNDS))
        self.problem = label(style="problem", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Start", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self._start)
        buttons.rejected.connect(self.reject)
        intro = label("Tick the seats that people take. Learners play the rest.", wrap=True)
        length = row(label("Rounds"), self.rounds)
        self.setLayout(column(intro, *self.boxes, length, self.problem, buttons, margin=16))

    def _start(self) -> None:
        people = tuple(Person(seat + 1) for seat, box in enumerate(self.boxes) if box.isChecked())
        changes = {"people": people, "rounds": self.rounds.text(), "forks": (), "seed": new_seed()}
        try:
            study = self.document.study.replace(**changes)
        except InputError as error:
            self.problem.setText(str(error))
            return
        if people:
            self.document.edit("new game with people", lambda _: study)
            self.accept()
        else:
            self.problem.setText("Tick at least one seat.")


class Seats(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.document = session, session.document
        self.secret: dict[int, str] = {}
        self.seated: tuple[int, ...] = ()
        self.status: dict[int, QLabel] = {}
        self.buttons: dict[tuple[int, str], Button] = {}
        self.headline = label(style="heading", wrap=True)
        self.rules, self.grid = label(style="muted", wrap=True), QGridLayout()
        self.leave = Button("Leave the seats", self._leave)
        body = framed(column(row((self.headline, 1), self.leave), self.rules, self.grid, STRETCH))
        self.setLayout(column(card(scrolled(body))))
        self.document.changed.connect(self.secret.clear)

    @staticmethod
    def _played(study: Study) -> int:
        return min((len(person.choices) for person in study.people), default=0)

    def _leave(self) -> None:
        def change(study: Study) -> Study:
            return study.with_protocol(study.protocol, people=(), forks=())

        question = "This takes your game out of the study. Leave without saving it first?"
        at_stake = self.document.unsaved and self._played(self.document.study)
        if not at_stake or dialogs.ask(self, question, Answer.Yes | Answer.No) == Answer.Yes:
            self.document.edit("leaving the seats", change)

    def choose(self, player: int, action: str) -> None:
        study = self.document.study
        played = self._played(study)
        if played >= study.length or player not in self.seated:
            return
        self.secret[player] = action
        if len(self.secret) == len(study.people):
            people = tuple(
                Person(each.player, each.choices[:played] + self.secret[each.player])
                for each in study.people
            )
            self.document.edit("round of choices", lambda s: s.replace(people=people))
        self.follow()

    def _build(self) -> None:
        clear(self.grid)
        self.status, self.buttons = {}, {}
        pairs = sorted(KEYS[: len(self.seated)], key=lambda pair: LEFT_TO_RIGHT.index(pair[0]))
        for line, player in enumerate(self.seated):
            keys = pairs[line] if len(self.seated) > 1 else "CD"
            self.grid.addWidget(label(f"Person {player}", "heading"), line, 0)
            for place, (action, text) in enumerate((("C", "Volunteer"), ("D", "Hold back"))):
                choose = partial(self.choose, player, action)
                button = Button(f"{text}  [{keys[place]}]", choose, primary=True)
                button.setAccessibleName(f"Person {player}: {text}")
                # Not the button's own shortcut, whose animated press would give the choice away.
                QShortcut(QKeySequence(keys[place]), button, choose).setAutoRepeat(False)
                self.grid.addWidget(button, line, 1 + place)
                self.buttons[player, action] = button
            self.status[player] = label(style="muted")
            self.grid.addWidget(self.status[player], line, 3)
        self.grid.setColumnStretch(3, 1)

    def follow(self) -> None:
        study, track = self.document.study, self.session.track
        if self.seated != (seated := tuple(person.player for person in study.people)):
            self.seated = seated
            self._build()
        played = self._played(study)
        over = played >= study.length
        self.headline.setText(
            "The game is over. Your group's index stands on the right, beside the experiment's."
            if over
            else f"Round {played + 1} of {study.length}. Choices stay hidden until all have chosen."
        )
        self.rules.setText(
            f"If anyone volunteers, everyone gains {study.payoffs.benefit:g}, and each volunteer "
            "pays their cost. If nobody does, all get nothing."
        )
        for button in self.buttons.values():
            button.setEnabled(not over)
        for player, status in self.status.items():
            known = track and player <= track.game.players
            score = f"Score {track.scores[-1, player - 1]:,.0f}" if track and known else ""
            score = f"Cost {study.payoffs.costs[player - 1]:g} · {score}"
            status.setText(score + "   ✓ has chosen" * (player in self.secret))
