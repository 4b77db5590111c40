"""Lets the game loop follow the addresses in a header."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from vod_engine.kernel.tables import I64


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
