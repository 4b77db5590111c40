"""Compiles the engine in other processes on a first launch or after an edit to a learner."""

import subprocess
import sys
import time

from vod_engine.learners import learners
from vod_engine.simulation.warm_up import BATCH, RECORDING, is_compiled
from vod_engine.studies.study import Study
from vodgui.core.worker import Job

_compiling: dict[tuple[str, str], subprocess.Popen[bytes]] = {}


def _key(name: str) -> tuple[str, str]:
    """An edited learner has to be compiled again."""
    return name, learners()[name].version if name in learners() else ""


def start(study: Study) -> None:
    """One process prepares the first game, and another everything else."""
    first = {setting.model for setting in study.seats if not setting.learner.problem}
    rest = [name for name in learners() if name not in first and not learners()[name].problem]
    frozen = getattr(sys, "frozen", False)
    command = [
        sys.executable,
        *(["--warm-up"] if frozen else ["-m", "vod_engine.simulation.warm_up"]),
    ]
    for names in ([*first, *rest], [*RECORDING, *BATCH]):
        missing = [name for name in names if _key(name) not in _compiling and not is_compiled(name)]
        if missing:
            process = subprocess.Popen([*command, *missing], stderr=subprocess.DEVNULL)
            _compiling.update(dict.fromkeys(map(_key, missing), process))


def wait(job: Job, study: Study, kernels: tuple[str, ...] = BATCH) -> None:
    """Hold a job until what it needs is compiled, or the process compiling it has given up."""
    for name in (*kernels, *(setting.model for setting in study.seats)):
        process = _compiling.get(_key(name))
        while process and process.poll() is None and not is_compiled(name):
            job.check()
            time.sleep(0.05)


def stop() -> None:
    for process in set(_compiling.values()):
        process.kill()
        process.wait()
    _compiling.clear()
