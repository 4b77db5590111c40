"""A read-only table over columns of any length. Only the cells on screen are formatted."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import (
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QHeaderView,
    QTableView,
)

from vod_engine.base.arrays import Array
from vod_engine.base.tables import as_text
from vodgui.core.theme import theme
from vodgui.widgets.basics import em, tip
from vodgui.widgets.plot import LEFT, RIGHT, swatch, write

Columns = Mapping[str, Sequence[Any] | Array]
Index = QModelIndex | QPersistentModelIndex
DISPLAY, ALIGNMENT = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.TextAlignmentRole.value
ROOT = QModelIndex()
MEASURED_ROWS, SHORT = 8, 32
"""A short table measures every row."""
MARK = "▾ "
MAX_COPIED_ROWS = 2000


class Keyed(NamedTuple):
    """A cell's text, drawn after a swatch of the colour that it stands for."""

    text: str
    colour: str

    def __str__(self) -> str:
        return self.text


def number(value: float, form: str = ".1f") -> str:
    return "–" if math.isnan(value) else format(value, form).replace("-", "−")


def span(low: float, high: float, form: str = ".1f") -> str:
    return "–" if np.isnan(low) else f"{number(low, form)}–{number(high, form)}"


class ColumnsModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []
        self.columns: list[Any] = []
        self.forms: Mapping[str, str] = {}
        self.order: Sequence[int] | Array = ()
        self.left = 1
        self.marked: list[int] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def value(self, row: int, column: int) -> Any:
        return self.columns[column][self.order[row]]

    def title(self, column: int) -> str:
        return MARK * (column in self.marked) + self.names[column]

    def is_keyed(self, column: int) -> bool:
        return len(self.order) > 0 and isinstance(self.value(0, column), Keyed)

    def text(self, row: int, column: int) -> str:
        value = self.value(row, column)
        if isinstance(value, float | np.floating):
            return number(float(value), self.forms.get(self.names[column], ".1f"))
        return "" if value is None else str(value)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self.text(index.row(), index.column())
        return (LEFT if index.column() < self.left else RIGHT) if role == ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole.value and section < len(self.names):
            return tip(self.names[section])  # a long heading is cut short
        if role not in (DISPLAY, ALIGNMENT) or orientation == Qt.Orientation.Vertical:
            return None
        if role == ALIGNMENT:
            return LEFT if section < self.left else RIGHT
        return self.title(section)


class Table(QTableView):
    def __init__(self, name: str, left: int = 1) -> None:
        """The first `left` columns are text; the rest line up on the right."""
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self.source = ColumnsModel()
        self.source.left = left
        self.setModel(self.source)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(em(self, 1.25))

    def show_columns(
        self, columns: Columns, forms: Mapping[str, str] | None = None, order: Array | None = None
    ) -> None:
        """`forms` has format specs by column name, and `order` the rows to show."""
        model = self.source
        rows = range(len(next(iter(columns.values()), ()))) if order is None else order
        reshaped = list(columns) != model.names or len(rows) != len(model.order)
        place = self.verticalScrollBar().value()
        if reshaped:
            model.beginResetModel()
        model.names, model.columns = list(columns), list(columns.values())
        model.forms, model.order = forms or {}, rows
        if reshaped:
            model.endResetModel()
            self.verticalScrollBar().setValue(place)
        self._fit_columns()
        self.viewport().update()

    def mark(self, names: Collection[str]) -> None:
        """Point out the columns with these names, and bring the first into view."""
        model = self.source
        model.marked = [column for column, name in enumerate(model.names) if name in names]
        self._fit_columns()
        if model.marked:
            self.scrollTo(model.index(0, model.marked[0]))
        self.horizontalHeader().viewport().update()
        self.viewport().update()

    def _fit_columns(self) -> None:
        model, metrics = self.source, self.fontMetrics()
        count = len(model.order)
        rows = np.linspace(0, count - 1, count if count <= SHORT else MEASURED_ROWS, dtype=int)
        widths = []
        for column in range(len(model.names)):
            longest = max((model.text(row, column) for row in rows.tolist()), key=len, default="")
            needed = max(map(metrics.horizontalAdvance, (model.title(column), longest)))
            widths.append(
                min(needed, em(self, 18))
                + max(em(self, 0.75), 9)
                + em(self) * model.is_keyed(column)
            )
        spare = max(self.viewport().width() - sum(widths), 0) // max(len(widths), 1)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width + min(spare, em(self, 6)))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt's own asks the model a dozen questions a cell, too many to follow a game."""
        model, height = self.source, self.verticalHeader().defaultSectionSize()
        first, area = max(self.rowAt(0), 0), self.viewport().rect()
        rows = range(first, min(first + area.height() // height + 2, len(model.order)))
        tops, picked = [self.rowViewportPosition(row) for row in rows], self._picked()
        with QPainter(self.viewport()) as painter:
            for row, top in zip(rows, tops, strict=True):
                if any(row in span for span in picked):
                    painter.fillRect(0, top, area.width(), height, theme.colour("wash"))
            for column in range(len(model.names)):
                left, width = self.columnViewportPosition(column), self.columnWidth(column)
                align, keyed = LEFT if column < model.left else RIGHT, model.is_keyed(column)
                if column in model.marked:
                    painter.fillRect(left, 0, width - 2, area.height(), theme.colour("wash"))
                for row, top in (
                    zip(rows, tops, strict=True) if -width < left < area.width() else ()
                ):
                    box = QRectF(left + 4, top, width - 8, height)
                    if keyed:
                        box = swatch(painter, box, model.value(row, column).colour)
                    write(painter, box, model.text(row, column), "ink", align)

    def _picked(self) -> list[range]:
        picked = self.selectionModel().selection()
        return [range(picked.at(i).top(), picked.at(i).bottom() + 1) for i in range(picked.count())]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.verticalHeader().setDefaultSectionSize(em(self, 1.25))
        self._fit_columns()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        model = self.source
        rows = [row for span in self._picked() for row in span[:MAX_COPIED_ROWS]]
        lines = [model.names, *([model.text(r, c) for c in range(len(model.names))] for r in rows)]
        cells = ("\t".join(" ".join(str(as_text(cell)).split()) for cell in line) for line in lines)
        QGuiApplication.clipboard().setText("\n".join(cells).replace("−", "-"))
