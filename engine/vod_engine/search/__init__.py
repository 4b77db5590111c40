"""Searches a model's parameters for the best match to human games. See docs/fitting.md."""

from vod_engine.search.fitter import Fitted, fit
from vod_engine.search.intervals import Interval
from vod_engine.search.job import Update
from vod_engine.search.options import OPTIONS, FitOptions
from vod_engine.search.ranking import Leaderboard, leaderboard
from vod_engine.search.recovery import Recovery, recover
from vod_engine.search.roster import with_people
from vod_engine.search.validation import Validation

__all__ = [
    "OPTIONS",
    "FitOptions",
    "Fitted",
    "Interval",
    "Leaderboard",
    "Recovery",
    "Update",
    "Validation",
    "fit",
    "leaderboard",
    "recover",
    "with_people",
]
