"""Sums up all that compiled rules take from outside themselves, wherever that came from."""

import hashlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from vod_engine.rules.source import is_users, text_of


def _names(code: CodeType) -> set[str]:
    inner = (_names(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)


def _facts(value: Any, names: frozenset[str], seen: dict[Any, Any]) -> Iterator[str]:
    """`names` are those that the function in hand mentions, and so may look up in `value`."""
    value = getattr(value, "py_func", value) if callable(value) else value
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, int | float | str | range | None):
        yield repr(value)
        return
    if (id(value), names) in seen:
        return
    seen[id(value), names] = value
    parts: list[Any] = []
    if isinstance(value, FunctionType):
        code = value.__code__
        yield f"{value.__qualname__} {code.co_firstlineno}"
        parts = [value.__defaults__, value.__kwdefaults__]
        parts += [cell.cell_contents for cell in value.__closure__ or ()]
        if is_users(value):
            yield Path(code.co_filename).name + text_of(value)
            names |= _names(code)
            parts += [value.__globals__.get(name) for name in sorted(_names(code))]
    elif isinstance(value, tuple | list | dict):
        parts = list(value.items() if isinstance(value, dict) else value)
    elif isinstance(value, partial):
        parts = [value.func, value.args, value.keywords]
    elif isinstance(value, ModuleType):
        parts = [vars(value).get(name) for name in sorted(names)]
    else:
        parts = [getattr(value, name, None) for name in sorted(names)]
    for part in parts:
        yield from _facts(part, names, seen)


def fingerprint(memory: type, *rules: Any) -> str:
    """Covers a number read from a data file, or a function from an installed package."""
    seen: dict[Any, Any] = {}
    facts = [fact for rule in rules for fact in _facts(rule, frozenset(), seen)]
    mentioned = frozenset().union(*(names for _, names in seen))
    facts += _facts(memory, mentioned, seen)
    return hashlib.sha256("\0".join(facts).encode()).hexdigest()
