"""Threads whose games all stop within moments when whoever waits for them gives up."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

import numpy as np

from vod_engine.base.arrays import Array

HEARTBEAT_SECONDS = 0.1

Task = TypeVar("Task")
Result = TypeVar("Result")
_thread = threading.local()


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def stop_flag() -> Array | None:
    """In a thread of `game_threads`, the flag that the kernel reads as it plays."""
    return getattr(_thread, "stop", None)


@contextmanager
def game_threads(workers: int | None) -> Iterator[ThreadPoolExecutor]:
    """Leaving the block, as on Ctrl-C, abandons even a game that is under way."""
    stop = np.zeros(1, np.int64)
    pool = ThreadPoolExecutor(workers or all_cores(), "vod", setattr, (_thread, "stop", stop))
    try:
        yield pool
    finally:
        stop[0] = 1
        pool.shutdown(cancel_futures=True)


def in_order(
    submit: Callable[[Callable[[Task], Result], Task], Future[Result]],
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    ahead: int,
    waiting: Callable[[], None],
) -> Iterator[Result]:
    """The result of `work` on each task, with at most `ahead` tasks handed out at a time.

    `waiting` is called while a result is late, and may raise.
    """
    left = iter(tasks)
    handed = deque(submit(work, task) for task in islice(left, ahead))
    while handed:
        try:
            handed[0].exception(HEARTBEAT_SECONDS)
        except TimeoutError:
            waiting()
        else:
            handed.extend(submit(work, task) for task in islice(left, 1))
            yield handed.popleft().result()


def interruptibly(work: Callable[[], Result], waiting: Callable[[], None]) -> Result:
    """Do `work` on a thread of `game_threads`, which Ctrl-C or an error in `waiting` stops."""
    if stop_flag() is not None:
        return work()
    with game_threads(1) as pool:
        return next(in_order(pool.submit, lambda _: work(), [None], 1, waiting))
