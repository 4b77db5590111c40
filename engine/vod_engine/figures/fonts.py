"""Finds the system's fonts for letters that matplotlib's own font lacks, such as Chinese."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

# In a font's file name: what is unlike the text around it, and what draws only boxes.
UNLIKE = ("bold", "italic", "oblique", "light", "thin", "black", "serif", "mono")
PLACEHOLDER = "lastresort"


def add_missing_fonts(figure: Figure) -> bool:
    """Let each text fall back on fonts that have its letters. Returns whether any needed to."""
    texts = figure.findobj(Text)
    families = _families_for(frozenset("".join(text.get_text() for text in texts)))
    for text in texts if families else ():
        text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *families])))
    return bool(families)


def _lacking(font: FT2Font, letters: frozenset[str]) -> frozenset[str]:
    return frozenset(each for each in letters if not font.get_char_index(ord(each)))


@cache
def _families_for(letters: frozenset[str]) -> tuple[str, ...]:
    usual = FT2Font(font_manager.findfont(font_manager.FontProperties()))
    missing, families = frozenset(c for c in _lacking(usual, letters) if c.isprintable()), []
    # Asked of the system, since matplotlib's list misses fonts installed after its first use.
    files = (
        {Path(path).name.lower(): path for path in font_manager.findSystemFonts()}
        if missing
        else {}
    )
    for name in sorted(files, key=lambda name: (sum(word in name for word in UNLIKE), name)):
        with suppress(OSError, RuntimeError, NotImplementedError):  # damaged, or only bitmaps
            font = FT2Font(files[name])
            if PLACEHOLDER not in name and (left := _lacking(font, missing)) != missing:
                font_manager.fontManager.addfont(files[name])
                families.append(font.family_name)
                missing = left
        if not missing:
            break
    return tuple(families)
