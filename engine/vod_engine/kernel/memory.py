"""Compiles a rule's reads and writes of its seat's fields, tables and notes."""

import operator
from dataclasses import dataclass, replace
from typing import Any

from llvmlite import ir
from numba import types

from vod_engine.kernel.tables import (
    I64,
    ROW_BYTES,
    TableType,
    element,
    land_write,
    load_row,
    store_row,
)
from vod_engine.kernel.values import Arithmetic, Value, is_number, kind_of, varies
from vod_engine.kernel.vectors import I32, MASK, REAL, WHOLE, widest
from vod_engine.rules import mistakes
from vod_engine.rules.layout import TABLES, TRACE, Field, Fixed, fields_of

VECTORS = {"real": REAL, "whole": WHOLE}


def load_slot(builder: Any, header: Any, slot: int) -> Any:
    value = builder.load(element(builder, header, I64, I64(slot)))
    # No step writes its header. Saying so lets LLVM move branches on it out of the loops.
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def checked_index(code: Arithmetic, index: Any, length: Any, sentence: str) -> Any:
    """An index that is safe to use even in the games that are not active."""
    if not is_number(index) or widest(kind_of(index)) == REAL:
        code.refuse(f"{code.quoted()} needs a whole number as its index, such as int(…) gives.")
    index = code.cast(index, WHOLE if varies(index) else types.int64)
    length = code.cast(length, index.kind)
    test = code.builder.icmp_unsigned("<", index.code, length.code)
    within = Value(MASK if varies(index) else types.boolean, test)
    code.require(within, sentence, index, code.apply(operator.sub, length, 1))
    return index if code.active is True else code.select(within, index, 0)


class Me:
    """A seat's header, and its memory in one vector of games."""

    def __init__(
        self, code: Arithmetic, memory: type, fixed: Fixed, header: Any, rows: Any, known: Any
    ) -> None:
        """`known` has the code for the header slots that have been loaded already."""
        self.code, self.memory, self.header, self.rows = code, memory, header, rows
        self.fields = {field.name: field for field in fields_of(memory)}
        self.fixed = dict(fixed)
        self.known = known | {slot: I64(value) for slot, value in fixed}

    def slot(self, slot: int) -> Value:
        if slot in self.known:
            return Value(types.int64, self.known[slot])
        return Value(types.int64, load_slot(self.code.builder, self.header, slot))

    def _field(self, name: str) -> Field:
        if name not in self.fields:
            self.code.refuse(mistakes.no_field(self.memory, name, self.fields))
        return self.fields[name]

    def read(self, name: str) -> Any:
        field = self._field(name)
        if kind := VECTORS.get(field.kind):
            return Value(kind, load_row(self.code.builder, self.rows, kind, I64(field.place)))
        if field.kind == "note":
            self.code.refuse(mistakes.unreadable(name))
        return self.slot(field.place) if field.kind == "int" else Rows(self, field)

    def write(self, name: str, value: Any) -> None:
        code, field = self.code, self._field(name)
        if kind := VECTORS.get(field.kind):
            value = code.select(code.active, code.cast(value, kind), self.read(name))
            store_row(code.builder, self.rows, I64(field.place), value.code)
        elif field.kind == "note":
            self.note(self.slot(field.place), value)
        else:
            code.refuse(mistakes.unwritable(name, field.kind))

    def note(self, place: Value, value: Any) -> None:
        """Only the first game of a vector is ever recorded."""
        code, builder, trace = self.code, self.code.builder, self.slot(TRACE).code
        with builder.if_then(builder.icmp_unsigned("!=", trace, I64(0)), likely=False):
            active, index, number = (
                builder.extract_element(code.cast(*pair).code, I32(0))
                for pair in ((code.active, MASK), (place, WHOLE), (value, REAL))
            )
            with builder.if_then(active):
                builder.store(number, element(builder, trace, ir.FloatType(), index))

    def table(self, field: Field, late: bool = False) -> Value:
        builder = self.code.builder
        size = (field.size or self.fixed.get(field.length_slot, 0)) * (field.columns or 1)
        offset = builder.mul(self.slot(field.place).code, I64(ROW_BYTES))
        # Nothing checks that a user's rules keep to a late table's terms, so theirs never wait.
        late = late and field.kind == "late table" and self.code.fault is None
        return Value(TableType(REAL, size, late), builder.add(self.rows, offset))

    def land_late_writes(self) -> None:
        for field in self.fields.values():
            if field.kind in TABLES and (table := self.table(field, late=True)).kind.late:
                land_write(self.code.builder, table.code)


@dataclass(frozen=True, eq=False)
class Rows:
    """A table or notes. With `row`, one row of a table that has columns."""

    me: Me
    field: Field
    row: Any = None

    @property
    def length(self) -> Any:
        if self.row is not None:
            return self.field.columns
        return self.field.size or self.me.slot(self.field.length_slot)

    def _place(self, index: Any) -> Any:
        code, part = self.me.code, "row" if self.row is None else "column"
        sentence = mistakes.no_row(f"'{self.field.name}'", part)
        index = checked_index(code, index, self.length, sentence)
        if self.row is None:
            return index
        return code.apply(operator.add, code.apply(operator.mul, self.row, self.length), index)

    def _access(self, function: Any, result: Any, *values: Value) -> Value:
        code, signature = self.me.code, result(*(each.kind for each in values))
        emit = code.context.get_function(function, signature)
        return Value(result, emit(code.builder, [each.code for each in values]))

    def item(self, index: Any) -> Any:
        if self.field.kind == "notes":
            self.me.code.refuse(mistakes.unreadable(self.field.name))
        if self.field.columns and self.row is None:
            return replace(self, row=self._place(index))
        return self._access(operator.getitem, REAL, self.me.table(self.field), self._place(index))

    def set_item(self, index: Any, value: Any) -> None:
        me, code, name = self.me, self.me.code, self.field.name
        if self.field.columns and self.row is None:
            code.refuse(f"'{name}' has columns, so set one at a time, as in me.{name}[0, 0] = 1.")
        place, value = self._place(index), code.cast(value, REAL)
        if self.field.kind == "notes":
            me.note(code.apply(operator.add, me.slot(self.field.place), place), value)
            return
        table = me.table(self.field, late=code.active is True)
        if code.active is not True:
            before = self._access(operator.getitem, REAL, table, place)
            value = code.select(code.active, value, before)
        self._access(operator.setitem, types.none, table, place, value)
