"""Games from a lab or a class: how they were read, their LNI, and each one's raster."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from vod_engine import data as engine_data
from vod_engine.bars import legend_entries
from vod_engine.data import SUFFIXES, OpenQuestion
from vod_engine.errors import InputError
from vod_engine.game import Condition, Game
from vodgui import dialogs
from vodgui.commands import Commands
from vodgui.data.importer import Importer
from vodgui.data.roles_form import RolesForm
from vodgui.document import Document
from vodgui.exports import Export, figure_export, shown_table_export, table_export
from vodgui.games.tabs import GameTabs
from vodgui.view import View
from vodgui.widgets.basics import (
    STRETCH,
    Button,
    Entry,
    ProgressBar,
    card,
    clear,
    column,
    em,
    framed,
    label,
    row,
    scrolled,
    squeezable,
)
from vodgui.widgets.lni_bars import LniBars, panel_columns
from vodgui.widgets.plot import CENTRE, Legend, copyable
from vodgui.widgets.table import Table

INVITATION = (
    "Drop files here.\n\nCSV, Excel, oTree, z-Tree and Stata files all work, with a row for each "
    "decision or a column for each player.\n"
    "Only the decisions, and the ids that group them, are kept."
)
FINDINGS, MOST_FINDINGS = ("Found", "Left out", "Missing", "Too short"), 4
STRONG_ONLY = " (solitary counts only the strong player, where there is one)"
PREVIEW_ROWS, PREVIEW_COLUMNS, MOST_ANSWERS = 200, 60, 8


class DataView(View):
    uses_panel = False

    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.document = document
        self.importer = importer = Importer(self, document)
        self.roles = RolesForm(importer)
        self.sequence = Entry("Sequence of sole volunteers", self._enter_sequence)
        self.sequence.setPlaceholderText("or type who volunteered: 1112312123")
        self.notes = label(style="muted", wrap=True)
        self.use = Button("Use as the target", self._use, "target", primary=True)
        self.use.setToolTip(
            "Compare, sweep and fit against these games, and save them in the study"
        )
        sources = row(
            (Button("Open files…", commands["import"].trigger), 1),
            (Button("Paste", commands["paste_games"].trigger), 1),
        )
        progress = ProgressBar("Progress of the import", importer.worker)
        form = framed(
            column(
                sources,
                self.sequence,
                progress,
                self.roles,
                squeezable(self.notes),
                STRETCH,
                margin=12,
            )
        )
        side = framed(column((scrolled(form), 1), row(self.use, margin=12), spacing=0), "panel")
        side.setFixedWidth(em(self, 17.6))
        self.title, self.bars, self.legend = squeezable(label(style="heading")), LniBars(), Legend()
        self.findings = label(style="muted", wrap=True)
        self.main_picture = card(
            self.title, self.findings, (scrolled(self.bars, sideways=True), 1), self.legend
        )
        copyable(self.main_picture, "LNI of the imported games")
        self.lni_table, self.preview = (
            Table("LNI", left=2),
            Table("Preview of the file", left=PREVIEW_COLUMNS),
        )
        self.details: GameTabs = GameTabs(
            {"LNI table": lambda: card(self.lni_table), "File": lambda: card(self.preview)},
            "Gallery",
        )
        self.details.opened.connect(self._open_game)
        self.question, self.answers = label(style="heading", wrap=True), row()
        self.asking = card(self.question, self.answers)
        invitation = label(INVITATION, "muted", wrap=True)
        invitation.setAlignment(CENTRE)
        self.empty = card(invitation, margin=40)
        parts = ((self.empty, 1), self.asking, (self.main_picture, 4), (self.details, 5))
        self.setLayout(row(side, (column(*parts, margin=10), 1), spacing=0))
        self.adopted: object = None
        self.typed = False
        importer.changed.connect(self._show_reading)
        self.roles.picker.activated.connect(self._show_preview)
        self._show_reading()

    def entered(self) -> None:
        data = self.document.study.data
        if data and data not in (self.adopted, self.importer.reading.data):
            self.importer.adopt(data)
        self.adopted = data

    def choose_files(self) -> None:
        kinds = f"Games ({' '.join(f'*{suffix}' for suffix in SUFFIXES)})"
        if paths := dialogs.ask_for_files(self, "Import games", kinds, several=True):
            self.read_files(paths)

    def read_files(self, paths: Sequence[Path]) -> None:
        self.typed = False
        self.importer.read(lambda job: engine_data.read_files(paths, job.progress))

    def paste(self) -> None:
        text, self.typed = QGuiApplication.clipboard().text(), True
        self.importer.read(lambda job: [engine_data.read_text(text, progress=job.progress)])

    def _enter_sequence(self, text: str) -> None:
        if text.strip():
            self.typed = True
            self.importer.read(lambda _: [engine_data.read_sequence(text)])

    def _use(self) -> None:
        data = self.importer.reading.data
        if data and self.document.edit(
            "change of target", lambda s: engine_data.with_target(s, data)
        ):
            self.adopted = data
            self.wants_view.emit("Compare")

    def _open_game(self, game: Game, condition: Condition) -> None:
        name = f"Game {game.label}" if game.label.isdigit() else game.label
        self.wants_game.emit(game, condition, f"{name or 'Imported game'}, {condition.name}")

    def _show_reading(self) -> None:
        reading = self.importer.reading
        data, problem = reading.data, reading.problem
        self.empty.setVisible(not (data or problem))
        self.asking.setVisible(problem is not None)
        self.main_picture.setVisible(data is not None)
        self.details.setVisible(bool(data or problem))
        self.details.bar.setVisible(data is not None)
        self.details.offer("File", bool(reading.tables))
        if problem or self.details.name == "File":
            self.details.select("File" if problem else "Gallery")
        self.use.setEnabled(data is not None)
        # What was found stands beside the results, where it cannot scroll out of sight.
        found = [note for note in reading.notes if note.startswith(FINDINGS)]
        self.findings.setText(" ".join(found[:MOST_FINDINGS]))
        self.notes.setText("\n\n".join(n for n in reading.notes if n not in found[:MOST_FINDINGS]))
        self.roles.show_reading()
        self._show_preview()
        self._show_question()
        strong = data and any(condition.strong is not None for condition in data.conditions)
        self.title.setText(data.name + STRONG_ONLY * bool(strong) if data else "")
        self.bars.show_panels(reading.panels)
        self.legend.show_entries(legend_entries(reading.panels))
        self.lni_table.show_columns(panel_columns(reading.panels))
        self.details.show_games(reading.sets)

    def _show_preview(self) -> None:
        if self.importer.reading.tables:
            table = self.roles.table
            rows = range(min(len(table), PREVIEW_ROWS))
            names = table.names[:PREVIEW_COLUMNS]
            self.preview.show_columns(
                {name: [table.columns[name][r] for r in rows] for name in names}
            )

    def _show_question(self) -> None:
        problem = self.importer.reading.problem
        clear(self.answers)
        self.question.setText(problem.problem if problem else "")
        if isinstance(problem, OpenQuestion) and problem.role != "players":
            for answer in problem.candidates[:MOST_ANSWERS]:
                assign = partial(self.importer.assign, problem.table, problem.role, answer)
                self.answers.addWidget(
                    Button(answer[:30].replace("&", "&&") or "None", assign, primary=True)
                )
        self.answers.addWidget(label("The columns can be set on the left.", "muted"))
        self.answers.addStretch(1)

    def unfinished(self) -> str:
        data = self.importer.reading.data
        kept = data is None or data is self.document.study.data or not self.typed
        return "" if kept else "The games that you pasted or typed are not in the study."

    def export(self, kind: str) -> Export | None:
        if (data := self.importer.reading.data) is None:
            return None
        if kind == "fit" and data is not self.document.study.data:
            raise InputError(
                "A fit compares a model with these games. Use them as the target first."
            )
        tables = {
            "games": lambda _: engine_data.labelled_games_table(data.games),
            "lni": lambda _: engine_data.lni_table(data),
            "rounds": lambda _: engine_data.decisions_table(data),
        }
        if kind == "table":
            return shown_table_export(panel_columns(self.importer.reading.panels))
        if kind == "figure":
            panels = self.importer.reading.panels
            return figure_export("lni", lambda figures, _: figures.panels_figure(panels))
        return table_export(tables[kind]) if kind in tables else None
