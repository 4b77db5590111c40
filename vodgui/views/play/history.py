"""Propensities, the exploration rate and scores over the rounds so far."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from vod_engine.base.arrays import Array
from vod_engine.comparison.palette import SERIES, series_colour
from vodgui.core.theme import theme
from vodgui.views.play.session import Session
from vodgui.views.play.track import Track
from vodgui.widgets.basics import STRETCH, Choice, Part, card, label, row
from vodgui.widgets.plot import Legend, Plot, copyable

MAX_POINTS = 300
Lines = dict[str, Array]


class _Chart:
    def __init__(self, title: str, *controls: Part) -> None:
        self.plot, self.legend = Plot().with_grid(), Legend()
        self.cursor = pg.InfiniteLine()
        self.plot.addItem(self.cursor, ignoreBounds=True)
        heading = label(title, "heading")
        heading.setMinimumHeight(Choice("").sizeHint().height())
        self.card = card(row(heading, STRETCH, *controls), (self.plot, 1), self.legend, margin=8)
        copyable(self.card, f"{title} over time")
        self.range: tuple[int, float, float] | None = None

    def show(self, rounds: Array, lines: Lines, length: int) -> None:
        colours = [series_colour(number) for number in range(len(lines))]
        self.plot.show_lines([(rounds, y, c) for y, c in zip(lines.values(), colours, strict=True)])
        self.legend.show_entries(list(zip(lines, colours, strict=True)))
        values = np.nan_to_num(np.concatenate([[0.0], *lines.values()]))
        # In round steps, so that the axis holds still while the game plays.
        low, high = (_round_outward(float(end)) for end in (values.min(), values.max() or 1))
        if self.range != (length, low, high):
            self.range = length, low, high
            self.plot.setRange(xRange=(0, length), yRange=(low, high), padding=0.01)


def _round_outward(value: float) -> float:
    step = 10 ** np.floor(np.log10(abs(value))) if value else 1
    return float(np.sign(value) * np.ceil(abs(value) / step) * step)


class History(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.player = Choice("Player", lambda _: self.follow()).fitted()
        self.worth = _Chart("Propensities", self.player)
        self.rate, self.scores = _Chart("Exploration ε"), _Chart("Total payoff")
        self.setLayout(row((self.worth.card, 5), (self.rate.card, 3), (self.scores.card, 4)))
        self.drawn: object = None

    def follow(self) -> None:
        session, track = self.session, self.session.track
        if track is None:
            return
        seats = range(track.game.players)
        self.player.offer([(track.game.player_name(seat), seat) for seat in seats])
        seat, seen = self.player.currentIndex(), min(session.seen, track.game.rounds)
        for chart in (self.worth, self.rate, self.scores):
            chart.cursor.setPen(theme.colour("accent"))
            chart.cursor.setValue(session.round)
        if self.drawn == (wanted := (track, seat, seen, theme.colours)):
            return
        self.drawn = wanted
        rounds = np.arange(1, seen + 1, max(session.length // MAX_POINTS, 1))
        self.worth.show(rounds, _notes(track, seat, "weights", rounds), session.length)
        self.rate.show(rounds, _notes(track, seat, "rate", rounds), session.length)
        scores = {f"P{seat + 1}": track.scores[rounds, seat] for seat in seats}
        self.scores.show(rounds, scores, session.length)


def _notes(track: Track, seat: int, name: str, rounds: Array) -> Lines:
    """A line for each option of each learner that has held the seat, as far as colours last."""
    lines: Lines = {}
    for stint in track.recording.stints[seat] if track.recording else ():
        since = rounds > stint.joined
        for line in lines.values():
            line[since] = np.nan
        if name in stint.notes:
            noted = stint.notes[name][rounds[since] - 1 - stint.joined]
            named = zip(stint.options, noted.T, strict=True) if noted.ndim > 1 else [("ε", noted)]
            for option, values in named:
                lines.setdefault(option, np.full(len(rounds), np.nan))[since] = values
    leading = sorted(lines, key=lambda option: -np.nansum(lines[option]))[: len(SERIES)]
    return {option: line for option, line in lines.items() if option in leading}
