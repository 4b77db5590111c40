"""The protocol and the number of games, which matter only where many games are played."""

from PySide6.QtWidgets import QWidget

from vod_engine.base.parameters import Parameter, Value
from vod_engine.games.protocols import PROTOCOL
from vod_engine.studies.study import GAMES, Study
from vodgui.core.document import Document
from vodgui.panel.fields import ParameterField
from vodgui.widgets.basics import row


class RunFields(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.protocol, self.games = (
            ParameterField(each, self._edit, slider=False) for each in (PROTOCOL, GAMES)
        )
        self.protocol.compact()
        self.games.compact()
        self.setLayout(row(self.protocol, self.games, spacing=14))
        document.changed.connect(self._refresh)
        self._refresh()

    def _edit(self, parameter: Parameter, value: Value, gesture: int) -> bool:
        def change(study: Study) -> Study:
            if parameter is PROTOCOL and value != study.protocol:
                return study.with_protocol(str(value))
            return study.replace(**{parameter.name: value})

        return self.document.edit(f"change of {parameter.name}", change)

    def _refresh(self) -> None:
        study = self.document.study
        self.protocol.put(study.protocol)
        self.protocol.setEnabled(not study.people)
        self.games.put(study.games)
