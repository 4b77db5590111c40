"""Forks of the game at the cursor, and whether its norm survives them."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from vod_engine.games.changes import Change, Force, NewCosts
from vod_engine.games.payoffs import costs_text, read_costs
from vod_engine.games.survival import survival_verdict
from vod_engine.simulation.survival import survival
from vod_engine.studies.changes import Fork, Newcomer
from vod_engine.studies.presets import find_preset, presets
from vod_engine.studies.study import Study
from vodgui.core import warm_up
from vodgui.core.worker import Job, Worker
from vodgui.views.play.session import Session
from vodgui.widgets.basics import (
    STRETCH,
    Button,
    Choice,
    Entry,
    card,
    column,
    label,
    row,
    scrolled,
    tip,
)
from vodgui.widgets.pair import Pair


class WhatIf(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.document = session, session.document
        self.heading = label(style="heading")
        self.player, self.newcomer = Choice("Player to change"), Choice("Newcomer's setting")
        self.costs = Entry("New costs")
        self.volunteer = Button("volunteered", lambda: self._force("C"))
        self.hold_back = Button("held back", lambda: self._force("D"))
        self.swap = Button("Swap in", self._swap)
        self.reprice = Button("Change costs", self._reprice)
        self.extend = QCheckBox("Add to the fork on show")
        self.remove = Button("Remove this fork", self._remove)
        self.keep = Button("Make it a condition", self._keep)
        self.keep.setToolTip(tip("Make these changes in every game, to contrast it in Compare."))
        self.verdict, self.survival = label(wrap=True), label(wrap=True)
        self.worker = Worker(self, lambda error: self.survival.setText(str(error)))
        self.counted: tuple[Study, Fork] | None = None
        grid = QGridLayout()
        grid.addWidget(self.player, 0, 0)
        grid.addLayout(row(self.volunteer, self.hold_back), 0, 1, 1, 2)
        for line, parts in enumerate(
            [(label("were replaced by"), self.newcomer, self.swap),
             (label("the costs became"), self.costs, self.reprice)], 1,
        ):  # fmt: skip
            for place, part in enumerate(parts):
                grid.addWidget(part, line, place)
        self.controls = card(self.heading, grid, self.extend, STRETCH)
        outcome = card(
            label("Does the norm survive?", "heading"),
            self.verdict,
            self.survival,
            STRETCH,
            row(self.keep, self.remove, STRETCH),
        )
        self.setLayout(column(scrolled(Pair(self.controls, outcome))))
        self.offered: tuple[float, ...] = ()

    @property
    def round(self) -> int:
        return max(self.session.round, 1)

    def _force(self, action: str) -> None:
        self._fork(lambda: Force(self.round, self.player.currentIndex() + 1, action))

    def _swap(self) -> None:
        seat, name = self.player.currentIndex(), self.newcomer.value
        setting = find_preset(str(name)).setting if name else self.document.study.seats[seat]
        self._fork(lambda: Newcomer(self.round, seat + 1, setting))

    def _reprice(self) -> None:
        self._fork(lambda: NewCosts(self.round, read_costs(self.costs.text())))

    def _fork(self, make: Callable[[], Change]) -> None:
        shown = self.session.beside
        parent = shown if isinstance(shown, Fork) and self.extend.isChecked() else None

        def change(study: Study) -> Study:
            fork = Fork((*(parent.changes if parent else ()), make()))
            return study.replace(forks=(*(f for f in study.forks if f not in (parent, fork)), fork))

        if self.document.edit("fork", change):
            self.session.set_playing(False)
            self.session.seen = self.session.length
            self.session.show_beside(self.document.study.forks[-1])

    def _keep(self) -> None:
        fork = self.session.beside

        def change(study: Study) -> Study:
            assert isinstance(fork, Fork)
            return study.with_fork_as_condition(fork)

        if self.document.edit("new condition", change):
            name = self.document.study.condition
            self.document.tell(f"Every game of “{name}” now has this change. See it in Compare.")

    def _remove(self) -> None:
        shown = self.session.beside
        self.document.edit(
            "removal of a fork", lambda s: s.replace(forks=tuple(f for f in s.forks if f != shown))
        )

    def follow(self) -> None:
        session, study = self.session, self.document.study
        forked = isinstance(session.beside, Fork) and not session.imported
        self.heading.setText(f"What if, in round {self.round:,}…")
        self.controls.setEnabled(not session.imported and session.available > 0)
        self.player.offer([(f"Player {seat + 1}", seat) for seat in range(study.players)])
        self.newcomer.offer([("a beginner", ""), *((p.label, p.name) for p in presets().values())])
        costs, track = study.payoffs.costs, session.track
        if track and len(track.costs) >= self.round:
            costs = tuple(track.costs[self.round - 1].tolist())
        if self.offered != costs:
            self.offered = costs
            self.costs.put(costs_text(self.offered))
        self.extend.setEnabled(forked)
        self.remove.setVisible(forked)
        self.keep.setVisible(forked)
        self.verdict.setText(self._verdict())
        self._count()

    def _count(self) -> None:
        """How often the norm survives the fork on show, in many other games."""
        recording = self.session.tracks[-1].recording if self.session.tracks else None
        wanted = (recording.study, recording.fork) if recording and recording.fork else None
        if wanted == self.counted:
            return
        self.counted = wanted
        self.survival.clear()
        self.worker.cancel()
        if wanted:

            def work(job: Job) -> str:
                warm_up.wait(job, wanted[0])
                return str(survival(*wanted, job.progress))

            self.worker.submit(work, self.survival.setText)

    def _verdict(self) -> str:
        tracks = self.session.tracks
        fork = tracks[-1].recording.fork if tracks and tracks[-1].recording else None
        if fork is None:
            return (
                "Move to any round and change one thing. The fork plays beside the original with "
                "the same dice, so every difference comes from your change."
            )
        return survival_verdict(tracks[0].timeline, tracks[1].timeline, fork.round)
