"""Where batches are played: on this machine's cores, or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.simulation.batch import all_cores
from vod_engine.sweep.batches import Job, play_job

CONNECT_SECONDS = 10
HEARTBEAT_SECONDS = 0.1


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Callable[[Job], Array], Job], Future[Array]]
    ahead: int
    """How many jobs to keep handed out. It bounds memory, and the work that a pause lets finish."""

    def play(self, jobs: Iterable[Job], waiting: Callable[[], None]) -> Iterator[Array]:
        """The jobs' results in order. `waiting` is called while one is late, and may raise."""
        left = iter(jobs)
        handed: deque[Future[Array]] = deque()
        while True:
            room = self.ahead - len(handed)
            handed.extend(self.submit(play_job, job) for job in islice(left, room))
            if not handed:
                return
            try:
                handed[0].exception(HEARTBEAT_SECONDS)
            except TimeoutError:
                waiting()
            else:
                yield handed.popleft().result()


@contextmanager
def open_pool(workers: int | None, scheduler: str | None) -> Iterator[Pool]:
    if scheduler is not None:
        with _cluster(scheduler) as pool:
            yield pool
        return
    cores = workers or all_cores()
    threads = ThreadPoolExecutor(cores, thread_name_prefix="vod-sweep")
    try:
        yield Pool(threads.submit, 3 * cores)
    finally:
        threads.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError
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
            # Dask plays a lost worker's jobs again elsewhere. Workers may also join late.
            ahead = max(4 * sum(client.nthreads().values()), 64)
            # Not `get_executor`, whose futures wait forever once the scheduler is gone.
            yield Pool(partial(client.submit, pure=False), ahead)
    except (CancelledError, ClosedClientError, CommClosedError, KilledWorker) as error:
        raise InputError(
            f"The cluster at {address} failed ({type(error).__name__}). "
            "Once it is back, repeat the sweep to resume it."
        ) from error
