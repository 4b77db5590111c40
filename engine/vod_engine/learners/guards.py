"""Keeps the parts of a user's learner that run as ordinary Python from taking the app down."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

from vod_engine.rules.source import SOURCE, LearnerError, blame, located

STEPS_TO_LOAD, STEPS_A_CALL = 30_000_000, 1_000_000


class _Endless(BaseException):
    """Not an Exception, which the loop itself might catch."""


@contextmanager
def guarded(path: Path, steps: int) -> Iterator[None]:
    """Turn any exception, or more than so many `steps` of the user's code, into one sentence."""
    left = steps

    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal left
        if SOURCE not in frame.f_globals:
            return None
        frame.f_trace_opcodes = True  # a loop on one line never starts a new line
        left -= 1
        if left < 0:
            sentence = (
                f"This was still running after {steps:,} steps, so give its loop a way to end."
            )
            raise _Endless(located(frame.f_code.co_filename, frame.f_lineno, sentence))
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    except _Endless as error:
        raise LearnerError(str(error)) from None
    except (Exception, SystemExit) as error:
        raise blame(error, path) from error
    finally:
        sys.settrace(before)


def guard(function: Any, path: Path) -> Any:
    """For `explain` and its like, which the window calls as it draws."""
    if not callable(function) or SOURCE not in getattr(function, "__globals__", {SOURCE: ""}):
        return function
    original: Callable[..., Any] = function

    def call(*arguments: Any, **named: Any) -> Any:
        with guarded(path, STEPS_A_CALL):
            return original(*arguments, **named)

    return call
