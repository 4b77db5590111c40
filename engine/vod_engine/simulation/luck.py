"""Where the fit that the thesis reported falls among other draws of ten games."""

from dataclasses import dataclass

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.progress import Progress
from vod_engine.games.bootstrap import interval
from vod_engine.simulation.batch import play_cells
from vod_engine.simulation.cells import study_cells
from vod_engine.simulation.scores import fit_by_condition, game_rounds, human_values
from vod_engine.studies.study import Study

DRAWS, THESIS_GAMES = 1000, 10


@dataclass(frozen=True, eq=False)
class Luck:
    reported: float
    draws: Array

    def sentence(self) -> str:
        low, high = interval(self.draws)
        return (
            f"The thesis reported {self.reported:g} from {THESIS_GAMES} games. Of {DRAWS:,} such "
            f"draws, {(self.draws <= self.reported).sum():,} did as well, and 95% lie in "
            f"{low:.1f}–{high:.1f}."
        )


def draw_fits(study: Study, draws: int, progress: Progress | None = None) -> Array:
    """The fits of many independent repeats of a run, by (draw, condition or combined, measure)."""
    cells = study_cells(study, study.stream + np.arange(draws))
    counts = play_cells(cells, study.seed, study.games, study.lengths, progress=progress).counts
    counts = counts.reshape(len(counts), draws, len(study.conditions), study.games)
    values = study.protocol.average(counts, game_rounds(study.lengths, study.games))
    return fit_by_condition(values, human_values(study))


def reported_fit(study: Study) -> float | None:
    """The thesis's combined RMSE, if this study is one of its instances played its way."""
    preset = study.preset
    if preset is None or not preset.reported or study.data:
        return None
    its = Study.of(preset.name)
    same = all(
        getattr(study, key) == getattr(its, key) for key in ("conditions", "protocol", "lengths")
    )
    return preset.reported["rmse"][-1] if same else None


def find_luck(study: Study, progress: Progress) -> Luck | None:
    reported = reported_fit(study)
    if reported is None:
        return None
    return Luck(reported, draw_fits(study.replace(games=THESIS_GAMES), DRAWS, progress)[:, -1, 0])
