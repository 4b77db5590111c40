"""Numba's types for a vector of games, and the conversions between them.

The automatic vectoriser gives up on a loop over games that holds a loop over plans. Explicit
vectors always vectorise and stay in registers.
"""

from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core.codegen import get_host_cpu_features
from numba.core.typeconv import Conversion
from numba.extending import lower_cast, models, register_model

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
# Games to a vector. AVX2 has too few registers for 16. No result depends on this.
WIDTH = 8 if "+avx2" in _FEATURES and "+avx512f" not in _FEATURES else 16
I32 = ir.IntType(32)
ELEMENTS = {"mask": ir.IntType(1), "whole": I32, "real": ir.FloatType()}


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


class _Freeze(ir.Instruction):  # type: ignore[misc]
    def descr(self, text: list[str]) -> None:
        text.append(f"freeze {self.type} {self.operands[0].get_reference()}\n")


def settled(builder: Any, value: Any) -> Any:
    """Some definite number, where LLVM would assume that `value` is defined and drop its checks."""
    frozen = _Freeze(builder.block, value.type, "freeze", [value])
    builder._insert(frozen)
    return frozen


def truncate(builder: Any, value: Any) -> Any:
    return settled(builder, builder.fptosi(value, machine_type(WHOLE)))


def convert(context: Any, builder: Any, source: Any, target: Vector, value: Any) -> Any:
    if not isinstance(source, Vector):
        element = {MASK: types.boolean, WHOLE: types.int32, REAL: types.float32}[target]
        blank = machine_type(target)(ir.Undefined)
        value = context.cast(builder, value, source, element)
        if isinstance(source, types.Float) and target == WHOLE:
            value = settled(builder, value)
        first = builder.insert_element(blank, value, I32(0))
        return builder.shuffle_vector(first, blank, machine_type(WHOLE)(None))
    if source == target:
        return value
    if source == MASK:
        return builder.select(value, machine_type(target)(1), machine_type(target)(0))
    if target == REAL:
        return builder.sitofp(value, machine_type(REAL))
    return truncate(builder, value)


for _source in (Vector, types.Number, types.Boolean):
    lower_cast(_source, Vector)(convert)
