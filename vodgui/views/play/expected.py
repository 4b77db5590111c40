"""What a model expected of each person in an observed game, and where it was surprised."""

from typing import cast

import numpy as np
from PySide6.QtWidgets import QWidget

from vod_engine.base.errors import InputError, counted
from vod_engine.prediction import Prediction, predict
from vod_engine.search import FitOptions
from vod_engine.studies.presets import describe, presets
from vod_engine.studies.setting import Setting
from vodgui.core.worker import Job, Worker
from vodgui.panel.own_learners import STARTS_AGAIN
from vodgui.views.play.chance_chart import KEY, ChanceChart
from vodgui.views.play.session import Session
from vodgui.widgets.basics import Aside, Button, Choice, card, column, em, label, row
from vodgui.widgets.plot import copyable


class Expected(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.chart = session, ChanceChart(session)
        self.model = Choice("Model that predicts", lambda _: self.follow())
        self.model.setFixedWidth(em(self, 12))
        self.summary = Aside()
        self.next = Button("Next surprise", self._next_surprise)
        self.worker = Worker(self, self._failed)
        self.worker.setObjectName(STARTS_AGAIN)
        self._asked: object = None
        heading = row(label("Predicted by"), self.model, (self.summary, 1), self.next)
        picture = card(heading, (self.chart, 1), Aside(*KEY), spacing=4)
        self.setLayout(column(copyable(picture, "What a model expected")))

    def follow(self) -> None:
        study, data = self.session.document.study, self.session.imported
        if data and (study, data, self.model.value) != self._asked:
            own = study.seats[0]
            entries: list[tuple[str, object]] = [(f"Yours: {describe(own)}", None)]
            entries += [(f"Pin {n}: {describe(pin)}", pin) for n, pin in enumerate(study.pinned, 1)]
            self.model.offer(entries + [(p.label, p.setting) for p in presets().values()])
            self._asked = study, data, self.model.value
            setting = cast(Setting | None, self.model.value) or own

            def work(job: Job) -> Prediction:
                tremble = FitOptions.of(study).tremble
                found = predict(data, setting, tremble=tremble, progress=job.progress)
                _ = found.log_loss, found.surprised
                return found

            self._clear("Predicting…")
            self.worker.submit(work, self._show)
        self.chart.update()

    def _clear(self, why: str) -> None:
        self.chart.show_prediction(None, why)
        self.summary.say()
        self.next.setEnabled(False)

    def _failed(self, error: InputError) -> None:
        self._clear(str(error))

    def _show(self, found: Prediction) -> None:
        self.chart.show_prediction(found)
        surprises = counted(int(found.surprised[0].sum()), "surprise")
        scores = f"{surprises}, log loss {found.log_loss:.2f}"
        coin = f"{scores} (a coin has 0.69)"
        self.summary.say(f"{coin}, with tremble {found.tremble:.2g}", coin, scores, surprises)
        self.next.setEnabled(bool(found.surprised[0].any()))

    def _next_surprise(self) -> None:
        if found := self.chart.prediction:
            rounds = np.flatnonzero(found.surprised[0].any(axis=1)) + 1
            later = rounds[rounds > self.session.round]
            self.session.go(int((later if len(later) else rounds)[0]))
