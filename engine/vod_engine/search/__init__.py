"""Searches a model's parameters for the best match to human games. See docs/fitting.md."""

from vod_engine.search.fitter import Fitted, Update, fit
from vod_engine.search.options import OPTIONS, FitOptions
from vod_engine.search.ranges import Range
from vod_engine.search.ranking import Leaderboard, leaderboard
from vod_engine.search.validation import Validation

__all__ = [
    "OPTIONS",
    "FitOptions",
    "Fitted",
    "Leaderboard",
    "Range",
    "Update",
    "Validation",
    "fit",
    "leaderboard",
]
