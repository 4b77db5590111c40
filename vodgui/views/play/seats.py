"""People in the game: choosing seats, then choosing in secret each round."""

from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QGridLayout, QLabel, QWidget

from vod_engine.base.errors import InputError
from vod_engine.simulation.live import LiveGame, leave_seats, seat_people
from vodgui.core import dialogs
from vodgui.core.dialogs import Answer
from vodgui.core.document import Document
from vodgui.views.play.session import Session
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
        players = [seat for seat, box in enumerate(self.boxes, 1) if box.isChecked()]
        try:
            study = seat_people(self.document.study, players, self.rounds.text())
        except InputError as error:
            self.problem.setText(str(error))
        else:
            self.document.edit("new game with people", lambda _: study)
            self.accept()


class Seats(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.document = session, session.document
        self.live = LiveGame(self.document.study)
        self.seated: tuple[int, ...] = ()
        self.status: dict[int, QLabel] = {}
        self.buttons: dict[tuple[int, str], Button] = {}
        self.headline = label(style="heading", wrap=True)
        self.rules, self.grid = label(style="muted", wrap=True), QGridLayout()
        self.leave = Button("Leave the seats", self._leave)
        body = framed(column(row((self.headline, 1), self.leave), self.rules, self.grid, STRETCH))
        self.setLayout(column(card(scrolled(body))))
        self.document.changed.connect(self._start_round)

    def _start_round(self) -> None:
        self.live = LiveGame(self.document.study)

    def _leave(self) -> None:
        question = "This game is not finished, so it will not be kept. Leave anyway?"
        at_stake = self.document.unsaved and self.live.played and not self.live.over
        if not at_stake or dialogs.ask(self, question, Answer.Yes | Answer.No) == Answer.Yes:
            self.document.edit("leaving the seats", leave_seats)

    def choose(self, player: int, action: str) -> None:
        self.document.edit("round of choices", lambda s: self.live.choose(player, action) or s)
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
        if self.live.study is not self.document.study:
            self._start_round()
        study, track = self.live.study, self.session.track
        if self.seated != self.live.seated:
            self.seated = self.live.seated
            self._build()
        played, over = self.live.played, self.live.over
        self.headline.setText(
            "The game is over. Your group's index stands on the right, and Compare keeps it."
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
            status.setText(score + "   ✓ has chosen" * self.live.has_chosen(player))
