"""The look that all figures share, and their files."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

from vod_engine.base.errors import InputError
from vod_engine.base.files import replacing
from vod_engine.figures.fonts import add_missing_fonts

FORMATS = ("png", "svg", "pdf")
PAGE_WIDTH = 7.0
INK = "#1F2328"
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
        if add_missing_fonts(figure):
            # Only TrueType outlines can be embedded as type 42, and those fonts may have others.
            mpl.rcParams["pdf.fonttype"] = 3
        figure.savefig(draft)
