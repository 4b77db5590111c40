"""Paints who volunteered, with the patterns shaded and the convergence bands below."""

import math
from collections.abc import Collection, Mapping

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from vod_engine.base.arrays import Array
from vod_engine.comparison.palette import STRONG, pattern_colour
from vod_engine.games.measures import band_names
from vod_engine.games.timeline import Timeline
from vodgui.core.theme import theme
from vodgui.widgets.dilemma import DARK, LIGHT

BAND_HEIGHT = 0.62
GAP = 0.25
SHADE = 0.3
# Narrower than this, in pixels a round, marks have no room for a gap between them.
SEPARATE_MARKS = 3.5


def band_rows(players: int) -> list[float]:
    """The middle of each band, in units of a player's row."""
    return [players + GAP + (band + 0.5) * BAND_HEIGHT for band in range(players + 2)]


def full_height(players: int) -> float:
    return players + GAP + (players + 2) * BAND_HEIGHT


def _shade(painter: QPainter, box: QRectF, share: Array, colour: QColor) -> None:
    """Equal steps across `box`, each as opaque as its share."""
    if share.any():
        pixels = (share * colour.alpha()).astype(np.uint32) << 24 | (colour.rgb() & 0xFFFFFF)
        painter.drawImage(box, QImage(pixels.data, len(pixels), 1, QImage.Format.Format_ARGB32))


def _edges(box: QRectF, view: tuple[float, float], until: int) -> Array:
    """Many rounds to a pixel are averaged, so the cost follows the pixels and not the rounds."""
    left, right = view
    step = max(math.ceil((right - left) / box.width()), 1)
    first, last = max(int(left // step) * step, 0), min(math.ceil(right), until)
    return np.arange(first, last + step, step) if last > first else np.arange(0)


def paint_light(
    painter: QPainter,
    box: QRectF,
    layers: Mapping[str, Array],
    view: tuple[float, float],
    until: int,
) -> None:
    """A dark strip, and over it each colour where its running total of rounds grows."""
    until, scale = min(until, len(layers[LIGHT]) - 1), box.width() / (view[1] - view[0])
    if len(edges := _edges(box, view, until)):
        edges = edges.clip(max=until)
        left, width = box.left() + (edges[0] - view[0]) * scale, (edges[-1] - edges[0]) * scale
        strip = QRectF(left, box.top(), width, box.height())
        painter.fillRect(strip, QColor(DARK))
        for colour, totals in layers.items():
            _shade(painter, strip, np.diff(totals[edges]) / np.diff(edges), theme.colour(colour))


def paint_raster(
    painter: QPainter,
    box: QRectF,
    timeline: Timeline,
    view: tuple[float, float],
    until: int,
    *,
    bands: bool = True,
    shaded: Collection[str] | None = None,
) -> None:
    """`view` is the stretch of rounds across the box, where round r covers r − 1 to r.

    `shaded` names the patterns to colour, if not all.
    """
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    game, (left, right) = timeline.game, view
    unit = box.height() / (full_height(game.players) if bands else game.players)
    scale = box.width() / (right - left)

    def stretch(start: float, stop: float, middle: float, height: float) -> QRectF:
        top = box.top() + (middle - height / 2) * unit
        return QRectF(
            box.left() + (start - left) * scale, top, (stop - start) * scale, height * unit
        )

    for seat in range(game.players):
        painter.fillRect(stretch(left, right, seat + 0.5, 1 / unit), theme.colour("grid"))
    if not len(edges := _edges(box, view, min(until, game.rounds))):
        return
    first, step = int(edges[0]), int(edges[1] - edges[0])
    shares = np.diff(timeline.totals(edges, until), axis=1) / step
    end = float(edges[-1])
    rows = zip(
        band_names(game.players), shares[timeline.bands], band_rows(game.players), strict=True
    )
    for number, (name, share, middle) in enumerate(rows):
        if number < game.players and (shaded is None or name in shaded):
            behind = stretch(first, end, game.players / 2, game.players)
            _shade(painter, behind, share, theme.colour(pattern_colour(name), SHADE))
        if bands:
            band = stretch(first, end, middle, BAND_HEIGHT * 0.62)
            _shade(painter, band, share, theme.colour(pattern_colour(name)))
    for seat, (did, missing) in enumerate(
        zip(shares[timeline.volunteers], shares[timeline.missing], strict=True)
    ):
        steady = game.strong_by_round is None
        colour = theme.colour(STRONG if steady and seat == game.strong else "ink")
        marks = stretch(first, end, seat + 0.5, 0.56)
        if scale >= SEPARATE_MARKS:
            gap = max(1, scale * 0.18)
            for place in np.flatnonzero(did).tolist():
                x = marks.left() + place * scale + gap / 2
                if not steady:
                    colour = theme.colour(
                        STRONG if seat == game.strong_in(first + place) else "ink"
                    )
                painter.fillRect(
                    QRectF(round(x), marks.top(), round(scale - gap), marks.height()), colour
                )
        else:
            _shade(painter, marks, did, colour)
        _shade(painter, stretch(first, end, seat + 0.5, 0.14), missing, theme.colour("problem"))
