"""Plays one game through the kernel with its notes switched on."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.games.game import Game
from vod_engine.simulation.batch import game_id
from vod_engine.simulation.recording import Recording, Stint
from vod_engine.simulation.threads import interruptibly, stop_flag
from vod_engine.studies.changes import Force, Fork, Newcomer, NewCosts
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study

MAX_NOTES = 150_000_000
FIRST_PART = 5_000


class _Recorder:
    compiled = True

    def __init__(
        self, study: Study, fork: Fork | None, waiting: Callable[[], None] = lambda: None
    ) -> None:
        from vod_engine.kernel.block import Block, SeatPlan

        self.study, self.fork, self.waiting = study, fork, waiting
        self.changes = fork.changes if fork else ()
        self.length = min([study.length, *(len(person.choices) for person in study.people)])
        newcomers = [change.setting for change in self.changes if isinstance(change, Newcomer)]
        self.plans = {
            each: SeatPlan(each, study.players, compiled=self.compiled)
            for each in dict.fromkeys([*study.seats, *newcomers])
        }
        notes = sum(self.plans[each].trace_size for each in [*study.seats, *newcomers])
        if notes * self.length > MAX_NOTES:
            raise InputError(
                f"rounds is {self.length:,}, but at most {MAX_NOTES // notes:,} can be recorded "
                "with these players. Lower rounds, the number of players or the number of plans."
            )
        self.seated = list(study.seats)
        self.block = Block([self.plans[each] for each in study.seats], 1, self.length)
        self.stints: list[list[Stint]] = [[] for _ in study.seats]
        self.costs = np.full((self.length + 1, study.players), study.payoffs.costs)
        self.forced = np.full((self.length, study.players), -1, np.int8)
        for person in study.people:
            choices = person.choices[: self.length]
            self.forced[:, person.player - 1] = [choice == "C" for choice in choices]
        self.now = 0
        for seat, setting in enumerate(study.seats):
            self._seat(seat, setting)

    def _seat(self, seat: int, setting: Setting) -> None:
        from vod_engine.rules.layout import TRACE

        study, block, plan = self.study, self.block, self.plans[setting]
        self.seated[seat] = setting
        block.seat(seat, plan, self.now)
        trace = np.full((self.length - self.now + 1, plan.trace_size), np.nan, np.float32)
        block.headers[seat, TRACE] = trace.ctypes.data
        notes = {name: trace[:, place] for name, place in plan.notes.items()}
        played_as = plan.learner, setting.values, setting.options(study.players)
        self.stints[seat].append(Stint(setting, self.now, notes, *played_as))
        inputs = plan.inputs(seat, np.array([study.payoffs.benefit]), self.costs[[self.now]], {})
        game = int(game_id(study.stream, study.condition_index, study.game - 1))
        self._deal(seat, inputs, game, trace)

    def _deal(self, seat: int, inputs: Array, game: int, trace: Array) -> None:
        block = self.block
        header, seed = block.headers[seat], self.study.seed
        self._run("deal_one", header, inputs, seed, game, block.keys, block.cells)

    def _advance(self, stop: int) -> None:
        sizes = np.array([4 * self.plans[each].trace_size for each in self.seated], np.int64)
        self._run("advance_one", self.block.headers, self.now, stop, self.forced, sizes)

    def _run(self, name: str, *arguments: Any) -> None:
        from vod_engine.kernel.loop import kernel
        from vod_engine.rules.layout import STOP

        compiled, block = kernel(name), self.block

        def work() -> None:
            stop = stop_flag()
            stop = block.stop if stop is None else stop
            block.headers[:, STOP] = stop.ctypes.data
            compiled(*arguments)
            block.check()
            if stop[0]:
                raise CancelledError

        # A user's loops may take any time, and compiled code cannot be interrupted.
        own = any(plan.learner.source for plan in self.plans.values())
        interruptibly(work, self.waiting) if own else work()

    def _apply_changes(self) -> None:
        from vod_engine.rules.layout import COSTS_SINCE

        for change in (change for change in self.changes if change.round == self.now + 1):
            if isinstance(change, Force):
                self.forced[self.now, change.player - 1] = change.action == "C"
            elif isinstance(change, NewCosts):
                self.costs[self.now :] = change.costs
                self.block.headers[:, COSTS_SINCE] = self.now
                benefit, costs = np.array([self.study.payoffs.benefit]), self.costs[[self.now]]
                for seat, setting in enumerate(self.seated):
                    for row, value in self.plans[setting].payoff_rows(seat, benefit, costs).items():
                        self.block.memory[seat].view(np.float32)[0, row] = value
            else:
                self._seat(change.player - 1, change.setting)

    def play_until(self, last: int) -> Recording:
        from vod_engine.kernel.block import unpack_rounds

        while self.now < last:
            self._apply_changes()
            stop = min([last, *(c.round - 1 for c in self.changes if c.round - 1 > self.now)])
            self._advance(stop)
            self.now = stop
        study, seats = self.study, range(self.study.players)
        people = {person.player - 1 for person in study.people}
        actions = unpack_rounds(self.block.played[:, 0, 1:, 0], last)
        names = tuple(f"{'Person' if seat in people else 'Player'} {seat + 1}" for seat in seats)
        game = Game(actions, study.condition, str(study.game), study.payoffs.strong, names)
        stints = tuple(() if seat in people else tuple(self.stints[seat]) for seat in seats)
        return Recording(study, self.fork, game, self.costs[:last], self.forced[:last], stints)


class _UncompiledRecorder(_Recorder):
    compiled = False

    def __init__(self, study: Study, fork: Fork | None) -> None:
        self.players: list[Any] = [None] * study.players
        super().__init__(study, fork)

    def _deal(self, seat: int, inputs: Array, game: int, trace: Array) -> None:
        from vod_engine.kernel.loop import game_key
        from vod_engine.simulation.uncompiled import deal

        with np.errstate(over="ignore"):
            key = int(game_key(self.study.seed, game))
        learner = self.plans[self.seated[seat]].learner
        self.players[seat] = deal(self.block, seat, learner, inputs[0], key, trace)

    def _advance(self, stop: int) -> None:
        from vod_engine.simulation.uncompiled import advance

        advance(self.block, self.players, range(self.now, stop), self.forced)


def stream(
    study: Study, fork: Fork | None = None, waiting: Callable[[], None] = lambda: None
) -> Iterator[Recording]:
    """Ever longer beginnings of the game, ending with the whole of it.

    `waiting` is called while a user's own learner takes long, and stops the game by raising.
    """
    recorder, last = _Recorder(study, fork, waiting), FIRST_PART
    while last < recorder.length:
        yield recorder.play_until(last)
        last *= 4
    yield recorder.play_until(recorder.length)


def play(study: Study, fork: Fork | None = None, *, compiled: bool = True) -> Recording:
    """The study's game on screen. With people in it, it ends where their choices do.

    Args:
        study: What to play.
        fork: Changes to make along the way.
        compiled: False runs the rules as ordinary Python with the same dice. That is slow, but
            `print` and a debugger work in them.
    """
    if fork:
        study.replace(forks=(fork,))  # checks that the fork fits the game
    recorder = (_Recorder if compiled else _UncompiledRecorder)(study, fork)
    return recorder.play_until(recorder.length)
