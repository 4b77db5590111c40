"""Compiled code is kept on disk, in a folder named after the sources that it came from."""

import hashlib
import os
import shutil
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import UserProvidedCacheLocator

from vod_engine.base.errors import InputError
from vod_engine.base.files import write_text
from vod_engine.base.folders import SEAL, compiled_folder
from vod_engine.kernel.helpers import register
from vod_engine.rules.lanes import COMPILED

OPTIONS = {"error_model": "numpy", "_nrt": False}
lock = threading.RLock()


def _no_blas() -> None:
    raise ImportError


def _skip_blas_probe() -> None:
    """Numba would load SciPy's linear algebra to see if it is there, which slows every start."""
    linalg: Any = import_module("numba.np.linalg")
    probe, linalg.ensure_blas = linalg.ensure_blas, _no_blas
    try:
        import_module("numba.np.arraymath")
    finally:
        linalg.ensure_blas = probe


_skip_blas_probe()


class Locator(UserProvidedCacheLocator):  # type: ignore[misc]
    """The folder's name already says what the code was made from.

    Numba's own locator also goes by the program's file and place, so the packaged app's two
    programs would each throw away the other's code.
    """

    def get_cache_path(self) -> str:
        return str(Path(numba.config.CACHE_DIR, "code"))

    def get_source_stamp(self) -> str:
        return ""


def _seal_of(folder: Path) -> str:
    """A digest of all the compiled code in a folder."""
    files = sorted(folder.glob("*/*.nb[ci]"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def _is_sealed(folder: Path) -> bool:
    try:
        return (folder / SEAL).read_bytes() == _seal_of(folder).encode()
    except OSError:
        return False


def compile_cached(decorator: Any, signature: Any, function: Any, folder: Path) -> Any:
    """Load or compile `function`. A damaged or unwritable cache only costs time."""
    with lock:
        for helper in COMPILED:
            register(helper)
        # Numba runs whatever machine code it finds, and damaged code kills the process.
        if not (trusted := _is_sealed(folder)):
            shutil.rmtree(folder, ignore_errors=True)
            trusted = not os.path.lexists(folder)
        # Numba notices edits to one file only, and would run stale code after a callee changes.
        config = numba.config
        before = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(folder), f"{__name__}.Locator"
        try:
            compiled = decorator(signature, cache=trusted, **OPTIONS)(function)
        except numba.core.errors.NumbaError:
            raise
        except Exception:
            shutil.rmtree(folder, ignore_errors=True)
            return decorator(signature, **OPTIONS)(function)
        finally:
            config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = before
        if trusted and not _is_sealed(folder):
            with suppress(OSError, InputError):
                write_text(_seal_of(folder), folder / SEAL)
        return compiled


def array_of(dtype: Any, dimensions: int = 1) -> Any:
    return numba.types.Array(dtype, dimensions, "C")


@cache
def _compile_kernel(function: Any, signature: tuple[Any, ...]) -> Any:
    def jit(signature: Any, **options: Any) -> Any:
        return numba.njit([signature], nogil=True, **options)

    return compile_cached(jit, signature, function, compiled_folder(function.__name__.strip("_")))


def compiled_kernel(function: Any, signature: tuple[Any, ...]) -> Any:
    """A loop that runs without the GIL, compiled on first use."""
    with lock:
        return _compile_kernel(function, signature)
