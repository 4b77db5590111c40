"""When norms form and how well they hold, with a row for each condition and set."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from vod_engine.comparison.panels import Panel
from vod_engine.games.dynamics import NORM_ROUNDS
from vodgui.widgets.basics import card, column, label
from vodgui.widgets.table import Keyed, Table


class Norms(QWidget):
    COLUMNS = {  # noqa: RUF012
        "formed": "Games with a norm (%)",
        "holds_from": "Holds from round",
        "breaks": "Breaks a game",
        "efficiency": "Efficiency (%)",
        "inequality": "Inequality",
    }

    def __init__(self) -> None:
        super().__init__()
        self.table = Table("Norms by condition", left=2)
        note = label(
            f"A norm is a pattern that lasts at least {NORM_ROUNDS} rounds on end. It holds from "
            "the median round in which a game's first one starts, and breaks when one ends before "
            "the game does. Efficiency is the share of rounds with exactly one volunteer. "
            "Inequality is the Gini coefficient of total payoffs: 0 when all earn the same.",
            "muted",
            wrap=True,
        )
        self.setLayout(column(card((self.table, 1), note)))

    def show_panels(self, panels: Sequence[Panel]) -> None:
        rows = [(panel, s, s.dynamics) for panel in panels for s in panel.series if s.dynamics]
        columns: dict[str, Sequence[object]] = {
            "Condition": [panel.title for panel, _, _ in rows],
            "Played by": [Keyed(series.name, series.colour) for _, series, _ in rows],
            "Games": [f"{dynamics.count:,}" for _, _, dynamics in rows],
        }
        for key, title in self.COLUMNS.items():
            columns[title] = [dynamics.norms[key] for _, _, dynamics in rows]
        forms = {"Holds from round": ".0f", "Breaks a game": ".2f", "Inequality": ".3f"}
        self.table.show_columns(columns, forms)
