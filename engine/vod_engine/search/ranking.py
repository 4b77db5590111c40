"""The leaderboard: every model class fitted in the same way."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.learners import find_learner, learners
from vod_engine.search.fitter import Fitted, Update, fit
from vod_engine.search.options import FitOptions
from vod_engine.simulation.runs import run
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study

if TYPE_CHECKING:
    import pandas as pd

STEPS_A_MODEL = 1000


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """What `leaderboard` returns."""

    study: Study
    """Repeats it."""
    fits: tuple[Fitted, ...]
    """The best first: by cross-validation if there are raw games, otherwise by RMSE."""
    problems: tuple[str, ...]
    """Why a user's own learner is missing."""

    @property
    def table(self) -> "pd.DataFrame":
        """A row a model, as in leaderboard.csv."""
        import pandas as pd

        return pd.DataFrame({"rank": rank} | _row(each) for rank, each in enumerate(self.fits, 1))


def _row(fitted: Fitted) -> dict[str, Any]:
    low, high = fitted.results.rmse_interval[:, -1]
    row = {"model": fitted.setting.model, "parameters": len(fitted.ranges)}
    row |= {"rmse": fitted.results.rmse, "rmse_low": low, "rmse_high": high}
    if fitted.validation:
        row["held_out_rmse"] = fitted.validation.rmse
    return row | {name: fitted.spread[name].mean() for name in ("sd", "efficiency")}


def leaderboard(
    study: Study,
    *,
    workers: int | None = None,
    progress: Progress | None = None,
    on_update: Callable[[Update], None] | None = None,
) -> Leaderboard:
    """Fit each model in `study.fit["models"]`, or all, to the target of `study`.

    All get the same folds. `workers`, `progress` and `on_update` are as for `fit`.
    """
    options = FitOptions.of(study)
    models = list(dict.fromkeys(find_learner(name).name for name in options.models or learners()))
    study = replace(options, models=tuple(models), hold=()).applied_to(study)
    one_model = replace(options, models=(), hold=()).applied_to(study)
    fits: list[Fitted] = []
    problems: list[str] = []

    def report(done: int, total: int) -> None:
        if progress:
            before = (len(fits) + len(problems)) * STEPS_A_MODEL
            progress(before + STEPS_A_MODEL * done // total, len(models) * STEPS_A_MODEL)

    for model in models:
        entry = one_model.with_setting(Setting(model))
        try:
            run(entry.replace(games=1), workers=1)  # a user's learner may not compile
        except InputError as error:
            problems.append(str(error))
            continue
        fits.append(fit(entry, workers=workers, progress=report, on_update=on_update))
    if not fits:
        raise InputError(problems[0])
    fits.sort(key=lambda fitted: (fitted.validation or fitted.results).rmse)
    return Leaderboard(study, tuple(fits), tuple(problems))
