"""The detail tabs that Compare and Data share."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from vod_engine.comparison.panels import Panel
from vodgui.games.by_round import ByRound
from vodgui.games.gallery import Gallery
from vodgui.games.norms import Norms
from vodgui.games.spread import Spread
from vodgui.widgets.tabs import LazyTabs


class GameTabs(LazyTabs):
    opened = Signal(object, object)
    """A series and one of its games."""

    def __init__(self, own: Mapping[str, Callable[[], QWidget]], first: str = "") -> None:
        self.shared: dict[str, Callable[[], QWidget]] = {
            "Gallery": self._gallery,
            "Spread": Spread,
            "By round": ByRound,
            "Norms": Norms,
        }
        super().__init__("Details of the games", {**own, **self.shared})
        self.panels: Sequence[Panel] = ()
        self.fresh: set[str] = set()
        self.shown.connect(self._fill)
        if first:
            self.select(first)

    def _gallery(self) -> Gallery:
        gallery = Gallery()
        gallery.opened.connect(self.opened)
        return gallery

    def show_panels(self, panels: Sequence[Panel]) -> None:
        self.panels, self.fresh = panels, set()
        self._fill()

    def _fill(self) -> None:
        if self.name in self.shared and self.name not in self.fresh:
            self.fresh.add(self.name)
            self.current().show_panels(self.panels)
