"""The part of the form that sets the learners: a preset, a model and its parameters."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from vod_engine.base.parameters import Parameter, Value
from vod_engine.learners import learner_problems, learners
from vod_engine.simulation.live import opponents_in
from vod_engine.studies.presets import describe, find_preset, preset_of, presets
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study
from vodgui.core.document import Document
from vodgui.panel.fields import DRAWN, Field, ParameterField
from vodgui.panel.own_learners import OwnLearners
from vodgui.widgets.basics import Choice, clear, column, label
from vodgui.widgets.fold import Fold

ALL_SEATS = -1


class PlayersForm(QWidget):
    def __init__(self, document: Document, explain: Callable[[str], None]) -> None:
        super().__init__()
        self.document, self.explain = document, explain
        self.preset = Choice("Preset", self._pick_preset)
        self.preset.setPlaceholderText("Your own setting")
        self.model = Choice("Model", lambda name: self._change("model", model=name))
        self.seat = Choice("Applies to", lambda _: self._show_setting())
        self.preset_field = Field(
            "Preset", "Ready-made learners. The codes are the thesis's.", self.preset
        )
        self.preset_field.caption.hide()  # a plain name and its code need the whole width
        self.model_field = Field("Model", "", self.model)
        seat_field = Field(
            "Applies to", "Pick one player to give it a learner of its own.", self.seat
        )
        for field in (self.preset_field, self.model_field, seat_field):
            field.explained.connect(explain)
        self.own = OwnLearners(document)
        self.own.made.connect(lambda name: self._change("model", model=name))
        self.rows = column(spacing=2)
        self.fields: dict[Parameter, ParameterField] = {}
        heading = label("Players", "heading")
        self.summary = label(style="muted", wrap=True)
        self.fold = Fold("How they learn", seat_field, self.model_field, self.own, self.rows)
        self.setLayout(column(heading, self.preset_field, self.summary, self.fold, spacing=3))
        self.unusual = False

    def _seats(self) -> list[int]:
        seat = self.seat.currentIndex() - 1
        return list(range(self.document.study.players)) if seat < 0 else [seat]

    def _with(self, study: Study, setting: Setting) -> Study:
        chosen = self._seats()
        seats = (setting if seat in chosen else old for seat, old in enumerate(study.seats))
        return study.with_seats(tuple(seats))

    def _change(self, what: str, gesture: int = -1, **changes: object) -> bool:
        def change(study: Study) -> Study:
            return self._with(study, study.seats[self._seats()[0]].replace(**changes))

        return self.document.edit(f"change of {what}", change, gesture)

    def _edit(self, parameter: Parameter, value: Value, gesture: int) -> bool:
        return self._change(parameter.label.lower(), gesture, **{parameter.name: value})

    def _pick_preset(self, name: str) -> None:
        preset = find_preset(name)
        self.document.edit("change of preset", lambda study: self._with(study, preset.setting))

    def refresh(self) -> None:
        study = self.document.study
        # Opponents leave again with the people, so they do not count as a mix.
        visited = opponents_in(study) is not None
        mixed = study.setting is None and not visited
        seats = [
            (f"Player {seat + 1}" + (f": {describe(setting)}" if mixed else ""), seat)
            for seat, setting in enumerate(study.seats)
        ]
        self.seat.offer([("All players", ALL_SEATS), *seats])
        if mixed and self.seat.value == ALL_SEATS:
            # Or the next edit would give every seat the first one's setting, unasked.
            self.seat.setCurrentIndex(1)
        self._show_setting()
        self.own.refresh()
        unusual = (study.preset is None and not visited) or bool(learner_problems())
        if unusual and not self.unusual:
            self.fold.set_open(True)  # no preset's name says what is set, or something is wrong
        self.unusual = unusual

    def _show_setting(self) -> None:
        setting = self.document.study.seats[self._seats()[0]]
        preset = preset_of(setting)
        self.preset.offer([(p.label, p.name) for p in presets().values()], preset and preset.name)
        self.summary.setText(preset.summary if preset else setting.learner.summary)
        usable = (
            each for each in learners().values() if not each.problem or each is setting.learner
        )
        self.model.offer([(each.title, each.name) for each in usable], setting.model)
        self.model_field.help = setting.learner.summary
        if tuple(self.fields) != setting.learner.parameters:
            self._rebuild(setting.learner.parameters)
        values = setting.given
        for parameter, field in self.fields.items():
            field.setVisible(parameter.name in values)
            field.put(values.get(parameter.name, parameter.default))

    def _rebuild(self, parameters: tuple[Parameter, ...]) -> None:
        clear(self.rows)
        self.fields = {each: ParameterField(each, self._edit) for each in parameters}
        previous: QWidget = self.own.folder_button
        for field in self.fields.values():
            field.help += DRAWN * field.parameter.is_real
            field.explained.connect(self.explain)
            self.rows.addWidget(field)
            for control in (field.choice, field.slider, field.entry):
                if control is not None:
                    QWidget.setTabOrder(previous, control)
                    previous = control
