"""What a student has guessed and played on this computer, kept until it is handed in."""

from pathlib import Path

from PySide6.QtCore import QObject

from vod_engine.base.errors import InputError, counted
from vod_engine.base.files import free_path
from vod_engine.lessons.answers import Sheet, own_sheet, own_sheet_path, save_sheet
from vod_engine.simulation.live import PEOPLE_ONLY, WITH_LEARNERS
from vodgui.core.document import Document


class Student(QObject):
    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self.document, self.path = document, own_sheet_path()
        try:
            self.sheet = own_sheet()
        except InputError as error:
            # The damaged file stays as it is, in case it can be mended.
            self.sheet, self.path = Sheet(), free_path(self.path)
            document.complain(error)

    def keep(self, sheet: Sheet) -> None:
        if sheet is not self.sheet:
            self.sheet = sheet
            self._write(sheet, self.path)

    def hand_in(self, path: Path) -> None:
        """With the games played at the keyboard in the open study."""
        own = [s for s in self.document.study.all_sets if s.name in (PEOPLE_ONLY, WITH_LEARNERS)]
        sheet = self.sheet.with_sets(own)
        if self._write(sheet, path):
            games = counted(sum(len(each.games) for each in sheet.sets), "game")
            answers = counted(len(sheet.answers), "answer")
            self.document.tell(
                f"Wrote {path}, with {answers} and {games}. Send it to your teacher."
            )

    def _write(self, sheet: Sheet, path: Path) -> bool:
        try:
            save_sheet(sheet, path)
        except InputError as error:
            self.document.complain(error)
            return False
        return True
