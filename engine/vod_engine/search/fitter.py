"""Fits one model: searches, finds what the data pins down, and scores on fresh dice."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.base.tables import write_csv
from vod_engine.games.measures import compared_names
from vod_engine.search.goal import Bench, Goal, behaviour
from vod_engine.search.options import FitOptions
from vod_engine.search.race import Race
from vod_engine.search.ranges import Range, Survey
from vod_engine.search.space import Space
from vod_engine.search.validation import Fold, Validation, split_games
from vod_engine.simulation.runs import MAX_GAMES_IN_ALL, Results, run
from vod_engine.simulation.scores import human_values
from vod_engine.simulation.threads import game_threads, in_order
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study
from vod_engine.studies.study_file import save_study

if TYPE_CHECKING:
    import pandas as pd

# Rounds × players × conditions. The 2016 experiment has 504.
MAX_DECISIONS = 100_000
FILES = "best.toml", "fit.csv", "lni.csv", "parameters.csv", "spread.csv", "folds.csv"


@dataclass(frozen=True)
class Update:
    """The search so far, after one of its steps."""

    generation: int
    """The steps taken, from 1."""
    generations: int
    """The steps in all."""
    setting: Setting
    """The leader."""
    distance: float
    """The leader's gap to the humans on the search's own dice. It is no score to report."""


@dataclass(frozen=True, eq=False)
class Fitted:
    """What `fit` returns."""

    study: Study
    """Repeats the fit."""
    results: Results
    """The best setting on dice that the search never saw. `results.study` repeats that run."""
    ranges: tuple[Range, ...]
    """One for each searched parameter that applies to the best setting."""
    validation: Validation | None
    """None without raw games."""
    noise: float
    """The sampling error of the human means, as an RMSE. A lower score is not a better one."""

    @property
    def setting(self) -> Setting:
        """The best one found."""
        return self.results.study.seats[0]

    @cached_property
    def parameters(self) -> "pd.DataFrame":
        """A row for each searched parameter, as in parameters.csv."""
        import pandas as pd

        rows = [(r.parameter.name, r.best, str(r), r.share, r.pinned) for r in self.ranges]
        names = ["parameter", "best", "fits_as_well", "share_of_range", "pinned"]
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

    def save(self, folder: Path) -> None:
        """Write the files of `vod fit` into `folder`."""
        tables = {"parameters": self.parameters, "spread": self.spread}
        for name, table in (tables | {"fit": self.results.fit, "lni": self.results.lni}).items():
            write_csv(table, folder / f"{name}.csv")
        if self.validation:
            write_csv(self.validation.table, folder / "folds.csv")
        save_study(self.results.study, folder / "best.toml")
        save_study(self.study, folder / "study.toml")


def _check(study: Study) -> Setting:
    if study.setting is None:
        raise InputError("A fit needs the same setting in every seat. Make the seats alike.")
    if np.isnan(human_values(study)).all():
        raise InputError(
            f"'{study.target.name}' has no games of {study.players} players in these conditions, "
            "so there is nothing to fit. Use its conditions, or import games that match."
        )
    decisions = max(map(max, study.lengths)) * study.players * len(study.conditions)
    if decisions > MAX_DECISIONS:
        raise InputError(
            f"Rounds × players × conditions is {decisions:,}, past a fit's limit of "
            f"{MAX_DECISIONS:,}. Lower rounds, or fit fewer conditions."
        )
    if study.games * len(study.conditions) > MAX_GAMES_IN_ALL:
        raise InputError(f"A score takes at most {MAX_GAMES_IN_ALL:,} games in all. Lower games.")
    return study.setting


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
    space, spread = Space(_check(study), options.hold, study.players), options.match == "spread"
    splits = split_games(study, options.folds)
    targets = [study.target, *(split.training.target(study.protocol) for split in splits)]
    goals = [Goal.of(target, study, spread) for target in targets]
    dice = np.random.default_rng([study.seed, study.stream, 1])
    bench = Bench(study, spread, seed=int(dice.integers(2**62)))
    race = Race(bench, space.shapes(dice), goals, options.effort)
    survey = Survey(space, race, options.effort)
    total, done, told = race.work + survey.work + len(goals) * study.games, 0, 0

    def report(more: int) -> None:
        if progress:
            progress(done + more, total)

    with game_threads(workers) as pool:

        def spread_out(task: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
            return in_order(pool.submit, task, items, len(items), lambda: report(0))

        for work in race.run(spread_out):
            done += work
            report(0)
            if on_update and race.generation > told:
                told, leader = race.generation, race.leaders()[0]
                setting = leader.shape.at(leader.point)
                on_update(Update(told, race.generations, setting, max(leader.distance, 0)))
        for work in survey.run(spread_out):
            done += work
            report(0)
    scored = []
    for leader in race.leaders():
        best = study.with_setting(leader.shape.at(leader.point)).replace(people=(), forks=())
        scored.append(
            run(best, workers=workers, progress=lambda n, _: report(n // len(study.conditions)))
        )
        done += study.games
    folds = tuple(map(Fold.score, scored[1:], splits))
    return Fitted(
        study, scored[0], survey.ranges, Validation(folds) if folds else None, goals[0].noise
    )
