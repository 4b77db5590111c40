"""The engine"""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.tools import REPEATS, Rows, seconds, vod
from vod_engine import Setting, Study
from vod_engine.base.arrays import Array
from vod_engine.learners import learners, reload_learners
from vod_engine.simulation.batch import play_cells
from vod_engine.simulation.cells import study_cells
from vod_engine.studies.presets import find_preset
from vod_resources import FOLDER

BASELINE = Path(__file__).resolve().parents[2] / "shared" / "baseline" / "scalar.c"
COMMAND_GAMES = 5_000_000
DECISIONS = 100_000_000
OWN_COPY = """
from dataclasses import replace
from vod_engine.learners import {0}
LEARNER = replace({0}.LEARNER, name="own-{0}")
"""
# The rules of the template for a new learner, with masks in place of its branches.
TWIN = """
def choose(me):
    return kit.uniform(me, 0) < me.chance

def learn(me, volunteers):
    count = kit.count_bits(volunteers)
    in_vain = kit.volunteered(volunteers, me.seat) & (count > 1)
    goal = kit.where(count == 0, 1.0, kit.where(in_vain, 0.0, me.chance))
    me.chance += me.step * (goal - me.chance)

LEARNER = kit.Learner("twin", "", "", LEARNER.parameters, Player, choose, learn, start)
"""


def _nanoseconds(
    study: Study, settings: int = 1, workers: int = 1, job_calls: float = 1e3
) -> float:
    """For one decision, scoring included."""
    a_game = len(study.conditions) * study.length * study.players
    games = 10 if settings > 1 else DECISIONS // a_game
    cells = study_cells(study, range(settings))
    work = partial(play_cells, cells, 1, games, study.lengths, workers=workers, job_calls=job_calls)
    return seconds(work) / (settings * games * a_game) * 1e9


def _rates(scratch: Path, preset: str) -> list[float]:
    """Rounds a second: C, the library, the command on one core and two, and two at once."""

    def command(workers: int, folder: Path = scratch) -> float:
        folder.mkdir(exist_ok=True)
        (folder / "grid.csv").write_text(f"preset\n{preset}\n")
        words = f"sweep grid.csv --games {COMMAND_GAMES} --seed 1 --workers {workers}"
        return 3 * COMMAND_GAMES * 150 / vod(words, folder, 0).seconds

    def in_c() -> float:
        return float(subprocess.check_output([scratch / "scalar", preset, "100000"]).split()[-1])

    before, library, one = in_c(), 1e9 / 3 / _nanoseconds(Study.of(preset)), command(1)
    rates = [(before + in_c()) / 2, library, one, command(2)]
    with ThreadPoolExecutor(2) as pool:
        return [*rates, sum(pool.map(command, (1, 1), (scratch / "a", scratch / "b")))]


def _against_c(scratch: Path) -> Rows:
    if not (BASELINE.exists() and shutil.which("cc")):
        yield "The C baseline", "skipped: it needs cc and ../shared/baseline/scalar.c"
        return
    subprocess.run(["cc", "-O3", "-march=native", BASELINE, "-o", scratch / "scalar"], check=True)
    for preset in ("CX.1983", "CQ.362"):
        # Side by side in each repeat, since a shared machine's speed drifts.
        c, library, one, two, apart = np.array([_rates(scratch, preset) for _ in range(REPEATS)]).T
        yield f"{preset}: scalar C", f"{np.median(c) / 1e6:.0f} million rounds a second"
        yield f"{preset}: library, one core", f"{_ratio(library, c)} C"
        yield f"{preset}: whole `vod sweep`, one core", f"{_ratio(one, c)} C"
        yield f"{preset}: two cores", f"{_ratio(two, one)} one core"
        yield f"{preset}: two separate commands at once", f"{_ratio(apart, one)} one"


def _ratio(ours: Array, theirs: Array) -> str:
    low, middle, high = np.percentile(ours / theirs, [0, 50, 100])
    return f"{middle:.2f}× ({low:.2f} to {high:.2f})"


def _reasons(planner: Setting) -> Rows:
    """Why the dearest cases cost what they do."""
    for shape in ("uniform", "normal"):
        few, many = (
            _nanoseconds(Study.of(planner.replace(horizon=horizon, noise_shape=shape)))
            for horizon in (4, 24)
        )
        yield f"Each further plan, with {shape} noise", f"{(many - few) / 20:.2f} ns"
    draws = partial(np.random.default_rng(1).standard_normal, 10**6, np.float32)
    yield "A normal number from numpy", f"{seconds(draws) * 1e3:.1f} ns"
    largest = Setting("classicq", observe="all", memory=5)
    for rounds in (150, 5000):
        cost = _nanoseconds(Study.of(largest, rounds=rounds))
        yield (
            f"ClassicQ's largest table, {rounds:,} rounds",
            f"{cost:.1f} ns a decision, {cost * rounds / 1e3:.0f} µs a player and game",
        )


def _own_learners(scratch: Path) -> Rows:
    """What plain branches cost, and the checks that a user's rules get."""
    folder, template = scratch / "learners", (FOLDER / "new_learner.txt").read_text("utf-8")
    copied = [*(find_preset(name).setting for name in ("CX.1983", "CQ.362")), Setting("qlearning")]
    files = {f"own-{each.model}": OWN_COPY.format(each.model) for each in copied}
    folder.mkdir()
    for name, text in (files | {"plain": template, "twin": template + TWIN}).items():
        (folder / f"{name}.py").write_text(text, "utf-8")
    with patch.dict(os.environ, VOD_LAB_LEARNERS=str(folder)):
        reload_learners()
        pairs = [(each.replace(model=f"own-{each.model}"), each) for each in copied]
        for pair in [*pairs, (Setting("my-learner"), Setting("twin"))]:
            ours, theirs = (_nanoseconds(Study.of(each, rounds=150)) for each in pair)
            yield f"{pair[0].model} against {pair[1].model}", f"{ours:.2f} ns, {ours / theirs:.2f}×"
    reload_learners()


def measure(scratch: Path) -> Rows:
    yield from _against_c(scratch)
    planner = find_preset("CX.1983").setting
    usual = _nanoseconds(Study.of(planner))
    cases = {"CX.1983": usual}
    for name, learner in learners().items():
        cases[f"{learner.title}, defaults"] = _nanoseconds(Study.of(Setting(name)))
    cases |= {
        "Mixed seats": _nanoseconds(Study((planner, Setting("classicq"), Setting("convention")))),
        "CQ.1947 (Φ = all)": _nanoseconds(Study.of("CQ.1947")),
        "Φ = all, 150 rounds": _nanoseconds(Study.of("CQ.1947", rounds=150)),
        "CX.1983, 8 players": _nanoseconds(Study.of(planner, 8)),
        "Convention, 8 players": _nanoseconds(Study.of("Convention", 8)),
        "Mixed equilibrium, 8 players": _nanoseconds(Study.of(Setting("equilibrium"), 8)),
        "CX.1983, 10 games a setting": _nanoseconds(Study.of(planner), settings=10_000),
        "CX.1983, normal noise": _nanoseconds(Study.of(planner.replace(noise_shape="normal"))),
        "CX.1983, altruistic": _nanoseconds(Study.of(planner.replace(preference="altruistic"))),
        "CoordinateX, X = 12": _nanoseconds(Study.of(planner.replace(horizon=12))),
        "CoordinateX, X = 24": _nanoseconds(Study.of(planner.replace(horizon=24))),
        "SequenceX, X = 6": _nanoseconds(Study.of(Setting("sequencex", horizon=6))),
    }
    for what, cost in cases.items():
        yield f"A decision: {what}", f"{cost:.1f} ns, {cost / usual:.1f}× CX.1983"
    yield from _reasons(planner)
    yield from _own_learners(scratch)
