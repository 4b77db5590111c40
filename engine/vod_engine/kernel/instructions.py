"""Teaches numba the operations of `vod_engine.rules.lanes`, as LLVM vector instructions.

No fast-math flag is set, so every processor computes the same bits.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from vod_engine.kernel.vectors import (
    MASK,
    RANKED,
    REAL,
    WHOLE,
    WIDTH,
    Vector,
    convert,
    machine_type,
    truncate,
    widest,
)
from vod_engine.rules import lanes

Emit = Callable[..., Any]


def intrinsic_call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def define(
    function: Any, arity: int, emit: dict[Vector, Emit], result: Vector | None = None
) -> None:
    """Give `function` an instruction for each kind of vector; narrower operands are widened."""

    def kind(operands: tuple[Any, ...]) -> Vector | None:
        # Operators on plain numbers are numba's own.
        ours = function.__module__ == lanes.__name__ or any(t in RANKED for t in operands)
        needed = widest(*operands) if ours else None
        return needed and next((t for t in RANKED[RANKED.index(needed) :] if t in emit), None)

    def typer(*operands: Any) -> Vector | None:
        common = kind(operands)
        return common and (result or common)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        common = kind(signature.args)
        assert common is not None
        pairs = zip(signature.args, values, strict=True)
        return emit[common](builder, *(convert(context, builder, t, common, v) for t, v in pairs))

    type_callable(function)(lambda _: [lambda a: typer(a), lambda a, b: typer(a, b)][arity - 1])
    plain = [Vector, types.Number, types.Boolean]
    for operands in [(a,) for a in plain] if arity == 1 else [(a, b) for a in plain for b in plain]:
        if Vector in operands or function.__module__ == lanes.__name__:
            lower_builtin(function, *operands)(lower)


def _llvm(name: str) -> Emit:
    return lambda builder, value: intrinsic_call(builder, f"llvm.{name}", value.type, value)


def _compare(symbol: str) -> dict[Vector, Emit]:
    # NaN differs from everything, and fails every other comparison.
    reals = ir.IRBuilder.fcmp_unordered if symbol == "!=" else ir.IRBuilder.fcmp_ordered
    return {
        WHOLE: lambda builder, a, b: builder.icmp_signed(symbol, a, b),
        REAL: lambda builder, a, b: reals(builder, symbol, a, b),
    }


def _extreme(symbol: str) -> dict[Vector, Emit]:
    def of_reals(builder: Any, a: Any, b: Any) -> Any:
        kept = builder.select(builder.fcmp_ordered(symbol, a, b), a, b)
        return builder.select(builder.fcmp_unordered("uno", a, a), a, kept)

    return {WHOLE: lambda b, x, y: b.select(b.icmp_signed(symbol, x, y), x, y), REAL: of_reals}


def _floor_division(remainder: bool) -> dict[Vector, Emit]:
    """Through doubles, which are exact here, since processors cannot divide vectors of integers."""
    doubles = ir.VectorType(ir.DoubleType(), WIDTH)

    def divide(builder: Any, a: Any, b: Any) -> Any:
        times = _llvm(f"floor.v{WIDTH}f64")(builder, builder.fdiv(a, b))
        return builder.fsub(a, builder.fmul(times, b)) if remainder else times

    def of_wholes(builder: Any, a: Any, b: Any) -> Any:
        exact = divide(builder, builder.sitofp(a, doubles), builder.sitofp(b, doubles))
        by_zero = builder.icmp_signed("==", b, b.type(0))
        return builder.select(by_zero, b, truncate(builder, exact))

    def of_reals(builder: Any, a: Any, b: Any) -> Any:
        exact = divide(builder, builder.fpext(a, doubles), builder.fpext(b, doubles))
        return builder.fptrunc(exact, a.type)

    return {WHOLE: of_wholes, REAL: of_reals}


def _size(builder: Any, value: Any) -> Any:
    return builder.select(builder.icmp_signed("<", value, value.type(0)), builder.neg(value), value)


B = ir.IRBuilder
ARITHMETIC: dict[str, dict[Vector, Emit]] = {
    "add": {WHOLE: B.add, REAL: B.fadd},
    "sub": {WHOLE: B.sub, REAL: B.fsub},
    "mul": {WHOLE: B.mul, REAL: B.fmul},
    "truediv": {REAL: B.fdiv},
    "and": {MASK: B.and_, WHOLE: B.and_},
    "or": {MASK: B.or_, WHOLE: B.or_},
    "xor": {MASK: B.xor, WHOLE: B.xor},
    "lshift": {WHOLE: B.shl},
    "rshift": {WHOLE: B.lshr},
    "floordiv": _floor_division(remainder=False),
    "mod": _floor_division(remainder=True),
}
for _name, _emit in ARITHMETIC.items():
    define(getattr(operator, f"__{_name}__"), 2, _emit)
    define(getattr(operator, f"__i{_name}__"), 2, _emit)
for _name, _symbol in {
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "eq": "==",
    "ne": "!=",
}.items():
    define(getattr(operator, _name), 2, _compare(_symbol), MASK)
define(operator.neg, 1, {WHOLE: B.neg, REAL: B.fneg})
define(operator.invert, 1, {MASK: B.not_, WHOLE: B.not_})
define(lanes.floor, 1, {REAL: _llvm(f"floor.v{WIDTH}f32")})
define(abs, 1, {WHOLE: _size, REAL: _llvm(f"fabs.v{WIDTH}f32")})
define(lanes.sqrt, 1, {REAL: _llvm(f"sqrt.v{WIDTH}f32")})
define(lanes.count_bits, 1, {WHOLE: _llvm(f"ctpop.v{WIDTH}i32")})
define(lanes.maximum, 2, _extreme(">"))
define(lanes.minimum, 2, _extreme("<"))
define(lanes.to_real, 1, {REAL: lambda _, value: value})
define(lanes.bits_of, 1, {REAL: lambda b, value: b.bitcast(value, machine_type(WHOLE))}, WHOLE)
define(lanes.from_bits, 1, {WHOLE: lambda b, value: b.bitcast(value, machine_type(REAL))}, REAL)
define(lanes.to_whole, 1, {WHOLE: lambda _, value: value, REAL: truncate}, WHOLE)


def _lower_where(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    targets = (MASK, signature.return_type, signature.return_type)
    operands = zip(signature.args, targets, values, strict=True)
    return builder.select(*(convert(context, builder, *operand) for operand in operands))


type_callable(lanes.where)(
    lambda _: lambda test, yes, no: widest(yes, no) if widest(test) == MASK else None
)
lower_builtin(lanes.where, types.Any, types.Any, types.Any)(_lower_where)
