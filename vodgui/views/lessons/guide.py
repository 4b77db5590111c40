"""One step of a lesson: its text, a prediction, and the outcome once the game has played."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QProgressBar, QRadioButton, QWidget

from vod_engine.lessons import Evidence, Step
from vodgui.widgets.basics import STRETCH, clear, column, framed, label, row


class Tally(QWidget):
    """An option's share of the phones' votes."""

    def __init__(self, option: str) -> None:
        super().__init__()
        self.bar, self.count = QProgressBar(textVisible=False), label(style="heading")
        self.bar.setAccessibleName(f"Votes for {option}")
        self.count.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setLayout(row((self.bar, 1), self.count))
        self.hide()

    def show_count(self, count: int, total: int) -> None:
        self.bar.setMaximum(total)
        self.bar.setValue(count)
        self.count.setText(f"{count:,}")
        self.count.setFixedWidth(self.count.fontMetrics().horizontalAdvance(f"{total:,}") + 6)


class Guide(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.step: Step | None = None
        self.text, self.question = label(wrap=True), label(style="heading", wrap=True)
        self.verdict, self.outcome = label(style="heading", wrap=True), label(wrap=True)
        self.evidence = label(style="muted", wrap=True)
        self.group = QButtonGroup(self)
        self.options = column(spacing=5)
        self.choices = framed(self.options)
        self.votes = label(style="heading", wrap=True)
        self.tallies: list[Tally] = []
        asking = self.text, self.question, self.choices
        answering = self.verdict, self.votes, self.outcome, self.evidence
        self.setLayout(column(*asking, *answering, STRETCH, spacing=10))

    def show_step(self, step: Step) -> None:
        self.step = step
        self.text.setText(step.text)
        self.question.setText(step.question)
        for button in self.group.buttons():
            self.group.removeButton(button)
        clear(self.options)
        self.tallies = [Tally(option) for option in step.options]
        for number, option in enumerate(step.options):
            # A radio button cannot wrap its own text.
            button, caption = QRadioButton(), label(option, wrap=True)
            button.setAccessibleName(option)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            caption.mousePressEvent = partial(_press, button)  # type: ignore[method-assign]
            self.group.addButton(button, number)
            self.options.addLayout(row(button, (caption, 1), spacing=2))
            self.options.addWidget(self.tallies[number])
        self.evidence.clear()
        self.reveal(False)

    def show_evidence(self, evidence: list[Evidence]) -> None:
        assert self.step
        self.evidence.setText("\n\n".join(each.sentence(self.step) for each in evidence))

    def show_votes(self, vote: Mapping[str, Any] | None, students: int, *, answered: bool) -> None:
        """The phones' vote on this step, if there is one. It has a tally once it is closed."""
        assert self.step
        tally = vote["tally"] if vote and vote["cast"] else None
        for number, bar in enumerate(self.tallies):
            bar.setVisible(bool(tally))
            if tally:
                bar.show_count(tally[number], sum(tally))
        text = f"{vote['cast']:,} of {students:,} voted." if vote else ""
        if answered:
            text = f"{tally[self.step.answer]:,} of {sum(tally):,} voted for it." if tally else ""
        self.votes.setText(text)
        self.votes.setVisible(bool(text))

    def reveal(self, revealed: bool) -> None:
        assert self.step
        guess, answer = self.group.checkedId(), self.step.options[self.step.answer]
        opening = "✓ " if guess < 0 else "✓ Right: " if guess == self.step.answer else "✗ No: "
        self.verdict.setText(opening + answer)
        self.outcome.setText(self.step.outcome)
        for part in (self.verdict, self.outcome, self.evidence):
            part.setVisible(revealed)
        # The answer takes the options' place, so that it fits on a projector.
        self.text.setVisible(not revealed)
        self.choices.setVisible(not revealed)


def _press(button: QRadioButton, event: object) -> None:
    button.click()
