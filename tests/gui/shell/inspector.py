"""Finds text that is cut off, and controls that stick out."""

import os

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QCheckBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QTabBar,
    QWidget,
)

from vodgui.games.bars import LniBars
from vodgui.widgets.plot import Legend

SHOTS = os.environ.get("CLIPPING_SHOTS")
"""A folder in which to keep a picture of each state that was looked at."""


def cut_text(widget):
    """The text that a control has no room for, if any."""
    metrics, room = widget.fontMetrics(), widget.size()
    if isinstance(widget, QLabel) and widget.text():
        text = widget.text()
        if not widget.wordWrap():
            return text * (widget.sizeHint().width() > room.width() + 1)
        longest = max(map(metrics.horizontalAdvance, text.split()), default=0)
        return text * (
            widget.heightForWidth(room.width()) > room.height() or longest > room.width()
        )
    if isinstance(widget, QComboBox):
        widget.initStyleOption(option := QStyleOptionComboBox())
        parts = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField
        field, text = widget.style().subControlRect(*parts, widget), widget.currentText()
        return text * (metrics.horizontalAdvance(text) > field.width())
    if isinstance(widget, QLineEdit):
        text = widget.text() or widget.placeholderText()
        # A list of costs or columns may be any length, and scrolls as one types.
        return text * (
            "," not in widget.text() and metrics.horizontalAdvance(text) > room.width() - 12
        )
    if isinstance(widget, QPushButton | QCheckBox) and widget.text():
        return widget.text() * (metrics.horizontalAdvance(widget.text()) + 8 > room.width())
    if isinstance(widget, QTabBar):
        return widget.accessibleName() * (widget.sizeHint().width() > room.width())
    if isinstance(widget, Legend) and widget.entries:
        return widget.entries[-1][0] * (widget._boxes()[-1].bottom() > room.height() + 1)
    return ""


def sticks_out(widget):
    """Of its parent. What is inside a scroll area may, in a direction in which it scrolls."""
    parent, box = widget.parentWidget(), widget.geometry()
    if widget.isWindow() or isinstance(parent, QHeaderView | QTabBar):
        return False
    if isinstance(area := parent.parentWidget(), QScrollArea) and widget is area.widget():
        fixed = area.horizontalScrollBarPolicy() == Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        halved = isinstance(widget, LniBars) and box.height() > parent.height()
        return halved or (fixed and box.width() > parent.width())
    scrolls = isinstance(parent, QAbstractScrollArea) or isinstance(area, QAbstractScrollArea)
    return (
        not scrolls and not box.isEmpty() and not parent.rect().adjusted(-1, -1, 1, 1).contains(box)
    )


def path_to(widget):
    own = f"{type(widget).__name__} {widget.accessibleName()}".strip()
    return f"{path_to(widget.parentWidget())[-60:]} > {own}" if widget.parentWidget() else own


class Inspector:
    """Looks at the controls, and listens in on the pictures as they paint their text."""

    def __init__(self, monkeypatch):
        self.painted, self.faults = [], {}
        elide, draw = QFontMetrics.elidedText, QPainter.drawText

        def elided(metrics, text, *how):
            if (shown := elide(metrics, text, *how)) != text:
                self.painted.append(text)
            return shown

        def drawn(painter, box, *rest):
            if isinstance(box, QRect | QRectF) and len(rest) == 2 and rest[1]:
                needed = painter.boundingRect(QRectF(box), int(rest[0]), rest[1])
                wraps = int(rest[0]) & Qt.TextFlag.TextWordWrap.value
                if wraps and needed.height() > box.height() + 3:
                    self.painted.append(rest[1])
            return draw(painter, box, *rest)

        monkeypatch.setattr(QFontMetrics, "elidedText", elided)
        monkeypatch.setattr(QPainter, "drawText", drawn)

    def look(self, top, state, room):
        QApplication.processEvents()
        self.painted.clear()
        picture = top.grab()
        shown = [each for each in top.findChildren(QWidget) if each.isVisible()]
        found = [*self.painted, *filter(None, map(cut_text, shown))]
        found += [f"{path_to(w)} sticks out" for w in shown if sticks_out(w)]
        if top.minimumSizeHint().expandedTo(room) != room:
            found.append(f"{state} needs {top.minimumSizeHint().toTuple()}")
        for fault in found:
            self.faults.setdefault(fault, state)
        if SHOTS:
            picture.save(f"{SHOTS}/{room.width()} {state}.png")
