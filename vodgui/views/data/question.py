"""What the importer asks or objects to, with a button for each answer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from vod_engine.data import OpenQuestion, Table, TableError
from vodgui.widgets.basics import STRETCH, Button, clear, column, label, row

MOST_ANSWERS, MOST_TICKS, A_ROW, LONGEST = 12, 36, 6, 22
NO_COLUMN = {"rounds": "They are not rounds", "players": "No", "player": "No such column"}
Assign = Callable[[Table, str, str | tuple[str, ...]], None]


def _caption(answer: str) -> str:
    short = answer if len(answer) <= LONGEST else f"…{answer[1 - LONGEST :]}"
    return short.replace("&", "&&")


class Question(QWidget):
    def __init__(self, assign: Assign) -> None:
        super().__init__()
        self.assign = assign
        self.text = label(style="heading", wrap=True)
        self.offered, self.closing = QGridLayout(), row()
        self.setLayout(column(self.text, row(self.offered, STRETCH), self.closing))

    def show_problem(self, problem: TableError | None) -> None:
        clear(self.offered)
        clear(self.closing)
        self.text.setText(problem.problem if problem else "")
        if isinstance(problem, OpenQuestion):
            self._offer(problem)
        self.closing.addWidget(label("The columns can also be set on the left.", "muted"), 1)

    def _offer(self, question: OpenQuestion) -> None:
        answer = partial(self.assign, question.table, question.role)
        names = [name for name in question.candidates if name]
        controls: dict[str, QWidget]
        if question.role == "players":
            ticks = {name: QCheckBox(_caption(name)) for name in names[:MOST_TICKS]}
            for tick in ticks.values():
                tick.setChecked(True)

            def take() -> None:
                answer(tuple(name for name, tick in ticks.items() if tick.isChecked()))

            self.closing.addWidget(Button("Take the ticked columns", take, primary=True))
            controls = dict(ticks)
        else:
            controls = {
                name: Button(_caption(name), partial(answer, name), primary=True)
                for name in names[:MOST_ANSWERS]
            }
        for place, control in enumerate(controls.values()):
            self.offered.addWidget(control, *divmod(place, A_ROW))
        if "" in question.candidates:
            self.closing.addWidget(
                Button(NO_COLUMN.get(question.role, "None"), partial(answer, ""))
            )
