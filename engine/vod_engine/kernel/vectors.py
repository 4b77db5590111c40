"""Teaches numba the operations of `vod_engine.rules.lanes`, as LLVM vector instructions.

The automatic vectoriser gives up on a loop over games that holds a loop over plans. Explicit
vectors always vectorise and stay in registers. No fast-math flag is set, so every processor
computes the same bits.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.core.typeconv import Conversion
from numba.extending import lower_builtin, lower_cast, models, register_model, type_callable

from vod_engine.rules import lanes

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
# Games to a vector. AVX2 has too few registers for 16. No result depends on this.
WIDTH = 8 if "+avx2" in _FEATURES and "+avx512f" not in _FEATURES else 16
I32 = ir.IntType(32)
ELEMENTS = {"mask": ir.IntType(1), "whole": I32, "real": ir.FloatType()}
Emit = Callable[..., Any]


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, kind: str) -> None:
        self.kind = kind
        super().__init__(f"lanes of {kind}")

    def unify(self, context: Any, other: Any) -> Any:
        return widest(self, other)

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if widest(self, other) == self else None


MASK, WHOLE, REAL = (Vector(kind) for kind in ELEMENTS)
RANKED = (MASK, WHOLE, REAL)


def machine_type(vector: Vector) -> Any:
    return ir.VectorType(ELEMENTS[vector.kind], WIDTH)


register_model(Vector)(lambda manager, t: models.PrimitiveModel(manager, t, machine_type(t)))


def widest(*operands: Any) -> Vector | None:
    """The narrowest vector that holds all the operands, or None if one is not a number."""
    scalars = (types.Boolean, types.Integer, types.Float)
    ranks = [
        next((i for i in range(3) if t == RANKED[i] or isinstance(t, scalars[i])), None)
        for t in operands
    ]
    return None if None in ranks else RANKED[max(rank or 0 for rank in ranks)]


def convert(context: Any, builder: Any, source: Any, target: Vector, value: Any) -> Any:
    if not isinstance(source, Vector):
        element = {MASK: types.boolean, WHOLE: types.int32, REAL: types.float32}[target]
        blank = machine_type(target)(ir.Undefined)
        first = builder.insert_element(blank, context.cast(builder, value, source, element), I32(0))
        return builder.shuffle_vector(first, blank, machine_type(WHOLE)(None))
    if source == target:
        return value
    if source == MASK:
        return builder.select(value, machine_type(target)(1), machine_type(target)(0))
    if target == REAL:
        return builder.sitofp(value, machine_type(REAL))
    return builder.fptosi(value, machine_type(WHOLE))


for _source in (Vector, types.Number, types.Boolean):
    lower_cast(_source, Vector)(convert)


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
    return {
        WHOLE: lambda builder, a, b: builder.icmp_signed(symbol, a, b),
        REAL: lambda builder, a, b: builder.fcmp_ordered(symbol, a, b),
    }


def _extreme(symbol: str) -> dict[Vector, Emit]:
    def keep(test: Emit) -> Emit:
        return lambda builder, a, b: builder.select(test(builder, a, b), a, b)

    return {kind: keep(test) for kind, test in _compare(symbol).items()}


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
define(abs, 1, {REAL: _llvm(f"fabs.v{WIDTH}f32")})
define(lanes.sqrt, 1, {REAL: _llvm(f"sqrt.v{WIDTH}f32")})
define(lanes.count_bits, 1, {WHOLE: _llvm(f"ctpop.v{WIDTH}i32")})
define(lanes.maximum, 2, _extreme(">"))
define(lanes.minimum, 2, _extreme("<"))
define(lanes.to_real, 1, {REAL: lambda _, value: value})
define(lanes.bits_of, 1, {REAL: lambda b, value: b.bitcast(value, machine_type(WHOLE))}, WHOLE)
define(lanes.from_bits, 1, {WHOLE: lambda b, value: b.bitcast(value, machine_type(REAL))}, REAL)
define(
    lanes.to_whole,
    1,
    {WHOLE: lambda _, value: value, REAL: lambda b, value: b.fptosi(value, machine_type(WHOLE))},
    WHOLE,
)


def _lower_where(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    targets = (MASK, signature.return_type, signature.return_type)
    operands = zip(signature.args, targets, values, strict=True)
    return builder.select(*(convert(context, builder, *operand) for operand in operands))


type_callable(lanes.where)(
    lambda _: lambda test, yes, no: widest(yes, no) if widest(test) == MASK else None
)
lower_builtin(lanes.where, types.Any, types.Any, types.Any)(_lower_where)
