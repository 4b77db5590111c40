"""Who has joined, by nickname, and a way to take somebody out."""

from PySide6.QtWidgets import QWidget

from vodgui.core import dialogs
from vodgui.core.dialogs import Answer
from vodgui.views.classroom.steering import Steering
from vodgui.widgets.basics import Button, column, em
from vodgui.widgets.table import Table


class Roster(QWidget):
    def __init__(self, steering: Steering) -> None:
        super().__init__()
        self.steering = steering
        self.rows: list[tuple[str, str, int]] = []
        self.table = Table("Students", left=2)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.setMinimumHeight(em(self, 5))
        self.remove = Button("Remove this student", self._remove)
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self.setLayout(column((self.table, 1), self.remove))
        self._enable()

    def _picked(self) -> tuple[str, str, int] | None:
        picked = self.table.selectionModel().selection()
        return self.rows[picked.at(0).top()] if picked.count() else None

    def _enable(self) -> None:
        self.remove.setEnabled(self._picked() is not None)

    def follow(self) -> None:
        students = self.steering.screen["students"]
        rows = sorted((name, state, n) for n, name, state, _ in students if state != "removed")
        if rows != self.rows:
            picked, self.rows = self._picked(), rows
            self.table.clearSelection()
            self.table.show_columns(
                {"Student": [each[0] for each in rows], "Phone": [each[1] for each in rows]}
            )
            numbers = [each[2] for each in rows]
            if picked and picked[2] in numbers:
                self.table.selectRow(numbers.index(picked[2]))

    def _remove(self) -> None:
        if picked := self._picked():
            question = f"Remove {picked[0]} from the class? A learner takes over their seat."
            if dialogs.ask(self, question, Answer.Yes | Answer.No) == Answer.Yes:
                self.steering.order("remove", student=picked[2])
