"""Single games, with their patterns."""

from collections.abc import Sequence

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from vod_engine.base.arrays import Array
from vod_engine.comparison.palette import STRONG, pattern_colour
from vod_engine.figures.paper import INK, PAGE_WIDTH, paper_style
from vod_engine.games.game import MISSING, VOLUNTEER, Game
from vod_engine.games.measures import band_names, convergence_bands
from vod_engine.rules.patterns import label

# Past this many rounds, marks are finer than any printer and are drawn as shades.
MAX_MARKED_ROUNDS = 2000


def _band(
    axes: Axes, flags: Array, middle: float, height: float, colour: str, alpha: float = 1
) -> None:
    """Fill the flagged rounds of one row."""
    if len(flags) > MAX_MARKED_ROUNDS:
        starts = np.arange(MAX_MARKED_ROUNDS) * len(flags) // MAX_MARKED_ROUNDS
        image = np.tile(mpl.colors.to_rgba(colour), (1, len(starts), 1))
        image[0, :, 3] = alpha * np.add.reduceat(flags, starts) / np.diff(starts, append=len(flags))
        extent = (0.5, len(flags) + 0.5, middle + height / 2, middle - height / 2)
        axes.imshow(image, extent=extent, aspect="auto", interpolation="nearest")
        return
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    spans = [(first + 0.5, last - first) for first, last in edges]
    axes.broken_barh(spans, (middle - height / 2, height), color=colour, alpha=alpha, linewidth=0)


def _draw_game(raster: Axes, below: Axes, game: Game) -> None:
    bands, names, players = convergence_bands(game.actions), band_names(game.players), game.players
    for row, (name, flags) in enumerate(zip(names, bands, strict=True)):
        _band(below, flags, row, 0.7, pattern_colour(name))
        if row < players:
            _band(raster, flags, (players - 1) / 2, players, pattern_colour(name), 0.28)
    strong = game.strong_seats
    for seat, column in enumerate(game.actions.T):
        for colour, rounds in ((STRONG, strong == seat), (INK, strong != seat)):
            if rounds.any():
                _band(raster, (column == VOLUNTEER) & rounds, seat, 0.6, colour)
        _band(raster, column == MISSING, seat, 0.12, pattern_colour("other"))
    marks = {
        seat: " (strong)" if own.all() else " (at times strong)"
        for seat in range(players)
        if (own := strong == seat).any()
    }
    seats = [game.player_name(seat) + marks.get(seat, "") for seat in range(players)]
    for axes, rows in ((raster, seats), (below, [label(name) for name in names])):
        axes.set(ylim=(len(rows) - 0.5, -0.5), xlim=(0.5, max(game.rounds, 1) + 0.5))
        axes.set_yticks(range(len(rows)), rows)
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 2.5, 5, 10]))
    raster.tick_params(axis="x", length=0, labelbottom=False)


def game_figure(games: Sequence[Game], titles: Sequence[str]) -> Figure:
    """Who volunteered, with the patterns shaded, above the convergence bands.

    Args:
        games: They are drawn one below the other.
        titles: A heading for each.
    """
    heights = [h for game in games for h in (0.24 * game.players, 0.16 * (game.players + 2))]
    with paper_style():
        figure = Figure((PAGE_WIDTH, sum(heights) + 0.55 * len(games) + 0.2))
        axes = figure.subplots(len(heights), height_ratios=heights)
        for game, title, raster, below in zip(games, titles, axes[::2], axes[1::2], strict=True):
            _draw_game(raster, below, game)
            raster.set_title(title)
        axes[-1].set_xlabel("Round")
    return figure
