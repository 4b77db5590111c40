"""Fits one model: searches, finds the parameters' intervals, and scores on fresh dice."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vod_engine.base.progress import Progress
from vod_engine.base.tables import write_csv
from vod_engine.games.measures import compared_names
from vod_engine.prediction import Prediction, predict
from vod_engine.search.folds import played_games, split_games
from vod_engine.search.goal import Goal, behaviour
from vod_engine.search.intervals import Interval
from vod_engine.search.job import Update, check_fit, search
from vod_engine.search.options import FitOptions
from vod_engine.search.validation import Fold, Validation
from vod_engine.simulation.runs import Results, run
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study
from vod_engine.studies.study_file import save_study

if TYPE_CHECKING:
    import pandas as pd

STEPS, SCORING_STEPS = 1000, 50
FILES = "best.toml", "fit.csv", "lni.csv", "parameters.csv", "spread.csv", "folds.csv", "scores.csv"


@dataclass(frozen=True, eq=False)
class Fitted:
    """What `fit` returns."""

    study: Study
    """Repeats the fit."""
    results: Results
    """The best setting on dice that the search never saw. `results.study` repeats that run."""
    intervals: tuple[Interval, ...]
    """One for each searched parameter that applies to the best setting."""
    validation: Validation | None
    """None without raw games."""
    noise: float
    """The sampling error of the human means, as an RMSE. A lower score is not a better one."""
    prediction: Prediction | None
    """The best setting's, with fresh particles. None unless choices were matched."""

    @property
    def setting(self) -> Setting:
        """The best one found."""
        return self.results.study.seats[0]

    @cached_property
    def parameters(self) -> "pd.DataFrame":
        """A row for each searched parameter, as in parameters.csv."""
        import pandas as pd

        rows = [(i.parameter.name, i.best, *i.ends, str(i), i.note) for i in self.intervals]
        names = ["parameter", "best", "low", "high", "interval", "note"]
        return pd.DataFrame(rows, columns=names)

    @cached_property
    def spread(self) -> "pd.DataFrame":
        """For each condition, the SD over games of the humans' main pattern, and the efficiency."""
        import pandas as pd

        results, study = self.results, self.results.study
        model = behaviour(results.counts, results.rounds, study.protocol, spread=True)
        human = Goal.of(study.target, study, spread=True).figures
        names, rows = compared_names(study.players), []
        for condition, ours, theirs in zip(results.condition_names, model, human, strict=True):
            main = int((ours if np.isnan(theirs[0]) else theirs)[: len(names) - 1].argmax())
            sd = len(names) + main
            rows.append((condition, names[main], ours[sd], theirs[sd], ours[-1], theirs[-1]))
        columns = ["condition", "pattern", "sd", "human_sd", "efficiency", "human_efficiency"]
        return pd.DataFrame(rows, columns=columns)

    @cached_property
    def verdict(self) -> list[str]:
        """Its scores, in sentences."""
        results, (low, high) = self.results, self.results.rmse_interval[:, -1]
        lines = [
            f"RMSE {results.rmse:.2f} (95% interval {low:.2f} to {high:.2f}) on "
            f"{self.study.games:,} fresh games a condition."
        ]
        if self.noise > 0:
            lines.append(
                f"Below {self.noise:.1f}, the humans' sampling error, no RMSE is a better one."
            )
        if found := self.prediction:
            error = f" (Monte Carlo error {found.error:.4f})" * bool(found.particles)
            tremble = f"{round(found.tremble, 5):.3g}"
            lines.insert(0, f"Log loss {found.log_loss:.4f}{error}, with tremble {tremble}.")
        if held := self.validation:
            lines.append(
                f"Held-out {held.unit}, {len(held.folds)} folds: log loss {held.log_loss:.4f} and "
                f"RMSE {held.rmse:.2f}. (The other games' means: {held.human_rmse:.2f}.)"
            )
        return lines

    def save(self, folder: Path) -> None:
        """Write the files of `vod fit` into `folder`."""
        tables = {"parameters": self.parameters, "spread": self.spread}
        for name, table in (tables | {"fit": self.results.fit, "lni": self.results.lni}).items():
            write_csv(table, folder / f"{name}.csv")
        if self.validation:
            write_csv(self.validation.table, folder / "folds.csv")
        if self.prediction:
            write_csv(self.prediction.scores, folder / "scores.csv")
        save_study(self.results.study, folder / "best.toml")
        save_study(self.study, folder / "study.toml")


def fit(
    study: Study,
    *,
    workers: int | None = None,
    progress: Progress | None = None,
    on_update: Callable[[Update], None] | None = None,
) -> Fitted:
    """Fit the study's model to its target, with the options in `study.fit`.

    Both callbacks are called on the caller's thread, and either stops the fit by raising.

    Args:
        study: The model, the values of held parameters, the target and the seed.
        workers: How many cores to use; all by default. It never changes a result.
        progress: Called with the work done and the work in all.
        on_update: Called with the leader after each step of the search.
    """
    options = FitOptions.of(study)
    study = options.applied_to(study)
    check_fit(study)
    splits, done = split_games(study, options.folds), 0

    def report(share: float) -> None:
        nonlocal done
        done = int(share * (STEPS - SCORING_STEPS))
        waiting()

    def waiting(*_: int) -> None:
        if progress:
            progress(done, STEPS)

    trainings = [split.training for split in splits]
    found = search(study, trainings, workers=workers, report=report, on_update=on_update)
    held = options.tremble if "tremble" in options.hold else None
    trembles = found.trembles or (held,) * len(found.settings)
    scored = []
    for setting, tremble in zip(found.settings, trembles, strict=True):
        best = study if tremble is None else replace(options, tremble=tremble).applied_to(study)
        best = best.with_setting(setting).replace(people=(), forks=())
        scored.append(run(best, workers=workers, progress=waiting))
    folds = tuple(
        Fold.score(*each, workers, waiting)
        for each in zip(scored[1:], splits, trembles[1:], strict=True)
    )
    prediction = None
    if found.trembles and (data := played_games(study)):
        prediction = predict(
            data, found.settings[0], tremble=found.trembles[0], particles=options.particles,
            seed=study.seed, workers=workers, progress=waiting,
        )  # fmt: skip
    done = STEPS
    waiting()
    validation = Validation(folds, splits[0].unit) if folds else None
    return Fitted(study, scored[0], found.intervals, validation, found.noise, prediction)
