"""Compiles the functions that a rule may call, and the sequences that it may go through."""

import ast
import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from types import FunctionType
from typing import Any

import numpy as np

from vod_engine.kernel.flow import IS_SET, Flow
from vod_engine.kernel.memory import Rows, checked_index
from vod_engine.kernel.values import Value, constant, is_number, kind_of, varies
from vod_engine.kernel.vectors import REAL, widest
from vod_engine.rules import lanes, maths
from vod_engine.rules.mistakes import NOT_WHOLE, no_row

MAX_UNROLLED = 256


@dataclass(frozen=True)
class Series:
    """A `range`, `enumerate`, `zip` or `reversed`."""

    length: Any
    item: Callable[[Any], Any]


def _is_real(value: Any) -> bool:
    return widest(kind_of(value)) == REAL


class Calls(Flow, ABC):
    @abstractmethod
    def enter(
        self, function: FunctionType, given: Sequence[Any], named: dict[str, Any], used: bool
    ) -> Any:
        """Compile a function's body here. `used` says that its result is wanted."""

    @abstractmethod
    def assign(self, target: ast.expr, value: Any) -> None: ...

    def call(
        self, function: Any, given: list[Any], named: dict[str, Any], used: bool = True
    ) -> Any:
        if isinstance(function, partial):
            given, named = [*function.args, *given], function.keywords | named
            return self.call(function.func, list(map(constant, given)), named, used)
        if not callable(function) or not isinstance(function, Hashable):
            self.refuse(f"{self.quoted()} calls something that is not a function.")
        function = getattr(function, "py_func", function)  # a helper that numba has compiled
        owner = getattr(function, "__self__", None)
        if type(owner).__module__.startswith(("random", "numpy.random")):
            self.refuse(f"A seed cannot repeat {self.quoted()}, so use kit.uniform(me, die).")
        if function in maths.STAND_INS and any(map(varies, given)):
            function = maths.STAND_INS[function]
        if isinstance(function, FunctionType) and function not in lanes.INSTRUCTIONS:
            if function.__globals__.get("__name__", "").startswith("numpy"):
                self.refuse(f"Rules cannot call {self.quoted()}; write it with numbers and loops.")
            return self.enter(function, given, named, used)
        if named:
            self.refuse(f"In {self.quoted()}, rules cannot give the arguments by name.")
        name = getattr(function, "__name__", "")
        try:
            if function in (sum, min, max, any, all):
                return self._fold_arguments(function, given)
            if function in (range, enumerate, zip, reversed, len, int, bool, pow):
                return getattr(self, f"_{name}")(*given)
        except TypeError:
            self.refuse(f"{self.quoted()} does not give {name} the arguments that it needs.")
        pure = isinstance(function, np.ufunc) or owner is math or hasattr(operator, name)
        if not (pure or function in (*lanes.INSTRUCTIONS, *maths.STAND_INS, np.float32, np.int32)):
            self.refuse(f"Rules cannot call {self.quoted()}; write it with numbers and loops.")
        return self.apply(function, *given)

    def operate(self, function: Any, left: Any, right: Any) -> Any:
        if function is operator.pow:
            return self._pow(left, right)
        return self.apply(function, left, right)

    def _pow(self, base: Any, exponent: Any) -> Any:
        if not (varies(base) or varies(exponent)) or not (is_number(base) and is_number(exponent)):
            return self.apply(operator.pow, base, exponent)
        if isinstance(exponent, int) and exponent == 2:
            return self.apply(operator.mul, base, base)
        real = _is_real(base) or _is_real(exponent)
        return self.call(maths.power if real else maths.power_of_wholes, [base, exponent], {})

    def _int(self, value: Any) -> Any:
        if not varies(value):
            return self.apply(int, value)
        if _is_real(value):
            self.require(self.apply(operator.lt, self.apply(abs, value), 2.0**31), NOT_WHOLE, value)
        return self.apply(lanes.to_whole, value)

    def _bool(self, value: Any) -> Any:
        return self.truth(value)

    def _series(self, value: Any) -> Series:
        if isinstance(value, Rows | Series):
            return Series(value.length, value.item)
        if not isinstance(value, tuple | range):
            hint = ", and kit.count_bits(volunteers) counts a round's" * isinstance(value, Value)
            self.refuse(f"{self.quoted()} needs a range, a table or a tuple{hint}.")
        return Series(len(value), partial(self.item, tuple(value)))

    def _len(self, value: Any) -> Any:
        return self._series(value).length

    def _range(self, first: Any, stop: Any = None, step: Any = 1) -> Series:
        first, stop = (0, first) if stop is None else (first, stop)
        if any(not is_number(each) or _is_real(each) for each in (first, stop, step)):
            self.refuse(f"{self.quoted()} needs whole numbers, such as int(…) gives.")
        do = self.apply
        if step == 1:
            return Series(do(operator.sub, stop, first), lambda at: do(operator.add, first, at))
        length = do(operator.neg, do(operator.floordiv, do(operator.sub, first, stop), step))
        return Series(length, lambda at: do(operator.add, first, do(operator.mul, at, step)))

    def _zip(self, *values: Any) -> Series:
        every = [self._series(value) for value in values]
        length = self._fold_arguments(min, [tuple(each.length for each in every)])
        return Series(length, lambda at: tuple(each.item(at) for each in every))

    def _enumerate(self, value: Any, first: Any = 0) -> Series:
        series = self._series(value)
        return Series(series.length, lambda i: (self.apply(operator.add, first, i), series.item(i)))

    def _reversed(self, value: Any) -> Series:
        series = self._series(value)
        last = self.apply(operator.sub, series.length, 1)
        return Series(series.length, lambda at: series.item(self.apply(operator.sub, last, at)))

    def item(self, owner: Any, index: Any) -> Any:
        if isinstance(owner, Rows):
            return owner.item(index)
        if isinstance(owner, dict) and isinstance(index, str | int) and index in owner:
            return constant(owner[index])
        if not (isinstance(owner, tuple) and owner):
            hint = "; kit.volunteered(volunteers, seat) tells who went" * isinstance(owner, Value)
            self.refuse(f"{self.quoted()} indexes something that is not a table or a tuple{hint}.")
        if isinstance(index, int) and -len(owner) <= index < len(owner):
            return owner[index]
        index = checked_index(self, index, len(owner), no_row("The tuple", "item"))
        found = owner[0]
        for place, each in enumerate(owner[1:], 1):
            found = self.select(self.apply(operator.eq, index, place), each, found)
        return found

    def unrolled(self, value: Any) -> tuple[Any, ...]:
        series = self._series(value)
        if not isinstance(series.length, int) or series.length > MAX_UNROLLED:
            self.refuse(f"{self.quoted()} needs a small fixed length, so use a loop or a table.")
        return tuple(map(series.item, range(series.length)))

    def for_each(self, value: Any, turn: Callable[[Any], object]) -> None:
        series, at = self._series(value), f"$turn {len(self.names)}"
        self.loop(
            lambda: self.apply(operator.lt, self.names[at], series.length),
            lambda: turn(series.item(self.names[at])),
            at,
        )

    def _combine(self, function: Any, so_far: Any, item: Any) -> Any:
        if function is sum:
            return self.apply(operator.add, so_far, item)
        if function in (any, all):
            join = operator.or_ if function is any else operator.and_
            return self.apply(join, so_far, self.truth(item))
        beats = operator.gt if function is max else operator.lt
        return self.select(self.apply(beats, item, so_far), item, so_far)

    def _fold_arguments(self, function: Any, given: list[Any]) -> Any:
        extreme = function in (min, max)
        (items,) = [tuple(given)] if extreme and len(given) > 1 else given
        if extreme and isinstance(items, tuple):
            return reduce(partial(self._combine, function), items)
        return self.fold(function, partial(self.for_each, items))

    def fold(self, function: Any, produce: Callable[[Callable[[Any], None]], None]) -> Any:
        """The sum, min, max, any or all of the values that `produce` hands over."""
        outside, name = self.names, f"$so far {len(self.names)}"
        if function not in (min, max):
            self.set(name, function(()))

        def take(item: Any) -> None:
            if name in self.names:
                combined = self._combine(function, self.names[name], item)
                item = self.select(self.names[IS_SET + name], combined, item)
            self.set(name, item)

        produce(take)
        result = self.get(name, f"{function.__name__} was given nothing to choose from.")
        self.names = outside
        return result
