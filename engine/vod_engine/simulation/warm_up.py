"""Compiles kernels and learners ahead of need. Run as a program, it takes their names."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress

from vod_engine.base.errors import InputError
from vod_engine.base.folders import SEAL, compiled_folder
from vod_engine.learners import learners

RECORDING = ("advance_one",)
BATCH = ("play_games",)


def is_compiled(name: str) -> bool:
    folder = learners()[name].folder() if name in learners() else compiled_folder(name)
    return os.path.lexists(folder / SEAL)


def warm_up(names: Iterable[str]) -> None:
    from vod_engine.kernel.loop import kernel
    from vod_engine.kernel.steps import compiled_step

    for name in names:
        # A learner that does not compile is reported when somebody plays it.
        with suppress(InputError):
            compiled_step(learners()[name]) if name in learners() else kernel(name)


if __name__ == "__main__":
    warm_up(sys.argv[1:])
