"""What stands beside a step's words: its games, its evidence, or its text in large letters."""

from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from vod_engine.base.errors import InputError
from vod_engine.comparison.palette import STRONG, pattern_colour
from vod_engine.lessons import Evidence, Step, gather_evidence, outline_evidence
from vod_engine.lessons.lesson import SEVERAL
from vod_engine.lessons.measures import Measure
from vod_engine.simulation.live import LiveGame
from vod_engine.simulation.warm_up import BATCH, RECORDING
from vod_engine.studies.study import new_seed
from vodgui.core import warm_up
from vodgui.core.commands import Commands
from vodgui.core.document import Document
from vodgui.core.worker import Job, Worker
from vodgui.views.lessons.evidence import EvidenceCard
from vodgui.views.play.view import PlayView
from vodgui.widgets.basics import card, column, em, framed
from vodgui.widgets.dilemma import DARK, LIGHT, WASTE, Dilemma
from vodgui.widgets.large_text import LargeText
from vodgui.widgets.plot import Legend, copyable
from vodgui.widgets.raster import SHADE

SECONDS_A_GAME = 12
MOST_PATTERNS = 4
LARGER, ROOMY = 1.17, QSize(48, 34)
"""Titles and keys are larger on a stage of at least so many lines across and down."""


class Stage(QWidget):
    """It has a study of its own, so that the user's is left alone."""

    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.step, self.revealed, self.reasons, self.editing = Step(), False, False, False
        self.found: Evidence | None = None
        self.own = Document(self, document.study)
        self.own.told.connect(document.told)
        self.game = PlayView(self.own, commands, editable=False)
        self.session, self.key = self.game.session, Legend()
        self.key.ink = "ink"
        self.game.add_below_rasters(self.key)
        self.text, self.picture = LargeText("Text of the step", 1.8), Dilemma()
        self.reading = copyable(card((self.text, 1), (self.picture, 1), margin=22), "Text")
        self.evidence = EvidenceCard()
        self.cards = column((self.reading, 1), (self.evidence, 1), margin=10)
        self.lower_half = framed(self.cards)
        self.setLayout(column((self.game, 2), (self.lower_half, 1), spacing=0))
        self.worker = Worker(self, document.complain)

    @property
    def finished(self) -> bool:
        step = self.step
        if step.game:
            return self.session.seen >= step.game.length
        return self.revealed or not (step.question or step.outcome or step.has_evidence)

    @property
    def main_picture(self) -> QWidget:
        if self.step.game:
            return self.game.main_picture
        return self.evidence if self.step.has_evidence else self.reading

    def begin(self, step: Step) -> None:
        self.step, self.revealed = Step(), False
        self.session.reset()
        if step.game:
            fresh = step.is_played and not LiveGame(step.game).played
            # Or all students who chose alike would meet the same luck.
            self.own.begin(step.game.replace(seed=new_seed()) if fresh else step.game)
            self.session.show_beside(step.beside)
            self.game.transport.set_speed_near(step.game.length / SECONDS_A_GAME)
        self.show_step(step)

    def show_step(self, step: Step) -> None:
        """The same game, perhaps with other words or another measure."""
        before, self.step = self.step, step
        if (before.study, before.measure, before.chart) != (step.study, step.measure, step.chart):
            self.found = None
            self.worker.cancel()
        self.game.setVisible(step.game is not None)
        self.cards.setContentsMargins(10, 0 if step.game else 10, 10, 10)
        self.text.show_text(step.text)
        self.picture.setVisible(step.picture)
        self.reading.setVisible(not (step.game or step.has_evidence))
        self.evidence.setVisible(step.has_evidence)
        self.game.show_plainly(step.titles, step.shading)
        if self.editing and step.game and not self.session.seen:
            self.session.go(step.game.length)  # a teacher needs to see what to write about
        self.follow()

    def follow(self) -> None:
        step, finished = self.step, self.finished
        playing = bool(step.game) and self.session.undecided
        self._show_key(begun=self.session.seen > 0 and not playing)
        inside = playing or (self.reasons and bool(step.game))
        self.game.lower_half.setVisible(inside)
        self.lower_half.setVisible(not inside and (step.has_evidence or not step.game))
        if not step.has_evidence:
            return
        if self.found is None and not (playing or self.worker.busy):
            self.found = self._outline()
            played = replace(step, study=self.own.study) if step.game else step
            self.worker.submit(lambda job: _evidence(job, played), self._keep)
        shown = self.found if (finished or self.editing) and self.found else self._outline()
        waiting = "Make your guess first." * bool(step.options and not self.session.seen)
        self.evidence.show_evidence(shown, "" if finished else waiting, alone=not step.game)

    def _show_key(self, *, begun: bool) -> None:
        """The patterns are named only once the game has begun, since they hint at the answer."""
        study, shading = self.step.game, self.step.shading[:MOST_PATTERNS] * begun
        entries = [("Volunteered", "ink")]
        if study and study.payoffs.strong is not None:
            entries.append(("★ volunteered", STRONG))
        entries += [("One paid" if SEVERAL in shading else "Light on", LIGHT), ("Light off", DARK)]
        entries += [("Several paid", WASTE)] * (SEVERAL in shading)
        patterns = [
            (Measure(name).name, pattern_colour(name)) for name in shading if name != SEVERAL
        ]
        self.key.alphas = {colour: SHADE for _, colour in patterns}
        self.key.show_entries(entries + patterns)

    def resizeEvent(self, event: QResizeEvent) -> None:
        roomy = (self.size() / em(self)).expandedTo(ROOMY) == self.size() / em(self)
        size = self.font().pointSizeF() * (LARGER if roomy else 1)
        if (sheet := f"QLabel#heading, Legend {{ font-size: {size}pt }}") != self.styleSheet():
            self.setStyleSheet(sheet)

    def _outline(self) -> Evidence:
        """Without its title, which often names the right option."""
        try:
            return replace(outline_evidence(self.step), title="")
        except InputError:
            return Evidence("", ())  # gathering it tells the user why

    def _keep(self, evidence: Evidence) -> None:
        self.found = evidence
        self.follow()


def _evidence(job: Job, step: Step) -> Evidence:
    for study, _ in step.sides:
        warm_up.wait(job, study, (*RECORDING, *BATCH))
    return gather_evidence(step, job.progress)
