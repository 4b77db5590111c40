"""Compiles one learner into a step: start, choose or learn, for one seat of a block of games.

Numba compiles the loops in `_step`. The rules inside them are plain Python for one game, which
`statements.Compiler` reads and turns into code for a vector of games. A user's rules are also
checked as they run, and a mistake ends up in the block's fault.
"""

import operator
import os
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numba
from numba import int64
from numba.core import cgutils
from numba.extending import intrinsic

from vod_engine.kernel.addresses import pointer_to
from vod_engine.kernel.cache import compile_cached, lock
from vod_engine.kernel.memory import Me, load_slot
from vod_engine.kernel.statements import Compiler
from vod_engine.kernel.tables import I64, ROW_BYTES, element, wholes_at
from vod_engine.kernel.values import Refused, Value, is_number, kind_of
from vod_engine.kernel.vectors import MASK, REAL, WHOLE, machine_type, widest
from vod_engine.learners.learner import Learner
from vod_engine.rules.lanes import where
from vod_engine.rules.layout import (
    CHOOSE,
    CHUNKS,
    FAULT,
    LEARN,
    MEMORY,
    PLAYED,
    ROUND,
    ROWS,
    SEAT,
    STOP,
    VOLUNTEERS,
    WORDS,
    Fixed,
)
from vod_engine.rules.mistakes import NAN_CHANCE, NO_CHANCE, ROUNDING
from vod_engine.rules.seat import settle
from vod_engine.rules.source import LearnerError

# Compiling a setting's sizes in takes a second, once, and saves about 40% of the time.
WORTH_TAILORING = 250_000_000

# Each learner's copy of `_step` has its own values for these.
start: Any = None
choose: Any = None
learn: Any = None
land: Any = None


def _step(address: int, phase: int) -> None:
    header = pointer_to(address, int64)
    volunteers, played = wholes_at(header[VOLUNTEERS]), wholes_at(header[PLAYED])
    memory, size, words = header[MEMORY], header[ROWS] * ROW_BYTES, header[WORDS]
    # Loaded here, so that LLVM can move the dice's hash of them out of the loop over chunks.
    seat, round = header[SEAT], header[ROUND]
    if phase == CHOOSE:
        for chunk in range(header[CHUNKS]):
            intended = choose(address, memory + chunk * size, seat, round, 0)
            volunteers[chunk] |= where(intended, 1 << seat, 0)
    elif phase == LEARN:
        for chunk in range(header[CHUNKS]):
            these = volunteers[chunk]
            bit = where(these & (1 << seat) != 0, 1 << (round & 31), 0)
            played[chunk * words + 1 + (round >> 5)] |= bit
            learn(address, memory + chunk * size, seat, round, these)
        for chunk in range(header[CHUNKS]):
            land(address, memory + chunk * size, seat, round, 0)
    else:
        for chunk in range(header[CHUNKS]):
            start(address, memory + chunk * size, seat, round, 0)


def _choose(learner: Learner, code: Compiler, me: Me) -> Any:
    def check(answer: Any) -> None:
        if not is_number(answer):
            code.refuse("choose must return True, False or a chance from 0 to 1.")
        code.require(code.apply(operator.eq, answer, answer), NAN_CHANCE)
        low = code.apply(operator.ge, answer, -ROUNDING)
        code.require(
            code.both(low, code.apply(operator.le, answer, 1 + ROUNDING)), NO_CHANCE, answer
        )

    code.returning = check
    answer = code.call(learner.choose, [me], {})
    code.returning = None
    me.write("own_chance", answer)
    if widest(kind_of(answer)) != MASK:
        answer = code.call(settle, [me, code.cast(answer, REAL), learner.die], {})
    me.write("intended", answer)
    return answer


def _part(learner: Learner, fixed: Fixed, emit: Callable[[Compiler, Me, Value], Any]) -> Any:
    """A function for `_step` to call, whose code is whatever `emit` compiles."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        header, rows, seat, round, volunteers = values
        result = cgutils.alloca_once_value(builder, machine_type(MASK)(None))
        fault = load_slot(builder, header, FAULT) if learner.source else None
        code = Compiler(context, builder, fault)
        if fault is not None:
            flags = (
                element(builder, at, I64, I64(0))
                for at in (fault, load_slot(builder, header, STOP))
            )
            raised = builder.or_(*(builder.load_atomic(flag, "monotonic", 8) for flag in flags))
            with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, raised)):
                builder.branch(code.end)
        me = Me(code, learner.memory, fixed, header, rows, {SEAT: seat, ROUND: round})
        answer = emit(code, me, Value(WHOLE, volunteers))
        if answer is not None:
            builder.store(code.cast(answer, MASK).code, result)
        builder.branch(code.end)
        builder.position_at_end(code.end)
        return builder.load(result)

    def part(typing: Any, header: Any, rows: Any, seat: Any, round: Any, volunteers: Any) -> Any:
        return MASK(int64, int64, int64, int64, WHOLE), lower

    return intrinsic(part)


@cache
def _compile(learner: Learner, fixed: Fixed) -> Any:
    parts: dict[str, Callable[[Compiler, Me, Value], Any]] = {
        "start": lambda code, me, _: code.call(learner.start, [me], {}, used=False),
        "choose": lambda code, me, _: _choose(learner, code, me),
        "learn": lambda code, me, these: code.call(learner.learn, [me, these], {}, used=False),
        "land": lambda code, me, _: me.land_late_writes(),
    }
    # Numba cannot cache a closure over functions, so copy `_step` and give it the rules as globals.
    names = globals() | {name: _part(learner, fixed, emit) for name, emit in parts.items()}
    step = FunctionType(_step.__code__, names)
    step.__qualname__ = "step_" + learner.name.replace("-", "_")
    try:
        return compile_cached(numba.cfunc, numba.void(int64, int64), step, learner.folder(fixed))
    except Refused as error:
        raise LearnerError(error.sentence) from None


def compiled_step(learner: Learner, fixed: Fixed = (), decisions: int = 0) -> Any:
    """The learner's step, with `fixed` compiled in if that is to hand or repays the wait."""
    learner.check_playable()
    with lock:
        tailored = decisions >= WORTH_TAILORING or os.path.isdir(learner.folder(fixed))  # noqa: PTH112
        return _compile(learner, fixed if tailored else ())
