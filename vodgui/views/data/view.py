"""Games from a lab or a class: how they were read, their LNI, and each one's raster."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from vod_engine import data as engine_data
from vod_engine.base.errors import InputError
from vod_engine.comparison.panels import legend_entries
from vod_engine.comparison.series import Series
from vod_engine.data import SUFFIXES, OpenQuestion
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import Game
from vod_engine.studies.study_file import SUFFIXES as OWN_SUFFIXES
from vodgui.core import dialogs
from vodgui.core.commands import Command, Commands
from vodgui.core.document import Document
from vodgui.core.exports import Export, Kind, panels_export, shown_table_export, table_export
from vodgui.games.bars import LniBars, panel_columns
from vodgui.games.tabs import GameTabs
from vodgui.panel.panel import MARGINS
from vodgui.views.data.handed_in import HandedInCard
from vodgui.views.data.importer import Importer
from vodgui.views.data.question import Question
from vodgui.views.data.roles_form import RolesForm
from vodgui.views.data.selection import SelectionBar
from vodgui.views.view import View, ViewName
from vodgui.widgets.basics import (
    STRETCH,
    Button,
    Choice,
    Entry,
    ProgressBar,
    card,
    column,
    em,
    framed,
    label,
    row,
    scrolled,
    squeezable,
)
from vodgui.widgets.plot import CENTRE, Legend, copyable
from vodgui.widgets.table import Table
from vodgui.widgets.tabs import LazyTabs

INVITATION = (
    "CSV, Excel, oTree, z-Tree, Stata and SPSS files all work, with a row for each decision or a "
    "column for each player or round. So do saved studies and students' answers.\n\n"
    "Only the decisions, and the ids that group them, are kept."
)
EXAMPLE = "This example class is invented: the computer played it. Drop your own files here."
ANSWERS = "Answers"
TYPED = "Typed sequence"
FINDINGS, MOST_FINDINGS = ("Found", "Played by", "Left out", "Missing", "Too short"), 4
STRONG_ONLY = "Solitary counts only the strong player, where there is one."
PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 60


class DataView(View):
    uses_panel = False

    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.document = document
        self.importer = importer = Importer(self, document)
        self.roles = RolesForm(importer)
        self.sequence = Entry("Sequence of sole volunteers", self._enter_sequence)
        self.sequence.setPlaceholderText("or type volunteers: 1112312123")
        self.notes = label(style="muted", wrap=True)
        self.use = Button("Use as the target", self._use, "target", primary=True)
        self.use.setToolTip("Let models play as these people did, and fit the models to them")
        sources = row(
            (Button("Open files…", commands[Command.IMPORT].trigger), 1),
            (Button("Paste", commands[Command.PASTE_GAMES].trigger), 1),
        )
        progress = ProgressBar("Progress of the import", importer.worker)
        form = framed(
            column(
                sources,
                self.sequence,
                Button("Type in score sheets…", commands[Command.PAPER].trigger),
                progress,
                self.roles,
                squeezable(self.notes),
                STRETCH,
                margin=12,
            )
        )
        self.side = side = framed(
            column((scrolled(form), 1), row(self.use, margin=12), spacing=0), "panel"
        )
        side.setFixedWidth(em(self, 16) + MARGINS)
        self.sets = Choice("Set of games", importer.pick)
        self.sets.setFixedWidth(em(self, 14))
        self.remove = Button("Remove", self._remove)
        self.remove.setToolTip("Take this set of games out of the study")
        self.counting, self.bars, self.legend = (
            squeezable(label(style="muted", wrap=True)),
            LniBars(),
            Legend(),
        )
        heading = row(self.sets, self.remove, (self.counting, 1))
        self.findings = label(style="muted", wrap=True)
        self.selection = SelectionBar(lambda own: importer.pick(importer.reading.name, own))
        self.main_picture = card(
            heading,
            self.selection,
            self.findings,
            (scrolled(self.bars, sideways=True), 1),
            self.legend,
        )
        self.main_picture.setMinimumHeight(em(self, 13))
        copyable(self.main_picture, "LNI of the imported games")
        self.lni_table, self.preview = (
            Table("LNI", left=2),
            Table("Preview of the file", left=2 * PREVIEW_COLUMNS),
        )
        self.details: GameTabs = GameTabs(
            {"LNI table": lambda: card(self.lni_table), "File": lambda: card(self.preview)},
            "Gallery",
        )
        self.details.opened.connect(self._open_game)
        self.question = Question(importer.assign)
        self.asking = card(self.question)
        invitation = label(EXAMPLE, "heading", wrap=True)
        invitation.setAlignment(CENTRE)
        self.empty = framed(column(invitation, margin=6), "banner")
        games = framed(column(self.empty, self.asking, (self.main_picture, 5), (self.details, 5)))
        self.handed_in = HandedInCard(document, commands)
        self.handed_in.arrived.connect(self._show_handed_in)
        self.pages = LazyTabs(
            "Games or answers", {"Games": lambda: games, ANSWERS: lambda: self.handed_in}
        )
        self.pages.page(ANSWERS)
        self.pages.bar.hide()
        self.setLayout(row(side, (column(self.pages, margin=10), 1), spacing=0))
        self.active = self.presenting = False
        document.changed.connect(self._follow_study)
        document.opened.connect(importer.forget)
        importer.changed.connect(self._show_reading)
        self.roles.picker.activated.connect(self._show_preview)
        self._show_reading()

    def entered(self) -> None:
        self.active = True
        self._follow_study()

    def left(self) -> None:
        self.active = False

    def present(self, presenting: bool) -> None:
        self.side.setVisible(not presenting)
        self.presenting = presenting
        self._show_reading()

    def _show_handed_in(self, name: str) -> None:
        self.pages.bar.setVisible(self.handed_in.has_answers)
        self.pages.select(ANSWERS if self.handed_in.has_answers else "Games")
        if name:
            self.importer.pick(name)

    def _follow_study(self) -> None:
        if self.active:
            self.importer.follow_study()
            self._list_sets()

    def _list_sets(self) -> None:
        names = [each.name for each in self.document.study.all_sets]
        self.sets.offer([(name, name) for name in names], self.importer.reading.name)

    def _remove(self) -> None:
        name = self.importer.reading.name
        self.document.edit("removal of games", lambda study: study.without_set(name))

    def choose_files(self) -> None:
        kinds = f"Games ({' '.join(f'*{suffix}' for suffix in (*SUFFIXES, *OWN_SUFFIXES))})"
        if paths := dialogs.ask_for_files(self, "Import games", kinds, several=True):
            self.read_files(paths)

    def read_files(self, paths: Sequence[Path]) -> None:
        if own := [path for path in paths if path.suffix.lower() in OWN_SUFFIXES]:
            self.handed_in.read(own)
        if tables := [path for path in paths if path not in own]:
            self.pages.select("Games")
            self.importer.read(lambda job: engine_data.read_files(tables, job.progress))

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        self.pages.select("Games")
        self.importer.read(lambda job: [engine_data.read_text(text, progress=job.progress)])

    def _enter_sequence(self, text: str) -> None:
        if text.strip():
            # Editing the sequence on show corrects it, and does not add a set.
            shown = self.importer.reading
            name = shown.name if shown.tables and shown.tables[0].name == TYPED else ""
            self.importer.read(lambda _: [engine_data.read_sequence(text, name=TYPED)], name)

    def _use(self) -> None:
        shown = self.importer.reading.shown
        if shown and self.document.edit("change of target", lambda s: s.with_data(shown.data)):
            self.wants_view.emit(ViewName.COMPARE)

    def _open_game(self, series: Series, game: Game) -> None:
        if isinstance(series.source, Dataset):
            self.wants_game.emit(series.source.only(game, series.condition))

    def _show_reading(self) -> None:
        reading = self.importer.reading
        data, problem = reading.data, reading.problem
        self.empty.setVisible(reading.is_example and not self.presenting)
        self.sets.setVisible(not reading.is_example)
        self.remove.setVisible(not (reading.is_example or self.presenting))
        self.asking.setVisible(problem is not None)
        self.main_picture.setVisible(data is not None)
        self.details.setVisible(bool(data or problem))
        self.details.bar.setVisible(data is not None)
        self.details.offer("File", bool(reading.tables))
        if problem or self.details.name == "File":
            self.details.select("File" if problem else "Gallery")
        self.use.setEnabled(data is not None and not reading.is_example)
        # What was found stands beside the results, where it cannot scroll out of sight.
        found = [note for note in reading.notes if note.startswith(FINDINGS)]
        shown = reading.shown
        self.findings.setText(" ".join([*found[:MOST_FINDINGS], *(shown.notes if shown else ())]))
        self.selection.show_selection(shown)
        self.notes.setText("\n\n".join(n for n in reading.notes if n not in found[:MOST_FINDINGS]))
        if reading.is_example or not (data or problem):
            self.notes.setText(INVITATION)
        self.roles.show_reading()
        self._show_preview()
        self.question.show_problem(problem)
        strong = data and any(condition.strong is not None for condition in data.conditions)
        self.counting.setText(STRONG_ONLY * bool(strong))
        self._list_sets()
        panels = shown.panels if shown else ()
        self.bars.show_panels(panels)
        self.legend.show_entries(legend_entries(panels))
        self.lni_table.show_columns(shown.columns if shown else panel_columns(()))
        self.details.show_panels(panels)

    def _show_preview(self) -> None:
        if self.importer.reading.tables:
            table, problem = self.roles.table, self.importer.reading.problem
            about: Sequence[str] = ()
            if isinstance(problem, OpenQuestion) and problem.table is table:
                about = problem.about[:PREVIEW_COLUMNS]
            rows = range(min(len(table), PREVIEW_ROWS))
            names = [n for at, n in enumerate(table.names) if at < PREVIEW_COLUMNS or n in about]
            self.preview.show_columns(
                {name: [table.columns[name][r] for r in rows] for name in names}
            )
            self.preview.mark(about)

    def export(self, kind: Kind) -> Export | None:
        if kind is Kind.SHOWN_TABLE and self.pages.name == ANSWERS:
            return self.handed_in.export()
        if (shown := self.importer.reading.shown) is None or self.importer.reading.is_example:
            raise InputError("There are no games of yours here to export yet.")
        data = shown.data
        if kind is Kind.FIT and data is not self.document.study.data:
            raise InputError(
                "A fit compares a model with these games. Use them as the target first."
            )
        tables = {
            Kind.GAMES: lambda _: engine_data.labelled_games_table(data),
            Kind.LNI: lambda _: engine_data.lni_table(data, by=shown.selection.by),
            Kind.ROUNDS: lambda _: engine_data.decisions_table(data),
        }
        if kind is Kind.SHOWN_TABLE:
            return shown_table_export(shown.columns)
        if kind is Kind.FIGURE:
            return panels_export(lambda _: shown.panels)
        return table_export(tables[kind]) if kind in tables else None
