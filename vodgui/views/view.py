"""What the window asks of each view."""

from enum import StrEnum

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from vodgui.core.exports import Export, Kind
from vodgui.widgets.tabs import LazyTabs


class ViewName(StrEnum):
    START = "Start"
    PLAY = "Play"
    COMPARE = "Compare"
    SWEEP = "Sweep"
    DATA = "Data"
    LESSONS = "Lessons"
    CLASS = "Class"


class View(QWidget):
    wants_view = Signal(object)
    """The ViewName to bring to the front."""
    wants_game = Signal(object)
    """To step through: a Dataset of one game, or None for the study's own game."""
    rearranged = Signal()
    """`uses_panel` has changed, or whether it shows a game."""

    uses_panel = True
    main_picture: QWidget
    """What Copy picture takes when no other picture has the focus."""
    details: LazyTabs

    def entered(self) -> None:
        """It has come to the front."""

    def left(self) -> None:
        """Another view has."""

    def page(self, direction: int) -> None:
        """A clicker's Page Down (1) or Page Up (−1)."""

    def present(self, presenting: bool) -> None:
        """Presentation mode has begun or ended."""

    def unfinished(self) -> str:
        """A sentence on what quitting now would lose, apart from the study."""
        return ""

    def shut_down(self) -> None:
        """The window is closing. Stop whatever runs outside a Worker."""

    def export(self, kind: Kind) -> Export | None:
        """How to write this kind of export from what is on show, if this view has it."""
        return None
