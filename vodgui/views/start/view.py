"""The dilemma in two sentences and a picture, and the things that people come for."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QPushButton

from vodgui.core.commands import Command, Commands
from vodgui.core.dialogs import preferences, recent_files
from vodgui.core.document import Document
from vodgui.core.theme import theme
from vodgui.views.view import View
from vodgui.widgets.basics import STRETCH, Button, card, clear, column, em, framed, label, row, tip
from vodgui.widgets.dilemma import Dilemma
from vodgui.widgets.plot import copyable

DILEMMA = (
    "If just one person switches on the light, everyone gains 80, but whoever does it pays 50. "
    "So each hopes that another will go, and when the same group meets again and again, norms "
    "form without a word."
)
TILES = {
    Command.WATCH: ("Watch learners", "See a norm form, round by round.", "play"),
    Command.TAKE_SEAT: ("Play it yourself", "Against the computer, or with friends.", "person"),
    Command.VIEW_LESSONS: ("Take the lessons", "Guess first, then see the answer.", "book"),
    Command.VIEW_CLASS: ("Run a class", "Students play from their phones.", "phone"),
    Command.REPLICATE: ("Replicate the thesis", "Check Nunner (2017) in one report.", "target"),
    Command.VIEW_DATA: ("Analyse your data", "Find the norms in games that people played.", "bars"),
}
ACROSS, MOST_RECENT, WIDEST, TALLEST = 3, 4, 64, 34
SKIP = "skip-start"


def is_skipped() -> bool:
    return bool(preferences().value(SKIP, False, bool))


class _Tile(QPushButton):
    def __init__(self, title: str, about: str, icon: str) -> None:
        super().__init__()
        self.setObjectName("tile")
        self.setAccessibleName(title)
        self.setAccessibleDescription(about)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.icon_name, self.picture = icon, label()
        words = column(STRETCH, label(title, "heading"), label(about, "muted", wrap=True), STRETCH)
        words.setSpacing(1)
        self.setLayout(row(self.picture, (words, 1), margin=8, spacing=10))
        self._restyle()
        theme.changed.connect(self._restyle)

    def _restyle(self) -> None:
        self.picture.setPixmap(theme.icon(self.icon_name, "accent").pixmap(em(self, 1.8)))
        self.setFixedHeight(em(self, 3.2) + 18)


class StartView(View):
    uses_panel = False
    wants_file = Signal(object)

    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.main_picture = picture = Dilemma()
        copyable(picture, picture.accessibleName())
        tiles = QGridLayout()
        for place, (command, words) in enumerate(TILES.items()):
            tile = _Tile(*words)
            tile.clicked.connect(commands[command].trigger)
            tiles.addWidget(tile, *divmod(place, ACROSS))
            tiles.setColumnStretch(place % ACROSS, 1)
        self.recent = row(spacing=6)
        self.skip = QCheckBox("Skip this page at launch")
        self.skip.setChecked(is_skipped())
        self.skip.toggled.connect(lambda skipped: preferences().setValue(SKIP, skipped))
        self.title = label("The Volunteer's Dilemma", "display")
        story = card(self.title, label(DILEMMA, wrap=True), (picture, 1), margin=14)
        foot = row(self.recent, STRETCH, self.skip)
        self.body = framed(column((story, 1), tiles, foot, spacing=10))
        self.setLayout(row(self.body, margin=12))

    def entered(self) -> None:
        clear(self.recent)
        paths = [Path(name) for name in recent_files()[:MOST_RECENT]]
        self.recent.addWidget(
            label("Recent studies:" if paths else "No recent studies yet.", "muted")
        )
        for path in paths:
            name = self.fontMetrics().elidedText(
                path.stem, Qt.TextElideMode.ElideMiddle, em(self, 6)
            )
            button = Button(name.replace("&", "&&"), partial(self.wants_file.emit, path))
            button.setToolTip(tip(str(path)))
            self.recent.addWidget(button)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.body.setMaximumSize(em(self, WIDEST), em(self, TALLEST))
