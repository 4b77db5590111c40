"""The setting's LNI and fit, beside the 2016 experiment, the study's sets of games and its pins."""

from vod_engine.base.errors import InputError
from vod_engine.comparison.panels import (
    Panel,
    compared_studies,
    compared_titles,
    legend_entries,
    study_panels,
)
from vod_engine.comparison.series import Series
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import Game
from vod_engine.simulation.runs import run
from vod_engine.studies.study import Study
from vodgui.core.commands import Command, Commands
from vodgui.core.document import Document
from vodgui.core.exports import Export, Kind, panels_export, shown_table_export
from vodgui.core.worker import Job
from vodgui.games.bars import LniBars, panel_columns
from vodgui.games.tabs import GameTabs
from vodgui.panel.run_fields import RunFields
from vodgui.views.compare import tables
from vodgui.views.compare.choices import Choices
from vodgui.views.compare.comparison import Comparison
from vodgui.views.compare.contrast import ContrastPage
from vodgui.views.compare.fitter import Fitter
from vodgui.views.compare.luck import LuckChart
from vodgui.views.compare.power import PowerPage
from vodgui.views.compare.question import QuestionPage
from vodgui.views.compare.shelf import Shelf
from vodgui.views.view import View
from vodgui.widgets.basics import (
    STRETCH,
    Button,
    ProgressBar,
    card,
    column,
    em,
    label,
    row,
    scrolled,
)
from vodgui.widgets.plot import Legend, copyable
from vodgui.widgets.table import Table

KEPT = "Pins and sets"
MAX_PINS = 7


class CompareView(View):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.document = document
        self.comparison = Comparison(self, document)
        self.run_fields = RunFields(document)
        self.restore = Button("Fit to 2016", self._restore_target)
        self.pin_button = Button("Pin", commands[Command.PIN].trigger, "pin")
        self.pin_button.setToolTip("Keep this setting on show while you try others")
        self.fit_button = Button("Fit…", commands[Command.FIT].trigger, "target", primary=True)
        self.fit_button.setToolTip("Search for the parameters that best match the humans")
        progress = ProgressBar("Progress of the run", self.comparison.worker)
        controls = row(
            self.run_fields, self.restore, STRETCH, progress, self.pin_button, self.fit_button
        )
        self.bars, self.legend = LniBars(), Legend()
        self.main_picture = card((scrolled(self.bars, sideways=True), 1), self.legend)
        copyable(self.main_picture, "LNI of the model and the humans")
        self.fit_table, self.lni_table = Table("Fit by condition"), Table("LNI", left=2)
        self.luck_text, self.luck_chart = label(style="muted", wrap=True), LuckChart()
        self.fit_card = fit = card((self.fit_table, 3), self.luck_text, (self.luck_chart, 1))
        fit.setFixedWidth(em(self, 20))
        copyable(fit, "Fit")
        self.pins_table = Table("Pinned settings")
        own = {
            "LNI table": lambda: card(self.lni_table),
            "Contrast": lambda: ContrastPage(document, commands),
            "Power": lambda: PowerPage(document, commands),
            "Choices": lambda: Choices(document),
            KEPT: lambda: card((self.pins_table, 1), Shelf(document)),
        }
        self.details: GameTabs = GameTabs(own)
        self.details.page(KEPT)
        self.details.opened.connect(self._open_game)
        upper = row((self.main_picture, 1), fit)
        self.setLayout(column(controls, (upper, 1), (self.details, 1), margin=10))
        self.fitter: Fitter | None = None
        self.comparison.scored.connect(self._show_runs)
        self.comparison.detailed.connect(lambda: self.details.show_panels(self.comparison.panels))
        self.comparison.luck_found.connect(self._show_luck)
        document.changed.connect(self._show_study)
        self._show_study()

    def present(self, presenting: bool) -> None:
        self.fit_card.setFixedWidth(em(self, 20))

    def entered(self) -> None:
        self.comparison.set_active(True)

    def left(self) -> None:
        self.comparison.set_active(False)

    def _restore_target(self) -> None:
        self.document.edit("change of target", lambda study: study.with_data(None))

    def pin(self) -> None:
        def change(study: Study) -> Study:
            if study.setting is None:
                raise InputError("Only a setting that all players share can be pinned.")
            if len(study.pinned) >= MAX_PINS:
                raise InputError(f"At most {MAX_PINS} settings can be pinned. Unpin one first.")
            return study.replace(pinned=tuple(dict.fromkeys((*study.pinned, study.setting))))

        if self.document.edit("pin", change):
            self.details.select(KEPT)

    def open_fitter(self) -> None:
        self.fitter = self.fitter or Fitter(self, self.document)
        self.fitter.show()
        self.fitter.raise_()

    def _open_game(self, series: Series, game: Game) -> None:
        source, condition = series.source, series.condition
        if isinstance(source, Dataset):
            self.wants_game.emit(source.only(game, condition))
        elif source:
            changes = {"condition": condition.name, "game": game.label, "people": (), "forks": ()}
            if self.document.edit(
                "change of game", lambda s: s.replace(seats=source.seats, **changes)
            ):
                self.wants_game.emit(None)

    def _show_study(self) -> None:
        self.restore.setVisible(self.document.study.data is not None)

    def _show_runs(self) -> None:
        study, runs, panels = self.comparison.study, self.comparison.runs, self.comparison.panels
        self.bars.show_panels(panels)
        self.legend.show_entries(legend_entries(panels))
        self.fit_table.show_columns(
            tables.fit_columns(runs[0]) if runs else {}, {"R²": ".2f", "NRMSE": ".0f"}
        )
        self.lni_table.show_columns(panel_columns(panels))
        self.pins_table.show_columns(
            tables.pin_columns(study, runs) if study else {}, {"R²": ".2f"}
        )
        self._show_luck()

    def _show_luck(self) -> None:
        luck, runs = self.comparison.luck, self.comparison.runs
        usual = "Lower RMSE is better. The interval is 95%, by bootstrap."
        if runs and not runs[0].has_humans:
            usual = "No humans played these conditions with this many players, so there is no fit."
            usual = " ".join(runs[0].study.caveats) or usual
        elif runs:
            study = runs[0].study
            usual = " ".join(study.caveats) or f"Against {study.target.name}. {usual}"
        self.luck_text.setText(luck.sentence() if luck else usual)
        self.luck_chart.luck = luck
        self.luck_chart.update()

    def unfinished(self) -> str:
        return self.fitter.unfinished() if self.fitter else ""

    def export(self, kind: Kind) -> Export | None:
        study, page = self.document.study, self.details.current()
        if isinstance(page, QuestionPage) and (own := page.export(kind)):
            return own
        if kind is Kind.SHOWN_TABLE:
            if self.comparison.behind:
                raise InputError("The table is still being worked out. Export it once it shows.")
            return shown_table_export(panel_columns(self.bars.panels))

        def panels(job: Job) -> list[Panel]:
            runs = [run(each, progress=job.progress) for each in compared_studies(study)]
            return study_panels(study, runs, compared_titles(study))

        return panels_export(panels) if kind is Kind.FIGURE else None
