"""People in the game, choosing in secret each round."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from vod_engine.simulation.live import LiveGame, leave_seats
from vodgui.core import dialogs
from vodgui.core.dialogs import Answer
from vodgui.views.play.keys import Keys, key_pairs
from vodgui.views.play.session import Session
from vodgui.widgets.basics import STRETCH, Button, card, clear, column, framed, label, row, scrolled

ACTIONS = {"C": "Volunteer", "D": "Hold back"}
# More people than this stand side by side, with only the key on each button.
IN_FULL = 3


class Seats(QWidget):
    def __init__(self, session: Session, *, may_leave: bool) -> None:
        super().__init__()
        self.session, self.document = session, session.document
        self.live = LiveGame(self.document.study)
        self.seated: tuple[int, ...] = ()
        self.status: dict[int, QLabel] = {}
        self.buttons: dict[tuple[int, str], Button] = {}
        self.keys = Keys(self)
        self.headline = label(style="heading", wrap=True)
        self.rules, self.grid = label(style="muted", wrap=True), QGridLayout()
        self.grid.setSpacing(4)
        self.leave = Button("Leave the seats", self._leave)
        body = framed(column(row((self.headline, 1), self.leave), self.grid, self.rules, STRETCH))
        self.leave.setVisible(may_leave)
        self.setLayout(column(card(scrolled(body))))
        self.document.changed.connect(self._start_round)

    def showEvent(self, event: QShowEvent) -> None:
        self.window().installEventFilter(self.keys)

    def _start_round(self) -> None:
        self.live = LiveGame(self.document.study)

    def _leave(self) -> None:
        question = "This game is not finished, so it will not be kept. Leave anyway?"
        at_stake = self.document.unsaved and self.live.played and not self.live.over
        if not at_stake or dialogs.ask(self, question, Answer.Yes | Answer.No) == Answer.Yes:
            self.document.edit(
                "leaving the seats", lambda s: leave_seats(s, self.document.unseated)
            )

    def choose(self, player: int, action: str) -> None:
        self.document.edit("round of choices", lambda s: self.live.choose(player, action) or s)
        self.follow()

    def _build(self) -> None:
        clear(self.grid)
        self.status, self.buttons, self.keys.actions = {}, {}, {}
        crowd = len(self.seated) > IN_FULL
        for line, text in enumerate(("Person", *ACTIONS.values()) if crowd else ()):
            self.grid.addWidget(label(text, "heading"), line, 0)
        for place, (player, keys) in enumerate(
            zip(self.seated, key_pairs(len(self.seated)), strict=False)
        ):
            name = str(player) if crowd else f"Person {player}" if self.seated[1:] else "You"
            parts: list[QWidget] = [label(name, "heading")]
            for key, (action, text) in zip(keys, ACTIONS.items(), strict=True):
                # Not the button's own shortcut, whose animated press would give the choice away.
                self.keys.actions[key] = choose = partial(self.choose, player, action)
                button = Button(key if crowd else f"{text}  [{key}]", choose, primary=True)
                button.setAccessibleName(f"Person {player}: {text}")
                self.buttons[player, action] = button
                parts.append(button)
            self.status[player] = label(style="muted")
            for along, part in enumerate([*parts, self.status[player]]):
                self.grid.addWidget(part, *((along, place + 1) if crowd else (place, along)))
                if crowd and isinstance(part, QLabel):
                    part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for number in range(self.grid.columnCount()):
            self.grid.setColumnStretch(
                number, 0 < number <= len(self.seated) if crowd else number == 3
            )

    def follow(self) -> None:
        if self.live.study is not self.document.study:
            self._start_round()
        study, track = self.live.study, self.session.track
        if self.seated != self.live.seated:
            self.seated = self.live.seated
            self._build()
        played, over = self.live.played, self.live.over
        secret = " Choices stay hidden until all have chosen." * (len(self.seated) > 1)
        kept = " Colour marks its patterns, and Compare keeps it." * self.leave.isVisibleTo(self)
        self.headline.setText(
            f"The game is over.{kept}" if over else f"Round {played + 1} of {study.length}.{secret}"
        )
        self.rules.setText(study.payoffs.rules)
        costs = study.payoffs.schedule(study.length).costs(study.payoffs.costs)
        for (player, action), button in self.buttons.items():
            button.setEnabled(not over and self.live.forced(player) in (None, action))
        for player, status in self.status.items():
            chosen, facts = (
                self.live.has_chosen(player),
                [f"Cost {costs[min(played, study.length - 1), player - 1]:g}"],
            )
            if track and player <= track.game.players:
                facts.append(f"Score {track.scores[-1, player - 1]:,.0f}")
            facts += ["No choice in this round"] * bool(self.live.forced(player))
            in_full = " · ".join(facts) + "   ✓ has chosen" * chosen
            status.setText("✓" * chosen if len(self.seated) > IN_FULL else in_full)
