"""A class that plays from its phones: the lobby, the wall of groups, and the debrief."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from vod_engine.base.errors import InputError
from vod_engine.classroom.plan import Plan
from vod_engine.classroom.state import BREAK, LOBBY, OVER, PLAYING
from vodgui.core import dialogs
from vodgui.core.commands import Commands
from vodgui.core.dialogs import Answer
from vodgui.core.document import Document
from vodgui.core.exports import Export, Kind
from vodgui.games.paper import PaperDialog
from vodgui.views.classroom import last_class
from vodgui.views.classroom.controls import Controls
from vodgui.views.classroom.debrief import Debrief
from vodgui.views.classroom.lobby import Lobby
from vodgui.views.classroom.network_choice import NetworkChoice
from vodgui.views.classroom.plan_form import PlanForm
from vodgui.views.classroom.roster import Roster
from vodgui.views.classroom.steering import Steering
from vodgui.views.classroom.wall import Wall
from vodgui.views.classroom.welcome import ServerDialog, Welcome, translate
from vodgui.views.view import View
from vodgui.widgets.basics import STRETCH, card, column, em, framed, row, scrolled, squeezable

END_EARLY = "End every game now? The rounds played so far are kept."


class ClassView(View):
    uses_panel = False

    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.document = document
        self.steering = steering = Steering.of(document)
        self.active = self.presenting = self.code_shown = False
        self._form_leads = False
        """Otherwise the class was opened earlier or elsewhere, and the form takes on its plan."""
        self._seen: tuple[int, bool] | None = None
        self.form, self.roster = PlanForm(document), Roster(steering)
        self.network = NetworkChoice(steering.listen_at)
        self.controls, self.welcome = Controls(steering, commands), Welcome(commands, self.reopen)
        self.lobby, self.wall = Lobby(steering), Wall()
        self.live, self.debrief = (
            card((self.wall, 1), self.wall.key, margin=6),
            Debrief(document, commands),
        )
        self.details, self.main_picture = self.debrief.details, self.welcome
        self.welcome.setAccessibleName("Class")
        self.pages = squeezable(QStackedWidget())  # or the hidden debrief would widen the lobby
        for page in (self.welcome, self.lobby, self.live, self.debrief):
            self.pages.addWidget(page)
        parts = self.form, self.network, (self.roster, 1000), STRETCH
        self.side = framed(column(scrolled(framed(column(*parts, margin=12, spacing=12)))), "panel")
        self.side.setFixedWidth(em(self, 15.5))
        body = column(self.controls, (self.pages, 1), margin=10)
        self.setLayout(row(self.side, (body, 1), spacing=0))
        self.debrief.wants_game.connect(self.wants_game)
        steering.changed.connect(self._follow)
        document.changed.connect(self._follow)
        self.form.offer(document.study.conditions, document.study.title)

    def entered(self) -> None:
        self.active = True
        self._follow()

    def left(self) -> None:
        self.active = False

    def present(self, presenting: bool) -> None:
        self.presenting = presenting
        self._follow()

    def page(self, direction: int) -> None:
        """A clicker starts the class, reveals and covers the wall, and turns the debrief's tabs."""
        stage = self.steering.stage
        if stage == OVER and direction > 0:
            self.details.cycle()
        elif stage == LOBBY and direction > 0:
            self.open_or_start()
        elif stage in (PLAYING, BREAK) and self.wall.covered == (direction > 0):
            self.reveal()

    def open_or_start(self) -> None:
        steering = self.steering
        if steering.stage == BREAK:
            steering.order("start")
        elif steering.stage in ("", LOBBY) and (plan := self.form.plan()):
            if steering.stage:
                steering.order("start", plan=plan.table())
            elif not steering.opening:
                self._form_leads = True
                self.network.look(lambda at: steering.open(last_class.new_file(), at, plan))

    def reopen(self, address: str = "") -> None:
        """This computer's last class, at `address` if that is still one of its own."""
        self.network.wanted = address or self.network.wanted
        if path := last_class.last_file():
            self._form_leads = False
            self.network.look(lambda at: self.steering.open(path, at))

    def reach_server(self) -> None:
        if self.steering.stage:
            self.document.tell("Close this class first.")
            return
        self._form_leads = False
        dialog = ServerDialog(self, self.steering.reach)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def translate(self) -> None:
        translate(self.document)

    def pause(self) -> None:
        if self.steering.stage in (PLAYING, BREAK):
            self.steering.order("pause", paused=not self.steering.screen["paused"])

    def reveal(self) -> None:
        self.wall.cover(not self.wall.covered)
        self._follow()

    def show_code(self) -> None:
        self.code_shown = not self.code_shown
        self._follow()

    def end(self) -> None:
        """End the games that are under way, or else close the class."""
        steering = self.steering
        if steering.stage in (PLAYING, BREAK) and not steering.trouble:
            if dialogs.ask(self, END_EARLY, Answer.Yes | Answer.No) == Answer.Yes:
                steering.order("end")
        elif steering.stage == LOBBY and steering.students:
            question = "Close the class? Those who have joined will be sent away."
            if dialogs.ask(self, question, Answer.Yes | Answer.No) == Answer.Yes:
                steering.close()
        elif steering.stage:
            steering.close()

    def _follow(self) -> None:
        if not self.active:
            return
        steering, study = self.steering, self.document.study
        stage, screen, host = steering.stage, steering.screen, steering.host
        if stage:
            self._follow_class()
        else:
            self.form.offer(study.conditions, study.title)
            self.code_shown, self._seen = False, None
            self.welcome.setEnabled(not steering.opening)
            self.welcome.open.setText("One moment…" if steering.opening else "Open the class")
            self.welcome.reopen.setVisible(last_class.last_file() is not None)
        page, self.main_picture = self._page()
        self.pages.setCurrentWidget(page)
        if page is self.debrief:
            self.debrief.follow(steering.results)
        elif page is self.lobby:
            self.lobby.follow()
        elif page is self.live:
            self.wall.show_groups(screen)
        self.controls.setVisible(bool(stage))
        self.side.setVisible(not self.presenting and page is not self.debrief)
        self.form.setVisible(stage in ("", LOBBY))
        self.roster.setVisible(bool(stage))
        self.network.setVisible(not stage or host is not None)
        self.network.show_listening(host.listen if stage and host else "")

    def _follow_class(self) -> None:
        screen = self.steering.screen
        if not self._form_leads:
            self.form.show_plan(Plan.read(screen["plan"]), screen["learners"])
        self._form_leads = True
        if self._seen != (now := (screen["part"], screen["stage"] == OVER)):
            # Each part starts covered, so that nobody copies a pattern.
            self._seen, self.code_shown = now, False
            self.wall.cover(True)
        self.controls.follow(covered=self.wall.covered, code_shown=self.code_shown)
        self.roster.follow()

    def _page(self) -> tuple[QWidget, QWidget]:
        """The page that suits the stage, and its picture."""
        stage, results = self.steering.stage, self.steering.results
        if not stage:
            return self.welcome, self.welcome
        if stage == LOBBY or self.code_shown:
            return self.lobby, self.lobby.code
        if results and results.sets and results.screen["stage"] == OVER:
            return self.debrief, self.debrief.chart
        return self.live, self.wall

    def unfinished(self) -> str:
        steering, paper, lost = self.steering, self.window().findChild(PaperDialog), []
        if steering.host and steering.students and steering.stage != OVER:
            lost.append("The class is still open, and its phones will stop until you reopen it.")
        if paper and paper.has_typing:
            lost.append("The score sheets that you typed have not been added to the study.")
        return " ".join(lost)

    def shut_down(self) -> None:
        self.steering.shut_down()

    def export(self, kind: Kind) -> Export | None:
        results = self.steering.results
        if not (results and results.sets):
            raise InputError("A class's games can be exported once a part has been played.")
        self.debrief.follow(results)
        return self.debrief.export(kind)
