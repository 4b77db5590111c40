"""Treatments, contrasts and power"""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.tools import Rows, seconds, shown, vod
from vod_engine import Condition, Force, Fork, Newcomer, NewCosts, Study, save_study, survival
from vod_engine.design import contrast, power
from vod_engine.simulation.batch import play_cells
from vod_engine.simulation.cells import study_cells

CONTROL = Condition("control", (30, 50, 50))
SHOCK = NewCosts(76, (50, 10, 50))
TREATED = {
    "new costs": replace(CONTROL, changes=(SHOCK,)),
    "a newcomer": replace(CONTROL, changes=(Newcomer(76, 1),)),
    "a forced action": replace(CONTROL, changes=(Force(76, 1, "D"),)),
    "rotation every 10": replace(CONTROL, rotate=10),
    "rotation every round": replace(CONTROL, rotate=1),
    "shared costs": replace(CONTROL, several="share"),
    "clashes": replace(CONTROL, several="spoil"),
}


def _least_cpu(study: Study) -> float:
    """The least of some repeats, since the differences are smaller than a busy machine's drift."""
    times = []
    for _ in range(9):
        start = time.process_time()
        # As part of a long job, so that every condition has tailored code.
        play_cells(study_cells(study), 1, study.games, study.lengths, workers=1, job_calls=1e3)
        times.append(time.process_time() - start)
    return min(times)


def measure(scratch: Path) -> Rows:
    for preset in ("CX.1983", "CQ.362", "Convention"):
        study = Study.of(preset, conditions=[CONTROL], rounds=150, games=100_000, seed=1)
        plain = _least_cpu(study)
        ratios = (
            f"{name} {_least_cpu(study.replace(conditions=[own])) / plain:.2f}×"
            for name, own in TREATED.items()
        )
        yield f"{preset}, against an unchanged game", ", ".join(ratios)
    question = "--study design.toml --between control,shock"
    for rounds, games in ((60, 1_000), (600, 10_000)):
        change = replace(SHOCK, round=rounds // 2 + 1)
        conditions = [CONTROL, replace(CONTROL, name="shock", changes=(change,))]
        study = Study.of("Convention", conditions=conditions, rounds=rounds, games=games, seed=1)
        save_study(study, scratch / "design.toml")
        calls: dict[str, tuple[Callable[[], object], str]] = {
            "power": (partial(power, study, "control,shock", "payoff"), " --measure payoff"),
            "contrast": (partial(contrast, study, "control,shock"), ""),
        }
        for name, (call, flags) in calls.items():
            whole = vod(f"{name} {question}{flags}", scratch)
            yield f"{name}, {rounds} rounds", f"library {shown(seconds(call))}; command {whole}"
        yield (
            f"survival, {rounds} rounds",
            shown(seconds(partial(survival, study, Fork((change,))))),
        )
