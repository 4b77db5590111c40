"""The values that a rule works with while it is compiled, and the arithmetic on them.

A value is a Python constant, a `Value` that is known only as the game is played, or a tuple of
values. A `Value` is shared by all the games of a vector, like the round, or has a lane for each.
"""

import ast
import operator
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FunctionType
from typing import Any, NoReturn

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import NumbaError

from vod_engine.kernel.tables import I64, element
from vod_engine.kernel.vectors import MASK, RANKED, WIDTH, Vector, settled, widest
from vod_engine.rules import lanes
from vod_engine.rules.source import is_users, located

SHARED = (types.boolean, types.int64, types.float64)
SHIFTS = (operator.lshift, operator.rshift)
_SIGNATURES: dict[tuple[Any, ...], Any] = {}


class Refused(NumbaError):
    """A rule cannot be compiled. Numba adds to an error's message, so the sentence is kept too."""

    def __init__(self, sentence: str) -> None:
        super().__init__(sentence)
        self.sentence = sentence


@dataclass(frozen=True, eq=False)
class Value:
    kind: Any
    code: Any


@dataclass
class Frame:
    """A function that is being compiled, and the part of it that has been reached."""

    function: FunctionType
    node: ast.stmt | ast.expr


def kind_of(value: Any) -> Any:
    """A number's type, a tuple of types, or None for anything else."""
    if isinstance(value, tuple):
        kinds = tuple(map(kind_of, value))
        return None if None in kinds else kinds
    if isinstance(value, Value):
        return value.kind
    constants = zip((bool, int, float), SHARED, strict=True)
    return next((kind for python, kind in constants if isinstance(value, python)), None)


def is_number(value: Any) -> bool:
    return isinstance(value, Value | int | float)


def varies(value: Any) -> bool:
    return isinstance(kind_of(value), Vector)


def common(first: Any, second: Any) -> Any:
    """The kind that holds both kinds, or None."""
    if isinstance(first, tuple) and isinstance(second, tuple) and len(first) == len(second):
        kinds = tuple(map(common, first, second))
        return None if None in kinds else kinds
    if first in SHARED and second in SHARED:
        return max(first, second, key=SHARED.index)
    return widest(first, second)


def constant(value: Any) -> Any:
    """Something from outside the rules, with numpy's numbers as Python's and lists as tuples."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    return tuple(map(constant, value)) if isinstance(value, list) or type(value) is tuple else value


class Arithmetic:
    def __init__(self, context: Any, builder: Any, fault: Any) -> None:
        """`fault` is the address at which to report a mistake, or None if none is looked for."""
        self.context, self.builder, self.fault = context, builder, fault
        self.frames: list[Frame] = []
        self.active: Any = True
        """The games in which the code being compiled has any effect."""
        self.end = builder.append_basic_block("end")

    def _placed(self, sentence: str) -> str:
        frame = next((f for f in reversed(self.frames) if is_users(f.function)), self.frames[-1])
        return located(frame.function.__code__.co_filename, frame.node.lineno, sentence)

    def refuse(self, sentence: str) -> NoReturn:
        raise Refused(self._placed(sentence))

    def quoted(self) -> str:
        """The code that has been reached, as far as fits a sentence."""
        frame = next((f for f in reversed(self.frames) if is_users(f.function)), self.frames[-1])
        text = ast.unparse(frame.node).splitlines()[0]
        return f"`{text if len(text) < 60 else text[:57] + '…'}`"

    def cast(self, value: Any, kind: Any) -> Any:
        if isinstance(kind, tuple):
            return tuple(map(self.cast, value or (0,) * len(kind), kind))
        if not is_number(value):
            self.refuse(f"{self.quoted()} needs a number here.")
        if not isinstance(value, Value):
            if isinstance(value, int) and not -(2**63) <= value < 2**64:
                self.refuse(f"{self.quoted()} is too large for a whole number.")
            value = Value(kind_of(value), self.context.get_constant(kind_of(value), value))
        return Value(kind, self.context.cast(self.builder, value.code, value.kind, kind))

    def apply(self, function: Any, *values: Any) -> Any:
        """One of numba's operations on shared numbers, or of `instructions` on vectors."""
        if not any(isinstance(each, Value) for each in values) and not _makes_lanes(function):
            if function is operator.invert and isinstance(values[0], bool):
                return not values[0]
            try:
                with np.errstate(all="ignore"):
                    return constant(function(*values))
            except (ArithmeticError, TypeError, ValueError) as error:
                self.refuse(f"{self.quoted()} cannot be worked out: {error}.")
        if not all(map(is_number, values)):
            text = any(isinstance(each, str) for each in values)
            hint = ", and a choice parameter holds its value's position, from 0" * text
            self.refuse(f"{self.quoted()} works only on numbers{hint}.")
        typing, key = self.context.typing_context, (function, *map(kind_of, values))
        try:
            callee = typing.resolve_value_type(function)
            if key not in _SIGNATURES:
                _SIGNATURES[key] = typing.resolve_function_type(callee, key[1:], {})
        except (NumbaError, ValueError, TypeError):
            _SIGNATURES[key] = None
        signature = _SIGNATURES[key]
        result = signature and signature.return_type
        if not isinstance(result, Vector | types.Boolean | types.Integer | types.Float):
            bits = function.__name__.rstrip("_") in ("and", "or", "xor", "invert")
            hint = "; write and, or and not between tests" * bits
            self.refuse(f"{self.quoted()} does not work on these numbers in a rule{hint}.")
        codes = [self.cast(*pair).code for pair in zip(values, signature.args, strict=True)]
        code = self.context.get_function(callee, signature)(self.builder, codes)
        if isinstance(result, Vector):
            if function in SHIFTS and self.fault is not None:
                # LLVM leaves a shift past the last bit undefined. Make it 0, as in numpy.
                within = self.apply(operator.eq, self.apply(operator.and_, values[1], -32), 0)
                return self.select(within, Value(result, code), 0)
            return Value(result, code)
        if isinstance(result, types.Integer) and _may_be_undefined(function, values):
            code = settled(self.builder, code)
        return self.cast(Value(result, code), SHARED[RANKED.index(widest(result))])

    def truth(self, value: Any) -> Any:
        if not isinstance(value, Value):
            return bool(value)
        return value if widest(value.kind) == MASK else self.apply(operator.ne, value, 0)

    def negation(self, test: Any) -> Any:
        return self.apply(operator.invert, test)

    def both(self, first: Any, second: Any) -> Any:
        if first is True or second is True:
            return second if first is True else first
        return self.apply(operator.and_, first, second)

    def select(self, test: Any, yes: Any, no: Any) -> Any:
        """Between two values that have both been worked out."""
        if not isinstance(test, Value):
            return yes if test else no
        kind = common(kind_of(yes), kind_of(no))
        if kind is None:
            self.refuse(f"{self.quoted()} must give numbers, and equally many, in every case.")
        if isinstance(kind, tuple):
            return tuple(self.select(test, *pair) for pair in zip(yes, no, strict=True))
        if varies(test):
            return self.apply(lanes.where, test, yes, no)
        codes = (self.cast(each, kind).code for each in (yes, no))
        return Value(kind, self.builder.select(test.code, *codes))

    def anywhere(self, test: Any) -> Any:
        """The code for whether a test holds in any game."""
        if not varies(test):
            return self.cast(test, types.boolean).code
        bits = self.builder.bitcast(test.code, ir.IntType(WIDTH))
        return self.builder.icmp_unsigned("!=", bits, bits.type(0))

    @contextmanager
    def only(self, test: Any) -> Iterator[None]:
        before, self.active = self.active, self.both(self.active, test)
        yield
        self.active = before

    def require(self, test: Any, sentence: str, *numbers: Any) -> None:
        """Stop the games unless a test holds. The first that fails puts `numbers` in `sentence`."""
        if self.fault is None or test is True:
            return
        builder, failed = self.builder, self.both(self.active, self.negation(test))
        with cgutils.if_unlikely(builder, self.anywhere(failed)):
            for place, number in enumerate(numbers, 1):
                if varies(number):
                    bits = builder.bitcast(self.cast(failed, MASK).code, ir.IntType(WIDTH))
                    lane = builder.cttz(bits, cgutils.false_bit)
                    scalar = (types.boolean, types.int32, types.float32)[RANKED.index(number.kind)]
                    number = Value(scalar, builder.extract_element(number.code, lane))
                code = builder.bitcast(self.cast(number, types.float64).code, I64)
                builder.store(code, element(builder, self.fault, I64, I64(place)))
            # The sentence is part of the code, so that it is still there when that is cached.
            prefix = self._placed("").replace("{", "{{").replace("}", "}}")
            text = self.context.insert_const_string(builder.module, prefix + sentence)
            builder.store(builder.ptrtoint(text, I64), element(builder, self.fault, I64, I64(0)))
            builder.branch(self.end)


def _makes_lanes(function: Any) -> bool:
    return getattr(function, "__module__", "") == lanes.__name__


def _may_be_undefined(function: Any, values: tuple[Any, ...]) -> bool:
    """Whether a whole number comes from a float that may not fit, or from too long a shift."""
    if function in SHIFTS:
        return isinstance(values[1], Value) or not 0 <= values[1] < 64
    return types.float64 in map(kind_of, values)
