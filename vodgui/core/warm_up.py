"""Compiles the engine in other processes on a first launch or after an edit to a learner."""

import subprocess
import sys
import time

from vod_engine.learners import learners
from vod_engine.simulation.warm_up import BATCH, RECORDING, is_compiled
from vod_engine.studies.study import Study
from vodgui.core.worker import Job

_compiling: dict[tuple[str, str], subprocess.Popen[bytes]] = {}
_queues: dict[subprocess.Popen[bytes], list[str]] = {}


def _key(name: str) -> tuple[str, str]:
    """An edited learner has to be compiled again."""
    return name, learners()[name].version if name in learners() else ""


def start(study: Study) -> None:
    """One process prepares the first game, and another everything else."""
    first = {setting.model for setting in study.seats if not setting.learner.problem}
    rest = [name for name in learners() if name not in first and not learners()[name].problem]
    for names in ([*first, *rest], [*RECORDING, *BATCH]):
        if missing := [n for n in names if _key(n) not in _compiling and not is_compiled(n)]:
            _compile(missing)


def _compile(names: list[str]) -> None:
    frozen = getattr(sys, "frozen", False)
    words = ["--warm-up"] if frozen else ["-m", "vod_engine.simulation.warm_up"]
    process = subprocess.Popen([sys.executable, *words, *names], stderr=subprocess.DEVNULL)
    _compiling.update(dict.fromkeys(map(_key, names), process))
    _queues[process] = names


def _is_far_back(name: str) -> bool:
    process = _compiling.get(_key(name))
    if process is None or process.poll() is not None or is_compiled(name):
        return False
    queue = _queues[process]
    return sum(not is_compiled(ahead) for ahead in queue[: queue.index(name)]) > 1


def wait(job: Job, study: Study, kernels: tuple[str, ...] = BATCH) -> None:
    """Hold a job until what it needs is compiled, or the process compiling it has given up."""
    needed = dict.fromkeys((*kernels, *(setting.model for setting in study.seats)))
    if late := [name for name in needed if name in learners() and _is_far_back(name)]:
        _compile(late)
    for name in needed:
        process = _compiling.get(_key(name))
        while process and process.poll() is None and not is_compiled(name):
            job.check()
            time.sleep(0.05)


def stop() -> None:
    for process in list(_queues):
        process.kill()
        process.wait()
    _compiling.clear()
    _queues.clear()
