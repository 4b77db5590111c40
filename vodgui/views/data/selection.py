"""Filters and groups a set's games by lab session, part and person."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtWidgets import QWidget

from vod_engine.base.errors import counted
from vod_engine.comparison.palette import set_colour
from vod_engine.comparison.panels import Panel, dataset_panels
from vod_engine.comparison.series import dataset_series
from vod_engine.data.account import describe_intervals
from vod_engine.games.dataset import KEYS, Dataset
from vod_engine.games.protocols import Protocol
from vodgui.games.bars import panel_columns
from vodgui.widgets.basics import STRETCH, Choice, em, row
from vodgui.widgets.table import Columns

EVERY = {"session": "All sessions", "part": "All parts", "person": "All people"}
# More bars than this side by side cannot be told apart.
MOST_DRAWN = 6
MOST_OFFERED = 500


@dataclass(frozen=True)
class Selection:
    where: dict[str, tuple[str, ...]] = field(default_factory=dict)
    by: str = ""


@dataclass(frozen=True, eq=False)
class Shown:
    """The selected games, ready to draw."""

    selection: Selection
    offered: dict[str, list[str]]
    """The values of each key that the filters before it leave."""
    data: Dataset
    panels: list[Panel]
    columns: Columns
    notes: list[str]


def _grouped(panels: list[Panel], groups: list[Dataset], place: int) -> list[Panel]:
    """The same panels, with a series for each group in place of the whole set's."""
    series = [
        each
        for number, group in enumerate(groups)
        for each in dataset_series(group, Protocol.EXPERIMENT, set_colour(place + number))
    ]
    return [
        replace(
            panel,
            series=[each for each in panel.series if each.source is None]
            + [each for each in series if each.condition == panel.lead.condition],
        )
        for panel in panels
    ]


def select(whole: Dataset, asked: Selection, place: int) -> Shown:
    """Takes time, so it belongs in a worker. A filter that would leave no game is dropped."""
    data, offered, where = whole, {}, {}
    for key in KEYS:
        offered[key] = data.values_of(key)[:MOST_OFFERED]
        if values := tuple(each for each in asked.where.get(key, ()) if each in offered[key]):
            data, where[key] = data.where(key, values), values
    by = asked.by if asked.by and data.values_of(asked.by) else ""
    groups = list(data.split(by).values()) if by else []
    panels = listed = dataset_panels(data, place)
    notes = [f"Showing {counted(len(data.games), 'game')}."] * bool(where)
    if groups:
        listed = _grouped(panels, groups, place)
    if len(groups) > MOST_DRAWN:
        notes.append(f"{len(groups):,} groups are too many to draw, so see the LNI table.")
    else:
        panels = listed
    notes += describe_intervals(groups or [data])
    return Shown(Selection(where, by), offered, data, panels, panel_columns(listed), notes)


class SelectionBar(QWidget):
    def __init__(self, changed: Callable[[Selection], object]) -> None:
        super().__init__()
        self.changed, self.selection = changed, Selection()
        self.filters = {key: Choice(f"Filter by {key}", partial(self._filter, key)) for key in KEYS}
        self.grouping = Choice("Group by", lambda by: changed(replace(self.selection, by=by)))
        choices = [*self.filters.values(), self.grouping]
        for choice in choices:
            choice.setMinimumWidth(em(self, 8.5))
        self.setLayout(row(*choices, STRETCH))

    def _filter(self, key: str, values: tuple[str, ...]) -> None:
        self.changed(replace(self.selection, where=self.selection.where | {key: values}))

    def show_selection(self, shown: Shown | None) -> None:
        self.selection = shown.selection if shown else Selection()
        offered = shown.offered if shown else {}
        keys = [key for key, values in offered.items() if values[1:] or key in self.selection.where]
        self.setVisible(bool(keys))
        for key, choice in self.filters.items():
            values = offered.get(key, [])
            entries: list[tuple[str, object]] = [(EVERY[key], ())]
            entries += [(f"{key.capitalize()} {value}", (value,)) for value in values]
            if key == "part" and len(values) > 2:
                entries.append((f"From part {values[1]} on", tuple(values[1:])))
            choice.offer(entries, self.selection.where.get(key, ()))
            choice.setVisible(key in keys)
        groupings = [(f"By {key}", key) for key in KEYS if key in (*keys, self.selection.by)]
        self.grouping.offer([("Not grouped", ""), *groupings], self.selection.by)
