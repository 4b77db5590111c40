"""Teaches numba to read and write a seat's fields and notes."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.typing import templates
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from vod_engine.kernel.tables import (
    I64,
    PAIR,
    ROW_BYTES,
    TableType,
    element,
    land_write,
    load_row,
    store_row,
)
from vod_engine.kernel.vectors import I32, REAL, WHOLE, Vector, convert, widest
from vod_engine.rules.layout import PLACES, PLAYERS, ROUND, SEAT, TABLES, TRACE, Field, Fixed

# These slots are loaded once, before the rules run. Loaded inside a branch, they would keep LLVM
# from moving the dice's hash of seat and round out of the loop over chunks.
CARRIED = (SEAT, ROUND)


def _size_slot(table: str) -> int:
    return PLAYERS if table == "costs" else PLACES["rows"]


class SeatType(types.Type):  # type: ignore[misc]
    """The addresses of a header and of the memory rows of one vector of games, then CARRIED."""

    def __init__(self, fields: tuple[Field, ...], fixed: Fixed) -> None:
        self.fields = {field.name: field for field in fields}
        self.fixed = dict(fixed)
        described = ", ".join(f"{field.name}: {field.kind}" for field in fields)
        super().__init__(f"Seat({described}{fixed or ''})")

    @property
    def mangling_args(self) -> tuple[str, tuple[int]]:
        return "Seat", (self._code,)

    def table(self, name: str) -> TableType:
        size = self.fixed.get(_size_slot(name), 0)
        return TableType(REAL, size, self.fields[name].kind == "late table")


class NotesType(types.Type):  # type: ignore[misc]
    """The address of this round's trace, or 0 when nothing is recorded, and a place in it."""


NOTES = NotesType("notes")
FIELD_TYPES = {"int": types.int64, "real": REAL, "whole": WHOLE, "note": REAL, "notes": NOTES}
register_model(NotesType)(lambda manager, t: models.PrimitiveModel(manager, t, PAIR))
register_model(SeatType)(
    lambda manager, t: models.PrimitiveModel(manager, t, ir.ArrayType(I64, 2 + len(CARRIED)))
)


def _load_slot(builder: Any, header: Any, slot: int) -> Any:
    value = builder.load(element(builder, header, I64, I64(slot)))
    # No step writes its header. Saying so lets LLVM move branches on it out of the loops.
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _header(builder: Any, kind: SeatType, seat: Any, slot: int) -> Any:
    if slot in kind.fixed:
        return I64(kind.fixed[slot])
    if slot in CARRIED:
        return builder.extract_value(seat, 2 + CARRIED.index(slot))
    return _load_slot(builder, builder.extract_value(seat, 0), slot)


def _write_note(builder: Any, trace: Any, place: Any, value: Any) -> None:
    with builder.if_then(builder.icmp_unsigned("!=", trace, I64(0)), likely=False):
        first_lane = builder.extract_element(value, I32(0))
        builder.store(first_lane, element(builder, trace, ir.FloatType(), place))


@templates.infer_getattr
class SeatFields(templates.AttributeTemplate):  # type: ignore[misc]
    key = SeatType

    def generic_resolve(self, seat: SeatType, name: str) -> Any:
        if name not in seat.fields:
            return None
        kind = seat.fields[name].kind
        return seat.table(name) if kind in TABLES else FIELD_TYPES[kind]


def _get_field(context: Any, builder: Any, kind: SeatType, seat: Any, name: str) -> Any:
    field, rows = kind.fields[name], builder.extract_value(seat, 1)
    if field.kind in ("real", "whole"):
        return load_row(builder, rows, FIELD_TYPES[field.kind], I64(field.place))
    if field.kind == "note":
        raise TypeError(f"'{name}' is a Note, which rules cannot read. Make it a Real.")
    value = _header(builder, kind, seat, field.place)
    if field.kind in TABLES:
        address = builder.add(rows, builder.mul(value, I64(ROW_BYTES)))
        return cgutils.pack_array(
            builder, [address, _header(builder, kind, seat, _size_slot(name))]
        )
    if field.kind == "notes":
        return cgutils.pack_array(builder, [_header(builder, kind, seat, TRACE), value])
    return value


def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    field, (seat, value) = signature.args[0].fields[name], values
    target = FIELD_TYPES.get(field.kind)
    if not isinstance(target, Vector):
        raise TypeError(f"Rules cannot assign to '{name}'.")
    value = convert(context, builder, signature.args[1], target, value)
    if field.kind == "note":
        trace, place = (_header(builder, signature.args[0], seat, s) for s in (TRACE, field.place))
        _write_note(builder, trace, place, value)
    else:
        store_row(builder, builder.extract_value(seat, 1), I64(field.place), value)


imputils.lower_getattr_generic(SeatType)(_get_field)
imputils.lower_setattr_generic(SeatType)(_set_field)


def _set_note(context: Any, builder: Any, signature: Any, values: Any) -> None:
    (_, index, given), (notes, option, value) = signature.args, values
    trace, first = cgutils.unpack_tuple(builder, notes)
    place = builder.add(first, context.cast(builder, option, index, types.int64))
    _write_note(builder, trace, place, convert(context, builder, given, REAL, value))


def _type_set_note(notes: Any, index: Any, value: Any) -> Any:
    fits = notes == NOTES and isinstance(index, types.Integer) and widest(value)
    return types.none if fits else None


type_callable(operator.setitem)(lambda _: _type_set_note)
lower_builtin(operator.setitem, NotesType, types.Any, types.Any)(_set_note)


@intrinsic  # type: ignore[untyped-decorator]
def seat_at(typing: Any, kind: Any, header: Any, rows: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        carried = [_load_slot(builder, values[1], slot) for slot in CARRIED]
        return cgutils.pack_array(builder, [*values[1:], *carried])

    return kind.instance_type(kind, types.int64, types.int64), lower


@intrinsic  # type: ignore[untyped-decorator]
def land_late_writes(typing: Any, seat: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        for name, field in seat.fields.items():
            if field.kind in TABLES and seat.table(name).late:
                table = _get_field(context, builder, seat, values[0], name)
                land_write(builder, builder.extract_value(table, 0))

    return types.none(seat), lower


@intrinsic  # type: ignore[untyped-decorator]
def pointer_to(typing: Any, address: Any, dtype: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(signature.return_type))

    return types.CPointer(dtype.instance_type)(types.int64, dtype), lower


@intrinsic  # type: ignore[untyped-decorator]
def call_step(typing: Any, step: Any, header: Any, phase: Any) -> Any:
    """Call a learner by its address, so that one compiled game serves any mix of learners."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [I64, I64])
        builder.call(builder.inttoptr(values[0], kind.as_pointer()), values[1:])

    return types.none(types.int64, types.int64, types.int64), lower
