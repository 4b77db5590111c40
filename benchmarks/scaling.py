"""The library, at one size and at ten times that"""

import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.tools import Rows, seconds, shown, write_decisions
from vod_engine import Study, play, run
from vod_engine.data import read_games
from vod_engine.sweep import axes_grid, run_sweep

STUDY = Study.of("CX.1009", seed=1)


def _megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure(scratch: Path) -> Rows:
    files = {rows: write_decisions(scratch / f"{rows}.csv", rows) for rows in (10**5, 10**6)}
    cases: dict[tuple[str, int], Callable[[int], object]] = {
        ("`play`, rounds", 10_000): lambda n: play(STUDY.replace(rounds=n)).rounds,
        ("`run`, rounds", 150): lambda n: run(STUDY.replace(rounds=n)).fit,
        ("`run`, games", 1000): lambda n: run(STUDY.replace(games=n)).fit,
        ("`run`, games", 100_000): lambda n: run(STUDY.replace(games=n)).fit,
        ("`run_sweep`, settings of 10 games", 10_000): lambda n: run_sweep(
            axes_grid(STUDY.replace(games=10, sweep={"gamma": f"0 to 1 in {n}"}))
        ),
        ("`read_games`, rows", 10**5): lambda n: read_games(files[n]),
    }
    for (what, size), work in cases.items():
        both = [partial(work, size), partial(work, 10 * size)]
        times = " → ".join(shown(seconds(each)) for each in both)
        memory = " → ".join(f"{_megabytes(each):.1f}" for each in both)
        yield f"{what}: {size:,} → {10 * size:,}", f"{times}; {memory} MB"
