"""What the window asks of each view."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from vodgui.exports import Export
from vodgui.widgets.tabs import LazyTabs

if TYPE_CHECKING:
    from vodgui.play.view import PlayView


class View(QWidget):
    wants_view = Signal(str)
    wants_game = Signal(object, object, str)
    """To step through: an imported game (or None for the study's), its condition and a title."""

    uses_panel = True
    main_picture: QWidget
    """What Copy picture takes when no other picture has the focus."""
    details: LazyTabs

    @property
    def player(self) -> "PlayView | None":
        """What the playback commands drive while this view is in front."""
        return None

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

    def export(self, kind: str) -> Export | None:
        """How to write this kind of export from what is on show, if this view has it."""
        return None
