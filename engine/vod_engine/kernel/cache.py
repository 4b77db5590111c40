"""Compiled code is kept on disk, in a folder named after the sources that it came from."""

import shutil
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

from vod_engine.rules.lanes import COMPILED

OPTIONS = {"error_model": "numpy", "_nrt": False}
lock = threading.RLock()
_registered: set[Callable[..., Any]] = set()


def register(*functions: Callable[..., Any]) -> None:
    for function in functions:
        if function not in _registered:
            numba.extending.register_jitable(forceinline=True, **OPTIONS)(function)
            _registered.add(function)


def compile_cached(decorator: Any, signature: Any, function: Any, folder: Path) -> Any:
    """Load or compile `function`. A damaged or unwritable cache only costs time."""
    with lock:
        register(*COMPILED)
        # Numba notices edits to one file only, and would run stale code after a callee changes.
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            return decorator(signature, cache=True, **OPTIONS)(function)
        except numba.core.errors.NumbaError:
            raise
        except Exception:
            shutil.rmtree(folder, ignore_errors=True)
            return decorator(signature, **OPTIONS)(function)
        finally:
            numba.config.CACHE_DIR = before
