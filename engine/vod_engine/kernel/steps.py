"""Compiles one learner into a step: start, choose or learn, for one seat of a block of games."""

import os
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba import int64

from vod_engine.base.errors import InputError
from vod_engine.base.folders import compiled_folder
from vod_engine.kernel.cache import compile_cached, lock, register
from vod_engine.kernel.memory import SeatType, land_late_writes, pointer_to, seat_at
from vod_engine.kernel.tables import ROW_BYTES, wholes_at
from vod_engine.learners.learner import Learner
from vod_engine.rules.lanes import where
from vod_engine.rules.layout import (
    CHOOSE,
    CHUNKS,
    LEARN,
    MEMORY,
    PLAYED,
    ROWS,
    VOLUNTEERS,
    WORDS,
    Fixed,
    fields_of,
)
from vod_engine.rules.seat import volunteered

# Compiling a setting's sizes in takes a second, once, and saves about 40% of the time.
WORTH_TAILORING = 250_000_000

# Each learner's copy of `_step` has its own values for these.
SEAT_TYPE: Any = None
start: Any = None
choose: Any = None
learn: Any = None


def _step(address: int, phase: int) -> None:
    header = pointer_to(address, int64)
    volunteers, played = wholes_at(header[VOLUNTEERS]), wholes_at(header[PLAYED])
    memory, size, words = header[MEMORY], header[ROWS] * ROW_BYTES, header[WORDS]
    if phase == CHOOSE:
        for chunk in range(header[CHUNKS]):
            me = seat_at(SEAT_TYPE, address, memory + chunk * size)
            intended = choose(me)
            me.intended = intended
            volunteers[chunk] |= where(intended, 1 << me.seat, 0)
    elif phase == LEARN:
        for chunk in range(header[CHUNKS]):
            me = seat_at(SEAT_TYPE, address, memory + chunk * size)
            these = volunteers[chunk]
            bit = where(volunteered(these, me.seat), 1 << (me.round & 31), 0)
            played[chunk * words + 1 + (me.round >> 5)] |= bit
            learn(me, these)
        for chunk in range(header[CHUNKS]):
            land_late_writes(seat_at(SEAT_TYPE, address, memory + chunk * size))
    else:
        for chunk in range(header[CHUNKS]):
            start(seat_at(SEAT_TYPE, address, memory + chunk * size))


def _folder(learner: Learner, fixed: Fixed) -> Path:
    return compiled_folder(learner.name, f"{learner.source}{fixed or ''}")


@cache
def _compile(learner: Learner, fixed: Fixed) -> Any:
    rules = {"start": learner.start, "choose": learner.choose, "learn": learner.learn}
    register(learner.start, learner.choose, learner.learn)
    # Numba cannot cache a closure over functions, so copy `_step` and give it the rules as globals.
    names = globals() | rules | {"SEAT_TYPE": SeatType(fields_of(learner.memory), fixed)}
    step = FunctionType(_step.__code__, names)
    step.__qualname__ = "step_" + learner.name.replace("-", "_")
    try:
        return compile_cached(numba.cfunc, numba.void(int64, int64), step, _folder(learner, fixed))
    except (numba.core.errors.NumbaError, TypeError) as error:
        raise InputError(f"The learner '{learner.name}' does not compile.\n{error}") from error


def compiled_step(learner: Learner, fixed: Fixed = (), decisions: int = 0) -> Any:
    """The learner's step, with `fixed` compiled in if that is to hand or repays the wait."""
    with lock:
        tailored = decisions >= WORTH_TAILORING or os.path.isdir(_folder(learner, fixed))  # noqa: PTH112
        return _compile(learner, fixed if tailored else ())
