"""Where the fit that the thesis reported falls among other draws of ten games."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from vod_engine.batch import Progress
from vod_engine.fit import interval
from vod_engine.lanes import Lanes
from vod_engine.presets import preset_of
from vod_engine.runs import draw_fits
from vod_engine.study import Study
from vodgui.games.charts import paint_histogram
from vodgui.theme import theme
from vodgui.widgets.basics import em
from vodgui.widgets.plot import RIGHT, Canvas, sized, write

DRAWS, THESIS_GAMES = 1000, 10


@dataclass(frozen=True, eq=False)
class Luck:
    reported: float
    draws: Lanes

    def sentence(self) -> str:
        low, high = interval(self.draws)
        return (
            f"The thesis reported {self.reported:g} from {THESIS_GAMES} games. Of {DRAWS:,} such "
            f"draws, {(self.draws <= self.reported).sum():,} did as well, and 95% lie in "
            f"{low:.1f}–{high:.1f}."
        )


def reported_fit(study: Study) -> float | None:
    """The thesis's combined RMSE, if this study is one of its instances played its way."""
    preset = preset_of(study.setting) if study.setting else None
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


class LuckChart(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.luck: Luck | None = None
        self.setMinimumHeight(em(self, 2))

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if self.luck is None:
            return
        draws, reported, line = self.luck.draws, self.luck.reported, em(self, 0.9)
        low, high = (
            np.floor(min(draws.min(), reported) - 1),
            np.ceil(max(draws.max(), reported) + 1),
        )
        plot = box.adjusted(0, 0, 0, -line - 1)
        paint_histogram(painter, plot, np.histogram(draws, 48, (low, high))[0], "faint")
        x = plot.width() * (reported - low) / (high - low)
        painter.fillRect(QRectF(x - 1, 0, 2, plot.height()), theme.colour("problem"))
        painter.setFont(sized(self.font(), 0.86))
        beside = QRectF(x + 5, 0, box.width(), line) if x < box.width() * 0.7 else None
        if beside:
            write(painter, beside, "reported", "problem")
        else:
            write(painter, QRectF(0, 0, x - 5, line), "reported", "problem", RIGHT)
        axis = QRectF(0, plot.bottom() + 1, box.width(), line)
        write(painter, axis, f"RMSE {low:g}", "muted")
        write(painter, axis, f"{high:g}", "muted", RIGHT)
