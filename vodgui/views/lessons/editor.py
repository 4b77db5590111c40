"""The form in which a teacher writes a step. The game beside it shows each change at once."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit, QMenu, QPlainTextEdit, QWidget

from vod_engine.classroom.plan import usual_rounds
from vod_engine.lessons import Step
from vod_engine.lessons.lesson import OF_GAMES
from vod_engine.lessons.measures import PAYOFF, Measure, index_names
from vod_engine.simulation.live import opponents, seat_people
from vodgui.core import dialogs
from vodgui.core.commands import Command, Commands
from vodgui.core.dialogs import Answer
from vodgui.views.lessons.library import Library
from vodgui.widgets.basics import STRETCH, Button, Choice, Entry, column, em, framed, label, row

TEXTS = {
    "text": ("Set the scene", 4),
    "question": ("Question", 2),
    "options": ("Options, one a line", 3),
    "outcome": ("Explain the answer", 4),
}
LONGEST_OPTION = 28


class Editor(QWidget):
    def __init__(self, library: Library, commands: Commands, regame: Callable[[], None]) -> None:
        """`regame` gives the step on show the game that Play has."""
        super().__init__()
        self.library = library
        self.title = QLineEdit()
        self.title.setAccessibleName("Title of the lesson")
        self.title.textEdited.connect(library.retitle)
        self.boxes = {key: self._box(key) for key in TEXTS}
        self.answer = Choice("Right answer", lambda answer: library.change(answer=answer))
        self.index = Choice("What to measure", lambda index: library.change(index=index))
        self.player = Choice("Whose", lambda player: library.change(player=player))
        self.first = Entry("First round measured", lambda text: library.change(from_round=text))
        self.names = [Entry(f"Title of game {each}", lambda _: self._name()) for each in "AB"]
        for entry in self.names:
            entry.setPlaceholderText(entry.accessibleName())
        since = row((self.player, 1), label("from round"), (self.first, 1))
        self.measuring = framed(
            column(label("Measure", "muted"), self.index, since, *self.names, spacing=3)
        )
        parts: list[QWidget] = [label("Title of the lesson", "muted"), self.title]
        for key, (title, _) in TEXTS.items():
            parts += [label(title, "muted"), self.boxes[key], *[self.answer] * (key == "options")]
        self.setLayout(column(*parts, self.measuring, STRETCH, spacing=3))
        add, arrange = Button("Add a step", lambda: None), Button("This step", lambda: None)
        menus: list[tuple[Button, dict[str, Callable[[], object]]]] = [
            (add, {
                "The game that is in Play": commands[Command.ADD_STEP].trigger,
                "A game for the student to play": self._add_seat,
                "Text only": lambda: library.add(Step()),
            }),
            (arrange, {
                "Move earlier": partial(library.move, -1),
                "Move later": partial(library.move, 1),
                "Use the game that is in Play": regame,
                "Remove…": self._remove,
            }),
        ]  # fmt: skip
        for button, entries in menus:
            button.setMenu(menu := QMenu(button))
            for text, action in entries.items():
                menu.addAction(text, action)
        self.tools = framed(row((add, 1), (arrange, 1)))
        library.turned.connect(self._show_words)
        library.edited.connect(self._show_choices)

    def _box(self, key: str) -> QPlainTextEdit:
        box, (title, lines) = QPlainTextEdit(tabChangesFocus=True), TEXTS[key]
        box.setAccessibleName(title)
        box.setFixedHeight(em(self, lines) + 14)
        box.textChanged.connect(lambda: self._typed(key, box.toPlainText()))
        return box

    def _typed(self, key: str, text: str) -> None:
        if key != "options":
            # As the file will give it back, where an empty line starts a paragraph.
            lines = (" ".join(line.split()) for line in text.splitlines())
            self.library.change(**{key: "\n\n".join(filter(None, lines))})
            return
        options, step = tuple(filter(None, map(str.strip, text.splitlines()))), self.library.step
        answer = step.answer
        if answer and len(options) != len(step.options):  # a line came or went, so follow the text
            right = step.options[answer - 1]
            answer = options.index(right) + 1 if right in options else None
        self.library.change(options=options, answer=answer)

    def _name(self) -> None:
        self.library.change(titles=tuple(entry.text().strip() for entry in self.names))

    def _add_seat(self) -> None:
        own = self.library.document.study
        study = seat_people(own, [1], usual_rounds([own.payoffs]), opponents()[0].setting)
        self.library.add(Step().with_game(study))

    def _remove(self) -> None:
        if dialogs.ask(self, "Remove this step for good?", Answer.Yes | Answer.No) == Answer.Yes:
            self.library.remove()

    def _show_words(self) -> None:
        step = self.library.step
        self.title.setText(self.library.lesson.title)
        for key, box in self.boxes.items():
            with QSignalBlocker(box):
                box.setPlainText(
                    "\n".join(step.options) if key == "options" else getattr(step, key)
                )
        for entry, name in zip(self.names, (*step.titles, "", ""), strict=False):
            entry.put(name)
        self._show_choices()

    def _show_choices(self) -> None:
        step = self.library.step
        options = [(f"Right: {text[:LONGEST_OPTION]}", n) for n, text in enumerate(step.options, 1)]
        self.answer.offer([("No right answer", None), *options], step.answer)
        self.measuring.setVisible(step.study is not None and step.chart in OF_GAMES)
        self.names[1].setVisible(step.beside is not None)
        players = step.study.players if step.study else 3
        measures = [(Measure(name).name, name) for name in index_names(players)]
        self.index.offer([("Nothing", ""), *measures], step.index)
        seats = [(f"Player {number}", number) for number in range(1, players + 1)]
        self.player.offer([("All players", None), *seats], step.player)
        self.player.setEnabled(step.index in ("volunteers", PAYOFF))
        self.first.put(str(step.from_round))
