"""Model recovery: which model wins on games that each of them has made."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from vod_engine.games.protocols import Protocol
from vod_engine.search.goal import Bench
from vod_engine.search.job import Found, search
from vod_engine.search.judge import Judge
from vod_engine.search.options import FitOptions
from vod_engine.search.recovery import simulated_like, with_sizes_held
from vod_engine.search.space import Shape
from vod_engine.simulation.threads import interruptibly
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study

if TYPE_CHECKING:
    import pandas as pd

SETS, EFFORT_SHARE, LEAST_EFFORT = 3, 0.02, 0.01
PARTICLES, GAMES = 512, 1024


def _loss(study: Study, found: Found, waiting: Callable[[], None]) -> float:
    """What a fit to this study's target would have made of the found setting."""
    options = replace(FitOptions.of(study), hold=("tremble",), tremble=sum(found.trembles))
    judge = Judge(Bench(study, options.match == "spread", study.seed), options, study.data)
    shape, point = Shape(found.settings[0], (), 0), np.zeros((1, 0))
    scores = interruptibly(lambda: judge.score(shape, point, PARTICLES, GAMES, 0), waiting)
    return float(judge.aim().loss(scores)[0])


def confusion(
    study: Study, settings: Sequence[Setting], sets: int, workers: int | None,
    report: Callable[[float], None],
) -> "pd.DataFrame":  # fmt: skip
    """A row for the model that made the games, and a column for each model's wins on them.

    Every model is fitted briefly to one simulated data set, and judged on a second.
    """
    import pandas as pd

    options = FitOptions.of(study)
    effort = max(options.effort * EFFORT_SHARE, LEAST_EFFORT)
    study = replace(options, protocol=Protocol.EXPERIMENT.value, effort=effort).applied_to(study)
    wins, done = np.zeros((len(settings), len(settings)), int), 0

    def waiting(*_: float) -> None:
        report(done / (sets * wins.size))

    for maker, number in np.ndindex(len(settings), sets):
        seeds = np.random.default_rng([study.seed, maker, number]).integers(2**62, size=2)
        training, test = (study.with_data(simulated_like(study, settings[maker], s)) for s in seeds)
        losses = []
        for setting in settings:
            own = with_sizes_held(training, setting)
            found = search(own, intervals=False, workers=workers, report=waiting)
            losses.append(_loss(test, found, waiting))
            done += 1
        wins[maker, np.argmin(losses)] += 1
    models = [each.model for each in settings]
    return pd.DataFrame(wins, pd.Index(models, name="made_by"), models).reset_index()
