"""Plays one game through the kernel with its notes switched on."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.games.changes import forced_actions
from vod_engine.games.protocols import PARTS_IN_TURN
from vod_engine.rules.layout import ROUND, SEAT, STOP, TRACE, TRACE_STEP
from vod_engine.simulation.cells import game_id
from vod_engine.simulation.recording import Recording, Stint
from vod_engine.simulation.threads import interruptibly, stop_flag
from vod_engine.studies.changes import Fork, Newcomer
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
        from vod_engine.kernel.dealing import game_key
        from vod_engine.kernel.script import write_script

        self.study, self.fork, self.waiting = study, fork, waiting
        self.condition = condition = fork.applied_to(study.payoffs) if fork else study.payoffs
        self.length = min([study.length, *(len(person.choices) for person in study.people)])
        newcomers = [change for change in condition.changes if isinstance(change, Newcomer)]
        cast = [*study.seats, *(each.setting or study.seats[each.player - 1] for each in newcomers)]
        plan_of = {
            each: SeatPlan(each, study.players, several=condition.several, compiled=self.compiled)
            for each in dict.fromkeys(cast)
        }
        self.block = block = Block([plan_of[s] for s in cast], 1, self.length, None, newcomers)
        with np.errstate(over="ignore"):
            game = int(game_id(study.stream, study.condition_index, study.game - 1))
            block.keys[:] = game_key(study.seed, game)
        block.parts[:] = study.protocol.parts(condition)[(study.game - 1) % PARTS_IN_TURN]
        self._cast(cast)
        payoffs = np.array([condition.benefit]), np.array([condition.costs])
        inputs = [
            plan.inputs(seat, *payoffs, {}, condition.focal)
            for plan, seat in zip(block.plans, block.seats, strict=True)
        ]
        script = write_script(condition, self.length, payoffs[1], inputs)
        self.script, self.now, self.event = script._replace(forced=self._forced()), 0, 0

    def _cast(self, cast: list[Setting]) -> None:
        """Give each player who ever takes a seat its notes, and the values that it will draw."""
        from vod_engine.kernel.dealing import own_share

        block, players = self.block, self.study.players
        notes = sum(plan.trace_size for plan in block.plans)
        if notes * self.length > MAX_NOTES:
            raise InputError(
                f"rounds is {self.length:,}, but at most {MAX_NOTES // notes:,} can be recorded "
                "with these players. Lower rounds, the number of players or the number of plans."
            )
        self.stints: list[list[Stint]] = [[] for _ in range(players)]
        self.traces = []
        for setting, plan, header in zip(cast, block.plans, block.cast, strict=True):
            seat, joined = int(header[SEAT]), int(header[ROUND])
            rounds = max(self.length - joined, 0) + 1
            self.traces.append(trace := np.full((rounds, plan.trace_size), np.nan, np.float32))
            header[[TRACE, TRACE_STEP]] = trace.ctypes.data, 4 * plan.trace_size
            values = setting.values
            for (name, _), (_, die, low, width) in zip(plan.drawn, plan.draws, strict=True):
                with np.errstate(over="ignore"):
                    values[name] = float(
                        low + width * own_share(block.keys[0], joined, seat, int(die))
                    )
            places = {name: trace[:, place] for name, place in plan.notes.items()}
            played_as = plan.learner, values, setting.options(players)
            self.stints[seat].append(Stint(setting, joined, places, *played_as))

    def _forced(self) -> Array:
        """A change overrules a person too."""
        forced = forced_actions(self.condition.changes, self.study.players, self.length)
        for person in self.study.people:
            own = forced[:, person.player - 1]
            own[:] = np.where(own < 0, [c == "C" for c in person.choices[: len(own)]], own)
        return forced

    def _advance(self, last: int) -> None:
        from vod_engine.kernel.loop import kernel

        compiled, block = kernel("advance_one"), self.block

        def work() -> None:
            stop = stop_flag()
            stop = block.stop if stop is None else stop
            block.headers[:, STOP] = block.cast[:, STOP] = stop.ctypes.data
            self.event = compiled(self.script, block.room(), self.now, last, self.event)
            block.check()
            if stop[0]:
                raise CancelledError

        # A user's loops may take any time, and compiled code cannot be interrupted.
        own = any(plan.learner.source for plan in block.plans)
        interruptibly(work, self.waiting) if own else work()

    def play_until(self, last: int) -> Recording:
        from vod_engine.kernel.block import unpack_rounds

        self._advance(last)
        self.now = last
        study, seats, condition = self.study, range(self.study.players), self.condition
        people = {person.player - 1 for person in study.people}
        actions = unpack_rounds(self.block.played[:, 0, 1:, 0], last)
        names = tuple(f"{'Person' if seat in people else 'Player'} {seat + 1}" for seat in seats)
        game = condition.game(actions, str(study.game), names=names)
        stints = tuple(() if seat in people else tuple(self.stints[seat]) for seat in seats)
        costs, forced = condition.costs_by_round(game), self.script.forced[:last]
        return Recording(study, self.fork, game, costs, forced, stints)


class _UncompiledRecorder(_Recorder):
    compiled = False

    def _advance(self, last: int) -> None:
        from vod_engine.simulation.uncompiled import advance

        stints = [iter(own) for own in self.stints]
        cast = [next(stints[seat]) for seat in self.block.seats]
        advance(self.block, self.script, cast, self.traces, last)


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
