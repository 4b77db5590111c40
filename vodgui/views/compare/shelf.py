"""What the study keeps for comparison: pinned settings and sets of games, to use or remove."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QWidget

from vod_engine.base.errors import InputError
from vod_engine.comparison.palette import set_colour
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study
from vodgui.core.document import Document
from vodgui.core.theme import theme
from vodgui.panel.panel import LOCKED
from vodgui.widgets.basics import Button, clear, column, em, framed, label, row, scrolled, tip

HINT = "Pin keeps this setting while you try others. Imported and finished games are kept here too."
LONGEST_NAME = 28

Edit = Callable[[Study], Study]


def _use(setting: Setting, study: Study) -> Study:
    if study.people:
        raise InputError(LOCKED)
    return study.with_setting(setting)


def _unpin(setting: Setting, study: Study) -> Study:
    return study.replace(pinned=[each for each in study.pinned if each != setting])


class Shelf(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.strip = document, row()
        self.shown: object = None
        self.setLayout(column(scrolled(framed(self.strip), sideways=True)))
        self.setFixedHeight(em(self, 2.4))
        document.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        study = self.document.study
        if self.shown == (wanted := (study.pinned, study.data, study.sets, study.colours)):
            return
        self.shown, colours = wanted, study.colour_of
        clear(self.strip)
        for number, setting in enumerate(study.pinned, 1):
            use = self._button(f"Use pin {number}", "change of setting", partial(_use, setting))
            use.setToolTip(
                tip(", ".join(f"{name} {value}" for name, value in setting.given.items()))
            )
            self._add(use, colours[setting], f"Unpin {number}", partial(_unpin, setting))
        for data in study.all_sets:
            name, is_target = data.name[:LONGEST_NAME].replace("&", "&&"), data is study.data
            text = f"Target: {name}" if is_target else f"Fit to {name}"
            use = self._button(text, "change of target", partial(Study.with_data, data=data))
            use.setEnabled(not is_target)
            remove = partial(Study.without_set, name=data.name)
            self._add(use, colours[data.name], f"Remove {data.name}", remove)
        if not colours:
            self.strip.addWidget(label(HINT, "muted"))
        self.strip.addStretch(1)

    def _button(self, text: str, what: str, edit: Edit, icon: str = "") -> Button:
        return Button(text, lambda: self.document.edit(what, edit), icon)

    def _add(self, use: Button, place: int, removal: str, edit: Edit) -> None:
        swatch, icon = QPixmap(10, 10), QIcon()
        swatch.fill(theme.colour(set_colour(place)))
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Disabled):
            icon.addPixmap(swatch, mode)
        use.setIcon(icon)
        remove = self._button("", "removal from the comparison", edit, "close")
        remove.setAccessibleName(removal)
        remove.setToolTip(tip(removal))
        self.strip.addLayout(row(use, remove, spacing=2))
