"""Compiles a learner into a step that says its chance of volunteering, and is told what happened.

It is `steps` with the same rules, but for EXTRA_ROWS more rows at the end of a chunk's memory.
"""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numba
from numba import int64

from vod_engine.base.folders import compiled_folder
from vod_engine.kernel.addresses import pointer_to
from vod_engine.kernel.cache import compile_cached, lock
from vod_engine.kernel.memory import Me
from vod_engine.kernel.statements import Compiler
from vod_engine.kernel.steps import _choose, _part
from vod_engine.kernel.tables import I64, ROW_BYTES, store_row, wholes_at
from vod_engine.kernel.values import Refused, Value
from vod_engine.kernel.vectors import REAL
from vod_engine.learners.learner import Learner
from vod_engine.rules.layout import CHOOSE, CHUNKS, LEARN, MEMORY, ROUND, ROWS, SEAT, VOLUNTEERS
from vod_engine.rules.source import LearnerError

EXTRA_ROWS = 2
# Counted back from the end: what `choose` returned, and whether the rules have rolled a die.
CHANCE, ROLLED = 1, 2

# Each learner's copy of `_step` has its own values for these.
start: Any = None
choose: Any = None
learn: Any = None
land: Any = None


def _step(address: int, phase: int) -> None:
    header = pointer_to(address, int64)
    volunteers, memory = wholes_at(header[VOLUNTEERS]), header[MEMORY]
    size, seat, round = header[ROWS] * ROW_BYTES, header[SEAT], header[ROUND]
    if phase == CHOOSE:
        for chunk in range(header[CHUNKS]):
            choose(address, memory + chunk * size, seat, round, 0)
    elif phase == LEARN:
        for chunk in range(header[CHUNKS]):
            learn(address, memory + chunk * size, seat, round, volunteers[chunk])
        for chunk in range(header[CHUNKS]):
            land(address, memory + chunk * size, seat, round, 0)
    else:
        for chunk in range(header[CHUNKS]):
            start(address, memory + chunk * size, seat, round, 0)


class _Watched(Me):
    """Keeps the chance, and notices dice, which are all that can be hidden from an observer."""

    answered = False

    def _keep(self, back: int, value: Any) -> None:
        builder = self.code.builder
        row = builder.sub(self.slot(ROWS).code, I64(back))
        store_row(builder, self.rows, row, self.code.cast(value, REAL).code)

    def read(self, name: str) -> Any:
        # The die that settles a stated chance hides nothing, since its outcome is seen.
        if name in ("key_low", "key_high") and not self.answered:
            self._keep(ROLLED, 1.0)
        return super().read(name)

    def write(self, name: str, value: Any) -> None:
        if name == "own_chance" and not self.code.frames:
            self._keep(CHANCE, value)
            self.answered = True
        else:
            super().write(name, value)


def _watching(learner: Learner, emit: Callable[[Compiler, Me, Value], Any]) -> Any:
    def watched(code: Compiler, me: Me, volunteers: Value) -> Any:
        return emit(code, _Watched(code, me.memory, (), me.header, me.rows, me.known), volunteers)

    return _part(learner, (), watched)


@cache
def _compile(learner: Learner) -> Any:
    parts: dict[str, Callable[[Compiler, Me, Value], Any]] = {
        "start": lambda code, me, _: code.call(learner.start, [me], {}, used=False),
        "choose": lambda code, me, _: _choose(learner, code, me),
        "learn": lambda code, me, these: code.call(learner.learn, [me, these], {}, used=False),
        "land": lambda code, me, _: me.land_late_writes(),
    }
    names = globals() | {name: _watching(learner, emit) for name, emit in parts.items()}
    step = FunctionType(_step.__code__, names)
    step.__qualname__ = "forecast_" + learner.name.replace("-", "_")
    folder = compiled_folder(f"{learner.name}-forecast", learner.version)
    try:
        return compile_cached(numba.cfunc, numba.void(int64, int64), step, folder)
    except Refused as error:
        raise LearnerError(error.sentence) from None


def forecast_step(learner: Learner) -> Any:
    learner.check_playable()
    with lock:
        return _compile(learner)
