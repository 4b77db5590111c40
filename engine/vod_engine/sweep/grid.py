"""A grid is a study and a checked table of changes to it, one setting a row."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.parameters import Parameter, Value
from vod_engine.design.blind_spots import unheeded
from vod_engine.design.question import check_span
from vod_engine.games.game import ROUNDS
from vod_engine.games.measures import compared_names
from vod_engine.simulation.batch import Cells
from vod_engine.simulation.scores import MEASURES, human_values
from vod_engine.studies.study import Study
from vod_engine.sweep.columns import EMPTY, Column
from vod_engine.sweep.measures import Recorded, sweep_design
from vod_engine.sweep.varying import (
    OF_THE_TREATMENT,
    PAYOFFS,
    applies,
    cells_with,
    declared,
    real_names,
    study_with,
)

MAX_SETTINGS = 2_000_000
MAX_GROUPS = 20_000
MAX_FIGURES = 100_000_000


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
        return _values_at(self.columns, row)

    def row_study(self, row: int) -> Study:
        """The study whose run plays the very games of this `row`."""
        return study_with(self.study, self.row_values(row)).replace(stream=int(row))

    def cells(self, group: Group, rows: Array) -> Cells:
        """What the kernel needs to play these `rows` of one `group`."""
        reals = real_names() & set(self.columns)
        return cells_with(group.study, rows, {n: self.columns[n].numbers(rows) for n in reals})


def check_size(settings: int) -> None:
    if settings > MAX_SETTINGS:
        raise InputError(
            f"The grid has {settings:,} settings, past the limit of {MAX_SETTINGS:,}. "
            "Take fewer values, or split it."
        )


def build_grid(
    study: Study,
    columns: Mapping[str, Column],
    ids: Array | None = None,
    place: Callable[[int], str] = lambda row: f"Setting {row + 1}",
) -> Grid:
    """Check every row, naming a bad one by `place`, and spell out the values left to the study."""
    size = len(next(iter(columns.values())).codes)
    check_size(size)
    # What is on screen takes no part, and must not make two sweeps look different.
    study = study.replace(
        people=(),
        forks=(),
        pinned=(),
        sets=(),
        colours=(),
        fit={},
        stream=0,
        game=1,
        condition="",
        design=sweep_design(study),
    )
    real = real_names()
    columns = {name: column for name, column in columns.items() if len(column.levels)}
    shared = {name: column for name, column in columns.items() if name not in real}
    reals = {n: Column(c.levels, c.codes.copy()) for n, c in columns.items() if n in real}
    groups = []
    for rows in _alike(shared, size):
        with _naming(place, rows[0]):
            values = _values_at(shared, rows[0])
            group = Group(study_with(study, values).playable(), rows)
            for name, value in values.items():
                _check_applies(group.study, name, value)
        for name, column in reals.items():
            _check_reals(group, name, column, place)
        groups.append(group)
    grid = Grid(study, _spelled_out(shared | reals, groups, size), tuple(groups), size, ids)
    for group, span in product(groups, grid.recorded.spans):
        with _naming(place, group.rows[0]):
            check_span(group.study, span)
    if size * len(grid.figure_names) > MAX_FIGURES:
        raise InputError(
            f"{size:,} settings with {len(grid.figure_names)} results each are past the limit of "
            f"{MAX_FIGURES:,} results. Take fewer settings or conditions."
        )
    return grid


@contextmanager
def _naming(place: Callable[[int], str], row: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place(int(row))}: {error}") from error


def _values_at(columns: Mapping[str, Column], row: int) -> dict[str, Value]:
    values = {name: column.value(row) for name, column in columns.items()}
    return {name: value for name, value in values.items() if value is not None}


def _alike(columns: Mapping[str, Column], size: int) -> list[Array]:
    """The sets of rows that agree in these columns, by their first row."""
    keys = [column.codes for column in columns.values()]
    order = np.lexsort(keys) if keys else np.arange(size)
    differs = np.zeros(size - 1, bool)
    for codes in keys:
        differs |= np.diff(codes[order]) != 0
    if differs.sum() >= MAX_GROUPS:
        raise InputError(
            f"The grid has {differs.sum() + 1:,} combinations of choices and whole numbers, past "
            f"the limit of {MAX_GROUPS:,}. Take fewer values of "
            f"{max(columns, key=lambda name: len(columns[name].levels))}."
        )
    return sorted(np.split(order, np.flatnonzero(differs) + 1), key=lambda rows: int(rows[0]))


def _check_applies(study: Study, name: str, value: Value) -> None:
    if not applies(name, study.seats):
        study.seats[0].replace(**{name: value})  # raises, and says why


def _check_reals(group: Group, name: str, column: Column, place: Callable[[int], str]) -> None:
    rows = group.rows[column.codes[group.rows] != EMPTY]
    if not len(rows):
        return
    seats, values = set(group.study.seats), column.numbers(rows)
    if len(rows) < len(group.rows) and any(name in dict(seat.drawn) for seat in seats):
        with _naming(place, np.setdiff1d(group.rows, rows)[0]):
            raise InputError(f"{name} is empty and so would be drawn. Fill all its cells, or none.")
    own: set[Parameter] = {*PAYOFFS, *(each for seat in seats for each in seat.learner.parameters)}
    own = {each for each in own if each.name == name}
    if applies(name, seats):
        for each in own:
            for extreme in (values.argmin(), values.argmax()):
                with _naming(place, rows[extreme]):
                    each.check(values[extreme].item())
        return
    # A decay of 1 beside a scheme that never decays says nothing wrong.
    for wrong in np.flatnonzero(~np.isin(values, [p.otherwise or np.nan for p in own]))[:1]:
        with _naming(place, rows[wrong]):
            _check_applies(group.study, name, values[wrong].item())
    column.codes[rows] = EMPTY


def _spelled_out(columns: dict[str, Column], groups: list[Group], size: int) -> dict[str, Column]:
    group_of = np.zeros(size, np.int32)
    usual: list[dict[str, Value | None]] = []
    for number, group in enumerate(groups):
        group_of[group.rows] = number
        own, setting = group.study, group.study.setting
        # A cell cannot hold a range, so such a setting stays in the study, as mixed seats do.
        plain = setting and not setting.drawn
        usual.append({"model": setting.model, **setting.values} if setting and plain else {})
        if "players" in columns:
            usual[-1]["players"] = own.players
        if "rounds" in columns or "preset" in columns:
            usual[-1]["rounds"] = own.length if own.rounds or own.protocol.rounds else None
    nothing = Column(np.zeros(0), np.full(size, EMPTY, np.int8))
    filled = {
        name: columns.get(name, nothing).filled([each.get(name) for each in usual], group_of)
        for name in ("preset", *declared())
        if name in columns or any(name in each for each in usual)
    }
    return {name: column for name, column in filled.items() if len(column.levels)}
