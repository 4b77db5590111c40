"""The thesis's Figures 6.1 to 6.4, drawn again."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from vod_engine.comparison.palette import series_colour
from vod_engine.figures import INK, PAGE_WIDTH, game_figure, lni_figure, paper_style
from vod_engine.replication.evidence import ASYMMETRIC_1, ASYMMETRIC_2, SYMMETRIC, Evidence
from vod_engine.replication.tables import AS_RECORDED, AS_WRITTEN, HEADLINERS, figure_6_4
from vod_engine.simulation.recorder import play

# The instances and conditions that the thesis shows.
CLASSICQ_GAMES = (
    ("CQ.362", SYMMETRIC), ("CQ.1947", SYMMETRIC), ("CQ.362", ASYMMETRIC_2),
    ("CQ.1442", ASYMMETRIC_2), ("CQ.1280", ASYMMETRIC_2), ("CQ.1947", ASYMMETRIC_2),
    ("CQ.1280", ASYMMETRIC_1),
)  # fmt: skip
COORDINATEX_GAMES = (
    ("CX.1983", SYMMETRIC), ("CX.2807", SYMMETRIC), ("CX.1983", ASYMMETRIC_2),
    ("CX.1981", ASYMMETRIC_2), ("CX.1009", ASYMMETRIC_2),
)  # fmt: skip


def _patterns(evidence: Evidence) -> Figure:
    names = list(HEADLINERS.values())
    return lni_figure([evidence.run(name) for name in names], names)


def _first_games(evidence: Evidence, shown: tuple[tuple[str, str], ...]) -> Figure:
    games = [play(evidence.study(name).replace(condition=own)).game for name, own in shown]
    return game_figure(games, [", ".join(pair) for pair in shown])


def _effects(table: pd.DataFrame, rule: str) -> Figure:
    panels = table[table["altruists"] == rule].groupby("panel", sort=False)
    with paper_style():
        figure = Figure((PAGE_WIDTH, 5.2))
        grid = figure.subplots(3, 2, sharey=True, gridspec_kw={"hspace": 0.08})
        for letter, axes, (title, panel) in zip("abcdef", grid.flat, panels, strict=True):
            for number, (model, own) in enumerate(panel.groupby("model", sort=False)):
                x = np.arange(len(own)) + 0.26 * (number - 1)
                axes.bar(x, own["value"], 0.26, color=series_colour(number), label=model)
                axes.vlines(x, own["low"], own["high"], INK, linewidth=0.8)
            axes.set_xticks(range(len(own)), own["condition"], size=7)
            axes.tick_params(axis="x", length=0)
            axes.set_title(f"{letter}. {title}")
            axes.grid(axis="y", color="#E6E8EB", linewidth=0.5)
        for axes in grid[:, 0]:
            axes.set_ylabel("RMSE")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


FIGURES: dict[str, Callable[[Evidence], Figure]] = {
    "figure-6.1": _patterns,
    "figure-6.2": lambda evidence: _first_games(evidence, CLASSICQ_GAMES),
    "figure-6.3": lambda evidence: _first_games(evidence, COORDINATEX_GAMES),
    "figure-6.4": lambda evidence: _effects(figure_6_4(evidence), AS_RECORDED),
    "figure-6.4-as-written": lambda evidence: _effects(figure_6_4(evidence), AS_WRITTEN),
}
