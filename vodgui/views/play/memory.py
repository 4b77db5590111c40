"""Each player's whole table of propensities at the cursor, the state in play first."""

from PySide6.QtWidgets import QLabel, QWidget

from vod_engine.rules.source import LearnerError
from vodgui.views.play.session import Session
from vodgui.widgets.basics import card, clear, column, em, framed, label, row, scrolled, squeezable
from vodgui.widgets.table import Columns, Table


class Memory(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.tables: list[tuple[QLabel, Table]] = []
        self.strip = row()
        self.setLayout(column(scrolled(framed(self.strip), sideways=True)))

    def follow(self) -> None:
        track = self.session.track
        players = track.game.players if track else 0
        if players != len(self.tables):
            clear(self.strip)
            self.tables = [
                (squeezable(label(style="heading")), Table(f"Player {seat + 1}'s propensities"))
                for seat in range(players)
            ]
            for heading, table in self.tables:
                table.setMinimumWidth(em(self, 11))
                self.strip.addWidget(card(heading, table, margin=8), 1)
        for seat, (heading, table) in enumerate(self.tables):
            assert track
            try:
                note, columns = self._contents(seat)
            except LearnerError as error:
                note, columns = str(error), {}
            heading.setText(f"{track.game.player_name(seat)}: {note}")
            table.show_columns(columns, dict.fromkeys(columns, ".2f"))

    def _contents(self, seat: int) -> tuple[str, Columns]:
        track, round = self.session.track, self.session.round - 1
        recording = track and track.recording
        stint = recording.stint(seat, round) if recording and round >= 0 else None
        moment = recording.moment(seat, round) if recording and stint else None
        if not (stint and moment):
            return "nothing recorded", {}
        learner = stint.learner
        if learner.table:
            states, worth = learner.table(moment)
            met = (
                f"{len(states):,} of {stint.setting.rows(moment.players) // len(moment.options):,}"
            )
            return f"{met} states met", {"Latest first": states} | dict(
                zip(moment.options, worth.T, strict=True)
            )
        weights = learner.explain(moment).weights
        return "before this round", {"Option": moment.options[: len(weights)], "Worth": weights}
