"""Prints score sheets, and takes their games into the study from a grid."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QDialog,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from vod_engine.base.errors import InputError, counted
from vod_engine.base.names import free_name
from vod_engine.base.parameters import Parameter
from vod_engine.classroom.paper import paper_games
from vod_engine.classroom.plan import ROUNDS, Plan, usual_rounds
from vod_engine.games.condition import Condition, thesis_conditions
from vodgui.core import dialogs
from vodgui.core.document import Document
from vodgui.core.worker import Worker
from vodgui.games.score_sheets import write_score_sheets
from vodgui.widgets.basics import STRETCH, Button, Choice, Entry, column, em, label, row

GROUPS = Parameter("groups", "Groups", 12, "How many groups play.", low=1, high=100)
HOW = (
    "Print a sheet for each group. Afterwards, type each round's volunteers down that group's "
    "column: 2 for player 2, 1 3 for players 1 and 3, and 0 for nobody. Enter moves down."
)


class _Grid(QTableWidget):
    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:  # Enter was pressed
            line, place = self.currentRow() + 1, self.currentColumn()
            if line < self.rowCount():
                self.setCurrentCell(line, place)
            elif place + 1 < self.columnCount():
                self.setCurrentCell(1, place + 1)


class PaperDialog(QDialog):
    """Its first row has each group's condition. Closing it keeps what was typed."""

    @classmethod
    def show_for(cls, window: QWidget, document: Document, plan: Plan | None = None) -> None:
        """With the conditions and rounds of `plan`, or else the study's conditions."""
        dialog = window.findChild(cls) or cls(window, document)
        if not dialog.has_typing:
            conditions = document.study.conditions
            rounds = max(
                dialog.plan.rounds, usual_rounds(conditions) * any(c.changes for c in conditions)
            )
            try:
                dialog.lay_out(plan or replace(dialog.plan, conditions=conditions, rounds=rounds))
            except InputError as error:
                document.complain(error)
                return
        dialog.show()
        dialog.raise_()

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self.setWindowTitle("Play on paper")
        self.document, self.plan = document, Plan(thesis_conditions())
        self.group_count = int(GROUPS.default)
        self.worker = Worker(self, self._complain)
        self.groups, self.rounds = Entry("Groups", self._resize), Entry("Rounds", self._resize)
        for entry in (self.groups, self.rounds):
            entry.setFixedWidth(em(self, 3.5))
        self.grid = _Grid()
        self.grid.setAccessibleName("Volunteers by round and group")
        self.grid.horizontalHeader().setDefaultSectionSize(em(self, 7.4))
        self.grid.verticalHeader().setDefaultSectionSize(em(self, 1.5))
        self.grid.setItemPrototype(centred := QTableWidgetItem())
        centred.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        self.choices: list[Choice] = []
        self.message = label(wrap=True)
        sizes = label("Groups"), self.groups, label("Rounds"), self.rounds
        top = row(*sizes, STRETCH, Button("Score sheets to print (PDF)…", self._print))
        add = Button("Add to the study", self._add, primary=True)
        bottom = row((self.message, 1), Button("Close", self.reject), add)
        self.setLayout(column(label(HOW, wrap=True), top, (self.grid, 1), bottom, margin=14))
        self.resize(parent.size() * 0.85)

    @property
    def has_typing(self) -> bool:
        return any(self._typed_extent())

    def _typed_extent(self) -> tuple[int, int]:
        """The last group and the last round in which something is typed."""
        items = self.grid.findItems(r"\S", Qt.MatchFlag.MatchRegularExpression)
        groups, rounds = [item.column() + 1 for item in items], [item.row() for item in items]
        return max(groups, default=0), max(rounds, default=0)

    def lay_out(self, plan: Plan) -> None:
        grid, conditions, groups = self.grid, plan.conditions, self.group_count
        kept = groups if conditions == self.plan.conditions else 0
        self.plan, self.choices = plan, self.choices[:kept]
        grid.setRowCount(plan.rounds + 1)
        grid.setColumnCount(groups)
        grid.setHorizontalHeaderLabels([f"Group {number}" for number in range(1, groups + 1)])
        grid.setVerticalHeaderLabels(["", *(f"Round {n}" for n in range(1, plan.rounds + 1))])
        for place in range(len(self.choices), groups):
            self.choices.append(choice := Choice(f"Condition of group {place + 1}"))
            choice.offer([(c.name, c) for c in conditions], conditions[place % len(conditions)])
            grid.setCellWidget(0, place, choice)
        if grid.currentRow() < 1:  # or typing would go to a list of conditions
            grid.setCurrentCell(1, 0)
        self.groups.put(str(groups))
        self.rounds.put(str(plan.rounds))

    def _resize(self, _: str) -> bool:
        try:
            sizes = zip((GROUPS, ROUNDS), (self.groups, self.rounds), strict=True)
            typed = zip(sizes, self._typed_extent(), strict=True)
            # It never shrinks over what has been typed.
            groups, rounds = (
                int(replace(size, low=max(used, 1)).check(entry.text()))
                for (size, entry), used in typed
            )
            plan = replace(self.plan, rounds=rounds)
        except InputError as error:
            self._complain(error)
            self.lay_out(self.plan)
            return False
        self.group_count = groups
        self.lay_out(plan)
        self._say("")
        return True

    def _conditions(self) -> list[Condition]:
        return [self.plan.conditions[choice.currentIndex()] for choice in self.choices]

    def _print(self) -> None:
        conditions, rounds = self._conditions(), self.plan.rounds
        if path := dialogs.ask_where_to_save(self, "score-sheets", ("pdf",), "Score sheets"):
            self.worker.submit(
                lambda _: write_score_sheets(conditions, rounds, path),
                lambda _: self._say(f"Wrote {path}"),
            )

    def _add(self) -> None:
        self.grid.setCurrentCell(-1, -1)  # enters a cell that is still being typed
        sheets = []
        for place, condition in enumerate(self._conditions()):
            items = (self.grid.item(now, place) for now in range(1, self.grid.rowCount()))
            sheets.append((condition, [item.text() if item else "" for item in items]))
        name = free_name("Score sheets", self.document.study.colour_of.__contains__)
        try:
            data = paper_games(name, sheets)
        except InputError as error:
            self._complain(error)
            return
        if self.document.edit("games from paper", lambda study: study.with_set(data)):
            games = counted(len(data.games), "game")
            self.document.tell(f"Added {games} as “{name}”. Compare and Data show them.")
            self.grid.setColumnCount(0)
            self.choices = []
            self._say("")
            self.accept()

    def _complain(self, error: InputError) -> None:
        self._say(str(error), "problem")

    def _say(self, text: str, style: str = "muted") -> None:
        self.message.setText(text)
        self.message.setObjectName(style)
        self.message.style().polish(self.message)
