"""Tabs whose pages are built when first shown, which keeps the launch quick."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from vodgui.widgets.basics import column, row


class LazyTabs(QWidget):
    shown = Signal()

    def __init__(
        self, name: str, makers: Mapping[str, Callable[[], QWidget]], first: str = ""
    ) -> None:
        super().__init__()
        self.makers, self.names = makers, list(makers)
        self.pages: dict[str, Any] = {}
        self.bar = QTabBar(expanding=False, usesScrollButtons=True)
        self.bar.setAccessibleName(name)
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title in makers:
            self.bar.addTab(title)
        self.stack = QStackedWidget()
        self.heading = row(self.bar)
        self.setLayout(column(self.heading, (self.stack, 1), spacing=6))
        self.select(first or self.names[0])
        self.stack.setCurrentWidget(self.current())
        self.bar.currentChanged.connect(self._show)

    @property
    def name(self) -> str:
        return self.names[self.bar.currentIndex()]

    def page(self, name: str) -> Any:
        if name not in self.pages:
            self.pages[name] = self.makers[name]()
            self.stack.addWidget(self.pages[name])
        return self.pages[name]

    def current(self) -> Any:
        return self.page(self.name)

    def select(self, name: str) -> None:
        self.bar.setCurrentIndex(self.names.index(name))

    def offer(self, name: str, offered: bool) -> None:
        index = self.names.index(name)
        if self.bar.isTabVisible(index) != offered:
            self.bar.setTabVisible(index, offered)

    def cycle(self) -> None:
        visible = [index for index in range(self.bar.count()) if self.bar.isTabVisible(index)]
        later = [index for index in visible if index > self.bar.currentIndex()]
        self.bar.setCurrentIndex((later or visible)[0])

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Tabs move closer together before they have to scroll."""
        needed = sum(self.fontMetrics().horizontalAdvance(name) + 24 for name in self.names)
        tight = self.bar.parentWidget() is self and needed > self.width()
        if (sheet := "QTabBar::tab { padding: 5px 5px }" * tight) != self.bar.styleSheet():
            self.bar.setStyleSheet(sheet)

    def _show(self) -> None:
        self.stack.setCurrentWidget(self.current())
        self.shown.emit()
