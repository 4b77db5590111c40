"""Where batches are played: on this machine's cores, or on a Dask cluster."""

import pickle
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from vod_engine.base.errors import InputError
from vod_engine.simulation.threads import all_cores, game_threads, in_order
from vod_engine.sweep.batches import Job, Played, play_job

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 20

Pool = Callable[[Iterable[Job], Callable[[], None]], Iterator[Played]]
"""Gives the jobs' results in order. While it waits it calls the function, which may raise."""


@contextmanager
def open_pool(workers: int | None, scheduler: str | None) -> Iterator[Pool]:
    if scheduler is not None:
        with _cluster(scheduler) as client:
            yield partial(_play_on, client, scheduler)
        return
    # A few jobs a core bound the memory, and the work that a pause lets finish.
    ahead = 3 * (workers or all_cores())
    with game_threads(workers) as threads:
        yield lambda jobs, waiting: in_order(threads.submit, play_job, jobs, ahead, waiting)


def _play_on(
    client: Any, address: str, jobs: Iterable[Job], waiting: Callable[[], None]
) -> Iterator[Played]:
    # Dask sends a local function as code and the job as bytes. So the scheduler needs no VOD Lab,
    # and a worker without it can say so.
    def play_packed(packed: bytes) -> bytes | str:
        try:
            play, job = pickle.loads(packed)
        except (ImportError, AttributeError) as error:
            return f"A worker lacks this version of VOD Lab ({error}). Install the same everywhere."
        try:
            return pickle.dumps(play(job))
        except ValueError as error:
            return f"On a worker: {error}"

    staffed = time.monotonic()

    def wait_for_workers() -> None:
        nonlocal staffed
        waiting()
        if client.nthreads():
            staffed = time.monotonic()
        elif time.monotonic() - staffed > NO_WORKER_SECONDS:
            raise InputError(
                f"The scheduler at {address} has had no worker for {NO_WORKER_SECONDS} seconds. "
                "Start one with 'dask worker', and repeat the sweep to resume it."
            )

    # Dask plays a lost worker's jobs again elsewhere. Workers may also join late.
    ahead = max(4 * sum(client.nthreads().values()), 64)
    # Not `get_executor`, whose futures wait forever once the scheduler is gone.
    submit = partial(client.submit, pure=False)
    packed = (pickle.dumps((play_job, job)) for job in jobs)
    for result in in_order(submit, play_packed, packed, ahead, wait_for_workers):
        if isinstance(result, str):
            raise InputError(result)
        staffed = time.monotonic()
        yield pickle.loads(result)


@contextmanager
def _cluster(address: str) -> Iterator[Any]:
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
    except ImportError as error:
        raise InputError(
            "A scheduler needs Dask. Install it with: pip install 'vod-lab[cluster]'"
        ) from error
    try:
        if not address.strip():
            raise ValueError("the address is empty")
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address!r}: {error}. "
            "Give the address that 'dask scheduler' prints."
        ) from error
    try:
        with client:
            yield client
    except (CancelledError, ClosedClientError, OSError, KilledWorker) as error:
        raise InputError(
            f"The cluster at {address} failed ({type(error).__name__}). "
            "Once it is back, repeat the sweep to resume it."
        ) from error
