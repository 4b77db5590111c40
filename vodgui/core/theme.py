"""Colours, text size and icons. Light and dark follow the system unless the user chooses."""

from functools import cache, lru_cache
from string import Template

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QImage, QPalette, QPixmap, QScreen
from PySide6.QtWidgets import QApplication

from vod_resources import FOLDER

ICONS = FOLDER / "icons"
LIGHT = {
    "window": "#F2F4F7", "card": "#FFFFFF", "border": "#DADFE5", "grid": "#ECEFF3",
    "ink": "#1F2328", "muted": "#5C6470", "faint": "#B3BAC4", "accent": "#2A5BD7",
    "on_accent": "#FFFFFF", "wash": "#E6EDFD", "problem": "#B3261E", "problem_wash": "#FCE9E7",
}  # fmt: skip
DARK = {
    "window": "#15171B", "card": "#202329", "border": "#383D46", "grid": "#2B2F36",
    "ink": "#E8EAED", "muted": "#A3AAB5", "faint": "#5E6570", "accent": "#86A9FF",
    "on_accent": "#10192E", "wash": "#2A3550", "problem": "#FFB4AB", "problem_wash": "#4A2423",
}  # fmt: skip
SCHEMES = {
    "system": Qt.ColorScheme.Unknown,
    "light": Qt.ColorScheme.Light,
    "dark": Qt.ColorScheme.Dark,
}
# Presented text looks as usual text would on a screen of this size.
PRESENTED = QSize(840, 560)
USUAL, SMALLEST = QSize(1140, 700), 0.8
Role = QPalette.ColorRole
ROLES = {
    "window": (Role.Window, Role.AlternateBase),
    "card": (Role.Base, Role.Button),
    "ink": (Role.WindowText, Role.Text, Role.ButtonText),
    "muted": (Role.PlaceholderText,),
    "accent": (Role.Highlight, Role.Link, Role.Accent),
    "on_accent": (Role.HighlightedText,),
}


def room_of(screen: QScreen) -> QSize:
    return screen.size()


def text_scale(screen: QScreen, *, presenting: bool = False) -> float:
    """Presented text grows with the screen. Usual text shrinks a little on a small one."""
    room = room_of(screen)
    usual, filling = (
        min(room.height() / size.height(), room.width() / size.width())
        for size in (USUAL, PRESENTED)
    )
    usual = min(max(usual, SMALLEST), 1)
    return max(filling, usual * 1.15) if presenting else usual


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self.choice = "system"
        self.scale = 1.0
        self._base: QFont | None = None

    def apply(self, choice: str | None = None, scale: float | None = None) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        if self._base is None:
            app.setStyle("Fusion")
            self._base = app.font()
            self._base.setPointSizeF(max(self._base.pointSizeF(), 9.5))
            app.styleHints().colorSchemeChanged.connect(lambda: self.apply())
        self.choice, self.scale = choice or self.choice, scale or self.scale
        # So that the title bar and the system's own dialogs match a choice made here.
        if choice:
            app.styleHints().setColorScheme(SCHEMES[choice])
        system_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.choice == "dark" or (self.choice == "system" and system_dark)
        self.colours = DARK if dark else LIGHT
        palette = QPalette(self.colour("card"), self.colour("window"))
        for name, roles in ROLES.items():
            for role in roles:
                palette.setColor(role, self.colour(name))
        app.setPalette(palette)
        font = QFont(self._base)
        font.setPointSizeF(font.pointSizeF() * self.scale)
        app.setFont(font)
        sheet = Template((FOLDER / "style.qss").read_text("utf-8"))
        extras = {"title": round(font.pointSizeF() * 1.35), "icons": ICONS.as_posix()}
        extras["display"] = round(font.pointSizeF() * 1.9)
        extras["shade"] = "dark" if dark else "light"
        app.setStyleSheet(sheet.substitute(self.colours | extras))
        self.changed.emit()

    def flip(self) -> None:
        """To the other look, which is left to the system if the system has it."""
        was = self.colours
        self.apply("system")
        if self.colours is was:
            self.apply("light" if was is DARK else "dark")

    def colour(self, name: str, alpha: float = 1) -> QColor:
        """A theme colour by name, or any "#rrggbb"."""
        return _colour(name, alpha, self.colours is DARK)

    def icon(self, name: str, colour: str = "ink") -> QIcon:
        return _icon(name, self.colours[colour])


@lru_cache(maxsize=512)
def _colour(name: str, alpha: float, dark: bool) -> QColor:
    colour = QColor((DARK if dark else LIGHT).get(name, name))
    if dark and name.startswith("#") and colour.lightnessF() < 0.45:
        colour = colour.lighter(130)
    colour.setAlphaF(alpha)
    return colour


@cache
def _icon(name: str, colour: str) -> QIcon:
    drawing = (ICONS / f"{name}.svg").read_text("utf-8").replace("currentColor", colour)
    sized = drawing.replace("<svg ", '<svg width="96" height="96" ')
    return QIcon(QPixmap.fromImage(QImage.fromData(sized.encode())))


theme = Theme()
