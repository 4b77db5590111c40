"""What can be exported of the game on show."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QFont

from vod_engine.errors import InputError
from vod_engine.game import Condition, Dataset, Game
from vod_engine.measures import games_table
from vod_engine.recording import rounds_table
from vodgui.exports import Export, figure_export, table_export
from vodgui.play.session import Session

if TYPE_CHECKING:
    import pandas as pd


def _human_game_export(game: Game, kind: str) -> Export:
    """For a game that people played, these tables are of that game and not of a simulation."""
    if kind == "fit":
        raise InputError("A fit is of a model's games. Export it from Compare.")

    def make(job: object) -> "pd.DataFrame":
        from vod_engine.data import lni_table

        # Payoffs take no part in the LNI.
        data = Dataset("", (game,), (Condition(game.condition, (0,) * game.players),))
        return games_table([game]) if kind == "games" else lni_table(data)

    return table_export(make)


def export_game(session: Session, kind: str, font: QFont) -> Export | None:
    track, tracks = session.track, session.tracks
    if track is None or not track.game.rounds:
        return None
    if kind == "rounds":
        recording = track.recording
        return table_export(lambda _: recording.rounds if recording else rounds_table(track.game))
    if kind in ("games", "lni", "fit") and (session.imported or session.document.study.people):
        return _human_game_export(track.game, kind)
    if kind == "figure":
        games, titles = [each.game for each in tracks], [each.title for each in tracks]
        return figure_export("game", lambda figures, _: figures.game_figure(games, titles))
    if kind == "gif":
        from vodgui.play.gif import save_gif

        return Export(("gif",), lambda path, job: save_gif(track, path, font, job.progress), "game")
    return None
