"""How many groups an experiment needs, according to several models and any pilot games."""

import numpy as np

from vod_engine.comparison.palette import series_colour
from vod_engine.design import Power, power
from vod_engine.design.curves import TICKS, WANTED, rival_studies
from vod_engine.studies.study import Study
from vodgui.core import warm_up
from vodgui.core.commands import Commands
from vodgui.core.document import Document
from vodgui.core.exports import Export, Kind, figure_export, table_export
from vodgui.core.worker import Job
from vodgui.views.compare.question import QuestionPage
from vodgui.widgets.basics import card, column, row
from vodgui.widgets.plot import Plot, copyable
from vodgui.widgets.table import Keyed, Table

HOW = (
    "The share of simulated experiments in which a t-test at 5% tells A from B, by groups a "
    "condition. Pin settings to see those in place of the usual models."
)


class PowerPage(QuestionPage):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__(document, commands, of_one_measure=True)
        self.plot, self.table = Plot().with_grid(), Table("Groups needed")
        self.plot.getAxis("bottom").setTicks([[(np.log10(n), f"{n:,}") for n in TICKS]])
        self.plot.getAxis("left").setTicks([[(p, f"{p:.0%}") for p in (0, 0.2, 0.4, 0.6, 0.8, 1)]])
        self.plot.setRange(
            xRange=np.log10([TICKS[0] * 0.9, TICKS[-1] * 1.3]), yRange=(0, 1.07), padding=0
        )
        picture = card(self.controls, (row((self.plot, 1), (self.table, 1)), 1), self.note)
        self.setLayout(column(copyable(picture, "Power")))

    def answer(self, job: Job, study: Study) -> Power:
        for rival in rival_studies(study).values():
            warm_up.wait(job, rival)
        return power(study, progress=job.progress)

    def show_answer(self, answer: Power | None) -> None:
        curves = answer.curves if answer else []
        x, colours = (
            np.log10(answer.groups if answer else TICKS),
            map(series_colour, range(len(curves))),
        )
        keys = [Keyed(each.title, colour) for each, colour in zip(curves, colours, strict=True)]
        lines = [(x, each.power, key.colour) for each, key in zip(curves, keys, strict=True)]
        self.plot.show_lines([(x, np.full(len(x), WANTED), "faint"), *lines], 2)
        columns: dict[str, list[object]] = {
            "According to": list(keys),
            "A": [each.means[0] for each in curves],
            "B": [each.means[1] for each in curves],
            "Groups for 80%": [str(each.needed or f"over {TICKS[-1]:,}") for each in curves],
        }
        self.table.show_columns(columns)
        self.note.setText(" ".join(answer.notes[:2] or [HOW]) if answer else "")

    def export(self, kind: Kind) -> Export | None:
        if (study := self.asked) is None:
            return None

        def draw(job: Job) -> object:
            from vod_engine.design.figures import power_figure

            return power_figure(self.answer(job, study))

        return {
            Kind.SHOWN_TABLE: table_export(lambda job: self.answer(job, study).table, "power"),
            Kind.FIGURE: figure_export("power", draw),
        }.get(kind)
