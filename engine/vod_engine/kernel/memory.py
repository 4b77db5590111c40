"""Teaches numba to read and write a seat's fields and tables."""

import operator
from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.typing import templates
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from vod_engine.kernel.layout import PLACES, TRACE, Field, Fixed
from vod_engine.kernel.vectors import (
    I32,
    REAL,
    WHOLE,
    WIDTH,
    Vector,
    convert,
    machine_type,
    widest,
)

I64 = ir.IntType(64)
PAIR = ir.LiteralStructType([I64, I64])
ROW_BYTES = 4 * WIDTH
# Up to this many rows, visiting them all beats fetching each game's own. Writing costs double.
FEW_ROWS = 16


class SeatType(types.Type):  # type: ignore[misc]
    """The addresses of a header and of the memory rows of one vector of games."""

    def __init__(self, fields: tuple[Field, ...], fixed: Fixed) -> None:
        self.fields = {field.name: field for field in fields}
        self.fixed = dict(fixed)
        described = ", ".join(f"{field.name}: {field.kind}" for field in fields)
        super().__init__(f"Seat({described}{fixed or ''})")

    @property
    def mangling_args(self) -> tuple[str, tuple[int]]:
        return "Seat", (self._code,)


class TableType(types.Type):  # type: ignore[misc]
    """The address of rows of vectors. `few` is their number, if it is known to be small."""

    def __init__(self, row: Vector, few: int = 0) -> None:
        self.row, self.few = row, few
        super().__init__(f"table of {few or 'any'} {row.kind}")


class NotesType(types.Type):  # type: ignore[misc]
    """The address of this round's trace, or 0 when nothing is recorded, and a place in it."""


NOTES = NotesType("notes")
FIELD_TYPES = {"int": types.int64, "real": REAL, "whole": WHOLE, "note": REAL, "notes": NOTES}
register_model(TableType)(lambda manager, t: models.PrimitiveModel(manager, t, I64))
for _type in (SeatType, NotesType):
    register_model(_type)(lambda manager, t: models.PrimitiveModel(manager, t, PAIR))


def _pair(builder: Any, first: Any, second: Any) -> Any:
    return builder.insert_value(builder.insert_value(PAIR(None), first, 0), second, 1)


def _element(builder: Any, address: Any, kind: Any, index: Any) -> Any:
    return builder.gep(builder.inttoptr(address, kind.as_pointer()), [index])


def _header(builder: Any, kind: SeatType, seat: Any, slot: int) -> Any:
    if slot in kind.fixed:
        return I64(kind.fixed[slot])
    value = builder.load(_element(builder, builder.extract_value(seat, 0), I64, I64(slot)))
    # No step writes its header, so tests of it can move out of the loops.
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _row(builder: Any, address: Any, vector: Vector, index: Any) -> Any:
    return _element(builder, address, machine_type(vector), index)


class _PlainStore(ir.StoreInstr):  # type: ignore[misc]
    """Volatile, or LLVM makes `x = where(c, y, x)` a masked store, which is very slow on AMD."""

    def descr(self, text: list[str]) -> None:
        super().descr(text)
        text[-1] = text[-1].replace("store", "store volatile", 1)


def _store(builder: Any, value: Any, pointer: Any) -> None:
    builder.store(value, pointer, align=4).__class__ = _PlainStore


def _write_note(builder: Any, trace: Any, place: Any, value: Any) -> None:
    with builder.if_then(builder.icmp_unsigned("!=", trace, I64(0)), likely=False):
        first_lane = builder.extract_element(value, I32(0))
        builder.store(first_lane, _element(builder, trace, ir.FloatType(), place))


@templates.infer_getattr
class SeatFields(templates.AttributeTemplate):  # type: ignore[misc]
    key = SeatType

    def generic_resolve(self, seat: SeatType, name: str) -> Any:
        if name not in seat.fields:
            return None
        if seat.fields[name].kind != "table":
            return FIELD_TYPES[seat.fields[name].kind]
        rows = seat.fixed.get(PLACES["players" if name == "costs" else "rows"], 0)
        return TableType(REAL, rows if rows <= FEW_ROWS else 0)


def _get_field(context: Any, builder: Any, kind: SeatType, seat: Any, name: str) -> Any:
    field, rows = kind.fields[name], builder.extract_value(seat, 1)
    if field.kind in ("real", "whole"):
        return builder.load(_row(builder, rows, FIELD_TYPES[field.kind], I64(field.place)), align=4)
    if field.kind == "note":
        raise TypeError(f"'{name}' is a Note, which rules cannot read. Make it a Real.")
    value = _header(builder, kind, seat, field.place)
    if field.kind == "table":
        return builder.add(rows, builder.mul(value, I64(ROW_BYTES)))
    if field.kind == "notes":
        return _pair(builder, _header(builder, kind, seat, TRACE), value)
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
        rows = builder.extract_value(seat, 1)
        _store(builder, value, _row(builder, rows, target, I64(field.place)))


imputils.lower_getattr_generic(SeatType)(_get_field)
imputils.lower_setattr_generic(SeatType)(_set_field)


def _lanes_of(builder: Any, vector: Any) -> Iterator[Any]:
    """Each lane, by way of the stack, which is quicker than extracting it."""
    slot = cgutils.alloca_once(builder, vector.type)
    _store(builder, vector, slot)
    first = builder.bitcast(slot, I32.as_pointer())
    for lane in range(WIDTH):
        yield builder.load_atomic(builder.gep(first, [I64(lane)]), "monotonic", 4)


def _lane_pointers(builder: Any, table: Any, rows: Any) -> Iterator[Any]:
    offsets = builder.mul(rows, machine_type(WHOLE)(WIDTH))
    for lane, offset in enumerate(_lanes_of(builder, offsets)):
        yield _element(builder, table, I32, builder.add(builder.zext(offset, I64), I64(lane)))


def _scan(builder: Any, table: TableType, address: Any, rows: Any) -> Iterator[tuple[Any, Any]]:
    for row in range(table.few):
        wanted = builder.icmp_signed("==", rows, machine_type(WHOLE)(row))
        yield wanted, _row(builder, address, table.row, I64(row))


def _get_row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (table, index), (address, row) = signature.args, values
    if index != WHOLE:
        row = context.cast(builder, row, index, types.int64)
        return builder.load(_row(builder, address, table.row, row), align=4)
    result = machine_type(table.row)
    if table.few:
        found = result(ir.Undefined)
        for wanted, pointer in _scan(builder, table, address, row):
            found = builder.select(wanted, builder.load(pointer, align=4), found)
        return found
    found = machine_type(WHOLE)(ir.Undefined)
    for lane, pointer in enumerate(_lane_pointers(builder, address, row)):
        found = builder.insert_element(found, builder.load(pointer), I32(lane))
    return builder.bitcast(found, result)


def _set_row(context: Any, builder: Any, signature: Any, values: Any) -> None:
    (table, index, given), (address, row, value) = signature.args, values
    value = convert(context, builder, given, REAL if table == NOTES else table.row, value)
    if index == WHOLE and 0 < table.few <= FEW_ROWS // 2:
        for wanted, pointer in _scan(builder, table, address, row):
            _store(builder, builder.select(wanted, value, builder.load(pointer, align=4)), pointer)
        return
    if index == WHOLE:
        pointers = _lane_pointers(builder, address, row)
        for pointer, bits in zip(pointers, _lanes_of(builder, value), strict=True):
            builder.store(bits, pointer)
        return
    row = context.cast(builder, row, index, types.int64)
    if table == NOTES:
        place = builder.add(builder.extract_value(address, 1), row)
        _write_note(builder, builder.extract_value(address, 0), place, value)
    else:
        _store(builder, value, _row(builder, address, table.row, row))


def _indexes(table: Any, index: Any) -> bool:
    if isinstance(index, types.Integer):
        return isinstance(table, TableType | NotesType)
    return bool(index == WHOLE and isinstance(table, TableType) and table.row == REAL)


type_callable(operator.getitem)(
    lambda _: lambda table, index: table.row if table != NOTES and _indexes(table, index) else None
)
type_callable(operator.setitem)(
    lambda _: (
        lambda table, index, row: types.none if _indexes(table, index) and widest(row) else None
    )
)
lower_builtin(operator.getitem, TableType, types.Any)(_get_row)
for _type in (TableType, NotesType):
    lower_builtin(operator.setitem, _type, types.Any, types.Any)(_set_row)


@intrinsic  # type: ignore[untyped-decorator]
def seat_at(typing: Any, kind: Any, header: Any, rows: Any) -> Any:
    signature = kind.instance_type(kind, types.int64, types.int64)
    return signature, lambda context, builder, _, values: _pair(builder, values[1], values[2])


@intrinsic  # type: ignore[untyped-decorator]
def wholes_at(typing: Any, address: Any) -> Any:
    return TableType(WHOLE)(types.int64), lambda context, builder, _, values: values[0]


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
