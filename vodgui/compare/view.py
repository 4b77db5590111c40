"""The setting's LNI and fit against the humans', with pinned settings beside it."""

from functools import partial

from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QWidget

from vod_engine.bars import legend_entries, run_panels
from vod_engine.errors import InputError
from vod_engine.game import Condition, Game
from vod_engine.palette import SERIES, series_colour
from vod_engine.presets import describe
from vod_engine.runs import run
from vod_engine.setting import Setting
from vod_engine.study import Study
from vodgui.commands import Commands
from vodgui.compare import tables
from vodgui.compare.comparison import Comparison
from vodgui.compare.fitter import Fitter
from vodgui.compare.luck import LuckChart
from vodgui.document import Document
from vodgui.exports import Export, figure_export, shown_table_export
from vodgui.games.tabs import GameTabs
from vodgui.panel.panel import LOCKED
from vodgui.panel.run_fields import RunFields
from vodgui.theme import theme
from vodgui.view import View
from vodgui.widgets.basics import (
    STRETCH,
    Button,
    ProgressBar,
    card,
    clear,
    column,
    em,
    framed,
    label,
    row,
    scrolled,
    tip,
)
from vodgui.widgets.lni_bars import LniBars, panel_columns
from vodgui.widgets.plot import Legend, copyable
from vodgui.widgets.table import Table

MAX_PINS = len(SERIES) - 1


def titles(study: Study) -> list[str]:
    pins = (f"Pin {number}: {describe(each)}" for number, each in enumerate(study.pinned, 1))
    return [study.title, *pins]


class CompareView(View):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.document = document
        self.comparison = Comparison(self, document)
        self.run_fields = RunFields(document)
        self.restore = Button("Use the 2016 figures", self._restore_target)
        self.pin_button = Button("Pin", commands["pin"].trigger, "pin")
        self.pin_button.setToolTip("Keep this setting on show while you try others")
        self.fit_button = Button("Fit…", commands["fit"].trigger, "target", primary=True)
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
        fit = card((self.fit_table, 3), self.luck_text, (self.luck_chart, 1))
        fit.setFixedWidth(em(self, 20))
        copyable(fit, "Fit")
        self.pins, self.pins_shown = row(), self.document.study.pinned[:0]
        self.pins_table = Table("Pinned settings")
        own = {"LNI table": lambda: card(self.lni_table), "Pins": self._pins_page}
        self.details: GameTabs = GameTabs(own)
        self.details.page("Pins")
        self.details.opened.connect(self._open_game)
        upper = row((self.main_picture, 1), fit)
        self.setLayout(column(controls, (upper, 1), (self.details, 1), margin=10))
        self.fitter: Fitter | None = None
        self.comparison.scored.connect(self._show_runs)
        self.comparison.detailed.connect(lambda: self.details.show_games(self.comparison.sets))
        self.comparison.luck_found.connect(self._show_luck)
        document.changed.connect(self._show_study)
        self._show_study()

    def _pins_page(self) -> QWidget:
        strip = scrolled(framed(self.pins), sideways=True)
        strip.setFixedHeight(em(self, 2.4))
        return card((self.pins_table, 1), strip)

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
            self.details.select("Pins")

    def _unpin(self, setting: Setting) -> None:
        self.document.edit(
            "unpin", lambda s: s.replace(pinned=tuple(p for p in s.pinned if p != setting))
        )

    def _use(self, setting: Setting) -> None:
        def change(study: Study) -> Study:
            if study.people:
                raise InputError(LOCKED)
            return study.with_setting(setting)

        self.document.edit("change of setting", change)

    def open_fitter(self) -> None:
        self.fitter = self.fitter or Fitter(self, self.document)
        self.fitter.show()
        self.fitter.raise_()

    def _open_game(self, game: Game, condition: Condition) -> None:
        changes = {"condition": condition.name, "game": int(game.label), "people": (), "forks": ()}
        if self.document.edit("change of game", lambda study: study.replace(**changes)):
            self.wants_game.emit(None, condition, "")

    def _show_study(self) -> None:
        study = self.document.study
        self.restore.setVisible(study.data is not None)
        if study.pinned != self.pins_shown or not self.pins.count():
            self.pins_shown = study.pinned
            clear(self.pins)
            for number, setting in enumerate(study.pinned, 1):
                use = Button(f"Use pin {number}", partial(self._use, setting))
                swatch = QPixmap(10, 10)
                swatch.fill(theme.colour(series_colour(number)))
                use.setIcon(QIcon(swatch))
                use.setToolTip(tip(", ".join(f"{name} {value}" for name, value in setting.items)))
                unpin = Button("", partial(self._unpin, setting), "close")
                unpin.setAccessibleName(f"Unpin {number}")
                self.pins.addLayout(row(use, unpin, spacing=2))
            if not study.pinned:
                self.pins.addWidget(
                    label("Press Pin to keep this setting while you try others.", "muted")
                )
            self.pins.addStretch(1)

    def _show_runs(self) -> None:
        runs = self.comparison.runs
        names = titles(runs[0].study.replace(pinned=self.document.study.pinned)) if runs else []
        names = (names + ["Pin"] * len(runs))[: len(runs)]
        panels = run_panels(runs, names)
        self.bars.show_panels(panels)
        self.legend.show_entries(legend_entries(panels))
        self.fit_table.show_columns(
            tables.fit_columns(runs[0]) if runs else {}, {"R²": ".2f", "NRMSE": ".0f"}
        )
        self.lni_table.show_columns(panel_columns(panels))
        self.pins_table.show_columns(tables.pin_columns(runs, names), {"R²": ".2f"})
        self._show_luck()

    def _show_luck(self) -> None:
        luck, runs = self.comparison.luck, self.comparison.runs
        usual = "Lower RMSE is better. The interval is 95%, by bootstrap over games."
        if runs and not runs[0].has_humans:
            usual = "No humans played these conditions with this many players, so there is no fit."
        elif runs:
            usual = " ".join(runs[0].study.caveats) or usual
        self.luck_text.setText(luck.sentence() if luck else usual)
        self.luck_chart.luck = luck
        self.luck_chart.update()

    def unfinished(self) -> str:
        return "A fit is still running." if self.fitter and self.fitter.worker.busy else ""

    def export(self, kind: str) -> Export | None:
        study = self.document.study
        if kind == "table":
            if self.comparison.behind:
                raise InputError("The table is still being worked out. Export it once it shows.")
            return shown_table_export(panel_columns(self.bars.panels))
        if kind != "figure":
            return None
        return figure_export(
            "lni",
            lambda figures, job: figures.lni_figure(
                [
                    run(each, progress=job.progress)
                    for each in (study, *map(study.with_setting, study.pinned))
                ],
                titles(study),
            ),
        )
