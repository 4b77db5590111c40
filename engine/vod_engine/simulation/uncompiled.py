"""Plays one game by calling the rules as ordinary Python, on the kernel's memory and dice."""

import operator
from bdb import BdbQuit
from collections.abc import Iterator, Sequence
from types import FunctionType
from typing import TYPE_CHECKING, Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.learners.learner import Learner
from vod_engine.rules import mistakes
from vod_engine.rules.layout import (
    COST,
    COSTS,
    COSTS_SINCE,
    KEY_ROWS,
    LOWEST_COST,
    PART,
    PLACES,
    ROUND,
    SEAT,
    Field,
    fields_of,
)
from vod_engine.rules.plain_functions import uncompiled
from vod_engine.rules.plain_numbers import REAL, TEST, WHOLE, Number, is_number, rank_of
from vod_engine.rules.seat import settle
from vod_engine.rules.source import LearnerError, blame, located
from vod_engine.simulation.recording import Stint

if TYPE_CHECKING:
    from vod_engine.kernel.block import Block, Script


class _Rows:
    """A table, one of its rows, or notes."""

    def __init__(self, field: Field, values: Array, part: str = "row") -> None:
        self.field, self.values, self.part = field, values, part

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Any]:
        return (self[row] for row in range(len(self)))

    def __repr__(self) -> str:
        return np.array2string(self.values, separator=", ")

    def _checked(self, index: Any) -> int:
        if not 0 <= index < len(self):
            sentence = mistakes.no_row(f"'{self.field.name}'", self.part)
            raise InputError(sentence.format(float(index), len(self) - 1))
        return operator.index(index)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, tuple):
            return self[index[0]][index[1]]
        if self.field.kind == "notes":
            raise InputError(mistakes.unreadable(self.field.name))
        found = self.values[self._checked(index)]
        return _Rows(self.field, found, "column") if found.ndim else Number(found, REAL)

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, tuple):
            self[index[0]][index[1]] = value
        else:
            self.values[self._checked(index)] = Number(value, REAL).held


class Player:
    """The `me` of an uncompiled rule. It prints as its own fields."""

    _learner: Learner
    _fields: dict[str, Field]
    _header: Array
    _memory: Array
    _trace: Array
    _rules: dict[Any, Any]

    def __init__(self, learner: Learner, header: Array, memory: Array, trace: Array) -> None:
        fields = {field.name: field for field in fields_of(learner.memory)}
        vars(self).update(_learner=learner, _fields=fields, _header=header)
        vars(self).update(_memory=memory, _trace=trace)
        rules = learner.start, learner.choose, learner.learn, settle
        vars(self).update(_rules={rule: uncompiled(rule) for rule in rules})

    def __dir__(self) -> list[str]:
        return [name for name, field in self._fields.items() if "note" not in field.kind]

    def __repr__(self) -> str:
        shown = ["round", "seat", *(name for name in self.__dir__() if name not in PLACES)]
        fields = ", ".join(f"{name}={getattr(self, name)}" for name in shown)
        return f"{self._learner.memory.__name__}({fields})"

    def _field(self, name: str) -> Field:
        if name not in self._fields:
            raise _NoField(mistakes.no_field(self._learner.memory, name, self._fields))
        return self._fields[name]

    def _notes(self, field: Field) -> Array:
        since = self._header[ROUND] - self._header[PLACES["joined"]]
        return self._trace[since, self._header[field.place] :]

    def __getattr__(self, name: str) -> Any:
        if name not in self._fields and hasattr(self._learner.memory, name):
            found = uncompiled(getattr(self._learner.memory, name))
            return found.__get__(self) if isinstance(found, FunctionType) else found
        field, reals = self._field(name), self._memory.view(np.float32)
        if field.kind == "real":
            return Number(reals[field.place], REAL)
        if field.kind == "whole":
            return Number(self._memory[field.place], WHOLE)
        if field.kind == "note":
            raise InputError(mistakes.unreadable(name))
        if field.kind == "int":
            return Number(self._header[field.place], WHOLE, own=False)
        length = self._header[field.length_slot]
        if field.kind == "notes":
            return _Rows(field, self._notes(field)[:length])
        rows = reals[self._header[field.place] :][: length * (field.columns or 1)]
        return _Rows(field, rows.reshape(length, -1) if field.columns else rows)

    def __setattr__(self, name: str, value: Any) -> None:
        field = self._field(name)
        if field.kind == "real":
            self._memory.view(np.float32)[field.place] = Number(value, REAL).held
        elif field.kind == "whole":
            self._memory[field.place] = Number(value, WHOLE).held
        elif field.kind == "note":
            self._notes(field)[0] = Number(value, REAL).held
        else:
            raise InputError(mistakes.unwritable(name, field.kind))


class _NoField(InputError, AttributeError):
    """Debuggers ask objects for attributes that they may not have."""


def _call(me: Player, rule: Any, *arguments: Any) -> Any:
    try:
        return me._rules[rule](me, *arguments)
    except BdbQuit:
        raise KeyboardInterrupt from None
    except Exception as error:
        raise blame(error, me._learner.path) from error


def _choose(me: Player) -> bool:
    learner = me._learner
    answer = _call(me, learner.choose)
    if not (is_number(answer) and -mistakes.ROUNDING <= answer <= 1 + mistakes.ROUNDING):
        sentence = mistakes.NO_ANSWER.format(name="choose")
        if is_number(answer):
            sentence = (
                mistakes.NO_CHANCE.format(answer) if answer == answer else mistakes.NAN_CHANCE
            )
        line = getattr(getattr(learner.choose, "__code__", None), "co_firstlineno", None)
        raise LearnerError(located(learner.path, line, sentence))
    me.own_chance = answer
    if rank_of(answer) != TEST:
        answer = _call(me, settle, Number(answer, REAL), learner.die)
    me.intended = answer
    return bool(answer)


def _seat(block: "Block", inputs: Array, member: int, stint: Stint, trace: Array) -> Player:
    seat, key = block.seats[member], block.keys[:1]
    block.headers[seat] = block.cast[member]
    memory = block.memory[seat][0, :, 0]
    memory[:] = np.pad(inputs, (0, len(memory)))[: len(memory)]
    memory[:KEY_ROWS], memory[PART] = key.view(np.int32), block.parts[0]
    me = Player(stint.learner, block.headers[seat], memory, trace)
    for name, _ in block.plans[member].drawn:
        setattr(me, name, stint.values[name])
    return me


def _set_costs(me: Player, bits: Array, shift: int, now: int) -> None:
    costs, table = np.roll(bits[:-1], shift), me._header[COSTS]
    me._header[COSTS_SINCE] = now
    me._memory[table : table + len(costs)] = costs
    me._memory[[COST, LOWEST_COST]] = costs[me._header[SEAT]], bits[-1]


def advance(
    block: "Block", script: "Script", cast: Sequence[Stint], traces: Sequence[Array], rounds: int
) -> None:
    """Play the game's first `rounds`, as `kernel.loop` would."""
    from vod_engine.kernel.script import EVERYONE, OWN, UNCHANGED

    played, events = block.played.view(np.uint32), script.events.tolist()[::-1]
    players: dict[int, Player] = {}
    row = 0
    for now in range(rounds):
        while events[-1][0] == now:
            _, who, shift, load = events.pop()
            row = row if load in (UNCHANGED, OWN) else load
            told = list(players.values())
            if who != EVERYONE:
                told = [_seat(block, script.inputs[who, 0], who, cast[who], traces[who])]
                players[block.seats[who]] = told[0]
            for me in told:
                if shift != UNCHANGED:
                    _set_costs(me, script.costs[row], shift, now)
                if who != EVERYONE:
                    _call(me, me._learner.start)
        block.headers[:, ROUND] = now
        intended, forced = [_choose(me) for me in players.values()], script.forced[now]
        actions = np.where(forced < 0, intended, forced).astype(np.uint32)
        played[:, 0, 1 + now // 32, 0] |= actions << now % 32
        volunteers = Number((actions << np.arange(len(players))).sum(), WHOLE)
        for me in players.values():
            _call(me, me._learner.learn, volunteers)
