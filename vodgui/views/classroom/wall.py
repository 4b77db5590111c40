"""Every group's raster at once, as large as fits, and covered until the teacher reveals it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QRectF, QSize, QStringListModel, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from vod_engine.classroom.groups import LEARNER
from vod_engine.classroom.plan import Plan
from vod_engine.classroom.results import Screen, group_game
from vod_engine.comparison.palette import STRONG, pattern_colour
from vod_engine.games.game import PERSON, Game
from vod_engine.games.timeline import Timeline
from vod_engine.rules.patterns import label as pattern_label
from vod_engine.rules.patterns import pattern_names
from vodgui.core.theme import theme
from vodgui.core.worker import Job, Worker
from vodgui.widgets.basics import em
from vodgui.widgets.plot import CENTRE, RIGHT, Legend, copyable, pill, sized, write
from vodgui.widgets.raster import paint_raster
from vodgui.widgets.table import Index

SHAPE = 3.2
"""The width that suits a tile, for each unit of its height."""
SPAN_STEP = 12
Drawing = tuple[str, int, int, int]
"""What a raster's picture was made from: the choices, the rounds across it, and its size."""


class _Tile(QStyledItemDelegate):
    def __init__(self, wall: "Wall") -> None:
        super().__init__(wall)
        self.wall = wall

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self.wall.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        wall, line = self.wall, em(self.wall)
        group, box = wall.groups[index.row()], QRectF(option.rect).adjusted(3, 3, -3, -3)
        pointed = option.state & (
            QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus
        )
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pill(painter, box, theme.colour("wash" if pointed and wall.clickable else "window"), 6)
        box.adjust(8, 3, -8, -6)
        heading = QRectF(box.left(), box.top(), box.width(), line)
        body, progress = box.adjusted(0, line, 0, 0), wall.progress(group)
        if wall.covered:
            write(painter, heading, f"Group {group['number']}", "muted")
            painter.setFont(sized(wall.font(), min(body.height() / line * 0.6, 2.2), bold=True))
            write(painter, body, progress, "accent" if group["over"] else "ink", CENTRE)
        else:
            painter.setFont(sized(wall.font(), 0.9))
            taken = painter.fontMetrics().horizontalAdvance(progress) + 6
            write(painter, heading.adjusted(0, 0, -taken, 0), index.data())
            write(painter, heading, progress, "muted", RIGHT)
            if image := wall.picture(group, body.size().toSize()):
                painter.drawImage(body, image)
        painter.restore()


class Wall(QListView):
    opened = Signal(int)
    """A group's number."""

    def __init__(self, *, clickable: bool = False) -> None:
        super().__init__(uniformItemSizes=True, isWrapping=True, flow=QListView.Flow.LeftToRight)
        self.clickable, self.covered = clickable, not clickable
        self.groups: Sequence[Screen] = ()
        self.plan: Plan | None = None
        self.span = SPAN_STEP
        self.titles, self.key = QStringListModel(), Legend()
        self.pictures: dict[int, tuple[Drawing, QImage]] = {}
        self.wanted: dict[int, tuple[Drawing, Screen]] = {}
        self.worker = Worker(self, lambda _: None)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._draw_wanted)
        self.setModel(self.titles)
        self.setItemDelegate(_Tile(self))
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        copyable(self, "The groups' games" if clickable else "Wall of groups")
        if clickable:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
            self.clicked.connect(self._open)
            self.activated.connect(self._open)
        theme.changed.connect(self._forget)

    def show_groups(self, screen: Screen) -> None:
        groups, plan = screen["groups"], Plan.read(screen["plan"])
        if (groups, plan) == (self.groups, self.plan):
            return
        self.groups, self.plan = groups, plan
        longest = max((len(group["choices"]) // plan.players for group in groups), default=0)
        self.span = max(plan.rounds, longest)
        if plan.hidden_end and not self.clickable:  # or the room left would give the end away
            self.span = (longest // SPAN_STEP + 1) * SPAN_STEP
        titles = [f"{group['number']}. {group['condition']}" for group in groups]
        if titles != self.titles.stringList():
            self.titles.setStringList(titles)
            self._forget()
        self.cover(self.covered)

    def cover(self, covered: bool) -> None:
        self.covered = covered
        patterns = pattern_names(self.plan.players) if self.plan else ()
        entries = [("Volunteered", "ink"), ("Lowest cost", STRONG), ("A learner", "faint")]
        entries += [(pattern_label(name), pattern_colour(name)) for name in patterns]
        # The patterns' names are hints too.
        self.key.show_entries([] if covered else entries)
        self.viewport().update()

    def progress(self, group: Screen) -> str:
        if self.clickable:
            several = self.plan and self.plan.parts > 1
            notes = [f"part {group['part']}"] * bool(several)
            return ", ".join(notes + ["learners"] * (LEARNER in group["members"]))
        played = len(group["choices"]) // len(group["members"])
        return "Finished" if group["over"] else f"Round {played + 1}"

    def picture(self, group: Screen, size: QSize) -> QImage | None:
        """The latest that there is. A worker draws the next, since a wall of them takes long."""
        drawing = group["choices"], self.span, size.width(), size.height()
        had, image = self.pictures.get(group["number"], (None, None))
        if had != drawing and group["choices"] and not size.isEmpty():
            self.wanted[group["number"]] = drawing, group
            self._soon.start()
        return image

    def _draw_wanted(self) -> None:
        if self.worker.busy or not self.plan:
            return
        conditions = {each.name: each for each in self.plan.conditions}
        wanted, self.wanted, sharpness = self.wanted, {}, self.devicePixelRatio()

        def draw(job: Job) -> dict[int, tuple[Drawing, QImage]]:
            found = {}
            for number, (drawing, group) in wanted.items():
                job.check()
                game = group_game(group, conditions[group["condition"]])
                found[number] = drawing, _raster(game, *drawing[1:], sharpness)
            return found

        self.worker.submit(draw, self._keep)

    def _keep(self, pictures: dict[int, Any]) -> None:
        self.pictures |= pictures
        self.wanted = {}
        self.viewport().update()

    def _forget(self) -> None:
        self.worker.cancel()
        self.pictures, self.wanted = {}, {}
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        super().resizeEvent(event)

    def _arrange(self) -> None:
        """The columns that make the tiles largest. Past a readable size, the wall scrolls."""
        count, players = max(len(self.groups), 1), self.plan.players if self.plan else 3
        width, height = self.width() - 14, self.height() - 4

        def size(columns: int) -> float:
            return min(width / columns / SHAPE, height / math.ceil(count / columns))

        columns = max(range(1, max(width // em(self, 9.5), 1) + 1), key=size)
        lowest = em(self, 2.2 + 0.45 * players)
        fitting = min(height // math.ceil(count / columns), em(self, 3 + 2 * players))
        self.setGridSize(QSize(max(width // columns, 1), max(fitting, lowest)))

    def _open(self, index: QModelIndex) -> None:
        self.opened.emit(self.groups[index.row()]["number"])


def _raster(game: Game, span: int, width: int, height: int, sharpness: float) -> QImage:
    image = QImage(QSize(width, height) * sharpness, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(sharpness)
    image.fill(Qt.GlobalColor.transparent)
    step, line = width / span, height / game.players
    with QPainter(image) as painter:
        box = QRectF(0, 0, width, height)
        paint_raster(painter, box, Timeline(game), (0, span), game.rounds, bands=False)
        for now, seat in np.argwhere(game.by != PERSON).tolist():
            cell = QRectF(round(now * step), seat * line, 0, line)
            cell.setRight(round((now + 1) * step))
            painter.fillRect(cell, theme.colour("window", 0.65))
    return image
