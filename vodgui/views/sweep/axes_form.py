"""The rows that say which parameters a sweep varies, and over which values."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from vod_engine.base.parameters import Parameter
from vod_engine.studies.study import Study
from vod_engine.sweep import parse_axis, sweepable
from vodgui.core.document import Document
from vodgui.widgets.basics import Button, Choice, Entry, clear, row

HOW = "A list (0.1, 0.2) or a range (0 to 1 step 0.1, or 0 to 1 in 21 values)"
PREFERRED = ("alpha", "gamma")


def usual_axis(parameter: Parameter) -> str:
    if parameter.choices:
        return ", ".join(parameter.choices)
    low, high = parameter.span
    if not parameter.is_real:
        return f"{low:g} to {high:g}" + f" step {low:g}" * (high - low > 20)
    if parameter.above_low and not parameter.usual:
        return f"{high / 10:g} to {high:g} in 10 values"
    return f"{low:g} to {high:g} in 11 values"


def axes_of(study: Study) -> dict[str, Any]:
    """The study's own axes, or else two to start from."""
    if study.sweep and "grid" not in study.sweep:
        return dict(study.sweep)
    reals = [each for each in study.seats[0].parameters if each.is_real]
    first = sorted(reals, key=lambda each: each.name not in PREFERRED)[:2]
    first = first or [each for each in sweepable(study) if each.name == "first_cost"]
    return {each.name: usual_axis(each) for each in first}


def _text(parameter: Parameter | None, given: object) -> str:
    typed = parameter.typed if parameter else str
    if isinstance(given, Mapping):
        words = {"from": "", "to": " to ", "step": " step ", "count": " in "}
        return "".join(f"{word}{typed(given[key])}" for key, word in words.items() if key in given)
    return ", ".join(map(typed, given)) if isinstance(given, list) else str(given)


class AxesForm(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setHorizontalSpacing(16)
        self.rows: list[tuple[Choice, Entry, Button]] = []

    def _offered(self) -> dict[str, Parameter]:
        return {each.name: each for each in sweepable(self.document.study)}

    def _set(self, place: int, name: str | None, values: str | None = None) -> bool:
        """Replace the axis at `place`, add one past the end, or remove one by naming none."""

        def change(study: Study) -> Study:
            axes = list(axes_of(study).items())
            parameter = self._offered().get(name or "")
            if parameter and values is not None:
                parse_axis(parameter, values)
            axes[place : place + 1] = (
                [(parameter.name, values or usual_axis(parameter))] if parameter else []
            )
            return study.replace(sweep=dict(axes))

        return self.document.edit("change of the sweep", change)

    def add(self) -> None:
        study = self.document.study
        axes, applying = axes_of(study), study.seats[0].values
        free = [name for name in self._offered() if name not in axes]
        if free:
            self._set(len(axes), min(free, key=lambda name: name not in applying))

    def _enter(self, place: int, text: str) -> bool:
        return self._set(place, str(self.rows[place][0].value), text)

    def refresh(self) -> None:
        axes, offered = axes_of(self.document.study), self._offered()
        if len(axes) != len(self.rows):
            clear(self.grid)
            self.rows = [self._make_row(place) for place in range(len(axes))]
        for (choice, entry, remove), (name, values) in zip(self.rows, axes.items(), strict=True):
            free = [
                (each.title, key) for key, each in offered.items() if key == name or key not in axes
            ]
            choice.offer(free if name in offered else [(name, name), *free], name)
            entry.put(_text(offered.get(name), values))
            remove.setEnabled(len(axes) > 1)

    def _make_row(self, place: int) -> tuple[Choice, Entry, Button]:
        choice = Choice(f"Axis {place + 1}", partial(self._set, place))
        entry = Entry(f"Values of axis {place + 1}", partial(self._enter, place))
        entry.setToolTip(HOW)
        entry.setPlaceholderText(HOW)
        remove = Button("", partial(self._set, place, None), "close")
        remove.setAccessibleName(f"Remove axis {place + 1}")
        self.grid.addLayout(row((choice, 1), (entry, 1), remove, spacing=4), place // 2, place % 2)
        return choice, entry, remove
