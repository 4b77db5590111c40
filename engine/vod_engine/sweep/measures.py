"""The measures that a sweep records for each setting, besides the LNI and the fit."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.design.question import asked_spans, listed
from vod_engine.games.catalogue import find_measure, measure_names, measure_title
from vod_engine.games.spans import Span
from vod_engine.studies.study import Study

KEY, EVERY = "sweep_measures", "all"


def sweep_design(study: Study) -> dict[str, object]:
    """The part of the study's design that its sweep depends on."""
    keys = (KEY, "during") if study.design.get(KEY) else ()
    return {key: study.design[key] for key in keys if key in study.design}


@dataclass(frozen=True)
class Recorded:
    """The mean of each of these measures over each of these ranges of rounds."""

    measures: tuple[str, ...]
    spans: tuple[Span, ...]

    @classmethod
    def of(cls, study: Study, players: int) -> "Recorded":
        given = listed(study.design.get(KEY))
        if EVERY in [str(name).strip().lower() for name in given]:
            given = measure_names(players)
        measures = tuple(dict.fromkeys(find_measure(name, players) for name in given))
        return cls(measures, tuple(asked_spans(study) or [Span()]) if measures else ())

    def columns(self, conditions: list[str]) -> dict[str, str]:
        """The names of its columns in fits.csv, and their titles."""
        found = {}
        for span, condition, name in product(self.spans, conditions, self.measures):
            rounds = "" if span == Span() else f" rounds {span}"
            column = f"{condition}_mean_{name}{rounds.replace(' ', '_')}"
            found[column] = f"{measure_title(name)}, {condition}{rounds and ',' + rounds}"
        return found

    def totals(self, by_span: list[dict[str, Array]], rows: int) -> Array:
        """The sums over games, and then how many games have the measure, by row and column.

        Each of `by_span` has the values by measure, then cell and game.
        """
        parts = []
        for found in by_span:
            nothing = np.full_like(found["other"], np.nan)
            values = [found.get(name, nothing) for name in self.measures]
            own = [(np.nansum(each, axis=1), (~np.isnan(each)).sum(axis=1)) for each in values]
            parts.append(np.transpose(own, (1, 2, 0)).reshape(2, rows, -1))
        return np.concatenate(parts, axis=2) if parts else np.zeros((2, rows, 0))
