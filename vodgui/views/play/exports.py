"""What can be exported of the game on show."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QFont

from vod_engine.base.errors import InputError
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import CHOOSERS
from vod_engine.games.tables import rounds_table
from vod_engine.simulation.live import choosers
from vodgui.core.exports import Export, Kind, figure_export, table_export
from vodgui.views.play.session import Session
from vodgui.views.play.track import Track

if TYPE_CHECKING:
    import pandas as pd


def _own_game_export(data: Dataset, kind: Kind) -> Export:
    """For a game that people played, these tables are of that game and not of a simulation."""
    if kind is Kind.FIT:
        raise InputError("A fit is of a model's games. Export it from Compare.")

    def make(job: object) -> "pd.DataFrame":
        from vod_engine.data import labelled_games_table, lni_table

        return labelled_games_table(data) if kind is Kind.GAMES else lni_table(data)

    return table_export(make)


def _rounds(track: Track) -> "pd.DataFrame":
    """With who chose, so that people's and learners' rounds can be told apart once merged."""
    recording, game = track.recording, track.game
    table = recording.rounds if recording else rounds_table(game)
    by = choosers(recording.study, game) if recording else game.by
    return table.assign(by=CHOOSERS[0] if by is None else np.array(CHOOSERS)[by.ravel()])


def _figure(tracks: Sequence[Track], job: object) -> object:
    from vod_engine.figures import game_figure

    return game_figure([each.game for each in tracks], [each.title for each in tracks])


def export_game(session: Session, kind: Kind, font: QFont) -> Export | None:
    track, tracks = session.track, session.tracks
    if track is None or not track.game.rounds:
        if kind is Kind.ROUNDS:
            raise InputError("No round has been played yet.")
        return None
    if kind is Kind.ROUNDS:
        return table_export(lambda _: _rounds(track))
    if kind in (Kind.GAMES, Kind.LNI, Kind.FIT):
        if session.imported:
            return _own_game_export(session.imported, kind)
        if track.recording and (study := track.recording.study).people:
            game = replace(track.game, by=choosers(study, track.game))
            return _own_game_export(Dataset("", (game,), (track.recording.condition,)), kind)
    if kind is Kind.FIGURE:
        return figure_export("game", partial(_figure, tracks))
    if kind is Kind.GIF:
        from vodgui.views.play.gif import save_gif

        return Export(
            ("gif",), lambda path, job: save_gif(tracks, path, font, job.progress), "game"
        )
    return None
