"""Parameter recovery: fit games whose true parameters are known, and see what comes back."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.base.tables import write_csv
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import Game
from vod_engine.games.protocols import Protocol
from vod_engine.search.job import search, space_of
from vod_engine.search.options import SETS, FitOptions
from vod_engine.search.space import Space
from vod_engine.simulation.runs import sample_games
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study
from vod_engine.studies.study_file import save_study

if TYPE_CHECKING:
    import pandas as pd

FILES = "recovery.csv", "coverage.csv"
EFFORT, STEPS_A_SET = 0.1, 100


def simulated_like(study: Study, setting: Setting, seed: int) -> Dataset:
    """Games of `setting`: as many, and as long, as the target has in each condition."""
    found = (study.target.find(each.name, study.players) for each in study.conditions)
    sizes = [humans.games if humans else 0 for humans in found]
    played = sample_games(
        study.with_setting(setting).replace(seed=seed, games=max(sizes)), max(sizes)
    )
    games: list[Game] = []
    for condition, size in zip(study.conditions, sizes, strict=True):
        own, parts = (
            [g for g in played if g.condition == condition.name],
            study.protocol.parts(condition),
        )
        if len(own) < size:
            raise InputError(f"{study.target.name} is too large to simulate. Keep fewer games.")
        games += (replace(own[n], part=parts[n % len(parts)]) for n in range(size))
    conditions = tuple(each for each, size in zip(study.conditions, sizes, strict=True) if size)
    return Dataset("Simulated games", tuple(games), conditions)


def with_sizes_held(study: Study, setting: Setting) -> Study:
    """A study that searches only the reals of `setting`.

    It sets out from their defaults, since `setting` may be the truth.
    """
    options = FitOptions.of(study)
    sizes = [each.name for each in setting.learner.parameters if not each.is_real]
    hold = tuple(dict.fromkeys([*options.hold, *sizes]))
    start = setting.replace(**{p.name: p.default for p in setting.parameters if p.name not in hold})
    return replace(options, hold=hold).applied_to(study.with_setting(start))


@dataclass(frozen=True, eq=False)
class Recovery:
    """What `recover` returns."""

    study: Study
    """Repeats it."""
    table: "pd.DataFrame"
    """A row for each data set and parameter, as in recovery.csv."""

    @cached_property
    def coverage(self) -> "pd.DataFrame":
        """A row for each parameter and then `all`, as in coverage.csv."""
        import pandas as pd

        def row(name: object, own: "pd.DataFrame") -> dict[str, Any]:
            varied = name != "all" and own["true"].nunique() > 1 and own["fitted"].nunique() > 1
            return {
                "parameter": name,
                "covered": 100 * own["true"].between(own["low"], own["high"]).mean(),
                "width": 100 * own["share"].mean(),
                "not_identified": 100 * (own["note"] == "not identified").mean(),
                "correlation": own["true"].corr(own["fitted"]) if varied else np.nan,
            }

        groups = [*self.table.groupby("parameter", sort=False), ("all", self.table)]
        return pd.DataFrame(row(*each) for each in groups)

    def save(self, folder: Path) -> None:
        """Write the tables and the study of `vod recover` into `folder`."""
        for table, name in zip((self.table, self.coverage), FILES, strict=True):
            write_csv(table, folder / name)
        save_study(self.study, folder / "study.toml")


def _drawn(space: Space, dice: np.random.Generator) -> Setting:
    reals = (each for each in space.free_in(space.start) if each.is_real)
    return space.start.replace(**{p.name: float(f"{dice.uniform(*p.span):.4g}") for p in reals})


def recover(
    study: Study, *, workers: int | None = None, progress: Progress | None = None
) -> Recovery:
    """Simulate data sets of the size of the target of `study`, and fit each as `fit` would.

    The options are those in `study.fit`, where `effort` is 0.1 by default. `workers` and
    `progress` are as for `fit`.
    """
    import pandas as pd

    options = FitOptions.of(study.replace(fit={"effort": EFFORT, **study.fit}))
    if options.protocol != Protocol.EXPERIMENT:
        raise InputError(
            "The thesis protocol compares a model's median with people's mean, so it cannot "
            "recover a parameter. Use the experiment protocol."
        )
    sets = int(replace(SETS, low=1).check(SETS.default if options.sets is None else options.sets))
    study = replace(options, sets=sets).applied_to(study)
    space, rows = space_of(study), []
    names = [each.name for each in space.free_in(space.start) if each.is_real]
    if not names:
        raise InputError(f"{space.start.model} has no free real parameter to recover. Hold fewer.")
    if options.truth == "setting" and (ranges := set(names) & set(dict(space.start.drawn))):
        raise InputError(f"{min(ranges)} is a range, so it has no one true value. Hold it.")
    for number in range(sets):
        dice = np.random.default_rng([study.seed, study.stream, number])
        truth = _drawn(space, dice) if options.truth == "drawn" else space.start
        data = simulated_like(study, truth, int(dice.integers(2**62)))
        own = with_sizes_held(study.with_data(data), space.start)

        def report(share: float, number: int = number) -> None:
            if progress:
                progress(int((number + share) * STEPS_A_SET), sets * STEPS_A_SET)

        found = search(own.replace(seed=int(dice.integers(2**62))), workers=workers, report=report)
        for each in found.intervals[: len(names)]:
            name = each.parameter.name
            rows.append(
                (number + 1, name, truth.values[name], each.best, *each.ends, each.share, each.note)
            )
        report(1)
    columns = ["set", "parameter", "true", "fitted", "low", "high", "share", "note"]
    return Recovery(study, pd.DataFrame(rows, columns=columns))
