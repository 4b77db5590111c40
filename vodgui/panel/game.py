"""The part of the form that sets the game: payoffs, group size, length and seed."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from vod_engine.base.names import free_name
from vod_engine.base.parameters import Parameter, Value
from vod_engine.games.condition import thesis_conditions
from vod_engine.games.payoffs import BENEFIT, PLAYERS, ROUNDS, costs_text, read_costs
from vod_engine.studies.study import GAME, SEED, STREAM, Study
from vodgui.core.document import Document
from vodgui.panel.fields import Field, ParameterField, small_button
from vodgui.panel.treatment import TreatmentForm
from vodgui.widgets.basics import Choice, Entry, column, label


class GameForm(QWidget):
    def __init__(self, document: Document, explain: Callable[[str], None]) -> None:
        super().__init__()
        self.document = document
        self.condition = Choice("Condition", self._pick_condition)
        self.remove = small_button("Remove this condition", self._remove_condition, "close")
        add = small_button("Add a copy of this condition", self._copy_condition, "add")
        self.name = Entry("Name of the condition", self._rename)
        self.name_field = Field(
            "Name", "What tables and figures call this condition.", self.name, self.remove
        )
        self.costs = Entry("Costs", self._enter_costs)
        costs_help = (
            "What volunteering costs each player. The one with the lowest is the strong player."
        )
        fields = [
            Field("Condition", "Who pays what for volunteering.", self.condition, add),
            self.name_field,
            Field("Costs K", costs_help, self.costs),
        ]
        self.fields = {
            each.name: ParameterField(each, self._edit, slider=each in (BENEFIT, PLAYERS))
            for each in (BENEFIT, PLAYERS, ROUNDS, SEED, GAME, STREAM)
        }
        fields += self.fields.values()
        for field in fields:
            field.explained.connect(explain)
        self.treatment = TreatmentForm(document, explain)
        self.setLayout(column(label("Game", "heading"), *fields, self.treatment, spacing=2))

    def _pick_condition(self, name: str) -> None:
        self.document.edit("change of condition", lambda study: study.replace(condition=name))

    def _copy_condition(self) -> None:
        def change(study: Study) -> Study:
            name = free_name("custom", [each.name for each in study.conditions].__contains__)
            return study.with_conditions(
                [*study.conditions, replace(study.payoffs, name=name)], condition=name
            )

        self.document.edit("new condition", change)

    def _remove_condition(self) -> None:
        def change(study: Study) -> Study:
            return study.with_conditions(tuple(c for c in study.conditions if c != study.payoffs))

        self.document.edit("removal of a condition", change)

    def _rename(self, name: str) -> bool:
        def change(study: Study) -> Study:
            renamed = replace(study.payoffs, name=name.strip())
            conditions = tuple(renamed if c == study.payoffs else c for c in study.conditions)
            return study.replace(conditions=conditions, condition=renamed.name)

        return self.document.edit("change of name", change)

    def _enter_costs(self, text: str) -> bool:
        def change(study: Study) -> Study:
            return study.with_payoffs(replace(study.payoffs, costs=read_costs(text)))

        return self.document.edit("change of costs", change)

    def _edit(self, parameter: Parameter, value: Value, gesture: int) -> bool:
        def change(study: Study) -> Study:
            checked = parameter.check(value)
            if parameter is PLAYERS:
                return study.with_players(int(checked))
            if parameter is BENEFIT:
                return study.with_payoffs(replace(study.payoffs, benefit=float(checked)))
            changed = study.replace(**{parameter.name: checked})
            return changed.playable() if parameter is ROUNDS else changed

        return self.document.edit(f"change of {parameter.label.lower()}", change, gesture)

    def refresh(self) -> None:
        study = self.document.study
        self.condition.offer([(each.name, each.name) for each in study.conditions], study.condition)
        own = study.payoffs not in thesis_conditions(study.players)
        self.remove.setVisible(own and len(study.conditions) > 1)
        self.name_field.setVisible(own)
        self.name.setEnabled(not study.data)
        self.name.put(study.condition)
        self.costs.put(costs_text(study.payoffs.costs))
        derived = {"benefit": study.payoffs.benefit, "rounds": study.length}
        for name, field in self.fields.items():
            field.put(derived[name] if name in derived else getattr(study, name))
        self.fields["stream"].setVisible(study.stream > 0)
        self.treatment.refresh()
