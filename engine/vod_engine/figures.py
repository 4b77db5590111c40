"""Figures fit for a paper, drawn with matplotlib."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.files import replacing
from vod_engine.comparison.palette import EXPERIMENT_COLOUR, STRONG, pattern_colour
from vod_engine.comparison.panels import Panel, legend_entries, study_panels
from vod_engine.games.game import MISSING, VOLUNTEER, Game, costs_text
from vod_engine.games.measures import band_names, convergence_bands
from vod_engine.rules.patterns import label
from vod_engine.simulation.runs import Results

__all__ = ["game_figure", "lni_figure", "save_figure"]

FORMATS = ("png", "svg", "pdf")
PAGE_WIDTH = 7.0
INK = "#1F2328"
# Past this many rounds, marks are finer than any printer and are drawn as shades.
MAX_MARKED_ROUNDS = 2000
STYLE = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 300,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "text.parse_math": False,  # a name with $ in it is text
}
_drawing = threading.RLock()


@contextmanager
def paper_style() -> Iterator[None]:
    """Build figures inside this. Matplotlib's settings are global, hence the lock."""
    with _drawing, mpl.rc_context(STYLE):  # type: ignore[arg-type]
        yield


def save_figure(figure: Figure, path: Path | str) -> None:
    """Write `figure` to `path`, whose ending chooses PNG, SVG or PDF."""
    path = Path(path)
    if path.suffix.lower().removeprefix(".") not in FORMATS:
        raise InputError(f"Cannot draw {path.name}. End its name in .png, .svg or .pdf.")
    with paper_style(), replacing(path) as draft:
        figure.savefig(draft)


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
    for seat, column in enumerate(game.actions.T):
        _band(raster, column == VOLUNTEER, seat, 0.6, STRONG if seat == game.strong else INK)
        _band(raster, column == MISSING, seat, 0.12, pattern_colour("other"))
    seats = [
        game.player_name(s) + (" (strong)" if s == game.strong else "") for s in range(players)
    ]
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


def lni_figure(runs: Sequence[Results], titles: Sequence[str]) -> Figure:
    """The thesis's Figure 6.1: each run beside the humans, with 95% intervals.

    Args:
        runs: Results of `run`. The sets of games in the first one's study are drawn too.
        titles: What the legend calls each run.
    """
    return panels_figure(study_panels(runs[0].study, runs, titles))


def panels_figure(panels: Sequence[Panel]) -> Figure:
    wide = max(len(panel.patterns) for panel in panels) > 5
    columns = min(len(panels), 1 if wide else 2 if len(panels) == 4 else 3)
    rows, entries = -(-len(panels) // columns), legend_entries(panels)
    with paper_style():
        figure = Figure((PAGE_WIDTH if columns > 1 or wide else 3.5, 2.2 * rows + 0.4))
        grid = figure.subplots(rows, columns, sharey=True, squeeze=False)
        for axes, panel in zip_longest(grid.flat, panels):
            _draw_panel(axes, panel) if panel else axes.set_visible(False)
        for axes in grid[:, 0]:
            axes.set_ylabel("LNI (% of rounds)")
        keys = [
            Patch(color=INK if colour == EXPERIMENT_COLOUR else colour) for _, colour in entries
        ]
        across = min(len(keys), 3 if columns > 1 or wide else 1)
        figure.legend(keys, [name for name, _ in entries], loc="outside lower center", ncols=across)
    return figure


def _draw_panel(axes: Axes, panel: Panel) -> None:
    places, width = np.arange(len(panel.patterns)), 0.8 / max(len(panel.series), 2)
    for number, bars in enumerate(panel.series):
        x, human = (
            places + (number - (len(panel.series) - 1) / 2) * width,
            bars.colour == EXPERIMENT_COLOUR,
        )
        axes.bar(x, bars.values, width, color=INK if human else bars.colour)
        _whiskers(axes, x, bars.interval, "#8A9099" if human else INK)
    axes.set_xticks(places, [label(name).replace(" ", "\n", 1) for name in panel.patterns])
    axes.tick_params(axis="x", length=0, labelsize=7)
    costs = costs_text(panel.costs)
    axes.set(ylim=(0, 100), title=panel.title + f"\ncosts {costs}" * bool(costs))
    axes.grid(axis="y", color="#E6E8EB", linewidth=0.5)


def _whiskers(axes: Axes, x: Array, interval: Array, colour: str) -> None:
    low, high = interval
    axes.errorbar(
        x, (low + high) / 2, (high - low) / 2, fmt="none", ecolor=colour, lw=0.7, capsize=1.5
    )
