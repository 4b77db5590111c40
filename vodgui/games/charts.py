"""How games differ, how patterns grow round by round, and how norms hold."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLabel, QWidget

from vod_engine.dynamics import NORM_ROUNDS, Dynamics
from vod_engine.lanes import Lanes
from vod_engine.measures import compared_names, lane_names
from vod_engine.palette import pattern_colour
from vod_engine.patterns import label as pattern_label
from vodgui.theme import theme
from vodgui.widgets.basics import card, clear, column, em, framed, label, row, scrolled, squeezable
from vodgui.widgets.plot import CENTRE, RIGHT, Canvas, Legend, Plot, copyable, sized, write
from vodgui.widgets.table import Table

BINS = 20
MAX_POINTS = 500


def paint_histogram(painter: QPainter, box: QRectF, counts: Lanes, colour: str) -> None:
    width = box.width() / len(counts)
    painter.fillRect(QRectF(box.left(), box.bottom(), box.width(), 1), theme.colour("border"))
    for place in np.flatnonzero(counts).tolist():
        height = max(box.height() * counts[place] / counts.max(), 1)
        bar = QRectF(box.left() + place * width, box.bottom() - height, max(width - 1, 1), height)
        painter.fillRect(bar, theme.colour(colour))


class _Histograms(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.sets: Sequence[Dynamics] = ()

    def minimumSizeHint(self) -> QSize:
        rows = max((len(compared_names(each.condition.players)) for each in self.sets), default=4)
        return QSize(em(self, 6 + 11 * len(self.sets)), em(self, 2.4 + 1.7 * rows))

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if not self.sets:
            return
        line, names = em(self), compared_names(max(each.condition.players for each in self.sets))
        grid = box.adjusted(line * 5.6, line * 1.3, 0, -line * 1.1)
        width, height = grid.width() / len(self.sets), grid.height() / len(names)
        for place, name in enumerate(names):
            write(
                painter,
                QRectF(0, grid.top() + place * height, grid.left(), height),
                pattern_label(name),
            )
        for number, each in enumerate(self.sets):
            left, inner = grid.left() + number * width, width - line * 4.6
            painter.setFont(sized(self.font(), bold=True))
            write(painter, QRectF(left, 0, inner, line), each.condition.name, "ink", CENTRE)
            painter.setFont(sized(self.font(), 0.88))
            axis = QRectF(left, grid.bottom() + 2, inner, line)
            write(painter, axis, "0%", "muted")
            write(painter, axis, "100%", "muted", RIGHT)
            for place, name in enumerate(names):
                values = each.by_game.get(name, np.array([]))
                if len(values := values[~np.isnan(values)]):
                    cell = QRectF(left, grid.top() + place * height + 5, inner, height - 6)
                    counts = np.histogram(values, BINS, (0, 100))[0]
                    paint_histogram(painter, cell, counts, pattern_colour(name))
                    beside = QRectF(cell.right() + 6, cell.top(), line * 4.2, cell.height())
                    spread = f" ± {values.std(ddof=1):.0f}" if len(values) > 1 else ""
                    write(painter, beside, f"{values.mean():.0f}{spread}", "muted")


class Spread(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.histograms = _Histograms()
        note = label("How many games have each LNI, with their mean ± SD.", "muted")
        picture = card(note, (scrolled(self.histograms, sideways=True), 1))
        self.setLayout(column(copyable(picture, "Spread over games")))

    def show_games(self, sets: Sequence[Dynamics]) -> None:
        self.histograms.sets = sets
        self.histograms.updateGeometry()
        self.histograms.update()


def _stretches(by_round: Lanes) -> tuple[Lanes, Lanes]:
    """The middle round and the mean of each of at most MAX_POINTS stretches."""
    length = by_round.shape[1]
    firsts = np.arange(0, length, length // MAX_POINTS + 1)
    sizes = np.diff(firsts, append=length)
    return firsts + (sizes + 1) / 2, np.add.reduceat(by_round, firsts, axis=1) / sizes


class ByRound(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plots: list[tuple[QLabel, Plot]] = []
        self.strip, self.legend = row(), Legend()
        note = label("Per cent of games in each pattern, by round.", "muted")
        picture = card(
            row(note, (self.legend, 1), spacing=20),
            (scrolled(framed(self.strip), sideways=True), 1),
        )
        self.setLayout(column(copyable(picture, "Pattern share by round")))

    def show_games(self, sets: Sequence[Dynamics]) -> None:
        if len(sets) != len(self.plots):
            clear(self.strip)
            self.plots = [(squeezable(label(style="heading")), Plot().with_grid()) for _ in sets]
            for title, plot in self.plots:
                plot.setMinimumWidth(em(self, 10))
                title.setAlignment(CENTRE)
                self.strip.addLayout(column(title, (plot, 1), spacing=0))
        drawn: dict[str, str] = {}
        for each, (title, plot) in zip(sets, self.plots, strict=True):
            title.setText(each.condition.name)
            rounds, means = _stretches(each.by_round)
            lanes = zip(lane_names(each.condition.players), means, strict=True)
            lines = {name: shares for name, shares in lanes if name != "other_optimum"}
            plot.show_lines(rounds, [(y, pattern_colour(name)) for name, y in lines.items()], 2)
            plot.setRange(xRange=(0, each.by_round.shape[1]), yRange=(0, 100), padding=0)
            drawn |= {pattern_label(name): pattern_colour(name) for name in lines}
        self.legend.show_entries(list(drawn.items()))


class Norms(QWidget):
    COLUMNS = {  # noqa: RUF012
        "formed": "Games with a norm (%)",
        "holds_from": "Holds from round",
        "breaks": "Breaks a game",
        "efficiency": "Efficiency (%)",
        "inequality": "Inequality",
    }

    def __init__(self) -> None:
        super().__init__()
        self.table = Table("Norms by condition")
        note = label(
            f"A norm is a pattern that lasts at least {NORM_ROUNDS} rounds on end. It holds from "
            "the median round in which a game's first one starts, and breaks when one ends before "
            "the game does. Efficiency is the share of rounds with exactly one volunteer. "
            "Inequality is the Gini coefficient of total payoffs: 0 when all earn the same.",
            "muted",
            wrap=True,
        )
        self.setLayout(column(card((self.table, 1), note)))

    def show_games(self, sets: Sequence[Dynamics]) -> None:
        rows = [each.summary() for each in sets]
        columns = {title: [each[key] for each in rows] for key, title in self.COLUMNS.items()}
        forms = {"Holds from round": ".0f", "Breaks a game": ".2f", "Inequality": ".3f"}
        names = {"Condition": [each.condition.name for each in sets]}
        self.table.show_columns(
            names | {"Games": [len(each.games) for each in sets]} | columns, forms
        )
