"""Lays out the scene, the rasters and the detail tabs around one session."""

from collections.abc import Callable
from functools import partial
from itertools import permutations
from typing import Protocol, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QLayout, QSplitter, QWidget

from vod_engine.studies.presets import describe, presets
from vodgui.core.commands import Commands
from vodgui.core.document import Document
from vodgui.core.exports import Export, Kind
from vodgui.views.play.expected import Expected
from vodgui.views.play.exports import export_game
from vodgui.views.play.memory import Memory
from vodgui.views.play.raster_plot import RasterPlot
from vodgui.views.play.reasons import Reasons
from vodgui.views.play.scene import Scene
from vodgui.views.play.seats import Seats
from vodgui.views.play.session import Session
from vodgui.views.play.so_far import SoFar
from vodgui.views.play.track import LETTERS
from vodgui.views.play.transport import Transport
from vodgui.views.play.what_if import WhatIf
from vodgui.views.view import View
from vodgui.widgets.basics import (
    Aside,
    Button,
    Choice,
    card,
    column,
    em,
    framed,
    label,
    row,
    squeezable,
)
from vodgui.widgets.plot import copyable
from vodgui.widgets.tabs import LazyTabs

KEYS = "C volunteer · D hold back · ❙ worth after noise", "C volunteer · D hold back"
AFTER_A_MISTAKE = "The game plays again as soon as you save the file."


class Follower(Protocol):
    def follow(self) -> None: ...


def _history(session: Session) -> QWidget:
    from vodgui.views.play.history import History

    return History(session)


class PlayView(View):
    def __init__(self, document: Document, commands: Commands, *, editable: bool = True) -> None:
        super().__init__()
        self.document, self.editable = document, editable
        self.session = session = Session(self, document)
        self.transport = Transport(session, commands, editable=editable)
        self.beside = Choice("Show beside", session.show_beside)
        self.beside.setFixedWidth(em(self, 11))
        self.back = Button("Back to the model", session.load)
        self.titles: list[QLabel] = [
            squeezable(label(style="heading", wrap=True)) for _ in range(2)
        ]
        self.rasters = [RasterPlot(session), RasterPlot(session)]
        for raster, other in permutations(self.rasters):
            raster.sigXRangeChanged.connect(other.match)
        for number, raster in enumerate(self.rasters):
            raster.clicked.connect(partial(self._click, number))
        heading = row((self.titles[0], 1), self.back, self.beside)
        self.mistake = squeezable(label(style="problem", wrap=True))
        self.mistake.setAccessibleName("Mistake in a learner")
        self.mistake.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.mistake.setMargin(em(self))
        self.mistake.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.main_picture = card(
            heading, (self.mistake, 5), (self.rasters[0], 5), self.titles[1], (self.rasters[1], 6)
        )
        copyable(self.main_picture, "Raster of who volunteered")
        self.scenes, self.so_far = [Scene(session, 0), Scene(session, 1)], SoFar(session)
        self.scene_card = copyable(card(*self.scenes, spacing=14), "Scene of the round")
        self.so_far_card = copyable(card(self.so_far), "Latent Norm Index so far")
        pages: dict[str, Callable[[], QWidget]] = {
            "Seats": partial(Seats, session, may_leave=editable),
            "Why": partial(Reasons, session),
            "Expected": partial(Expected, session),
            "Memory": partial(Memory, session),
            "Over time": partial(_history, session),
            "What if": partial(WhatIf, session),
        }
        self.details = LazyTabs("Details of the round", pages, "Why")
        self.details.shown.connect(self._follow)
        self.key = Aside(*KEYS)
        self.key.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.details.heading.addWidget(self.key, 1)
        self.splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=6)
        self.upper_row = row(self.scene_card, (self.main_picture, 1))
        self.lower_row = row((self.details, 1), self.so_far_card)
        self.lower_half = framed(self.lower_row)
        self.splitter.addWidget(framed(self.upper_row))
        self.splitter.addWidget(self.lower_half)
        self.setLayout(column(self.transport, (self.splitter, 1), margin=10))
        self.presenting = self.seated = self.observed = False
        self.names: tuple[str, ...] = ()
        """Titles for the games, in place of their own."""
        self.arrangement: object = None
        session.loaded.connect(self._show_tracks)
        session.moved.connect(self._follow)
        session.worker.busy_changed.connect(self._show_tracks)
        document.changed.connect(self._show_tracks)
        self.present(False)

    def add_below_rasters(self, widget: QWidget) -> None:
        cast(QLayout, self.main_picture.layout()).addWidget(widget)

    def show_plainly(self, names: tuple[str, ...], shaded: tuple[str, ...]) -> None:
        """For a lesson: with its own titles, and a strip for the light in place of the bands."""
        self.names = names
        for raster, scene in zip(self.rasters, self.scenes, strict=True):
            raster.plain, raster.shaded, scene.totals = True, shaded, False
        self._show_tracks()

    def _click(self, track: int, round: int) -> None:
        self.main_picture.setFocus()
        self.session.set_focus(track)
        self.session.go(round)

    def _show_tracks(self) -> None:
        session, study = self.session, self.document.study
        two = len(session.tracks) > 1
        for number, (title, raster) in enumerate(zip(self.titles, self.rasters, strict=True)):
            track = session.tracks[number] if number < len(session.tracks) else None
            followed = "▸ " * (two and track is session.track and self.editable)
            followed += f"Game {LETTERS[number]}: " * two
            named = next(iter(self.names[number:]), "") or (track and track.title)
            title.setText(f"{followed}{named}" if track else "")
            raster.show_track(track)
        self.mistake.setText(session.mistake and f"{session.mistake}\n\n{AFTER_A_MISTAKE}")
        self.mistake.setVisible(bool(session.mistake))
        self.rasters[0].setVisible(not session.mistake)
        self.titles[1].setVisible(two)
        self.rasters[1].setVisible(two)
        self.scenes[1].setVisible(two)
        self.rasters[0].showAxis("bottom", not two)
        choices: list[tuple[str, object]] = [("Nothing beside it", None)]
        choices += [
            (f"Fork {n}, round {fork.round}", fork) for n, fork in enumerate(study.forks, 1)
        ]
        choices += [(f"Pin {n}: {describe(each)}", each) for n, each in enumerate(study.pinned, 1)]
        choices += [(preset.label, preset.setting) for preset in presets().values()]
        self.beside.offer(choices, session.beside)
        undecided = session.undecided
        self.beside.setVisible(
            self.editable and not (session.imported or self.presenting or undecided)
        )
        self.back.setVisible(session.imported is not None)
        seated = bool(study.people) and not session.imported
        self.details.offer("Seats", seated)
        for name in self.details.names[1:]:
            own = session.imported if name == "Expected" else self.editable or name != "What if"
            self.details.offer(name, bool(own) and not undecided)
        if seated != self.seated or undecided:
            self.seated = seated
            self.details.select("Seats" if seated else "Why")
        # People give no reasons, so their games open on what a model expected.
        if self.observed != (observed := session.imported is not None):
            self.observed = observed
            self.details.select("Expected" if observed else "Seats" if seated else "Why")
        self.details.bar.setVisible(not (self.presenting or undecided))
        self.transport.setVisible(not undecided)
        self.so_far_card.setVisible(self.editable and not undecided)
        # The panel would name the opponents' rule, and it has no say in an imported game.
        if self.uses_panel != (wanted := not (undecided or session.imported)):
            self.uses_panel = wanted
            self.rearranged.emit()
        self._arrange(two or study.players > 5 or (undecided and len(study.people) <= 3))

    def _arrange(self, tall: bool) -> None:
        if self.arrangement != (tall, self.presenting):
            self.arrangement = tall, self.presenting
            upper = 59 if tall else 52 if self.presenting else 45
            self.splitter.setSizes([upper * 100, (100 - upper) * 100])

    def _follow(self) -> None:
        for raster in self.rasters:
            if raster.track:
                raster.follow()
        self.key.setVisible(self.details.name == "Why" and not self.presenting)
        page: Follower = self.details.current()
        page.follow()

    def page(self, direction: int) -> None:
        self.session.go(self.session.round + direction)

    def present(self, presenting: bool) -> None:
        self.presenting = presenting
        self.so_far_card.setFixedWidth(em(self, 11.2))
        self.transport.present(presenting)
        self._show_tracks()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.scene_card.setFixedWidth(min(em(self, 14), int(self.width() * 0.3)))

    def left(self) -> None:
        self.session.set_playing(False)

    def export(self, kind: Kind) -> Export | None:
        return export_game(self.session, kind, self.font())
