"""The main window: the views, the side panel and the banner around one document."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow

from vod_engine.games.dataset import Dataset
from vod_engine.studies.study_file import SUFFIXES
from vodgui.core import dialogs
from vodgui.core.commands import Command, Commands
from vodgui.core.dialogs import Answer, preferences
from vodgui.core.document import Document, first_study
from vodgui.core.exports import Exporter
from vodgui.core.theme import ICONS, text_scale, theme
from vodgui.core.worker import Worker
from vodgui.panel.panel import SettingPanel
from vodgui.shell.recovery import Recovery
from vodgui.shell.study_files import StudyFiles
from vodgui.shell.views import Views
from vodgui.views.play.view import PlayView
from vodgui.views.start.view import StartView
from vodgui.views.view import View, ViewName
from vodgui.widgets.banner import Banner
from vodgui.widgets.basics import STRETCH, Button, ProgressBar, column, framed, row

USUAL_SIZE = QSize(1440, 900)


class Window(QMainWindow):
    painted = Signal()
    """For the first time."""
    rearranged = Signal()
    """The view in front, the study or the presenting has changed, and so may the commands."""

    def __init__(self) -> None:
        super().__init__()
        self.setWindowIcon(QIcon(str(ICONS / "app.svg")))
        self.setAcceptDrops(True)
        self.document = document = Document(self, first_study())
        self.commands = Commands(self)
        self.files, self.exporter = StudyFiles(self, document), Exporter(document)
        self.recovery = Recovery(document, self)
        self.panel = SettingPanel(document)
        self.views = Views(document, self.commands)
        self.views.made.connect(self._adopt)
        self.play: PlayView = self.views.current()
        self.view: View = self.play
        self.presenting, self.new = False, True
        self.hint = "Page Down and Page Up step, Space plays, Esc leaves."
        self._lay_out()
        document.told.connect(self.banner.say)
        document.changed.connect(self._retitle)
        document.opened.connect(self._retitle)
        document.opened.connect(self._show_opened)
        self.play.rearranged.connect(self._rearrange)
        self.files.lesson_arrived.connect(lambda path: self.views.lessons().library.reload(path))
        self.files.games_arrived.connect(lambda paths: self.views.data().read_files(paths))
        document.history.cleanChanged.connect(self._retitle)
        self.views.shown.connect(self._switch)
        self._retitle()
        self._restore()

    def _adopt(self, view: View) -> None:
        view.wants_view.connect(self.views.select)
        view.wants_game.connect(self._show_game)
        view.rearranged.connect(self._rearrange)
        if isinstance(view, StartView):
            view.wants_file.connect(self.files.open)

    def _show_opened(self) -> None:
        if self.views.name == ViewName.START:
            self.views.select(ViewName.PLAY)
        self.view.entered()

    def _rearrange(self) -> None:
        self.panel.setVisible(self.view.uses_panel and not self.presenting)
        self.rearranged.emit()

    @property
    def player(self) -> PlayView | None:
        """What the playback commands drive: the view in front, or the game inside it."""
        inside = self.view.findChild(PlayView)
        return (
            self.play
            if self.view is self.play
            else inside
            if inside and not inside.isHidden()
            else None
        )

    def _lay_out(self) -> None:
        self.views.bar.setObjectName("views")
        self.exporting = ProgressBar("Export progress", self.exporter.worker)
        export = Button("Export", lambda: None, "export")
        export.setMenu(self.commands.menu_of(Command.EXPORT_FIGURE))
        present = Button("Present", self.commands[Command.PRESENT].trigger, "present")
        self.views.heading.removeWidget(self.views.bar)
        top = row(self.views.bar, STRETCH, self.exporting, export, present)
        top.setContentsMargins(4, 0, 10, 0)
        self.top = framed(top, "bar")
        body = row(self.panel, (self.views, 1), spacing=0)
        page = framed(column(self.top, (body, 1), spacing=0), "page")
        self.setCentralWidget(page)
        self.banner = Banner(page)

    def _restore(self) -> None:
        room = self.screen().availableSize()
        self.resize(room.boundedTo(USUAL_SIZE))
        if not (room.width() > USUAL_SIZE.width() and room.height() > USUAL_SIZE.height() + 40):
            self.setWindowState(Qt.WindowState.WindowMaximized)
        geometry, split = preferences().value("geometry"), preferences().value("split")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        if isinstance(split, QByteArray):
            self.play.splitter.restoreState(split)
        self.play.main_picture.setFocus()

    def _retitle(self) -> None:
        path = self.document.path
        self.setWindowTitle(f"{path.name if path else 'Untitled'}[*] – VOD Lab")
        self.setWindowModified(self.document.unsaved)
        self.rearranged.emit()

    def _switch(self) -> None:
        self.view.left()
        self.view = self.views.current()
        self._rearrange()
        self.view.entered()
        self.view.present(self.presenting)
        if not self.views.bar.hasFocus():
            self.view.main_picture.setFocus()
        self.rearranged.emit()

    def _show_game(self, data: Dataset | None) -> None:
        if data:
            self.play.session.show_imported(data)
        else:
            self.play.session.load()
            self.play.session.go(self.document.study.length)
        self.views.select(ViewName.PLAY)

    def present(self, presenting: bool) -> None:
        if presenting == self.presenting:
            return
        self.presenting = presenting
        for part in (self.menuBar(), self.top):
            part.setVisible(not presenting)
        self._rearrange()
        theme.apply(scale=text_scale(self.screen(), presenting=presenting))
        self.view.present(presenting)
        if presenting:
            self.usual_state = self.windowState()
            self.showFullScreen()
            self.document.tell(self.hint)
            self.hint = ""
        else:
            self.setWindowState(self.usual_state)
            self.document.tell("")
        self.rearranged.emit()

    def open_paths(self, paths: list[Path]) -> None:
        """One file of VOD Lab's own, or else files of games and answers."""
        if len(paths) == 1 and paths[0].suffix.lower() in SUFFIXES:
            self.files.open(paths[0], as_data=self.views.name == ViewName.DATA)
        else:
            self.views.data().read_files(paths)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.new:
            self.new = False
            self.painted.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.banner.place()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.open_paths([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        lost = [view.unfinished() for view in self.views.pages.values()]
        lost = [
            *filter(None, lost),
            *["An export is still being written."] * self.exporter.worker.busy,
        ]
        question = " ".join([*lost, "Quit anyway?"])
        if lost and dialogs.ask(self, question, Answer.Yes | Answer.No) != Answer.Yes:
            event.ignore()
        elif self.files.may_discard():
            self.present(False)
            preferences().setValue("geometry", self.saveGeometry())
            preferences().setValue("split", self.play.splitter.saveState())
            self.shut_down()
        else:
            event.ignore()

    def shut_down(self) -> None:
        self.hide()
        self.document.history.blockSignals(True)  # it signals even as it is destroyed
        self.view.left()
        for view in self.views.pages.values():
            view.shut_down()
        workers = self.findChildren(Worker)
        for worker in workers:
            worker.cancel()
        for worker in workers:
            worker.close()
        self.recovery.close()
