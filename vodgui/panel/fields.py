"""A control for any declared parameter."""

import math
from collections.abc import Callable
from itertools import count

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from vod_engine.base.parameters import Parameter, Value
from vod_engine.games.condition import TREATMENT
from vodgui.widgets.basics import Button, Choice, Entry, Slider, em, label, row, tip

LABEL_WIDTH = 7.4
PLAIN = {
    "exploration": {
        "greedy": "random tries", "decreasing": "fewer tries", "noise": "misjudging",
        "noise-decreasing": "misjudging less",
    },
    "several": {"all-pay": "all pay", "share": "they share", "spoil": "they spoil it"},
}  # fmt: skip
UNSET = {"rotate": "never", "focal": "nobody", "part": "by the protocol"}
DRAWN = " A range, such as 0.2..0.6, gives each player a value of its own."
_gestures = count(1)
Edited = Callable[[Parameter, Value, int], object]
"""Given the parameter, the new value as typed, and the gesture that it is part of."""


def small_button(name: str, clicked: Callable[[], object], icon: str) -> Button:
    button = Button("", clicked, icon)
    button.setAccessibleName(name)
    button.setToolTip(name)
    button.setStyleSheet("padding: 2px 4px")
    return button


class Field(QWidget):
    """A labelled row, which announces its help when pointed at or focused."""

    explained = Signal(str)
    is_compact = False

    def __init__(self, title: str, help: str, *controls: QWidget) -> None:
        super().__init__()
        self.help = help
        self.caption = caption = label(title)
        # Captions line up, except in a row that would not fit otherwise.
        caption.setMaximumWidth(max(em(self, LABEL_WIDTH), caption.sizeHint().width()))
        caption.setToolTip(tip(help))
        self.setLayout(row((caption, 100), (controls[0], 1), *controls[1:], spacing=6))
        for widget in (self, *controls):
            widget.setAccessibleDescription(help)
            widget.installEventFilter(self)

    def compact(self) -> None:
        """For a toolbar, where there is no column of labels to line up with."""
        self.is_compact = True
        self.caption.setFixedWidth(self.fontMetrics().horizontalAdvance(self.caption.text()) + 2)
        self.setFixedWidth(self.caption.width() + em(self, 6.4))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.is_compact:
            self.compact()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.FocusIn):
            self.explained.emit(self.help)
        return False


class ParameterField(Field):
    def __init__(self, parameter: Parameter, edited: Edited, *, slider: bool = True) -> None:
        self.parameter = parameter
        self.choice = self.slider = self.entry = None
        title = parameter.title
        if parameter.choices:
            self.choice = Choice(title, lambda value: edited(parameter, value, -1))
        else:
            self.entry = Entry(title, lambda text: edited(parameter, self._typed(text), -1))
        if self.entry and slider:
            self.slider = self._make_slider(edited)
            self.entry.setAlignment(Qt.AlignmentFlag.AlignRight)
            self.entry.setFixedWidth(em(self.entry, 3.3))
        controls = [each for each in (self.choice, self.slider, self.entry) if each is not None]
        words = PLAIN.get(parameter.name, {}).items()
        codes = ", ".join(f"{code} ({plain})" for code, plain in words if code in parameter.choices)
        if self.choice and codes:
            self.choice.setToolTip(tip(f"In files and commands: {codes}."))
        super().__init__(title, parameter.help, *controls)
        self.setObjectName(parameter.name)
        self.unset = UNSET[parameter.name] if parameter in TREATMENT and self.entry else ""
        if self.entry and self.unset:
            self.entry.setPlaceholderText(self.unset)

    def _typed(self, text: str) -> Value:
        return 0 if self.unset and text.strip().lower() in ("", self.unset) else text

    def _make_slider(self, edited: Edited) -> Slider:
        parameter, (low, high) = self.parameter, self.parameter.span
        self.step = 10.0 ** math.floor(math.log10((high - low) / 50)) if parameter.is_real else 1
        self.gesture = -1
        slider = Slider(f"{parameter.title} slider")
        slider.setRange(math.ceil(low / self.step - 1e-9), math.floor(high / self.step + 1e-9))
        slider.sliderPressed.connect(lambda: setattr(self, "gesture", next(_gestures)))
        slider.sliderReleased.connect(lambda: setattr(self, "gesture", -1))
        slider.valueChanged.connect(
            lambda at: edited(parameter, round(at * self.step, 10), self.gesture)
        )
        return slider

    def put(self, value: Value | tuple[float, float]) -> None:
        """A pair is the range that each player draws from, and takes the slider's room."""
        parameter, drawn = self.parameter, isinstance(value, tuple)
        if self.choice is not None:
            self.choice.offer(
                [(_in_words(parameter, each), each) for each in parameter.choices], value
            )
        if self.entry is not None:
            text = "..".join(map(parameter.typed, value if isinstance(value, tuple) else [value]))
            self.entry.put("" if self.unset and not value else text)
        if self.slider is not None and self.entry is not None:
            self.slider.setVisible(not drawn)
            needed = self.entry.fontMetrics().horizontalAdvance(self.entry.text()) + 16
            usual = em(self.entry, 7.5 if drawn else 3.3)
            self.entry.setFixedWidth(min(max(usual, needed), usual + em(self.entry, 1.2)))
            if not isinstance(value, tuple):
                low, high = parameter.span
                self.slider.put(round(min(max(float(value), low), high) / self.step))


def _in_words(parameter: Parameter, choice: str) -> str:
    return PLAIN.get(parameter.name, {}).get(choice, choice)
