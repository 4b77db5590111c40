"""The keys that people choose with. One press is one choice, however long it is held."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

# Volunteer and hold back. The first few pairs lie far apart, for people sharing a keyboard.
PAIRS = ("QA", "PL", "TG", "ZX", "NM", "ED", "IK", "YH", "WS", "UJ", "RF", "CV")
LEFT_TO_RIGHT = "QZWECRTYNUIP"
Modifier = Qt.KeyboardModifier
COMMANDING = Modifier.ControlModifier | Modifier.AltModifier | Modifier.MetaModifier


def key_pairs(people: int) -> list[str]:
    pairs = sorted(PAIRS[:people], key=lambda pair: LEFT_TO_RIGHT.index(pair[0]))
    return pairs if people > 1 else ["CD"]


class Keys(QObject):
    """Watches the window for keys that no control has taken, while `page` is on show."""

    def __init__(self, page: QWidget) -> None:
        super().__init__(page)
        self.page = page
        self.actions: dict[str, Callable[[], object]] = {}
        self.down: set[int] = set()
        self.released: dict[int, int] = {}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowDeactivate:
            self.down.clear()  # their release would go elsewhere
        if not isinstance(event, QKeyEvent) or event.isAutoRepeat():
            return False
        key, moment = event.key(), event.timestamp()
        if event.type() == QEvent.Type.KeyRelease:
            self.down.discard(key)
            self.released[key] = moment
        elif event.type() == QEvent.Type.KeyPress and not event.modifiers() & COMMANDING:
            # X11 repeats a key as a release and a press at one moment, which Qt may miss when busy.
            held = key in self.down or (moment and self.released.get(key) == moment)
            action = self.actions.get(QKeySequence(key).toString())
            if action and not held and self.page.isVisible():
                self.down.add(key)
                action()
                return True
        return False
