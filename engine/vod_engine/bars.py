"""The contents of the thesis's Figure 6.1, for the window and for figures to draw alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vod_engine.game import Condition, Dataset
from vod_engine.lanes import Lanes
from vod_engine.measures import compared_names
from vod_engine.palette import series_colour
from vod_engine.runs import Results
from vod_engine.target import Target, find_target

HUMAN_COLOUR = "ink"


@dataclass(frozen=True, eq=False)
class Bars:
    name: str
    colour: str
    values: Lanes
    """By pattern."""
    interval: Lanes


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    patterns: Sequence[str]
    series: Sequence[Bars]
    costs: tuple[float, ...] = ()
    """Those that a model played for."""


def legend_entries(panels: Sequence[Panel]) -> list[tuple[str, str]]:
    """Each series' name and colour."""
    return list(
        dict.fromkeys((bars.name, bars.colour) for panel in panels for bars in panel.series)
    )


def _panel(condition: Condition, target: Target, series: list[Bars]) -> Panel:
    if humans := target.find(condition.name, condition.players):
        series = [
            Bars(f"Humans, {target.name}", HUMAN_COLOUR, humans.mean, humans.interval),
            *series,
        ]
    return Panel(condition.name, compared_names(condition.players), series)


def run_panels(runs: Sequence[Results], titles: Sequence[str]) -> list[Panel]:
    """Runs of the same conditions, beside their target."""
    panels = []
    for index, condition in enumerate(runs[0].study.conditions if runs else ()):
        average = "median" if runs[0].study.protocol == "thesis" else "mean"
        series = [
            Bars(
                f"{title}, {average}",
                series_colour(n),
                run.values[index],
                run.value_interval[:, index],
            )
            for n, (run, title) in enumerate(zip(runs, titles, strict=True))
        ]
        panel = _panel(condition, runs[0].study.target, series)
        panels.append(replace(panel, costs=condition.costs))
    return panels


def data_panels(data: Dataset) -> list[Panel]:
    """Imported games, beside the 2016 experiment where it had their conditions."""
    from vod_engine.data import lni_table

    panels, lni = [], lni_table(data)
    for condition in data.conditions:
        if len(rows := lni[lni.condition == condition.name]):
            ends = np.array([rows.low, rows.high])
            own = Bars("These games, mean", series_colour(0), rows.value.to_numpy(), ends)
            panels.append(_panel(condition, find_target(None, "experiment"), [own]))
    return panels
