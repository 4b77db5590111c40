"""Checks every row of a grid, and sorts the rows into groups that can be played together."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import product

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.parameters import Parameter, Value
from vod_engine.design.question import check_span
from vod_engine.studies.study import Study
from vod_engine.sweep.columns import EMPTY, Column, values_at
from vod_engine.sweep.grid import Grid, Group
from vod_engine.sweep.measures import sweep_design
from vod_engine.sweep.varying import (
    PAYOFFS,
    applies,
    declared,
    real_names,
    study_with,
)

MAX_SETTINGS = 2_000_000
MAX_GROUPS = 20_000
MAX_FIGURES = 100_000_000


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
            values = values_at(shared, rows[0])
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
