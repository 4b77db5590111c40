"""A game as an animated GIF: the scene above the growing raster."""

from collections.abc import Iterator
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
from vodgui.views.play.session import Track
from vodgui.widgets.plot import RIGHT, write
from vodgui.widgets.raster import paint_raster

WIDTH, HEIGHT = 800, 510
MAX_FRAMES = 300
FRAME_MS, LAST_FRAME_MS = 200, 2500


def _frame(track: Track, round: int, font: QFont) -> Image.Image:
    image, game = QImage(WIDTH, HEIGHT, QImage.Format.Format_RGB888), track.game
    image.fill(theme.colour("card"))
    with QPainter(image) as painter:
        painter.setFont(font)
        write(painter, QRectF(20, 10, WIDTH - 240, 24), track.title, "muted")
        write(
            painter,
            QRectF(20, 10, WIDTH - 40, 24),
            f"Round {round:,} of {game.rounds:,}",
            "muted",
            RIGHT,
        )
        raster = QRectF(110, 340, WIDTH - 130, 124)
        paint_raster(painter, raster, track.timeline, (0, game.rounds), round, bands=False)
        height = raster.height() / game.players
        for seat in range(game.players if height > 16 else 0):
            name = QRectF(10, raster.top() + seat * height, 90, height)
            write(painter, name, game.player_name(seat), "muted", RIGHT)
        for place, pattern in enumerate(pattern_names(game.players)[: min(game.players, 5)]):
            key = QRectF(raster.left() + place * 130, raster.bottom() + 14, 16, 16)
            painter.fillRect(key, theme.colour(pattern_colour(pattern), 0.3))
            write(painter, key.adjusted(22, 0, 112, 0), label(pattern), "muted")
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_scene(painter, QRectF(180, 44, WIDTH - 360, 280), track, round)
    return Image.frombytes("RGB", (WIDTH, HEIGHT), bytes(image.constBits()))


def save_gif(track: Track, path: Path, font: QFont, progress: Progress) -> None:
    """A long game skips rounds evenly, to stay within MAX_FRAMES."""
    rounds = np.linspace(1, track.game.rounds, min(track.game.rounds, MAX_FRAMES), dtype=int)
    font = QFont(font.family(), 12)

    def frames() -> Iterator[Image.Image]:
        for done, round in enumerate(rounds.tolist()):
            progress(done, len(rounds))
            yield _frame(track, round, font).quantize(method=Image.Quantize.MAXCOVERAGE, colors=96)

    pictures = frames()
    durations = [FRAME_MS] * (len(rounds) - 1) + [LAST_FRAME_MS]
    # Pillow would leave its own file open when the export is cancelled.
    with replacing(path) as draft, draft.open("wb") as file:
        next(pictures).save(
            file, "GIF", save_all=True, append_images=pictures, duration=durations, loop=0
        )
