"""A sweep's heat map, effects, table and leaders. Their sums are done off the window's thread."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QWidget

from vod_engine.base.errors import InputError
from vod_engine.sweep import Filter, Sweep
from vod_engine.sweep.results import lower_is_better
from vodgui.core.document import Document
from vodgui.core.exports import Export, figure_export
from vodgui.core.worker import Worker
from vodgui.views.sweep.effects import BEST, MEAN, Effects
from vodgui.views.sweep.filters import EXAMPLE, read_filter
from vodgui.views.sweep.heat_map import HeatMap
from vodgui.widgets.basics import STRETCH, Choice, Entry, card, em, label, row, scrolled, tip
from vodgui.widgets.plot import Legend, copyable
from vodgui.widgets.table import Table, span
from vodgui.widgets.tabs import LazyTabs


@dataclass(frozen=True)
class _Cells:
    """A column that is formatted only where it is looked at."""

    sweep: Sweep
    name: str

    def __getitem__(self, row: int) -> str:
        return self.sweep.text(int(row), self.name)


class Results(LazyTabs):
    picked = Signal(object)
    """A study to open in Compare."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.sweep: Sweep | None = None
        self.where: dict[str, Filter] = {}
        self.sorted_by, self.descending, self.stale = "rmse", False, False
        self.across, self.up, self.figure, self.statistic = (
            Choice(name, lambda _: self.refresh()).fitted()
            for name in ("Across", "Up", "Figure", "Statistic")
        )
        self.statistic.offer([("mean over the rest", False), ("best of the rest", True)])
        self.filter = Entry("Filter", self._enter_filter)
        self.filter.setPlaceholderText("Filter: rmse < 25")
        self.filter.setToolTip(tip(f"Several at once: {EXAMPLE}"))
        self.heat_map, self.effects, legend = HeatMap(), Effects(), Legend()
        legend.show_entries([("Mean ± SD over all other parameters", MEAN), ("Best", BEST)])
        self.table, self.leaders = Table("Results"), Table("Leaders")
        self.count, self.leaders_note = (
            label(style="muted", wrap=True),
            label(style="muted", wrap=True),
        )
        axes = row(label("Across"), self.across, label("Up"), self.up, self.statistic, STRETCH)
        pages: dict[str, QWidget] = {
            "Heat map": card(axes, (copyable(self.heat_map, "Heat map"), 1)),
            "Effects": copyable(card((scrolled(self.effects), 1), legend), "Effects"),
            "Table": card((self.table, 1), self.count),
            "Leaders": card((self.leaders, 1), self.leaders_note),
        }
        super().__init__(
            "Results of the sweep", {name: partial(pages.__getitem__, name) for name in pages}
        )
        for name in pages:
            self.page(name)
        self.filter.setMinimumWidth(em(self, 9.5))
        for part in (label("Show"), self.figure, self.filter):
            self.heading.addWidget(part)
        self.heading.setStretch(0, 1)
        self.worker = Worker(self, document.complain)
        self.shown.connect(self.refresh)
        self.heat_map.picked.connect(self._pick_row)
        header = self.table.horizontalHeader()
        header.sectionClicked.connect(self._sort)
        for signal in (self.table.clicked, self.table.activated):
            signal.connect(lambda index: self._pick_row(int(self.table.source.order[index.row()])))
        for signal in (self.leaders.clicked, self.leaders.activated):
            signal.connect(self._pick_leader)

    def show_sweep(self, sweep: Sweep) -> None:
        if self.sweep is None or sweep.grid is not self.sweep.grid:
            self.worker.cancel()
            grid, self.where = sweep.grid, {}
            self.filter.clear()
            self.table.show_columns({})
            self.heat_map.summary = None
            by_levels = sorted(grid.varied, key=lambda name: -len(grid.columns[name].levels))
            for choice, first in zip(
                (self.across, self.up), [*by_levels, None, None], strict=False
            ):
                choice.offer([(grid.title(name), name) for name in grid.varied], first)
            self.sorted_by = grid.first_figure
            self.descending = not lower_is_better(self.sorted_by)
            self.figure.offer(
                [(grid.title(name), name) for name in grid.figure_names], self.sorted_by
            )
        self.sweep = sweep
        # A sum in progress is left to finish, or a quick sweep would never let one.
        self.stale = self.worker.busy
        if not self.stale:
            self.refresh()

    def _enter_filter(self, text: str) -> None:
        try:
            self.where = read_filter(text, self.sweep) if self.sweep else {}
        except InputError as error:
            self.document.complain(error)
        else:
            self.document.tell("")
            self.refresh()

    def _sort(self, column: int) -> None:
        name = self.table.source.columns[column].name
        self.descending = name == self.sorted_by and not self.descending
        self.sorted_by = name
        self.refresh()

    def _pick_row(self, row: int) -> None:
        if self.sweep:
            self.picked.emit(self.sweep.grid.row_study(row))

    def _pick_leader(self, index: QModelIndex) -> None:
        if self.sweep:
            self.picked.emit(self.sweep.leaders[index.row()].study(self.sweep.grid))

    def _compute(self, work: Callable[[], Any], show: Callable[[Any], None]) -> None:
        def done(value: Any) -> None:
            show(value)
            if self.stale:
                self.refresh()

        self.stale = False
        self.worker.submit(lambda _: work(), done)

    def refresh(self) -> None:
        if (sweep := self.sweep) is None:
            return
        where, figure, title = self.where, str(self.figure.value), sweep.grid.title
        if self.name == "Heat map":
            x, y, best = str(self.across.value), str(self.up.value), bool(self.statistic.value)
            titles = title(x), title(y), f"{'Best' if best else 'Mean'} {title(figure)}"
            show = partial(
                self.heat_map.show_summary,
                titles=titles,
                best=best,
                lower_is_better=lower_is_better(figure),
            )
            self._compute(
                lambda: sweep.heat_map(x, y, figure, where) if self.up.count() > 1 else None, show
            )
        elif self.name == "Effects":
            names = sweep.grid.varied
            self._compute(
                lambda: {title(n): sweep.effect(n, figure, where) for n in names},
                self.effects.show_effects,
            )
        elif self.name == "Table":
            self._compute(
                partial(sweep.order, self.sorted_by, self.descending, where),
                partial(self._show_table, sweep),
            )
        else:
            self._show_leaders(sweep)

    def _show_table(self, sweep: Sweep, order: Any) -> None:
        names = [
            "id",
            *sweep.grid.figure_names[:3],
            *sweep.grid.varied,
            *sweep.grid.figure_names[3:],
        ]
        arrows = {self.sorted_by: " ▾" if self.descending else " ▴"}
        columns: dict[str, Any] = {n + arrows.get(n, ""): _Cells(sweep, n) for n in names}
        self.table.show_columns(columns, order=order)
        self.count.setText(
            f"{len(order):,} of {sweep.grid.size:,} settings. Click a heading to sort, or a row to "
            "open it in Compare. The top scores are partly luck: see Leaders."
        )

    def _show_leaders(self, sweep: Sweep) -> None:
        leaders = sweep.leaders
        columns: dict[str, list[Any]] = {
            "id": [sweep.text(each.row, "id") for each in leaders],
            "RMSE": [each.rmse for each in leaders],
            "95% interval": [span(each.rmse_low, each.rmse_high) for each in leaders],
            "games": [f"{each.games:,}" for each in leaders],
            "in the sweep": [each.sweep_rmse for each in leaders],
        }
        columns |= {
            name: [sweep.text(each.row, name) for each in leaders] for name in sweep.grid.varied
        }
        self.leaders.show_columns(columns)
        self.leaders_note.setText(
            "The best of many noisy scores is partly luck, so the leaders play again with fresh "
            "dice, unless they already had 10,000 games. Click one to open it in Compare."
            if sweep.finished
            else "The leaders are scored again when the sweep has finished."
        )

    def figure_export(self) -> Export | None:
        sweep, where, figure = self.sweep, self.where, str(self.figure.value)
        if sweep is None:
            return None
        x, y, best = str(self.across.value), str(self.up.value), bool(self.statistic.value)
        as_map = self.name == "Heat map" and self.up.count() > 1

        def draw(_: object) -> object:
            from vod_engine.sweep.figures import effects_figure, heat_map_figure

            if as_map:
                return heat_map_figure(sweep, x, y, figure, best=best, where=where)
            return effects_figure(sweep, figure=figure, where=where)

        return figure_export("heat-map" if as_map else "effects", draw)
