"""After the games: the class beside 2016 and a model, every group's game, and the scores."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from vod_engine.base.errors import InputError, counted
from vod_engine.classroom.debrief import debrief_panels
from vod_engine.classroom.results import ClassResults
from vod_engine.comparison.panels import Panel, legend_entries
from vod_engine.comparison.series import Series
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import Game
from vod_engine.studies.presets import presets
from vod_engine.studies.study import Study
from vodgui.core import warm_up
from vodgui.core.commands import Command, Commands
from vodgui.core.document import Document
from vodgui.core.exports import Export, Kind, panels_export, shown_table_export, table_export
from vodgui.core.worker import Job, Worker
from vodgui.games.bars import LniBars, panel_columns
from vodgui.games.tabs import GameTabs
from vodgui.views.classroom.wall import Wall
from vodgui.widgets.basics import (
    STRETCH,
    Button,
    Choice,
    card,
    column,
    em,
    label,
    row,
    scrolled,
    squeezable,
)
from vodgui.widgets.plot import Legend, copyable
from vodgui.widgets.table import Table


class Debrief(QWidget):
    wants_game = Signal(object)

    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.document, self.commands = document, commands
        self.results: ClassResults | None = None
        self.worker = Worker(self, document.complain)
        self._asked: object = None
        self.model = Choice("Model beside the class", lambda _: self.follow(self.results))
        self.model.setMinimumContentsLength(20)
        self.note = squeezable(label(style="muted", wrap=True))
        self.keep = Button("Keep in this study", self._keep)
        self.fit = Button("Fit a model to this class", self._fit, "target", primary=True)
        export = Button("Export decisions…", commands[Command.EXPORT_ROUNDS].trigger, "export")
        self.bars, self.legend = LniBars(), Legend()
        self.chart = card((scrolled(self.bars, sideways=True), 1), self.legend)
        copyable(self.chart, "LNI of the class, 2016 and a model")
        self.chart.setMinimumHeight(em(self, 10))
        self.wall, self.scores = Wall(clickable=True), Table("Scores")
        self.lni_table = Table("LNI", left=2)
        own = {
            "Groups": lambda: card((self.wall, 1), self.wall.key, self.note, margin=6),
            "Scores": lambda: card(self.scores),
            "LNI table": lambda: card(self.lni_table),
        }
        self.details = GameTabs(own)
        self.details.opened.connect(self._open_game)
        self.wall.opened.connect(self._open_group)
        controls = row(label("Beside"), self.model, STRETCH, self.keep, export, self.fit)
        self.setLayout(column(controls, (self.chart, 1), (self.details, 1)))

    def follow(self, results: ClassResults | None) -> None:
        """Show these results beside the model that is picked."""
        study = self.document.study
        if results is not self.results and results:
            self.wall.show_groups(results.screen)
            self.scores.show_columns(results.scores, {"Points": ",.0f"})
            self.note.setText(_note(results))
            self.fit.setEnabled(bool(results.people.games))
            self._show_panels(())
        self.results = results
        if not (results and results.sets):
            return
        self.model.offer(
            [(f"This study: {study.title}", ""), *((p.label, p.name) for p in presets().values())]
        )
        self.keep.setVisible(any(each.name not in study.colour_of for each in results.sets))
        data, name = results.sets[0], str(self.model.value)
        if self._asked != (asked := (data, name or study.seats, study.seed)):
            self._asked = asked

            def compare(job: Job) -> list[Panel]:
                model = study.with_data(data)
                model = model.with_setting(name) if name else model
                warm_up.wait(job, model)
                return debrief_panels(model, job.progress)

            self.worker.submit(compare, self._show_panels)

    def _show_panels(self, panels: Sequence[Panel]) -> None:
        self.bars.show_panels(panels)
        self.legend.show_entries(legend_entries(panels))
        self.lni_table.show_columns(panel_columns(panels))
        self.details.show_panels(panels)

    def export(self, kind: Kind) -> Export | None:
        from vod_engine import data

        results, panels = self.results, self.bars.panels
        assert results
        if kind in (Kind.FIGURE, Kind.SHOWN_TABLE) and (self.worker.busy or not panels):
            raise InputError("The chart is still being worked out. Export it once it shows.")
        if kind is Kind.FIT:
            raise InputError("A fit is exported from Compare. Fit a model to this class first.")
        return {
            Kind.FIGURE: panels_export(lambda _: panels),
            Kind.SHOWN_TABLE: shown_table_export(panel_columns(panels)),
            Kind.ROUNDS: table_export(lambda _: data.decisions_table(results.whole), "decisions"),
            Kind.GAMES: table_export(lambda _: data.labelled_games_table(results.people)),
            Kind.LNI: table_export(lambda _: data.lni_table(results.people)),
        }.get(kind)

    def _keep(self) -> None:
        if self.results:
            self.document.edit("class's games", self.results.kept_in)

    def _fit(self) -> None:
        results, name = self.results, str(self.model.value)
        assert results

        def change(study: Study) -> Study:
            study = results.kept_in(study).with_data(results.people)
            return study.with_setting(name) if name else study

        if self.document.edit("change of target", change):
            self.commands[Command.FIT].trigger()

    def _open_group(self, number: int) -> None:
        if data := self.results and self.results.group(number):
            self.wants_game.emit(data)

    def _open_game(self, series: Series, game: Game) -> None:
        self.wants_game.emit(Dataset(series.name, (game,), (series.condition,)))


def _note(results: ClassResults) -> str:
    note = "Click a group to step through its game."
    if mixed := len(results.with_learners.games):
        note += f" Learners chose in {counted(mixed, 'group')}. "
        if results.people.games:
            return note + "The chart counts only the rounds that people played alone."
        return note + "No round was played by people alone, so the chart includes the learners."
    return note
