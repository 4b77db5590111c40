"""How well the setting and its pins predict single choices: in all, and person by person."""

from dataclasses import dataclass
from typing import cast

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from vod_engine.base.errors import InputError
from vod_engine.comparison.palette import set_colour
from vod_engine.comparison.panels import compared_titles
from vod_engine.games.dataset import Dataset
from vod_engine.prediction import Prediction, predict
from vod_engine.prediction.predictor import FITTED
from vod_engine.prediction.suits import CLEAR_ODDS, Suits
from vod_engine.studies.setting import Setting
from vodgui.core.document import Document
from vodgui.core.worker import Job, Worker
from vodgui.panel.own_learners import STARTS_AGAIN
from vodgui.views.compare.calibration import Calibration
from vodgui.widgets.basics import Aside, Choice, ProgressBar, card, column, em, label, row, tip
from vodgui.widgets.plot import copyable
from vodgui.widgets.table import Keyed, Table

PARTICLES = 2048
NO_GAMES = "Import games in Data, or host a class, to see how well a model predicts each choice."
ONE_MODEL = "Pin other settings to see which suits whom.", "Pin others to compare."
BY_PERSON = (
    "Each person's log loss: lower is better, and a coin has 0.69. A setting suits someone best if "
    f"it makes their choices {CLEAR_ODDS} times as likely as any other. Each has its "
    "likeliest tremble."
)


@dataclass(frozen=True)
class Entry:
    title: str
    colour: str
    setting: Setting


class Choices(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.worker = document, Worker(self, self._failed)
        self.worker.setObjectName(STARTS_AGAIN)
        self.known: dict[tuple[Dataset, Setting], Prediction] = {}
        self._asked: object = None
        self.games = Choice("Games to predict", lambda _: self._update())
        self.games.setFixedWidth(em(self, 9))
        self.calibration, self.summary = Calibration(), Aside()
        self.people = Table("Log loss by person", left=2)
        self.people.setToolTip(tip(BY_PERSON))
        self.problem = label(style="muted", wrap=True)
        progress = ProgressBar("Progress of the prediction", self.worker)
        self.parts = (
            copyable(card(self.calibration), "Calibration"),
            card(row(self.games, progress, (self.summary, 1)), (self.people, 1)),
        )
        self.notice = card(self.problem)
        self.setLayout(column(self.notice, (row((self.parts[0], 2), (self.parts[1], 3)), 1)))
        document.changed.connect(self._update)

    def showEvent(self, event: QShowEvent) -> None:
        self._update()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.worker.busy:
            self.worker.cancel()
            self._asked = None

    def _update(self) -> None:
        if not self.isVisible():
            return
        study = self.document.study
        self.games.offer((each.name, each) for each in study.all_sets)
        data = cast(Dataset | None, self.games.value)
        colours = [set_colour(0), *(set_colour(study.colour_of[each]) for each in study.pinned)]
        shown = zip(compared_titles(study), colours, (study.setting, *study.pinned), strict=True)
        # A pin that is the study's own setting would tie with it for everyone.
        unique = {own: Entry(title, colour, own) for title, colour, own in [*shown][::-1] if own}
        entries, known = [*unique.values()][::-1], self.known
        if (data, entries) == self._asked:
            return
        self._asked = data, entries
        if not (data and entries):
            self.worker.cancel()
            self._say("Give every seat the same setting, or pin one." if data else NO_GAMES)
            return

        def work(job: Job) -> tuple[list[Entry], list[Prediction], Suits]:
            found = [
                known.get((data, each.setting))
                or predict(
                    data, each.setting, tremble=FITTED, particles=PARTICLES, progress=job.progress
                )
                for each in entries
            ]
            _ = [(each.log_loss, each.calibration) for each in found]
            return entries, found, Suits.of(found)

        self._say("")
        self.summary.say("Predicting…")
        self.worker.submit(work, self._show)

    def _say(self, problem: str) -> None:
        self.problem.setText(problem)
        self.notice.setVisible(bool(problem))
        self.parts[0].setVisible(not problem)
        self.parts[1].setVisible(self.games.count() > 1 or not problem)
        self.people.setVisible(not problem)

    def _failed(self, error: InputError) -> None:
        self.summary.say()
        self._say(str(error))

    def _show(self, done: tuple[list[Entry], list[Prediction], Suits]) -> None:
        entries, found, suits = done
        self.known = {(each.data, each.setting): each for each in found}
        pairs = zip(entries, found, strict=True)
        self.calibration.show_curves([(e.title, e.colour, own) for e, own in pairs])
        names = [Keyed(each.title, each.colour) for each in entries] + [Keyed("unclear", "faint")]
        best = {"Suits best": [Keyed("", "card"), *(names[n] for n in suits.best.tolist())]}
        losses = {
            each.title: [whole.log_loss, *own]
            for each, whole, own in zip(entries, found, suits.losses, strict=True)
        }
        several = len(entries) > 1
        self.people.source.left = 1 + several
        columns = {"Log loss of": ["Everyone", *suits.people], **(best if several else {})}
        self.people.show_columns({**columns, **losses}, dict.fromkeys(losses, ".3f"))
        most, title = max(zip(suits.counts, losses, strict=True))
        told = f"{title} suits {most:,} of {len(suits.people):,} best"
        rest = [
            f"{own} suits {n:,}"
            for n, own in zip(suits.counts, losses, strict=True)
            if own != title
        ]
        self.summary.say(*((", ".join([told, *rest]), told) if several else ONE_MODEL))
