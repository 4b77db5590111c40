"""Lays out the scene, the rasters and the detail tabs around one session."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSplitter, QWidget

from vod_engine.studies.presets import describe, presets
from vodgui.core.commands import Commands
from vodgui.core.document import Document
from vodgui.core.exports import Export, Kind
from vodgui.views.play.exports import export_game
from vodgui.views.play.memory import Memory
from vodgui.views.play.raster_plot import RasterPlot
from vodgui.views.play.reasons import Reasons
from vodgui.views.play.scene import Scene
from vodgui.views.play.seats import Seats
from vodgui.views.play.session import Session
from vodgui.views.play.so_far import SoFar
from vodgui.views.play.transport import Transport
from vodgui.views.play.what_if import WhatIf
from vodgui.views.view import View
from vodgui.widgets.basics import Button, Choice, card, column, em, framed, label, row, squeezable
from vodgui.widgets.plot import copyable
from vodgui.widgets.tabs import LazyTabs

KEY = "C volunteer · D hold back · ❙ worth after noise"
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
        self.titles: list[QLabel] = [squeezable(label(style="heading")) for _ in range(2)]
        self.rasters = [RasterPlot(session), RasterPlot(session)]
        self.rasters[1].setXLink(self.rasters[0])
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
        self.scene, self.so_far = Scene(session), SoFar(session)
        self.scene_card = copyable(card(self.scene), "Scene of the round")
        self.so_far_card = copyable(card(self.so_far), "Latent Norm Index so far")
        pages: dict[str, Callable[[], QWidget]] = {
            "Seats": partial(Seats, session),
            "Why": partial(Reasons, session),
            "Memory": partial(Memory, session),
            "Over time": partial(_history, session),
            "What if": partial(WhatIf, session),
        }
        self.details = LazyTabs("Details of the round", pages, "Why")
        self.details.shown.connect(self._follow)
        self.key = squeezable(label(KEY, "muted"))
        self.key.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.details.heading.addWidget(self.key, 1)
        self.splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=6)
        self.upper_row, self.lower_row = (
            row((self.main_picture, 1)),
            row((self.details, 1), self.so_far_card),
        )
        self.splitter.addWidget(framed(self.upper_row))
        self.splitter.addWidget(framed(self.lower_row))
        self.setLayout(column(self.transport, (self.splitter, 1), margin=10))
        self.presenting = self.seated = False
        self.names: tuple[str, ...] = ()
        """Titles for the games, in place of their own."""
        self.arrangement: object = None
        session.loaded.connect(self._show_tracks)
        session.moved.connect(self._follow)
        session.worker.busy_changed.connect(self._show_tracks)
        document.changed.connect(self._show_tracks)
        self.present(False)

    def _click(self, track: int, round: int) -> None:
        self.main_picture.setFocus()
        self.session.set_focus(track)
        self.session.go(round)

    def _show_tracks(self) -> None:
        session, study = self.session, self.document.study
        two = len(session.tracks) > 1
        for number, (title, raster) in enumerate(zip(self.titles, self.rasters, strict=True)):
            track = session.tracks[number] if number < len(session.tracks) else None
            followed = "▸ " if two and track is session.track else ""
            named = self.names[number] if number < len(self.names) else track and track.title
            title.setText(f"{followed}{named}" if track else "")
            raster.show_track(track)
        self.mistake.setText(session.mistake and f"{session.mistake}\n\n{AFTER_A_MISTAKE}")
        self.mistake.setVisible(bool(session.mistake))
        self.rasters[0].setVisible(not session.mistake)
        self.titles[1].setVisible(two)
        self.rasters[1].setVisible(two)
        self.rasters[0].showAxis("bottom", not two)
        choices: list[tuple[str, object]] = [("Nothing beside it", None)]
        choices += [
            (f"Fork {n}, round {fork.round}", fork) for n, fork in enumerate(study.forks, 1)
        ]
        choices += [(f"Pin {n}: {describe(each)}", each) for n, each in enumerate(study.pinned, 1)]
        choices += [(f"Beside: {name}", preset.setting) for name, preset in presets().items()]
        self.beside.offer(choices, session.beside)
        self.beside.setVisible(self.editable and not (session.imported or self.presenting))
        self.back.setVisible(session.imported is not None)
        seated = bool(study.people) and not session.imported
        self.details.offer("Seats", seated)
        self.details.offer("What if", self.editable)
        if seated != self.seated:
            self.seated = seated
            self.details.select("Seats" if seated else "Why")
        self._arrange(two or study.players > 5)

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

    def present(self, presenting: bool, *, narrow: bool = False) -> None:
        """`narrow` says that it shares the screen, which leaves no room for the players' cards."""
        self.presenting = presenting
        crowded = presenting and narrow
        self.details.setVisible(not crowded)
        (self.lower_row if crowded else self.upper_row).insertWidget(0, self.scene_card, crowded)
        self.scene_card.setMinimumWidth(em(self, 14))
        self.so_far_card.setFixedWidth(em(self, 11.2))
        self.transport.present(presenting)
        self.details.bar.setVisible(not presenting)
        self._show_tracks()

    def left(self) -> None:
        self.session.set_playing(False)

    def export(self, kind: Kind) -> Export | None:
        return export_game(self.session, kind, self.font())
