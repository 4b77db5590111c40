"""Teaches numba to read and write rows of vectors, where each game may want a different row."""

import operator
from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from vod_engine.kernel import instructions  # noqa: F401 (rows are of no use without arithmetic)
from vod_engine.kernel.vectors import I32, REAL, WHOLE, WIDTH, Vector, convert, machine_type, widest

I64 = ir.IntType(64)
ROW_BYTES = 4 * WIDTH
# Up to these sizes, blending whole rows is quicker than addressing each lane's own row.
FEW_TO_READ, FEW_TO_WRITE = 16, 8
# The two rows before a late table's first, which hold a pending write's place and value.
LATE_PLACE, LATE_VALUE = -2, -1


class TableType(types.Type):  # type: ignore[misc]
    """The address of rows of vectors. `size` is their number, if it is compiled in."""

    def __init__(self, row: Vector, size: int = 0, late: bool = False) -> None:
        self.row, self.size = row, size
        self.late = late and not 0 < size <= FEW_TO_WRITE
        super().__init__(f"{'late ' * self.late}table of {size or 'any'} {row.kind}")


register_model(TableType)(lambda manager, t: models.PrimitiveModel(manager, t, I64))


def element(builder: Any, address: Any, kind: Any, index: Any) -> Any:
    return builder.gep(builder.inttoptr(address, kind.as_pointer()), [index])


def load_row(builder: Any, address: Any, vector: Vector, row: Any) -> Any:
    return builder.load(element(builder, address, machine_type(vector), row), align=4)


class _PlainStore(ir.StoreInstr):  # type: ignore[misc]
    """Volatile, or LLVM makes `x = where(c, y, x)` a masked store, which is very slow on AMD."""

    def descr(self, text: list[str]) -> None:
        super().descr(text)
        text[-1] = text[-1].replace("store", "store volatile", 1)


def store_row(builder: Any, address: Any, row: Any, value: Any) -> None:
    builder.store(
        value, element(builder, address, value.type, row), align=4
    ).__class__ = _PlainStore


def _own_cells(builder: Any, address: Any, rows: Any) -> Iterator[tuple[Any, Any]]:
    """Each lane, and a pointer to its place in its own row."""
    offsets = builder.mul(rows, rows.type(WIDTH))
    for lane in range(WIDTH):
        offset = builder.zext(builder.extract_element(offsets, I32(lane)), I64)
        yield I32(lane), element(builder, address, ir.FloatType(), builder.add(offset, I64(lane)))


def _sift(builder: Any, size: int, address: Any, rows: Any) -> Any:
    """Load every row, and let each bit of a game's row number rule out half of them."""
    left = [load_row(builder, address, REAL, I64(row)) for row in range(size)]
    for bit in range((size - 1).bit_length()):
        odd = builder.icmp_signed("<", builder.shl(rows, rows.type(31 - bit)), rows.type(0))
        pairs = zip(left[1::2], left[::2], strict=False)
        left = [builder.select(odd, *pair) for pair in pairs] + left[len(left) & ~1 :]
    return left[0]


def _get_row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (table, index), address, row = signature.args, values[0], values[1]
    if index != WHOLE:
        return load_row(builder, address, table.row, context.cast(builder, row, index, types.int64))
    if 0 < table.size <= FEW_TO_READ:
        return _sift(builder, table.size, address, row)
    found = machine_type(REAL)(ir.Undefined)
    for lane, cell in _own_cells(builder, address, row):
        found = builder.insert_element(found, builder.load(cell), lane)
    return found


def _set_row(context: Any, builder: Any, signature: Any, values: Any) -> None:
    (table, index, given), (_, row, value) = signature.args, values
    address = values[0]
    value = convert(context, builder, given, table.row, value)
    if index != WHOLE:
        store_row(builder, address, context.cast(builder, row, index, types.int64), value)
    elif table.late:
        # Store the offset from the pending value, so that zeroed memory copies it onto itself.
        place = builder.mul(builder.sub(row, row.type(LATE_VALUE)), row.type(WIDTH))
        store_row(builder, address, I64(LATE_PLACE), place)
        store_row(builder, address, I64(LATE_VALUE), value)
    elif 0 < table.size <= FEW_TO_WRITE:
        for each in range(table.size):
            wanted = builder.icmp_signed("==", row, row.type(each))
            before = load_row(builder, address, REAL, I64(each))
            store_row(builder, address, I64(each), builder.select(wanted, value, before))
    else:
        for lane, cell in _own_cells(builder, address, row):
            builder.store(builder.extract_element(value, lane), cell)


def land_write(builder: Any, address: Any) -> None:
    """Move each game's waiting value to its place in a late table."""
    for lane in range(WIDTH):
        place = element(builder, address, I32, I64(LATE_PLACE * WIDTH + lane))
        value = element(builder, address, I32, I64(LATE_VALUE * WIDTH + lane))
        builder.store(
            builder.load(value), builder.gep(value, [builder.zext(builder.load(place), I64)])
        )


def _indexes(table: Any, index: Any) -> bool:
    if not isinstance(table, TableType):
        return False
    return isinstance(index, types.Integer) or (index == WHOLE and table.row == REAL)


type_callable(operator.getitem)(
    lambda _: lambda table, index: table.row if _indexes(table, index) else None
)
type_callable(operator.setitem)(
    lambda _: (
        lambda table, index, row: types.none if _indexes(table, index) and widest(row) else None
    )
)
lower_builtin(operator.getitem, TableType, types.Any)(_get_row)
lower_builtin(operator.setitem, TableType, types.Any, types.Any)(_set_row)


@intrinsic  # type: ignore[untyped-decorator]
def wholes_at(typing: Any, address: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return values[0]

    return TableType(WHOLE)(types.int64), lower
