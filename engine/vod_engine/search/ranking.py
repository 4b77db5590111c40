"""The leaderboard: every model class fitted in the same way."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.learners import find_learner, learners
from vod_engine.search.confusion import SETS, confusion
from vod_engine.search.fitter import Fitted, fit
from vod_engine.search.job import Update
from vod_engine.search.judge import LOSS_A_SQUARE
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
    """The best first: by what was matched, on held-out games if there are any."""
    problems: tuple[str, ...]
    """Why a user's own learner is missing."""

    confusion: "pd.DataFrame | None"
    """As in confusion.csv. None if `sets` is 0, or there is only one model."""

    @property
    def table(self) -> "pd.DataFrame":
        """A row a model, as in leaderboard.csv."""
        import pandas as pd

        rows = (_row(each, self.fits[0]) for each in self.fits)
        return pd.DataFrame({"rank": rank} | row for rank, row in enumerate(rows, 1))


def _merit(fitted: Fitted) -> float:
    match, rmse = FitOptions.of(fitted.study).match, (fitted.validation or fitted.results).rmse
    if not fitted.prediction:
        return rmse
    loss = (fitted.validation or fitted.prediction).log_loss
    return loss + LOSS_A_SQUARE * rmse**2 if match == "both" else loss


def _row(fitted: Fitted, leader: Fitted) -> dict[str, Any]:
    low, high = fitted.results.rmse_interval[:, -1]
    row = {"model": fitted.setting.model, "parameters": len(fitted.intervals)}
    row |= {"rmse": fitted.results.rmse, "rmse_low": low, "rmse_high": high}
    if fitted.prediction:
        row["log_loss"] = fitted.prediction.log_loss
    if fitted.validation and leader.validation:
        for name, (gap, width) in fitted.validation.gaps_to(leader.validation).items():
            row[f"held_out_{name}"] = getattr(fitted.validation, name)
            row |= {
                f"{name}_gap": gap,
                f"{name}_gap_low": gap - width,
                f"{name}_gap_high": gap + width,
            }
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
    hold = tuple(name for name in options.hold if name == "tremble")
    study = replace(options, models=tuple(models), hold=hold).applied_to(study)
    one_model = replace(options, models=(), hold=hold, sets=None).applied_to(study)
    sets = (SETS if options.sets is None else options.sets) * (len(models) > 1)
    # The confusion matrix takes about as long as all the fits.
    steps = len(models) * STEPS_A_MODEL * (1 + bool(sets))
    fits: list[Fitted] = []
    problems: list[str] = []

    def report(done: float, total: int) -> None:
        if progress:
            before = (len(fits) + len(problems)) * STEPS_A_MODEL
            progress(before + int(STEPS_A_MODEL * done / total), steps)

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
    fits.sort(key=_merit)
    settings, wins = [each.setting for each in fits], None
    if sets:
        wins = confusion(one_model, settings, sets, workers, lambda s: report(s * len(models), 1))
    return Leaderboard(study, tuple(fits), tuple(problems), wins)
