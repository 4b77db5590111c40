"""Every game as a small raster. A click opens it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QRectF, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from vod_engine.dynamics import Dynamics
from vod_engine.measures import compared_names
from vod_engine.patterns import label as pattern_label
from vodgui.games.rasters import Rasters
from vodgui.theme import theme
from vodgui.widgets.basics import Choice, card, column, em, label, row, squeezable
from vodgui.widgets.plot import RIGHT, copyable, pill, sized, write
from vodgui.widgets.table import DISPLAY, Index, number

OTHER_ORDERS = {"efficiency": "Efficiency", "breaks": "Breaks", "inequality": "Inequality"}


class _Games(QStringListModel):
    """Its rows are blanks that Qt counts itself, as it does so once for each of them."""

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
        players = self.games.shown.condition.players if self.games.shown else 3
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


class Gallery(QWidget):
    opened = Signal(object, object)
    """A game and its condition."""

    def __init__(self) -> None:
        super().__init__()
        self.sets: Sequence[Dynamics] = ()
        self.games, self.rasters = _Games(), Rasters(self)
        self.condition = Choice("Gallery condition", self._arrange).fitted()
        self.order = Choice("Sort by", self._arrange).fitted()
        self.count = squeezable(label(style="muted"))
        self.list = QListView(
            uniformItemSizes=True, isWrapping=True, flow=QListView.Flow.LeftToRight
        )
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.list.setModel(self.games)
        self.list.setItemDelegate(_Thumbnail(self.list, self.games, self.rasters))
        self.rasters.drawn.connect(self.list.viewport().update)
        self.list.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.list.clicked.connect(self._open)
        self.list.activated.connect(self._open)
        copyable(self.list, "Gallery of games")
        controls = row(self.condition, label("Sort by"), self.order, (self.count, 1))
        self.setLayout(column(card(controls, (self.list, 1), margin=8)))

    def show_games(self, sets: Sequence[Dynamics]) -> None:
        self.sets = sets
        self.rasters.forget()
        self.condition.offer([(each.condition.name, each.condition.name) for each in sets])
        self._arrange()

    def _arrange(self, _: object = None) -> None:
        games = self.games
        games.setStringList([])
        games.shown = shown = self.sets[self.condition.currentIndex()] if self.sets else None
        games.order = []
        if shown:
            orders = {name: pattern_label(name) for name in compared_names(shown.condition.players)}
            orders = {"": "Number"} | orders | {"holds_from": "Norm holds from"} | OTHER_ORDERS
            self.order.offer([(text, key) for key, text in orders.items()])
            games.key = key = str(self.order.value)
            values = shown.by_game[key] if key else -np.arange(len(shown.games))
            games.order = np.argsort(
                values if key == "holds_from" else -values, kind="stable"
            ).tolist()
        games.setStringList([""] * len(games.order))
        self.count.setText(f"{len(games.order):,} games. Click one to step through it.")

    def _open(self, index: QModelIndex) -> None:
        if shown := self.games.shown:
            self.opened.emit(shown.games[self.games.order[index.row()]], shown.condition)
