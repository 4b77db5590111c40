"""Every game as a small raster, in a column for each set. A click opens it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QRectF, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from vod_engine.base.errors import counted
from vod_engine.comparison.panels import Panel
from vod_engine.comparison.series import Series
from vod_engine.games.dynamics import Dynamics
from vod_engine.rules.patterns import label as pattern_label
from vodgui.core.theme import theme
from vodgui.games.bars import patterns_of
from vodgui.games.rasters import Rasters
from vodgui.widgets.basics import (
    Aside,
    Choice,
    card,
    clear,
    column,
    em,
    framed,
    label,
    row,
    scrolled,
)
from vodgui.widgets.plot import RIGHT, Legend, copyable, pill, sized, write
from vodgui.widgets.table import DISPLAY, Index, number

HOW = "Click a game to step through it."
OTHER_ORDERS = {"efficiency": "Efficiency", "breaks": "Breaks", "inequality": "Inequality"}


class _Games(QStringListModel):
    """Holds a blank a game, since Qt would call a Python `rowCount` once for every row."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: Dynamics | None = None
        self.order: list[int] = []
        self.key = ""

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role != DISPLAY or self.shown is None:
            return None
        name = self.shown.games[self.order[index.row()]].label or str(self.order[index.row()] + 1)
        return f"Game {name}" if name.isdigit() else name


class _Thumbnail(QStyledItemDelegate):
    def __init__(self, view: QListView, games: _Games, rasters: Rasters) -> None:
        super().__init__(view)
        self.view, self.games, self.rasters = view, games, rasters

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        players = self.games.shown.games[0].players if self.games.shown else 3
        room = self.view.viewport().width() - 14
        width = room // max(room // em(self.view, 17), 1)
        return QSize(width, em(self.view, 1.8 + 0.55 * players))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        shown, key, line = self.games.shown, self.games.key, em(self.view)
        assert shown
        number_of_game, box = self.games.order[index.row()], QRectF(option.rect)
        painter.save()
        if option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            pill(painter, box, theme.colour("wash"), 5)
        box.adjust(7, 3, -7, -6)
        painter.setFont(sized(self.view.font(), 0.9))
        heading = QRectF(box.left(), box.top(), box.width(), line)
        write(painter, heading.adjusted(0, 0, -3 * line, 0), index.data(), "muted")
        if key:
            value = number(
                shown.by_game[key][number_of_game], ".2f" if key == "inequality" else ".0f"
            )
            percent = key not in ("inequality", "breaks", "holds_from")
            write(painter, heading, value + "%" * percent, "ink", RIGHT)
        self.rasters.paint(painter, box.adjusted(0, line, 0, 0), shown.games[number_of_game])
        painter.restore()


class _Column(QWidget):
    """One set's games."""

    opened = Signal(object, object)

    def __init__(self, rasters: Rasters) -> None:
        super().__init__()
        self.series: Series | None = None
        self.games, self.heading = _Games(), Legend()
        self.list = QListView(
            uniformItemSizes=True, isWrapping=True, flow=QListView.Flow.LeftToRight
        )
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.list.setModel(self.games)
        self.list.setItemDelegate(_Thumbnail(self.list, self.games, rasters))
        rasters.drawn.connect(self.list.viewport().update)
        self.list.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.list.clicked.connect(self._open)
        self.list.activated.connect(self._open)
        copyable(self.list, "Gallery of games")
        self.setMinimumWidth(em(self, 11))
        self.setLayout(column(self.heading, (self.list, 1), spacing=2))

    def show_series(self, series: Series, order: str) -> None:
        self.series, games, shown = series, self.games, series.dynamics
        assert shown
        self.heading.show_entries(
            [(f"{series.name}: {counted(shown.count, 'game')}", series.colour)]
        )
        key = series.protocol.columns(series.condition.players).get(order, order)
        if (games.shown, games.key) == (shown, key):
            return  # keeps the place in the list
        games.setStringList([])
        games.shown, games.key = shown, key
        values = shown.by_game[key] if key else -np.arange(shown.count)
        games.order = np.argsort(values if key == "holds_from" else -values, kind="stable").tolist()
        games.setStringList([""] * shown.count)

    def _open(self, index: QModelIndex) -> None:
        if shown := self.games.shown:
            self.opened.emit(self.series, shown.games[self.games.order[index.row()]])


class Gallery(QWidget):
    opened = Signal(object, object)
    """A series and one of its games."""

    def __init__(self) -> None:
        super().__init__()
        self.panels: Sequence[Panel] = ()
        self.columns: list[_Column] = []
        self.rasters, self.strip = Rasters(self), row()
        self.condition = Choice("Gallery condition", self._arrange)
        self.condition.setFixedWidth(em(self, 11))
        self.order = Choice("Sort by", self._arrange).fitted()
        self.note = Aside()
        controls = row(self.condition, label("Sort by"), self.order, (self.note, 1))
        columns = scrolled(framed(self.strip), sideways=True)
        self.setLayout(column(card(controls, (columns, 1), margin=8)))

    def show_panels(self, panels: Sequence[Panel]) -> None:
        self.panels = panels
        self.rasters.forget()
        self.condition.offer([(each.title, each.title) for each in panels])
        self._arrange()

    def _arrange(self, _: object = None) -> None:
        panel = self.panels[self.condition.currentIndex()] if self.panels else None
        offered = panel.series if panel else []
        shown = [each for each in offered if each.dynamics and each.dynamics.games]
        if len(shown) != len(self.columns):
            clear(self.strip)
            self.columns = [_Column(self.rasters) for _ in shown]
            for own in self.columns:
                own.opened.connect(self.opened)
                self.strip.addWidget(own, 1)
        patterns = {name: pattern_label(name) for name in (patterns_of(panel) if panel else ())}
        orders = {"": "Number"} | patterns | {"holds_from": "Norm holds from"} | OTHER_ORDERS
        self.order.offer([(text, key) for key, text in orders.items()])
        for own, series in zip(self.columns, shown, strict=True):
            own.show_series(series, str(self.order.value))
        summarised = " Of 2016, only summaries are included." * (len(shown) < len(offered))
        self.note.say(f"{HOW}{summarised}", HOW, "Click a game.")
