"""The part of the form that sets a condition's treatment, and schedules its changes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from vod_engine.base.parameters import Parameter, Value
from vod_engine.games.changes import ROUND, Change, Force, NewCosts
from vod_engine.games.condition import TREATMENT, Condition
from vod_engine.games.payoffs import costs_text, read_costs
from vod_engine.studies.changes import Newcomer
from vod_engine.studies.presets import describe, presets
from vod_engine.studies.study import Study
from vodgui.core.document import Document
from vodgui.panel.fields import Field, ParameterField, small_button
from vodgui.panel.timeline import TreatmentTimeline
from vodgui.widgets.basics import Button, Choice, Entry, clear, column, label, row
from vodgui.widgets.fold import Fold

COSTS, NEWCOMER = "costs", "newcomer"
KINDS = [
    ("new costs", COSTS),
    ("a newcomer", NEWCOMER),
    ("must volunteer", "C"),
    ("must hold back", "D"),
]
MOST_LISTED = 20


class TreatmentForm(QWidget):
    def __init__(self, document: Document, explain: Callable[[str], None]) -> None:
        super().__init__()
        self.document = document
        self.shown: Condition | None = None
        self.fields = {
            each.name: ParameterField(each, self._edit, slider=False) for each in TREATMENT
        }
        self.timeline, self.listed = TreatmentTimeline(), column(spacing=2)
        self.round, self.costs = Entry("Round of the change"), Entry("Costs after the change")
        self.timeline.picked.connect(lambda round: self.round.put(str(round)))
        self.kind = Choice("Kind of change", lambda _: self._show_kind())
        self.kind.offer(KINDS)
        self.player, self.newcomer = Choice("Player that changes"), Choice("Newcomer")
        self.details = [
            Field("To", "What volunteering costs each player from that round on.", self.costs),
            Field("Seat", "The player that the change is made to.", self.player),
            Field("Who joins", "The newcomer has learned nothing yet.", self.newcomer),
        ]
        when = "Every game of this condition gets the change. Click the timeline to pick a round."
        asked = Field("In round", when, self.round), Field("What", when, self.kind), *self.details
        for field in (*self.fields.values(), *asked):
            field.explained.connect(explain)
        add = Button("Add this change", self._add)
        self.fold = Fold(
            "Treatment", self.timeline, self.listed, *asked, add, *self.fields.values()
        )
        self.setLayout(column(self.fold))
        self._show_kind()

    def _change(self, what: str, make: Callable[[Condition], dict[str, Any]]) -> bool:
        return self.document.edit(
            what, lambda study: study.with_payoffs(replace(study.payoffs, **make(study.payoffs)))
        )

    def _edit(self, parameter: Parameter, value: Value, gesture: int) -> bool:
        return self._change("change of treatment", lambda _: {parameter.name: value})

    def _typed(self) -> Change:
        round, kind = int(ROUND.check(self.round.text())), self.kind.value
        player = self.player.currentIndex() + 1
        if kind == COSTS:
            return NewCosts(round, read_costs(self.costs.text()))
        if kind == NEWCOMER:
            return Newcomer(
                round,
                player,
                presets()[name].setting if (name := str(self.newcomer.value)) else None,
            )
        return Force(round, player, str(kind))

    def _add(self) -> None:
        def changes(own: Condition) -> dict[str, Any]:
            return {"changes": tuple(dict.fromkeys((*own.changes, self._typed())))}

        def change(study: Study) -> Study:
            return study.with_payoffs(replace(study.payoffs, **changes(study.payoffs))).playable()

        self.document.edit("new change", change)

    def _remove(self, place: int) -> None:
        self._change(
            "removal of a change",
            lambda own: {"changes": own.changes[:place] + own.changes[place + 1 :]},
        )

    def _show_kind(self) -> None:
        kind = self.kind.value
        for field, shown in zip(
            self.details, (kind == COSTS, kind != COSTS, kind == NEWCOMER), strict=True
        ):
            field.setVisible(shown)

    def refresh(self) -> None:
        study = self.document.study
        condition, before, rounds = (
            study.payoffs,
            self.shown,
            max(study.lengths[study.condition_index]),
        )
        for name, field in self.fields.items():
            field.put(getattr(condition, name))
        if not before or rounds != self.timeline.rounds:
            self.round.put(str(rounds // 2 + 1))
        self.fold.setVisible(not study.people)  # it would tell them what is to come
        self.timeline.show_condition(condition, rounds)
        if condition == before:
            return
        self.shown = condition
        if not before or before.costs != condition.costs:
            self.costs.put(costs_text(condition.costs))
        if condition.treatment and not (before and before.treatment):
            self.fold.set_open(True)  # or the games would differ for no visible reason
        self.player.offer([(f"Player {seat + 1}", seat) for seat in range(study.players)])
        self.newcomer.offer([("one like it", ""), *((p.label, p.name) for p in presets().values())])
        self._list(condition)

    def _list(self, condition: Condition) -> None:
        clear(self.listed)
        for place, change in enumerate(condition.changes[:MOST_LISTED]):
            own = change.setting if isinstance(change, Newcomer) else None
            text = label(f"{change}" + (f": {describe(own)}" if own else ""), wrap=True)
            remove = small_button(
                f"Remove change {place + 1}", partial(self._remove, place), "close"
            )
            self.listed.addLayout(row((text, 1), remove, spacing=4))
        if more := len(condition.changes[MOST_LISTED:]):
            self.listed.addWidget(label(f"and {more:,} more", "muted"))
