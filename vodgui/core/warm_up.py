"""Compiles the engine in other processes on a first launch, where it cannot stall the window."""

import subprocess
import sys
import time

from vod_engine.learners import learners
from vod_engine.simulation.warm_up import BATCH, RECORDING, is_compiled
from vod_engine.studies.study import Study
from vodgui.core.worker import Job

_compiling: dict[str, subprocess.Popen[bytes]] = {}


def start(study: Study) -> None:
    """One process prepares the first game, and another everything else."""
    first = {setting.model for setting in study.seats}
    rest = [name for name in learners() if name not in first]
    frozen = getattr(sys, "frozen", False)
    command = [
        sys.executable,
        *(["--warm-up"] if frozen else ["-m", "vod_engine.simulation.warm_up"]),
    ]
    for names in ([*first, *rest], [*RECORDING, *BATCH]):
        if missing := [name for name in names if name not in _compiling and not is_compiled(name)]:
            process = subprocess.Popen([*command, *missing], stderr=subprocess.DEVNULL)
            _compiling.update(dict.fromkeys(missing, process))


def wait(job: Job, study: Study, kernels: tuple[str, ...] = BATCH) -> None:
    """Hold a job until what it needs is compiled, or the process compiling it has given up."""
    for name in (*kernels, *(setting.model for setting in study.seats)):
        while (
            (process := _compiling.get(name)) and process.poll() is None and not is_compiled(name)
        ):
            job.check()
            time.sleep(0.05)


def stop() -> None:
    for process in set(_compiling.values()):
        process.kill()
        process.wait()
    _compiling.clear()
