"""Lets compiled code call the functions that are marked `compiled`.

Numba's own way optimises each one and makes machine code of it, and then does that again in every
caller that inlines it. Here only the outermost function gets that work, for a shorter first wait.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin


class _ToInline(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        """Left to the caller."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


@cache
def _lowered(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    flags, target = Flags(), cpu_target.target_context
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.forceinline = flags.no_rewrites = True
    flags.error_model, flags.nrt = "numpy", False
    library = _ToInline(target.codegen(), function.__name__)
    typing = cpu_target.typing_context
    return compile_extra(typing, target, function, arguments, None, flags, {}, library)


@cache
def register(function: Callable[..., Any]) -> None:
    def signature(template: Any, arguments: tuple[Any, ...], keywords: Any) -> Any:
        return _lowered(function, tuple(map(types.unliteral, arguments))).signature

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lowered = _lowered(function, signature.args)
        context.add_linking_libs([lowered.library])
        return context.call_internal(builder, lowered.fndesc, signature, values)

    infer_global(function)(type(function.__name__, (AbstractTemplate,), {"generic": signature}))
    lower_builtin(function, types.VarArg(types.Any))(call)
