"""The detail tabs that Compare and Data share."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from vod_engine.dynamics import Dynamics
from vodgui.games.charts import ByRound, Norms, Spread
from vodgui.games.gallery import Gallery
from vodgui.widgets.tabs import LazyTabs


class GameTabs(LazyTabs):
    opened = Signal(object, object)
    """A game and its condition."""

    def __init__(self, own: Mapping[str, Callable[[], QWidget]], first: str = "") -> None:
        self.shared: dict[str, Callable[[], QWidget]] = {
            "Gallery": self._gallery,
            "Spread": Spread,
            "By round": ByRound,
            "Norms": Norms,
        }
        super().__init__("Details of the games", {**own, **self.shared})
        self.sets: Sequence[Dynamics] = ()
        self.fresh: set[str] = set()
        self.shown.connect(self._fill)
        if first:
            self.select(first)

    def _gallery(self) -> Gallery:
        gallery = Gallery()
        gallery.opened.connect(self.opened)
        return gallery

    def show_games(self, sets: Sequence[Dynamics]) -> None:
        self.sets, self.fresh = sets, set()
        self._fill()

    def _fill(self) -> None:
        if self.name in self.shared and self.name not in self.fresh:
            self.fresh.add(self.name)
            self.current().show_games(self.sets)
