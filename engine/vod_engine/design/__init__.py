"""Contrasts between conditions or sets of games, and their power. See docs/research.md."""

from vod_engine.design.contrasts import Contrast, contrast
from vod_engine.design.curves import Curve, Power, power

__all__ = ["Contrast", "Curve", "Power", "contrast", "power"]
