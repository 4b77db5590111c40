"""Recomputes the thesis's tables, figures and claims. See docs/replication.md."""

from vod_engine.replication.evidence import GRID_GAMES
from vod_engine.replication.report import FILES, Replication, replicate

__all__ = ["FILES", "GRID_GAMES", "Replication", "replicate"]
