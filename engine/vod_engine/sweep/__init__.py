"""Scores every setting of a grid. See docs/sweeps.md.

`vod_engine.sweep.figures` draws the results, and is kept apart because it loads matplotlib.
"""

from vod_engine.sweep.axes import axes_grid, parse_axis
from vod_engine.sweep.folder import check_folder, open_sweep, unfinished_seed
from vod_engine.sweep.grid import Grid
from vod_engine.sweep.leaders import Leader
from vod_engine.sweep.listed import read_grid
from vod_engine.sweep.results import Filter, Summary, Sweep
from vod_engine.sweep.running import Estimate, estimate_sweep, run_sweep
from vod_engine.sweep.sources import study_grid
from vod_engine.sweep.thesis import thesis_grid
from vod_engine.sweep.varying import sweepable

__all__ = [
    "Estimate",
    "Filter",
    "Grid",
    "Leader",
    "Summary",
    "Sweep",
    "axes_grid",
    "check_folder",
    "estimate_sweep",
    "open_sweep",
    "parse_axis",
    "read_grid",
    "run_sweep",
    "study_grid",
    "sweepable",
    "thesis_grid",
    "unfinished_seed",
]
