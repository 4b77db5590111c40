"""The measures of each game on one side of a comparison."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.design.question import Side
from vod_engine.games.catalogue import measure_games
from vod_engine.games.spans import Span
from vod_engine.simulation.cells import study_cells
from vod_engine.simulation.measuring import measure_cells
from vod_engine.studies.study import Study


@dataclass(frozen=True, eq=False)
class Sample:
    values: dict[str, Array]
    """By measure and game; NaN where a game has none."""
    sessions: Array | None = None
    """Each game's lab session, if people played more than once, which links their games."""


def take_sample(
    study: Study, side: Side, span: Span, wanted: Collection[str] | None = None, **options: Any
) -> Sample:
    """The `options` are those of `play_cells`. A model's games are those of `run(study)`."""
    span, condition, data = side.span or span, side.condition, side.data
    if data is None:
        number = study.conditions.index(condition)
        cells, lengths = study_cells(study).of_condition(number), [study.lengths[number]]
        found = measure_cells(cells, study.seed, study.games, lengths, span, wanted, **options)
        return Sample({name: values[0] for name, values in found.items()})
    games = data.by_condition[condition]
    span.lengths((game.rounds for game in games), condition.name)
    cut = [game.during(span.first, span.last) for game in games] if span != Span() else games
    paid = None if condition.name in data.assumed else condition
    sessions = np.array([game.session for game in games])
    linked = condition.name in data.recurring and len(set(sessions)) > 1
    return Sample(measure_games(cut, paid, span.first - 1), sessions if linked else None)
