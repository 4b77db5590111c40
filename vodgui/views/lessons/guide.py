"""One step of a lesson: its text, a prediction, and the outcome once the game has played."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QLabel, QProgressBar, QRadioButton, QWidget

from vod_engine.lessons import Step
from vodgui.widgets.basics import STRETCH, clear, column, em, framed, label, row, scrolled

# The text takes the first of these sizes at which all of it is in sight.
SIZES = (1.45, 1.3, 1.2, 1.1, 1, 0.92, 0.85, 0.78)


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
        self.step = Step()
        self.text, self.question = label(wrap=True), label(style="heading", wrap=True)
        self.verdict, self.outcome = label(style="answer", wrap=True), label(wrap=True)
        self.group = QButtonGroup(self)
        self.options = column(spacing=5)
        self.choices = framed(self.options)
        self.guess, self.votes = label(style="muted", wrap=True), label(style="heading", wrap=True)
        self.tallies: list[Tally] = []
        asking = self.text, self.question, self.choices
        answering = self.verdict, self.guess, self.votes, self.outcome
        self.parts = column(*asking, *answering, STRETCH, spacing=10)
        self.body = framed(self.parts)
        self.setLayout(column(scrolled(self.body)))
        self.fitted: object = None

    def show_step(self, step: Step) -> None:
        self.step = step
        self.text.setText(step.text)
        self.question.setText(step.question)
        self.question.setVisible(bool(step.question))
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
            button.show()
            caption.show()

    def show_votes(self, vote: Mapping[str, Any] | None, students: int, *, answered: bool) -> None:
        """The phones' vote on this step, if there is one. It has a tally once it is closed."""
        tally, answer = vote["tally"] if vote and vote["cast"] else None, self.step.answer
        for number, bar in enumerate(self.tallies):
            bar.setVisible(bool(tally))
            if tally:
                bar.show_count(tally[number], sum(tally))
        text = f"{vote['cast']:,} of {students:,} voted." if vote else ""
        if answered and answer:
            text = f"{tally[answer - 1]:,} of {sum(tally):,} voted for it." if tally else ""
        self.votes.setText(text)
        self.votes.setVisible(bool(text))
        self._fit()

    def reveal(self, revealed: bool, *, started: bool) -> None:
        step, guess = self.step, self.group.checkedId()
        answered = revealed and step.answer is not None
        if step.answer:
            self.verdict.setText(f"Answer: {step.options[step.answer - 1]}")
            wrong = f"✗ You chose: {step.options[guess]}"
            self.guess.setText("✓ You were right." if guess == step.answer - 1 else wrong)
        self.outcome.setText(step.outcome)
        self.verdict.setVisible(answered)
        self.guess.setVisible(answered and guess >= 0)
        self.outcome.setVisible(revealed and bool(step.outcome))
        # The answer takes the place of the text and the options, so that it fits on a projector.
        on_stage = not (step.game or step.has_evidence)
        self.text.setVisible(not (on_stage or (revealed and step.outcome)))
        self.choices.setVisible(not answered)
        for button in self.group.buttons():
            button.setEnabled(not started or step.is_played)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        parts = self.body.findChildren(QLabel)
        shown = [part.text() for part in parts if part.isVisibleTo(self) and part.wordWrap()]
        tallied = any(bar.isVisibleTo(self) for bar in self.tallies)
        if self.fitted == (wanted := (self.size(), em(self), shown, tallied)):
            return
        self.fitted = wanted
        for size in SIZES:
            self.body.setStyleSheet(f"QLabel {{ font-size: {self.font().pointSizeF() * size}pt }}")
            for layout in (self.options, self.parts):
                layout.invalidate()
            if self.parts.totalHeightForWidth(self.width()) <= self.height():
                break


def _press(button: QRadioButton, event: object) -> None:
    button.click()
