"""The teacher's choices for a class, which can change until it starts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from vod_engine.base.errors import InputError
from vod_engine.base.parameters import Parameter, Value
from vod_engine.classroom.plan import PARTS, ROUNDS, SECONDS, Plan, usual_rounds
from vod_engine.games.condition import Condition
from vod_engine.games.payoffs import PLAYERS, costs_text
from vodgui.core.document import Document
from vodgui.panel.fields import ParameterField
from vodgui.widgets.basics import clear, column, label, squeezable, tip

GROUP_SIZE = replace(PLAYERS, label="Group size", symbol="")


class PlanForm(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        numbers = GROUP_SIZE, ROUNDS, SECONDS, PARTS
        self.values: dict[str, Any] = {each.name: each.default for each in numbers}
        self.fields = {e.name: ParameterField(e, self._edit, slider=False) for e in numbers}
        self.conditions: Sequence[Condition] = ()
        self.boxes: list[QCheckBox] = []
        self.ticks = column(spacing=4)
        self.hidden_end = QCheckBox("Hide the last round")
        self.hidden_end.setToolTip(tip("Students are not told how long a game lasts."))
        self.hidden_end.toggled.connect(self._show)
        self.learners = label(style="muted", wrap=True)
        heading = label("Conditions, dealt evenly", "heading")
        rest = *self.fields.values(), self.hidden_end, self.learners
        self.setLayout(column(heading, self.ticks, *rest, spacing=6))

    def offer(self, conditions: Sequence[Condition], learners: str) -> None:
        self.learners.setText(f"{learners} fills empty seats and stands in.")
        if conditions != self.conditions:
            self.conditions, self.values[PLAYERS.name] = conditions, conditions[0].players
            if any(each.changes for each in conditions):
                self.values[ROUNDS.name] = max(self.values[ROUNDS.name], usual_rounds(conditions))
            clear(self.ticks)
            self.boxes = [squeezable(QCheckBox()) for _ in conditions]
            for box in self.boxes:
                box.setChecked(True)
                self.ticks.addWidget(box)
            self._show()

    def show_plan(self, plan: Plan, learners: str) -> None:
        """That of a class which was opened earlier or elsewhere."""
        self.conditions = ()
        self.offer(plan.conditions, learners)
        self.values |= {each.name: getattr(plan, each.name) for each in (ROUNDS, SECONDS, PARTS)}
        self.hidden_end.setChecked(plan.hidden_end)
        self._show()

    def plan(self) -> Plan | None:
        """None, with a word to the teacher, if it cannot be played."""
        ticked = [c for c, box in zip(self._sized(), self.boxes, strict=True) if box.isChecked()]
        numbers = {each.name: self.values[each.name] for each in (ROUNDS, SECONDS, PARTS)}
        try:
            return Plan(tuple(ticked), hidden_end=self.hidden_end.isChecked(), **numbers)
        except InputError as error:
            self.document.complain(error)
            return None

    def _sized(self) -> list[Condition]:
        size = self.values[PLAYERS.name]
        return [each.with_players(size) for each in self.conditions]

    def _edit(self, parameter: Parameter, value: Value, gesture: int) -> bool:
        try:
            checked = parameter.check(value)
            for condition in self.conditions if parameter is GROUP_SIZE else ():
                condition.with_players(int(checked))  # a change may need a seat that would go
            self.values[parameter.name] = checked
        except InputError as error:
            self.document.complain(error)
            return False
        finally:
            self._show()
        self.document.tell("")
        return True

    def _show(self) -> None:
        for name, field in self.fields.items():
            field.put(self.values[name])
        for condition, box in zip(self._sized(), self.boxes, strict=True):
            box.setText(f"{condition.name.replace('&', '&&')}: {costs_text(condition.costs)}")
            box.setAccessibleName(condition.name)
            box.setToolTip(tip(". ".join(condition.sentences)) if condition.treatment else "")
        # This form may be on the projector.
        modes, rounds = QLineEdit.EchoMode, self.fields[ROUNDS.name].entry
        assert rounds
        hidden = self.hidden_end.isChecked()
        rounds.setEchoMode(modes.PasswordEchoOnEdit if hidden else modes.Normal)
