"""The difference in every measure between two conditions or two sets of games."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPaintEvent, QPen

from vod_engine.design import Contrast, contrast
from vod_engine.design.contrasts import Difference
from vod_engine.games.catalogue import measure_title
from vod_engine.studies.study import Study
from vodgui.core.commands import Commands
from vodgui.core.document import Document
from vodgui.core.exports import Export, Kind, figure_export, table_export
from vodgui.core.theme import theme
from vodgui.core.worker import Job
from vodgui.views.compare.question import QuestionPage
from vodgui.widgets.basics import card, column, em
from vodgui.widgets.plot import copyable
from vodgui.widgets.table import Table, number


class _Differences(Table):
    """Draws each interval in the room to the right of its figures."""

    def __init__(self) -> None:
        super().__init__("Contrasts")
        self.rows: list[Difference] = []
        self.horizontalHeader().setStretchLastSection(True)

    def _fit_columns(self) -> None:
        super()._fit_columns()
        for place in range(1, self.source.columnCount() - 2):
            self.setColumnWidth(place, min(self.columnWidth(place), em(self, 4.5)))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        last = self.source.columnCount() - 1
        if not self.rows or (half := self.columnWidth(last) / 2 - 10) < em(self):
            return
        ends = np.array([(row.low, row.difference, row.high) for row in self.rows])
        zero = self.columnViewportPosition(last) + self.columnWidth(last) / 2
        places = zero + half * ends / (np.nanmax(abs(ends), initial=0) or 1)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("faint"))
            painter.drawLine(QPointF(zero, 0), QPointF(zero, self.viewport().height()))
            for place, (row, (low, middle, high)) in enumerate(zip(self.rows, places, strict=True)):
                y = self.rowViewportPosition(place) + self.rowHeight(place) / 2
                clear = row.low > 0 or row.high < 0
                painter.setPen(QPen(theme.colour("accent" if clear else "muted"), 1.5))
                painter.setBrush(theme.colour("accent" if clear else "card"))
                if not np.isnan(low):
                    painter.drawLine(QPointF(low, y), QPointF(high, y))
                if not np.isnan(middle):
                    painter.drawEllipse(QPointF(middle, y), 3, 3)


class ContrastPage(QuestionPage):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__(document, commands, of_one_measure=False)
        self.table = _Differences()
        picture = card(self.controls, (self.table, 1), self.note)
        self.setLayout(column(copyable(picture, "Contrast")))

    def answer(self, job: Job, study: Study) -> Contrast:
        return contrast(study, progress=job.progress)

    def show_answer(self, answer: Contrast | None) -> None:
        rows = self.table.rows = answer.rows if answer else []
        columns: dict[str, list[object]] = {
            "Measure": [measure_title(row.measure) for row in rows],
            "A": [row.mean_a for row in rows],
            "B": [row.mean_b for row in rows],
            "B − A": [row.difference for row in rows],
            "95% interval": [
                f"{number(row.low)} to {number(row.high)}" if row.p >= 0 else "–" for row in rows
            ],
            "": [""] * len(rows),
        }
        self.table.show_columns(columns)
        if answer and answer.notes:
            self.note.setText(" ".join(answer.notes))
        elif rows:
            self.note.setText(
                f"Means of {rows[0].games_a:,} and {rows[0].games_b:,} games, in per cent, or for "
                f"payoffs in points a round. Intervals by {rows[0].test}. Full dots differ from 0."
            )

    def export(self, kind: Kind) -> Export | None:
        if (study := self.asked) is None:
            return None

        def draw(job: Job) -> object:
            from vod_engine.design.figures import contrast_figure

            return contrast_figure(self.answer(job, study))

        return {
            Kind.SHOWN_TABLE: table_export(lambda job: self.answer(job, study).table, "contrasts"),
            Kind.FIGURE: figure_export("contrasts", draw),
        }.get(kind)
