"""Before a class is open: the one button, and the other ways to play."""

from collections.abc import Callable

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QWidget

from vod_engine.base.errors import InputError
from vod_engine.base.files import write_text
from vod_engine.classroom.page import ENGLISH, own_words_file
from vod_engine.classroom.remote import Remote
from vodgui.core.commands import Command, Commands
from vodgui.core.document import Document
from vodgui.widgets.basics import STRETCH, Button, Entry, card, column, em, label, row
from vodgui.widgets.plot import CENTRE

INVITATION = (
    "Students scan a QR code and play in their browser, with no account and nothing to install.\n"
    "Opening the class lets phones on the chosen network reach this computer until you close it."
)


class Welcome(QWidget):
    def __init__(self, commands: Commands, reopen: Callable[[], object]) -> None:
        super().__init__()
        title = label("Let the whole class play from their phones", "title", wrap=True)
        invitation = label(INVITATION, "muted", wrap=True)
        for text in (title, invitation):
            text.setAlignment(CENTRE)
        self.open = Button("Open the class", commands[Command.OPEN_CLASS].trigger, primary=True)
        self.open.setProperty("large", True)
        self.reopen = Button("Reopen the last class", reopen)
        others = (
            Button("Steer a class on a server…", commands[Command.REACH_CLASS].trigger),
            Button("Play on paper…", commands[Command.PAPER].trigger),
            Button("Translate the page", commands[Command.TRANSLATE].trigger),
        )
        body = column(
            STRETCH, title, invitation, row(STRETCH, self.open, STRETCH),
            row(STRETCH, self.reopen, STRETCH), STRETCH, row(STRETCH, *others, STRETCH), spacing=16,
        )  # fmt: skip
        self.setLayout(column(card(body, margin=10)))


def translate(document: Document) -> None:
    path = own_words_file()
    try:
        if not path.exists():
            write_text(ENGLISH.read_text("utf-8"), path)
    except InputError as error:
        document.complain(error)
        return
    document.tell(f"Edit {path} in any text editor. The next class that you open uses it.")
    QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent))


class ServerDialog(QDialog):
    def __init__(self, parent: QWidget, reach: Callable[[Remote], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Steer a class on a server")
        self.reach = reach
        self.address, self.key = Entry("Address of the class"), Entry("Teacher's key")
        self.address.setPlaceholderText("https://example.org/vod/KQ7M4")
        self.address.setMinimumWidth(em(self, 24))
        self.key.setEchoMode(QLineEdit.EchoMode.Password)  # this may be on the projector
        self.problem = label(style="problem", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Connect", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self._connect)
        buttons.rejected.connect(self.reject)
        intro = label(
            "Run “vod host” on the server, and paste the first two things that it prints."
        )
        fields = label("Address"), self.address, label("Teacher's key"), self.key
        self.setLayout(column(intro, *fields, self.problem, buttons, margin=16))

    def _connect(self) -> None:
        try:
            remote = Remote(self.address.text(), self.key.text())
        except InputError as error:
            self.problem.setText(str(error))
        else:
            self.reach(remote)
            self.accept()
