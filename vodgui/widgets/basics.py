"""Small builders that give every view the same spacing, focus rules and accessible names."""

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from vodgui.core.theme import theme
from vodgui.core.worker import Worker

STRETCH = None
ARROW_AND_PADDING = 34
Box = TypeVar("Box", bound=QBoxLayout)
Widget = TypeVar("Widget", bound=QWidget)
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def _fill(box: Box, parts: Iterable[Part], margin: int, spacing: int) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QHBoxLayout:
    """A part is a widget, a layout, either with a stretch factor, or STRETCH."""
    return _fill(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, margin, spacing)


def framed(layout: QLayout, style: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(style)
    frame.setLayout(layout)
    return frame


def card(*parts: Part, margin: int = 10, spacing: int = 6) -> QFrame:
    return framed(column(*parts, margin=margin, spacing=spacing), "card")


def scrolled(widget: QWidget, *, sideways: bool = False) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(widget)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if not sideways:
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def label(text: str = "", style: str = "", *, wrap: bool = False) -> QLabel:
    """Always plain text, since it may hold a user's own."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setObjectName(style)
    return made


def squeezable(widget: Widget) -> Widget:
    """Its text never forces the window wider."""
    policy = widget.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    widget.setSizePolicy(policy)
    return widget


def tip(text: str) -> str:
    """As rich text, which is what makes a tooltip wrap."""
    return f"<p>{html.escape(text)}</p>"


def em(widget: QWidget, count: float = 1) -> int:
    """A length that grows with the text: a line's height, or more in a font that is wide for it."""
    metrics = widget.fontMetrics()
    return round(max(metrics.height(), metrics.horizontalAdvance("0" * 10) * 0.225) * count)


def commit_typing() -> bool:
    """Enter what was typed but not entered, before it is used. False if it was refused."""
    typing = QApplication.focusWidget()
    return not isinstance(typing, Entry) or typing.commit()


class Aside(QLabel):
    """A remark in the longest of its wordings that has room. The tooltip has the first."""

    def __init__(self, *wordings: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName("muted")
        squeezable(self).say(*wordings)

    def say(self, *wordings: str) -> None:
        self.wordings, advance = wordings, self.fontMetrics().horizontalAdvance
        self.setToolTip(tip(wordings[0]) if wordings else "")
        self.setText(next((text for text in wordings if advance(text) + 2 < self.width()), ""))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.say(*self.wordings)


class Button(QPushButton):
    def __init__(
        self, text: str, clicked: Callable[[], object], icon: str = "", *, primary: bool = False
    ) -> None:
        super().__init__(text)
        self.setObjectName("primary" if primary else "")
        # A click leaves the focus where it was, so Space and the arrows keep driving the game.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(False)
        self.clicked.connect(lambda: commit_typing() and clicked())
        self._icon = icon
        self._restyle()
        theme.changed.connect(self._restyle)

    def show_as(self, text: str, icon: str) -> None:
        self.setText(text)
        self._icon = icon
        self._restyle()

    def _restyle(self) -> None:
        if self._icon:
            self.setIcon(theme.icon(self._icon, "on_accent" if self.objectName() else "ink"))


class Choice(QComboBox):
    """Reports only the user's own picks, as the value given with each entry."""

    def __init__(self, name: str, picked: Callable[..., object] = lambda _: None) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=8)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._entries: list[tuple[str, object]] = []
        self.currentIndexChanged.connect(self.updateGeometry)
        self.activated.connect(lambda index: picked(self._entries[index][1]))

    def offer(self, entries: Iterable[tuple[str, object]], current: object = ...) -> None:
        """Without `current`, the pick stays if it is still on offer."""
        entries = list(entries)
        values = [value for _, value in entries]
        if current is ...:
            current = self.value if self.value in values else next(iter(values), None)
        if entries != self._entries:
            self._entries = entries
            self.clear()
            self.addItems([text for text, _ in entries])
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 700))
        self.setCurrentIndex(values.index(current) if current in values else -1)

    @property
    def value(self) -> object:
        return self._entries[self.currentIndex()][1] if self.currentIndex() >= 0 else None

    def minimumSizeHint(self) -> QSize:
        """A short entry gives way before its row does."""
        usual, policy = super().minimumSizeHint(), self.sizeAdjustPolicy()
        fitted = policy == QComboBox.SizeAdjustPolicy.AdjustToContents
        needed = self.fontMetrics().horizontalAdvance(self.currentText()) + ARROW_AND_PADDING
        return usual if fitted else usual.boundedTo(QSize(needed, usual.height()))

    def fitted(self) -> "Choice":
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        return self

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a control must not change it


class Slider(QSlider):
    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def put(self, value: int, maximum: int | None = None) -> None:
        with QSignalBlocker(self):
            if maximum is not None:
                self.setMaximum(maximum)
            self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ProgressBar(QProgressBar):
    """Follows a worker, and shows only while it is busy."""

    def __init__(self, name: str, worker: Worker) -> None:
        super().__init__(textVisible=False, maximum=1000)
        self.setAccessibleName(name)
        self.setMinimumWidth(em(self, 4))
        self.hide()
        worker.progressed.connect(self._advance)
        worker.busy_changed.connect(self.hide)

    def _advance(self, done: float) -> None:
        self.setValue(int(done * 1000))
        self.show()


class Entry(QLineEdit):
    """Reports text once the user has changed it and pressed Enter or moved on."""

    def __init__(self, name: str, entered: Callable[[str], object] = lambda _: None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._entered = entered
        self._done = False
        """Enter was the last key, so a Space is meant for the game and not for the text."""
        self.editingFinished.connect(self.commit)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() != QEvent.Type.KeyRelease:
            if self._done and event.key() == Qt.Key.Key_Space:
                event.ignore()
                return True
            if event.type() == QEvent.Type.KeyPress:
                self._done = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        elif event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.FocusIn):
            self._done = False
        return super().event(event)

    def commit(self) -> bool:
        """False if the text was refused, which `entered` says by returning False."""
        modified = self.isModified()
        self.setModified(False)
        return not modified or self._entered(self.text()) is not False

    def put(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
