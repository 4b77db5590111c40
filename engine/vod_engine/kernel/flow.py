"""Branches and loops, where the games of one vector may go different ways.

A test that all games share becomes a real branch. Under any other, both sides run, each with only
its own games `active`, and every variable then takes its value from the side that its game took.
`return`, `break` and `continue` only set hidden variables, so they need no rules of their own.
"""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils

from vod_engine.kernel.tables import I64
from vod_engine.kernel.values import Arithmetic, Value, common, kind_of, varies
from vod_engine.rules.mistakes import ENDLESS, MAX_TURNS

# Hidden variables, with names that no rule can use.
GOING, LOOPING, RETURNED, RESULT, IS_SET = "$going", "$looping", "$returned", "$result", "$set "
UNHINDERED = {GOING: True, LOOPING: True, RETURNED: False}
MIXED = object()
"""The value of a variable that is not a number and depends on the way taken."""
Names = dict[str, Any]
Action = Callable[[], object]


def _same(first: Any, second: Any) -> bool:
    constants = type(first) is type(second) and isinstance(first, int | float | str)
    return first is second or (constants and first == second)


def _get(names: Names, name: str) -> Any:
    return names.get(name, False if name.startswith(IS_SET) else None)


def _joint_kind(name: str, *sides: Names) -> Any:
    kinds = [kind_of(_get(side, name)) for side in sides if name in side or name.startswith(IS_SET)]
    return common(kinds[0], kinds[-1])


def _changed(first: Names, second: Names) -> list[str]:
    return [n for n in first | second if not _same(_get(first, n), _get(second, n))]


class Flow(Arithmetic):
    def __init__(self, context: Any, builder: Any, fault: Any) -> None:
        super().__init__(context, builder, fault)
        self.names: Names = dict(UNHINDERED)
        self.turns = cgutils.alloca_once_value(builder, I64(0))

    def set(self, name: str, value: Any) -> None:
        self.names = self.names | {name: value, IS_SET + name: True}

    def get(self, name: str, unset: str) -> Any:
        """A variable's value. `unset` is the sentence for a game in which it has none."""
        if name not in self.names:
            self.refuse(unset)
        if self.names[name] is MIXED:
            self.refuse(f"{self.quoted()} must hold a number in every case, or equally many.")
        self.require(self.names[IS_SET + name], unset)
        return self.names[name]

    def forget(self, name: str) -> None:
        self.names = {n: v for n, v in self.names.items() if n not in (name, IS_SET + name)}

    def _converted(self, names: Names, kinds: Names) -> Names:
        return {
            n: self.cast(names.get(n, 0), kind) for n, kind in kinds.items() if kind is not None
        }

    def _junction(self, kind: Any) -> Any:
        """A value that depends on the block that the code came from."""
        if isinstance(kind, tuple):
            return tuple(map(self._junction, kind))
        if kind is None:
            return MIXED
        return Value(kind, self.builder.phi(self.context.get_value_type(kind)))

    def _arrive(self, junction: Any, value: Any, block: Any) -> None:
        if isinstance(junction, tuple):
            for pair in zip(junction, value, strict=True):
                self._arrive(*pair, block)
        else:
            junction.code.add_incoming(value.code, block)

    def _jump(self, names: Names, kinds: Names, junctions: Names, target: Any) -> None:
        for name, value in self._converted(names, kinds).items():
            self._arrive(junctions[name], value, self.builder.block)
        self.builder.branch(target)

    def branch(self, test: Any, yes: Action, no: Action = lambda: None) -> None:
        if not isinstance(test, Value):
            yes() if test else no()
            return
        builder, before, sides, ends = self.builder, self.names, [], []
        if not varies(test):
            blocks = [builder.append_basic_block() for _ in range(2)]
            builder.cbranch(test.code, *blocks)
        for number, action in enumerate((yes, no)):
            self.names = before
            if varies(test):
                with self.only(self.negation(test) if number else test):
                    action()
            else:
                builder.position_at_end(blocks[number])
                action()
            sides.append(self.names)
            ends.append(builder.block)
        kinds = {name: _joint_kind(name, *sides) for name in _changed(*sides)}
        if varies(test):
            merged = {n: self._blend(test, n, *sides) if kinds[n] else MIXED for n in kinds}
        else:
            builder.position_at_end(after := builder.append_basic_block())
            merged = {name: self._junction(kind) for name, kind in kinds.items()}
            for side, end in zip(sides, ends, strict=True):
                builder.position_at_end(end)
                self._jump(side, kinds, merged, after)
            builder.position_at_end(after)
        self.names = sides[0] | sides[1] | merged

    def _blend(self, test: Any, name: str, yes: Names, no: Names) -> Any:
        first, second = _get(yes, name), _get(no, name)
        if first is None or second is None:
            return second if first is None else first
        return self.select(test, first, second)

    def either(self, test: Any, yes: Action, no: Action) -> Any:
        """The value of one of two expressions, of which each game works out only its own."""
        name = "$either"
        self.branch(test, lambda: self.set(name, yes()), lambda: self.set(name, no()))
        value = self.get(name, "")
        self.forget(name)
        return value

    def loop(self, test: Action, body: Action, counter: str = "") -> None:
        """`counter` names a hidden variable that goes up by 1 a turn, in all games alike."""
        builder, before, entry = self.builder, self.names, self.builder.block
        kinds: Names = {counter: types.int64} if counter else {}
        first_block = len(builder.function.blocks)
        # A variable's kind can widen as the loop turns, as when a sum starts at 0. So compile the
        # loop again until the kinds at its end are those that were assumed at its head.
        while True:
            builder.position_at_end(head := builder.append_basic_block())
            junctions = {name: self._junction(kind) for name, kind in kinds.items()}
            self.names = assumed = before | junctions
            leaving, after = self._turn(test, body, counter)
            changed = _changed(assumed, self.names)
            wider = kinds | {name: _joint_kind(name, assumed, self.names) for name in changed}
            if wider == kinds:
                break
            kinds = wider
            del builder.function.blocks[first_block:]
        self._jump(self.names, kinds, junctions, head)
        builder.position_at_end(entry)
        self._jump(before | {counter: 0}, kinds, junctions, head)
        builder.position_at_end(after)
        going = self.negation(leaving[RETURNED])
        self.names = leaving | {GOING: going, LOOPING: going}
        self.forget(counter)

    def _turn(self, test: Action, body: Action, counter: str) -> tuple[Names, Any]:
        """One turn of a loop. Returns the variables and the block with which it is left."""
        builder = self.builder
        again = self.either(self.names[LOOPING], test, lambda: False)
        leaving, inside, after = self.names, *(builder.append_basic_block() for _ in range(2))
        bounded = counter and not varies(again)
        wanted = again if bounded else self.both(self.active, again)
        builder.cbranch(self.anywhere(wanted), inside, after)
        builder.position_at_end(inside)
        self._count_a_turn()

        def run() -> None:
            self.names = self.names | UNHINDERED
            body()

        def stay_out() -> None:
            self.names = self.names | {LOOPING: False}

        self.branch(again if varies(again) else True, run, stay_out)
        self.names = self.names | {GOING: True}
        if counter:
            self.names |= {counter: self.apply(operator.add, self.names[counter], 1)}
        return leaving, after

    def _count_a_turn(self) -> None:
        if self.fault is not None:
            turns = self.builder.add(self.builder.load(self.turns), I64(1))
            self.builder.store(turns, self.turns)
            active, self.active = self.active, True
            self.require(self.apply(operator.le, Value(types.int64, turns), MAX_TURNS), ENDLESS)
            self.active = active
