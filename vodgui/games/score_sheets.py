"""Score sheets to print, a page for each group, for a class with no network."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QFont, QPageLayout, QPageSize, QPainter, QPdfWriter, QPen

from vod_engine.base.files import replacing
from vod_engine.games.condition import Condition
from vodgui.widgets.plot import CENTRE

ROUNDS_A_PAGE, LINE = 30, 19
WRAPPED = Qt.TextFlag.TextWordWrap.value


def write_score_sheets(conditions: Sequence[Condition], rounds: int, path: Path) -> None:
    """A PDF with the sheets of groups that play these conditions, numbered from 1."""
    with replacing(path) as draft:
        draft.touch()  # Qt would fail silently where it cannot write
        writer = QPdfWriter(str(draft))
        writer.setTitle("Score sheets")
        writer.setResolution(72)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF(16, 16, 16, 16), QPageLayout.Unit.Millimeter)
        with QPainter(writer) as painter:
            for number, condition in enumerate(conditions, 1):
                for first in range(1, rounds + 1, ROUNDS_A_PAGE):
                    if (number, first) != (1, 1):
                        writer.newPage()
                    own = range(first, min(first + ROUNDS_A_PAGE, rounds + 1))
                    _page(painter, writer.width(), number, condition, own)
        del writer  # Windows cannot rename a file that is open


def _page(painter: QPainter, width: int, number: int, condition: Condition, rounds: range) -> None:
    def set_font(size: float, *, bold: bool = False) -> None:
        font = painter.font()
        font.setPointSizeF(size)
        font.setWeight(QFont.Weight.Bold if bold else QFont.Weight.Normal)
        painter.setFont(font)

    painter.setPen(QPen(Qt.GlobalColor.black, 0.5))
    set_font(16, bold=True)
    painter.drawText(QRectF(0, 0, width, 26), f"Group {number}: {condition.name}")
    rules = (
        "Take a player's number each, and do not talk. Each round, all show a hand at once: open "
        f"to volunteer, a fist to hold back. {condition.rules} Write down the volunteers' "
        "numbers, or 0 for nobody, and then the points."
    )
    treatment = replace(condition, several="all-pay", part=0).sentences
    rules += "".join(f" {sentence}." for sentence in treatment)
    set_font(10 if len(rules) < 400 else 8 if len(rules) < 750 else 6)
    painter.drawText(QRectF(0, 30, width, 72), WRAPPED, rules)
    short = condition.players > 6
    set_font(7 if short else 10)
    players = [
        f"{'' if short else 'Player '}{seat}\ncost {cost:g}"
        for seat, cost in enumerate(condition.costs, 1)
    ]
    widths = [45, 110, *[(width - 156) / len(players)] * len(players)]
    blanks = [""] * (len(players) + 1)
    lines = [["Round", "Who volunteered", *players], *([str(now), *blanks] for now in rounds)]
    top = 104.0
    for place, texts in enumerate([*lines, ["Total", *blanks]]):
        left, height = 0.0, LINE * (1 if place else 1.8)
        for text, own in zip(texts, widths, strict=True):
            painter.drawRect(cell := QRectF(left, top, own, height))
            painter.drawText(cell, CENTRE, text)
            left += own
        top += height
