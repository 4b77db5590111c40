"""The window's views. All but Play are built, and most are imported, when first wanted."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Signal

from vodgui.core.commands import Commands
from vodgui.core.document import Document
from vodgui.views.play.view import PlayView
from vodgui.views.start.view import StartView
from vodgui.views.view import View, ViewName
from vodgui.widgets.tabs import LazyTabs

if TYPE_CHECKING:
    from vodgui.views.classroom.view import ClassView
    from vodgui.views.compare.view import CompareView
    from vodgui.views.data.view import DataView
    from vodgui.views.lessons.view import LessonsView
    from vodgui.views.sweep.view import SweepView


def _class_of(name: ViewName) -> Callable[[Document, Commands], View]:
    match name:
        case ViewName.START:
            return StartView
        case ViewName.PLAY:
            return PlayView
        case ViewName.COMPARE:
            from vodgui.views.compare.view import CompareView

            return CompareView
        case ViewName.SWEEP:
            from vodgui.views.sweep.view import SweepView

            return SweepView
        case ViewName.DATA:
            from vodgui.views.data.view import DataView

            return DataView
        case ViewName.LESSONS:
            from vodgui.views.lessons.view import LessonsView

            return LessonsView
        case ViewName.CLASS:
            from vodgui.views.classroom.view import ClassView

            return ClassView


class Views(LazyTabs):
    made = Signal(object)
    """A view other than Play, which is built at once."""

    def __init__(self, document: Document, commands: Commands) -> None:
        def make(name: ViewName) -> View:
            view = _class_of(name)(document, commands)
            self.made.emit(view)
            return view

        super().__init__("Views", {name: partial(make, name) for name in ViewName}, ViewName.PLAY)

    def _front(self, name: ViewName) -> View:
        self.select(name)
        return cast(View, self.current())

    def compare(self) -> "CompareView":
        """It comes to the front, as do the others."""
        return cast("CompareView", self._front(ViewName.COMPARE))

    def sweep(self) -> "SweepView":
        return cast("SweepView", self._front(ViewName.SWEEP))

    def data(self) -> "DataView":
        return cast("DataView", self._front(ViewName.DATA))

    def lessons(self) -> "LessonsView":
        view = cast("LessonsView", self._front(ViewName.LESSONS))
        view.authoring.source = self.page(ViewName.PLAY).session
        return view

    def classroom(self) -> "ClassView":
        return cast("ClassView", self._front(ViewName.CLASS))
