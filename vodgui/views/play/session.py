"""What the Play view shows: one or two recorded games, and a cursor over their rounds."""

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from vod_engine.base.errors import InputError
from vod_engine.games.dataset import Dataset
from vod_engine.games.protocols import Protocol
from vod_engine.games.target import Humans
from vod_engine.learners import learners
from vod_engine.rules.source import LearnerError
from vod_engine.simulation.live import LiveGame, opponents_in
from vod_engine.simulation.recorder import stream
from vod_engine.simulation.warm_up import RECORDING
from vod_engine.studies.changes import Fork
from vod_engine.studies.presets import describe, plain_name
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study
from vodgui.core import warm_up
from vodgui.core.document import Document
from vodgui.core.worker import Job, Worker
from vodgui.panel.own_learners import STARTS_AGAIN
from vodgui.views.play.track import Track

FRAME_MS = 16
Beside = Fork | Setting | Study | None


class Session(QObject):
    loaded = Signal()
    """The tracks have changed."""
    moved = Signal()
    """The cursor has, or what it points into."""
    playing_changed = Signal(bool)

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self.document = document
        self.tracks: list[Track] = []
        self.focus = 0
        self.beside: Beside = None
        self.imported: Dataset | None = None
        """A set of the one game on show, if that is not the study's own."""
        self.length = document.study.length
        self.round = 0
        """The round on show, from 1; 0 before the game starts."""
        self.seen = 0
        """The furthest that the cursor has been."""
        self.speed = 12.0
        self.mistake = ""
        """What is wrong with a user's own learner, if that is why there is no game."""
        self._versions: dict[str, str] = {}
        self._wanted: int | None = None
        self._requested: object = None
        self._owed = 0.0
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self.worker = Worker(self, self._failed)
        self.worker.setObjectName(STARTS_AGAIN)
        document.changed.connect(self.load)
        document.opened.connect(self._start_over)

    @property
    def track(self) -> Track | None:
        """The game that the players' cards follow."""
        return self.tracks[min(self.focus, len(self.tracks) - 1)] if self.tracks else None

    @property
    def available(self) -> int:
        return min((track.game.rounds for track in self.tracks), default=0)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def undecided(self) -> bool:
        """People are still playing, so nothing may hint at a pattern."""
        study = self.document.study
        return bool(study.people) and not self.imported and not LiveGame(study).over

    @property
    def humans(self) -> Humans | None:
        game = self.tracks[0].game if self.tracks else None
        target = self.document.study.target
        if self.imported:
            own = self.imported.target(Protocol.EXPERIMENT).conditions.values()
            if alike := target.matching(next((each.terms for each in own), None)):
                return alike
        return target.find(game.condition, game.players) if game else None

    def load(self) -> None:
        study = self.document.study
        if isinstance(self.beside, Fork) and self.beside not in study.forks:
            self.beside = None
        game_only = study.replace(
            games=1, forks=(), pinned=(), sets=(), colours=(), sweep={}, fit={}, design={}
        )
        versions = {name: learners()[name].version for name in study.digests}
        if (request := (game_only, self.beside, versions)) == self._requested:
            return
        self._requested, self.imported, beside = request, None, self.beside
        edited = any(self._versions.get(name, now) != now for name, now in versions.items())
        self._versions = versions
        # Whoever saves a learner wants to see what it does, and round 0 shows nothing.
        if study.people or (edited and not self.round):
            self._wanted = study.length
        self.worker.submit(lambda job: self._record(job, study, beside), self._show)

    def _record(self, job: Job, study: Study, beside: Beside) -> tuple[list[Track], int]:
        warm_up.wait(job, study, RECORDING)
        sources = {f"{_players(study)}, {study.condition}": stream(study, None, job.check)}
        if isinstance(beside, Fork):
            sources[f"Fork: {beside}"] = stream(study, beside, job.check)
        elif isinstance(beside, Study):
            sources[f"Game {beside.game}, {beside.players} players"] = stream(
                beside, None, job.check
            )
        elif beside:
            title = _difference(study, beside)
            sources[title] = stream(study.with_setting(beside), None, job.check)
        tracks: list[Track] = []
        for recordings in zip(*sources.values(), strict=True):
            job.check()
            if tracks:
                job.send(self._show, (tracks, study.length))
            tracks = [Track.recorded(*pair) for pair in zip(sources, recordings, strict=True)]
        return tracks, study.length

    def _show(self, loaded: tuple[list[Track], int], mistake: str = "") -> None:
        self.mistake = mistake
        if self._wanted is None and self.tracks and self.round:
            # An edit keeps the place, and a game watched to its end is shown to its new end.
            self._wanted = loaded[1] if self.round == self.length else self.round
        if self.tracks and self.seen >= self.length:
            self.seen = loaded[1]
        self.tracks, self.length = loaded
        self.seen = min(self.seen, self.length)
        wanted = self.round if self._wanted is None else self._wanted
        self.round = min(wanted, self.available)
        self.seen = max(self.seen, self.round)
        self._wanted = wanted if self.worker.busy and wanted > self.available else None
        self.loaded.emit()
        self.moved.emit()

    def _failed(self, error: InputError) -> None:
        self.set_playing(False)
        mistake = str(error) if isinstance(error, LearnerError) else ""
        if not mistake:
            self.document.complain(error)
        self._show(([], self.document.study.length), mistake)

    def _start_over(self) -> None:
        self.beside, self.focus = next(reversed(self.document.study.forks), None), 0
        self.reset()
        self._requested = None
        self.load()

    def show_beside(self, beside: Beside) -> None:
        self.beside, self.focus = beside, int(isinstance(beside, Fork))
        self.load()

    def show_imported(self, data: Dataset) -> None:
        (game,), (condition,) = data.games, data.conditions
        name = f"Game {game.label}" if game.label.isdigit() else game.label or "Imported game"
        title = f"{name}, {condition.name}"
        self.worker.cancel()
        self.set_playing(False)
        self.imported, self._requested, self._wanted = data, None, game.rounds
        track = Track.of(title, game, condition, condition.costs_by_round(game))
        self._show(([track], game.rounds))

    def set_focus(self, focus: int) -> None:
        if focus != self.focus:
            self.focus = focus
            self.loaded.emit()
            self.moved.emit()

    def seek(self, round: int) -> None:
        self._wanted = round if self.worker.busy else None
        self.round = max(min(round, self.available), 0)
        self.seen = max(self.seen, self.round)
        self.moved.emit()

    def go(self, round: int) -> None:
        """A move by hand, which stops the playback."""
        self.set_playing(False)
        self.seek(round)

    def jump(self, direction: int) -> None:
        """To the next or the previous round in which a pattern starts or breaks."""
        if self.track:
            points = self.track.timeline.turning_points
            ahead = (
                points[points > self.round] if direction > 0 else points[points < self.round][::-1]
            )
            self.go(int(ahead[0]) if len(ahead) else self.length * (direction > 0))

    def reset(self) -> None:
        self.seen = 0
        self.go(0)

    def set_playing(self, playing: bool) -> None:
        if playing == self.playing:
            return
        if playing:
            if self.tracks and self.round >= self.available and not self.worker.busy:
                self.reset()
            self._owed = 1.0
            self._clock.start()
            self._timer.start()
        else:
            self._timer.stop()
        self.playing_changed.emit(playing)
        if playing:
            self._tick()

    def _tick(self) -> None:
        self._owed += self._clock.restart() / 1000 * self.speed
        if self.round >= self.available:
            self._owed = 1.0
            self.set_playing(self.worker.busy)
        elif self._owed >= 1:
            rounds = int(self._owed)
            self._owed -= rounds
            self.seek(self.round + rounds)


def _players(study: Study) -> str:
    if not study.people:
        return plain_name(study.setting) if study.setting else study.title
    if len(study.people) == study.players:
        return "People"
    against = opponents_in(study)
    return f"People with the computer ({against.title})" if against else "People with the computer"


def _difference(study: Study, other: Setting) -> str:
    own = study.setting
    if own is None or own.model != other.model or describe(other) != other.learner.title:
        return plain_name(other)
    given = own.given
    changed = [f"{name} {value}" for name, value in other.given.items() if given.get(name) != value]
    return f"With {', '.join(changed) or 'the same setting'}"
