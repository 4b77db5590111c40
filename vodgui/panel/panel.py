"""The side panel: the whole form, with a sentence of help for the control in hand."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from vodgui.core.document import Document
from vodgui.panel.game import GameForm
from vodgui.panel.players import PlayersForm
from vodgui.widgets.basics import STRETCH, column, em, framed, label, scrolled
from vodgui.widgets.fold import Fold

RARELY_USED = ("benefit", "seed", "game", "stream")
MARGINS = 34
"""With the scroll bar. They do not shrink with the text."""
HINT = "Point at a setting to learn what it does."
LOCKED = "Settings are fixed while people are seated, or the rounds that they played would change."


class SettingPanel(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.document = document
        self.help = label(HINT, "muted", wrap=True)
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.help.setContentsMargins(12, 6, 12, 2)
        self.help.setFixedHeight(em(self, 4) + 10)
        self.players = PlayersForm(document, self._explain)
        self.game = GameForm(document, self._explain)
        more = Fold("Benefit and dice", *(self.game.fields[name] for name in RARELY_USED))
        parts = self.players, column(self.game, more, spacing=3), STRETCH
        self.form = framed(column(*parts, margin=12, spacing=10))
        self.setLayout(column((scrolled(self.form), 1), self.help, spacing=0))
        self.setFixedWidth(em(self, 16.4) + MARGINS)
        document.changed.connect(self._refresh)
        self._refresh()

    def new_learner(self) -> None:
        """Start a learner of the user's own from the template, unless people are seated."""
        if self.form.isEnabled():
            self.players.own.new_learner()
        else:
            self.document.tell(LOCKED)

    def open_learners_folder(self) -> None:
        """Show the folder of the user's own learners."""
        self.players.own.open_folder()

    def _explain(self, text: str) -> None:
        if self.form.isEnabled():
            self.help.setText(text)

    def _refresh(self) -> None:
        self.players.refresh()
        self.game.refresh()
        free = not self.document.study.people
        if free != self.form.isEnabled():
            self.form.setEnabled(free)
            self.help.setText(HINT if free else LOCKED)
