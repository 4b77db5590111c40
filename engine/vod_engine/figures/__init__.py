"""Figures fit for a paper, drawn with matplotlib."""

from vod_engine.figures.bars import lni_figure
from vod_engine.figures.games import game_figure
from vod_engine.figures.paper import INK as INK
from vod_engine.figures.paper import PAGE_WIDTH as PAGE_WIDTH
from vod_engine.figures.paper import paper_style as paper_style
from vod_engine.figures.paper import save_figure

__all__ = ["game_figure", "lni_figure", "save_figure"]
