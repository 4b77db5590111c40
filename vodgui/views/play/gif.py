"""One or two games as an animated GIF: the scenes above the growing rasters."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QImage, QPainter

from vod_engine.base.files import replacing
from vod_engine.base.progress import Progress
from vod_engine.comparison.palette import pattern_colour
from vod_engine.rules.patterns import label, pattern_names
from vodgui.core.theme import theme
from vodgui.views.play.scene import paint_scene
from vodgui.views.play.track import LETTERS, Track
from vodgui.widgets.plot import RIGHT, write
from vodgui.widgets.raster import paint_raster

WIDTH, SCENES, RASTER, KEY = 800, 330, 150, 40
MAX_FRAMES = 300
FRAME_MS, LAST_FRAME_MS = 200, 2500


def _raster(painter: QPainter, top: float, track: Track, title: str, round: int) -> None:
    game = track.game
    write(painter, QRectF(20, top, WIDTH - 40, 24), title, shrink=True)
    raster = QRectF(110, top + 26, WIDTH - 130, RASTER - 32)
    paint_raster(painter, raster, track.timeline, (0, game.rounds), round, bands=False)
    height = raster.height() / game.players
    for seat in range(game.players if height > 16 else 0):
        name = QRectF(10, raster.top() + seat * height, 90, height)
        write(painter, name, game.player_name(seat), "muted", RIGHT)


def _frame(tracks: Sequence[Track], round: int, font: QFont) -> Image.Image:
    size, two = (WIDTH, SCENES + RASTER * len(tracks) + KEY), len(tracks) > 1
    image = QImage(*size, QImage.Format.Format_RGB888)
    image.fill(theme.colour("card"))
    with QPainter(image) as painter:
        painter.setFont(font)
        place = f"Round {round:,} of {tracks[0].game.rounds:,}"
        write(painter, QRectF(20, 10, WIDTH - 40, 24), place, "muted", RIGHT)
        for number, track in enumerate(tracks):
            title = f"{LETTERS[number]}. " * two + track.title
            _raster(painter, SCENES + number * RASTER, track, title, round)
        players = max(track.game.players for track in tracks)
        for number, pattern in enumerate(pattern_names(players)[: min(players, 5)]):
            key = QRectF(110 + number * 130, size[1] - KEY + 8, 16, 16)
            painter.fillRect(key, theme.colour(pattern_colour(pattern), 0.3))
            write(painter, key.adjusted(22, 0, 112, 0), label(pattern), "muted")
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for number, track in enumerate(tracks):
            left = 20 + number * 400 if two else 220
            name = f"Game {LETTERS[number]}" * two
            paint_scene(painter, QRectF(left, 38, 360, 280), track, round, name=name)
    return Image.frombytes("RGB", size, bytes(image.constBits()))


def save_gif(tracks: Sequence[Track], path: Path, font: QFont, progress: Progress) -> None:
    """A long game skips rounds evenly, to stay within MAX_FRAMES."""
    length = min(track.game.rounds for track in tracks)
    rounds = np.linspace(1, length, min(length, MAX_FRAMES), dtype=int)
    font = QFont(font.family(), 12)

    def frames() -> Iterator[Image.Image]:
        for done, round in enumerate(rounds.tolist()):
            progress(done, len(rounds))
            yield _frame(tracks, round, font).quantize(method=Image.Quantize.MAXCOVERAGE, colors=96)

    pictures = frames()
    durations = [FRAME_MS] * (len(rounds) - 1) + [LAST_FRAME_MS]
    # Pillow would leave its own file open when the export is cancelled.
    with replacing(path) as draft, draft.open("wb") as file:
        next(pictures).save(
            file, "GIF", save_all=True, append_images=pictures, duration=durations, loop=0
        )
