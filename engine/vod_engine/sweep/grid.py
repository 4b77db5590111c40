"""A grid is a study and a checked table of changes to it, one setting a row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.parameters import Value
from vod_engine.design.blind_spots import unheeded
from vod_engine.games.measures import compared_names
from vod_engine.games.payoffs import ROUNDS
from vod_engine.simulation.cells import Cells
from vod_engine.simulation.scores import MEASURES, human_values
from vod_engine.studies.study import Study
from vod_engine.sweep.columns import Column, values_at
from vod_engine.sweep.measures import Recorded
from vod_engine.sweep.varying import (
    OF_THE_TREATMENT,
    PAYOFFS,
    cells_with,
    declared,
    real_names,
    study_with,
)


@dataclass(frozen=True, eq=False)
class Group:
    """Rows that differ only in real numbers, and the study that has all the rest."""

    study: Study
    rows: Array


@dataclass(frozen=True, eq=False)
class Grid:
    """The settings of a sweep, one a row. Rows count from 0, and row i plays with stream i."""

    study: Study
    """What the rows change."""
    columns: dict[str, Column]
    """The value of each parameter in each row."""
    groups: tuple[Group, ...]
    """The rows, in sets that can be played together."""
    size: int
    """The number of rows."""
    ids: Array | None = None
    """None numbers the rows from 1."""
    names_learners: bool = False
    """Whether the learners of the study that it was given took no part."""

    @property
    def varied(self) -> list[str]:
        """The parameters that take more than one value."""
        return [name for name, column in self.columns.items() if column.varies]

    @property
    def caveats(self) -> list[str]:
        """Beyond its study's: a sentence if rows play other games than the humans did."""
        treatment = [each.name for each in OF_THE_TREATMENT if each.name in self.columns]
        names = [each.name for each in (*PAYOFFS, ROUNDS) if each.name in self.columns] + treatment
        # The thesis's own grid has four long instances, and presets bring their own lengths.
        names = [name for name in names if name != ROUNDS.name or name in self.study.sweep]
        if not names or np.isnan(human_values(self.study)).all():
            return []
        other = "for other " + ("rounds" if names == [ROUNDS.name] else "payoffs")
        return [
            f"The sweep changes {' and '.join(names)} for the model alone. "
            f"The humans played {'under another treatment' if treatment else other}."
        ]

    def blind_spots(self) -> list[str]:
        """A sentence for each treatment in it that its first learners take no notice of."""
        first = self.groups[0].study
        alike = (group.study for group in self.groups[:50] if group.study.seats == first.seats)
        return unheeded(first, list(dict.fromkeys(c for each in alike for c in each.conditions)))

    @cached_property
    def patterns(self) -> tuple[str, ...]:
        """The values that are compared with the humans', in its largest groups."""
        return compared_names(max(group.study.players for group in self.groups))

    @cached_property
    def recorded(self) -> Recorded:
        """The other measures that its study's design asks for."""
        return Recorded.of(self.study, max(group.study.players for group in self.groups))

    @cached_property
    def mean_titles(self) -> dict[str, str]:
        """For the column of each of those, its title."""
        return self.recorded.columns([condition.name for condition in self.study.conditions])

    @cached_property
    def figure_names(self) -> tuple[str, ...]:
        """The combined fit, each condition's fit, each condition's LNI, and any other means."""
        names = [condition.name for condition in self.study.conditions]
        fits = (f"{name}_{measure}" for name in names for measure in MEASURES)
        indices = (f"{name}_{each}" for name in names for each in self.patterns)
        return (*MEASURES, *fits, *indices, *self.mean_titles)

    @property
    def first_figure(self) -> str:
        """What to show unasked: a measure that was asked for, or else the fit, or else an LNI."""
        if self.mean_titles:
            conditions = self.study.conditions
            treated = [number for number, each in enumerate(conditions) if each.changes] or [0]
            return list(self.mean_titles)[treated[0] * len(self.recorded.measures)]
        studies = (group.study for group in self.groups)
        fitted = any(not np.isnan(human_values(each)).all() for each in studies)
        return "rmse" if fitted else self.figure_names[-len(self.patterns)]

    def title(self, name: str) -> str:
        """The column of that `name` in plain words."""
        models = self.columns["model"].levels.tolist() if "model" in self.columns else None
        if name in self.columns and (parameter := declared(models).get(name)):
            return parameter.title
        if name in self.mean_titles:
            return self.mean_titles[name]
        condition, _, measure = name.rpartition("_")
        if measure in MEASURES:
            return f"{measure.upper().replace('2', '²')} {condition}".strip()
        return name.replace("_", " ")

    def row_ids(self, rows: Array) -> list[str]:
        """What fits.csv calls these `rows`."""
        return list(map(str, (rows + 1 if self.ids is None else self.ids[rows]).tolist()))

    def row_values(self, row: int) -> dict[str, Value]:
        """The parameters that apply in this `row`."""
        return values_at(self.columns, row)

    def row_study(self, row: int) -> Study:
        """The study whose run plays the very games of this `row`."""
        return study_with(self.study, self.row_values(row)).replace(stream=int(row))

    def cells(self, group: Group, rows: Array) -> Cells:
        """What the kernel needs to play these `rows` of one `group`."""
        reals = real_names() & set(self.columns)
        return cells_with(group.study, rows, {n: self.columns[n].numbers(rows) for n in reals})
