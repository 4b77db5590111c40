"""Which measures a sweep records besides the fit and the LNI, and over which rounds."""

from PySide6.QtWidgets import QWidget

from vod_engine.design.question import listed
from vod_engine.games.catalogue import measure_names, measure_title
from vod_engine.games.spans import Span
from vod_engine.studies.study import Study
from vod_engine.sweep.measures import EVERY, KEY
from vodgui.core.document import Document
from vodgui.widgets.basics import Choice, Entry, em, row, tip


class RecordForm(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.measure = Choice("Measures to record", self._pick)
        self.measure.setMinimumContentsLength(18)
        self.during = Entry("Rounds to record", self._enter_rounds)
        self.during.setPlaceholderText("all rounds")
        self.during.setToolTip(tip("The rounds to measure, such as 31-60 or 31-"))
        self.during.setFixedWidth(em(self, 5))
        self.setLayout(row(self.measure, self.during, spacing=4))

    def _pick(self, names: tuple[str, ...]) -> None:
        def change(study: Study) -> Study:
            rest = {key: value for key, value in study.design.items() if key != KEY}
            return study.replace(design=rest | ({KEY: names} if names else {}))

        self.document.edit("change of the sweep", change)

    def _enter_rounds(self, text: str) -> bool:
        return self.document.edit(
            "change of the sweep",
            lambda s: s.replace(design={**s.design, "during": str(Span.of(text))}),
        )

    def refresh(self) -> None:
        study = self.document.study
        chosen = tuple(map(str, listed(study.design.get(KEY))))
        entries: dict[tuple[str, ...], str] = {
            (): "Record the fit and LNI",
            (EVERY,): "Record every measure",
        }
        entries |= {
            (name,): f"Also: {measure_title(name)}" for name in measure_names(study.players)
        }
        entries.setdefault(chosen, f"Also: {', '.join(chosen)}")
        self.measure.offer([(text, names) for names, text in entries.items()], chosen)
        self.during.setVisible(bool(chosen))
        self.during.put("; ".join(map(str, listed(study.design.get("during")))))
