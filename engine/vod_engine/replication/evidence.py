"""Plays the games behind the report. Each is played once, when it is first asked for."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.progress import Progress
from vod_engine.games.dynamics import Dynamics
from vod_engine.games.experiment import experiment_errors
from vod_engine.games.measures import compared_names
from vod_engine.replication.verdicts import Figure
from vod_engine.simulation.luck import THESIS_GAMES, draw_fits
from vod_engine.simulation.runs import Results, run, sample_dynamics
from vod_engine.studies.presets import presets
from vod_engine.studies.study import GAMES, Study
from vod_engine.sweep import Filter, Sweep, run_sweep, thesis_grid
from vod_engine.sweep.leaders import score_leaders

GRID_GAMES = replace(
    GAMES, default=200, low=10, high=2000,
    help="Games a condition for each of the grid's instances. All other samples grow with it.",
)  # fmt: skip
"""The default and the limits of `replicate`'s games."""
HUMAN_DRAWS = 2000
CLASSES = {"classicq": "ClassicQ", "coordinatex": "CoordinateX"}
CONDITIONS = SYMMETRIC, ASYMMETRIC_1, ASYMMETRIC_2 = "symmetric", "asymmetric-1", "asymmetric-2"
PESSIMISTIC_BELOW = 60
# Every instance has a range of streams to itself, above the grid's rows and below its leaders'.
STREAMS_EACH = 2**18
Subset = dict[str, Filter]
PESSIMISTS: Subset = {"initial": (None, PESSIMISTIC_BELOW - 1e-9)}
HOPEFUL: Subset = {"initial": (PESSIMISTIC_BELOW, None)}
SELFISH: Subset = {"preference": "selfish"}
ALTRUISTS: Subset = {"preference": "altruistic"}
CQ, CX = "CQ.362", "CX.1983"


def thesis_instances() -> list[str]:
    return [name for name, preset in presets().items() if preset.reported]


class Evidence:
    def __init__(self, seed: int, games: int, workers: int | None, progress: Progress) -> None:
        self.seed, self.workers, self.progress = seed, workers, progress
        self.grid_games, self.many_games, self.followed_games = games, 50 * games, 5 * games
        self._names: dict[str, Study] = {}
        self.run, self.draws, self.dynamics = (
            cache(self._run),
            cache(self._draws),
            cache(self._dynamics),
        )

    def _waiting(self, *_: int) -> None:
        self.progress(0, 1)

    @cached_property
    def grid(self) -> Sweep:
        """The grid as the text describes it, with many games."""
        grid = thesis_grid(Study.of("Random", seed=self.seed, games=self.grid_games))
        return run_sweep(grid, workers=self.workers, progress=self.progress)

    @cached_property
    def redraw(self) -> Sweep:
        """The author's own procedure once more: ten games, and the program's altruists."""
        study = Study.of("Random", seed=self.seed ^ 1, games=THESIS_GAMES)
        grid = thesis_grid(study, as_recorded=True)
        return run_sweep(grid, workers=self.workers, progress=self.progress)

    def add(self, name: str, study: Study) -> str:
        """Give a study a name by which to ask for its games, and dice of its own."""
        if name not in self._names:
            stream = (len(self._names) + 1) * STREAMS_EACH
            self._names[name] = study.replace(seed=self.seed, stream=stream, games=self.many_games)
        return name

    def study(self, name: str) -> Study:
        return self._names[name if name in self._names else self.add(name, Study.of(name))]

    def variant(self, name: str, initial: float) -> str:
        study = self.study(name)
        changed = study.with_setting(study.seats[0].replace(initial=initial))
        return self.add(f"{name} at ι {initial:g}", changed)

    def as_experiment(self, name: str) -> str:
        study = self.study(name).replace(protocol="experiment", rounds=None)
        return self.add(f"{name}, experiment protocol", study)

    def row(self, sweep: Sweep, row: int) -> str:
        """A name for one of a sweep's instances."""
        name, study = sweep.text(row, "id"), sweep.grid.row_study(row)
        if name in presets() and Study.of(name).seats == study.seats:
            return self.add(name, study)
        as_recorded = sweep is self.redraw and study.seats[0].values["preference"] == "altruistic"
        return self.add(name + " as recorded" * (as_recorded or name in presets()), study)

    def best(self, model: str, preference: str = "selfish") -> str:
        """The leader after a second scoring. Its games in the report are a third, fresh sample."""
        return self._best[model, preference]

    @cached_property
    def _best(self) -> dict[tuple[str, str], str]:
        sweep, found = self.grid, {}
        for model in CLASSES:
            for preference in ("selfish", "altruistic"):
                among = sweep.passing({"model": model, "preference": preference})
                fits = np.where(among, sweep.figures[:3], np.nan)
                leader = score_leaders(sweep.grid, fits, self.workers, self._waiting)[0]
                found[model, preference] = self.row(sweep, leader.row)
        return found

    def most(self, sweep: Sweep, subset: Subset, measure: Callable[[Sweep], Array]) -> str:
        """The instance of the subset that scored highest by this measure."""
        return self.row(
            sweep, int(np.where(sweep.passing(subset), measure(sweep), -np.inf).argmax())
        )

    def _run(self, name: str) -> Results:
        return run(self.study(name), workers=self.workers, progress=self._waiting)

    def _draws(self, name: str) -> Array:
        """RMSE by 10-game draw, and by condition and then combined."""
        study = self.study(name)
        count = 100 * self.grid_games * 150 // study.length
        ten = study.replace(games=THESIS_GAMES, stream=study.stream + 1)
        return draw_fits(ten, count, self._waiting)[..., 0]

    def _dynamics(self, name: str) -> dict[str, Dynamics]:
        return sample_dynamics(self.study(name), self.followed_games, self._waiting)

    def rmse(self, name: str, condition: int = -1) -> Figure:
        results = self.run(name)
        return Figure(results.fits[condition, 0], *results.rmse_interval[:, condition])

    def fit_gap(self, name: str, less: str) -> Figure:
        """One instance's RMSE less another's, with the humans' sampling error."""
        return self._gap(self.rmse(name), self.run(name).values[None], less)

    def mean_fit_gap(self, sweep: Sweep, subset: Subset, less: str) -> Figure:
        """As `fit_gap`, for the mean RMSE of these instances."""
        columns = [[sweep.numbers(f"{c}_{own}") for own in compared_names(3)] for c in CONDITIONS]
        values: Array = np.moveaxis(np.array(columns), -1, 0)[sweep.passing(subset)]
        return self._gap(mean_fit(sweep, subset), values, less)

    def _gap(self, fit: Figure, values: Array, less: str) -> Figure:
        # Both sides face the same humans in each draw, so the error that they share cancels.
        other = self.run(less)
        errors = experiment_errors(HUMAN_DRAWS, np.random.default_rng(self.seed))
        humans = np.concatenate([other.human[None], other.human + errors])
        gaps = _mean_rmse(values, humans) - _mean_rmse(other.values[None], humans)
        return (fit - self.rmse(less)).widened(gaps[1:] - gaps[0])

    def by_game(self, name: str, condition: str, column: str) -> Array:
        return self.dynamics(name)[condition].by_game[column]

    def mean(self, name: str, condition: str, column: str) -> Figure:
        return Figure.mean_of(self.by_game(name, condition, column))

    def wait(self, name: str, condition: str) -> Figure:
        """The median round of the first norm. A game without one has no such round."""
        return Figure.median_of(self.by_game(name, condition, "holds_from"))

    def formed(self, name: str, condition: str) -> Array:
        """For each game, whether it formed a norm."""
        return ~np.isnan(self.by_game(name, condition, "holds_from"))

    def breaks(self, name: str, condition: str) -> Figure:
        """Breaks in a game that formed a norm, per 100 rounds since it did."""
        since = self.study(name).length + 1 - self.by_game(name, condition, "holds_from")
        return Figure.mean_of(100 * self.by_game(name, condition, "breaks") / since)


def _mean_rmse(instances: Array, humans: Array) -> Array:
    """For each draw of the humans. Both are by (..., condition, value)."""
    return np.array([np.sqrt(((instances - own) ** 2).mean(axis=(1, 2))).mean() for own in humans])


def mean_fit(sweep: Sweep, subset: Subset, column: str = "rmse") -> Figure:
    return Figure.mean_of(sweep.numbers(column)[sweep.passing(subset)])
