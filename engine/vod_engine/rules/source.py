"""Finds the text of a rule, and says where in a user's file something went wrong."""

import ast
import linecache
import traceback
from functools import cache
from pathlib import Path
from types import FunctionType

from vod_engine.base.errors import InputError

SOURCE = "__source__"
"""The global in which a user's module keeps the text that it was run from."""
Definition = ast.FunctionDef | ast.Lambda


class LearnerError(InputError):
    """A mistake in a learner's file."""


def located(file: str | Path, line: int | None, sentence: object) -> str:
    return f"{Path(file).name}{f', line {line}' if line else ''}: {sentence}"


def is_users(function: FunctionType) -> bool:
    return not function.__globals__.get("__name__", "").startswith("vod_engine.")


def text_of(function: FunctionType) -> str:
    """Its whole file as it was loaded, which may no longer be what is on the disk."""
    names = function.__globals__
    return names.get(SOURCE) or "".join(linecache.getlines(function.__code__.co_filename, names))


@cache
def _definitions(text: str) -> list[Definition]:
    return [node for node in ast.walk(ast.parse(text)) if isinstance(node, Definition)]


def definition(function: FunctionType) -> Definition | None:
    code = function.__code__
    starts = {(line, column) for line, _, column, _ in code.co_positions()}
    for node in _definitions(text_of(function)):
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            if (node.name, first) == (code.co_name, code.co_firstlineno):
                return node
        elif (code.co_name, code.co_firstlineno) == ("<lambda>", node.lineno):
            # Several lambdas can share a line.
            parts = (part for part in ast.walk(node.body) if isinstance(part, ast.expr))
            if any((part.lineno, part.col_offset) in starts for part in parts):
                return node
    return None


def blame(error: BaseException, file: str | Path) -> LearnerError:
    """An exception as one sentence, at the last line of a user's own that led to it."""
    if isinstance(error, LearnerError):
        return error
    line, text = None, str(error)
    for frame, number in traceback.walk_tb(error.__traceback__):
        if SOURCE in frame.f_globals:
            file, line = frame.f_code.co_filename, number
    if isinstance(error, SyntaxError):
        file, line, text = error.filename or file, error.lineno, error.msg
    if not isinstance(error, InputError):
        text = f"{type(error).__name__}: {text.rstrip('.')}."
    return LearnerError(located(file, line, text))
