"""Every command once, with its menu, keys and icon. The menus and the help are made from this."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QMainWindow,
    QMenu,
    QTabBar,
    QToolButton,
    QWidget,
)

from vodgui.theme import theme


class Command(NamedTuple):
    name: str
    text: str
    keys: str
    """Alternatives, separated by spaces."""
    icon: str = ""


MENUS: dict[str, list[Command | None]] = {
    "&File": [
        Command("new", "New study", "Ctrl+N"),
        Command("open", "Open study…", "Ctrl+O"),
        Command("save", "Save study", "Ctrl+S"),
        Command("save_as", "Save study as…", "Ctrl+Shift+S"),
        None,
        Command("import", "Import games…", "Ctrl+I"),
        Command("paste_games", "Paste games", "Ctrl+V"),
        None,
        Command("quit", "Quit", "Ctrl+Q"),
    ],
    "&Edit": [
        Command("undo", "Undo", "Ctrl+Z"),
        Command("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y"),
        None,
        Command("copy_picture", "Copy picture", "Ctrl+Shift+C"),
    ],
    "&Game": [
        Command("play", "Play or pause", "Space"),
        Command("forward", "Step forward", "Right", "forward"),
        Command("back", "Step back", "Left", "back"),
        Command("page_down", "Clicker: next round, or on with the lesson", "PgDown"),
        Command("page_up", "Clicker: previous round, or back in the lesson", "PgUp"),
        Command("later", "Next start or break of a pattern", "Ctrl+Right", "later"),
        Command("earlier", "Previous start or break of a pattern", "Ctrl+Left", "earlier"),
        Command("end", "Run to the end", "End", "end"),
        Command("reset", "Reset", "Home", "start"),
        Command("faster", "Faster", "]"),
        Command("slower", "Slower", "["),
        None,
        Command("new_seed", "New seed", "Ctrl+R"),
        Command("take_seat", "Take a seat…", "Ctrl+T"),
        Command("other_track", "Follow the other game", "Ctrl+B"),
    ],
    "&Research": [
        Command("pin", "Pin this setting", "Ctrl+P"),
        Command("fit", "Fit this model…", "Ctrl+F"),
        Command("sweep", "Start the sweep", "Ctrl+Return"),
        Command("replicate", "Replicate the thesis…", "Ctrl+Shift+R"),
    ],
    "E&xport": [
        Command("export_figure", "Figure (PNG, SVG, PDF)…", "Ctrl+E"),
        Command("export_gif", "Animated GIF…", "Ctrl+G"),
        None,
        Command("export_table", "LNI table as shown (CSV)…", "Ctrl+Shift+T"),
        Command("export_rounds", "Rounds (CSV)…", "Ctrl+Shift+D"),
        Command("export_games", "Games (CSV)…", "Ctrl+Shift+G"),
        Command("export_lni", "LNI (CSV)…", "Ctrl+Shift+L"),
        Command("export_fit", "Fit (CSV)…", "Ctrl+Shift+F"),
    ],
    "&View": [
        Command("view_Play", "Play", "Ctrl+1"),
        Command("view_Compare", "Compare", "Ctrl+2"),
        Command("view_Sweep", "Sweep", "Ctrl+3"),
        Command("view_Data", "Data", "Ctrl+4"),
        Command("view_Lessons", "Lessons", "Ctrl+5"),
        Command("next_detail", "Next detail tab", "Ctrl+D"),
        None,
        Command("zoom_in", "Zoom in on the raster", "Ctrl++ Ctrl+="),
        Command("zoom_out", "Zoom out", "Ctrl+-"),
        Command("zoom_all", "Show all rounds", "Ctrl+0"),
        None,
        Command("present", "Present", "F5 F11"),
        Command("leave_presentation", "Stop presenting", "Esc"),
        Command("theme", "Light, dark or as the system", "Ctrl+L"),
    ],
    "&Help": [
        Command("manual", "Manual", "F1"),
        Command("keys", "Keyboard shortcuts", "Ctrl+/"),
        Command("about", "About VOD Lab", "Shift+F1"),
    ],
}
Key = Qt.Key
CONTROL_KEYS = (Key.Key_Space, Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_End)
CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QTabBar)


def keys_of(command: Command) -> list[QKeySequence]:
    return [QKeySequence(keys) for keys in command.keys.split()]


def keys_text(command: Command) -> str:
    native = QKeySequence.SequenceFormat.NativeText
    return " or ".join(keys.toString(native) for keys in keys_of(command))


class Commands(QObject):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self.icons: dict[str, str] = {}
        for title, commands in MENUS.items():
            menu = self.menus[title.replace("&", "")] = window.menuBar().addMenu(title)
            for command in commands:
                if command is None:
                    menu.addSeparator()
                    continue
                action = self.actions[command.name] = QAction(command.text, window)
                action.setShortcuts(keys_of(command))
                action.setToolTip(f"{command.text} ({keys_text(command)})")
                action.setIconVisibleInMenu(False)
                menu.addAction(action)
                window.addAction(action)  # keeps its keys working while the menus are hidden
                if command.icon:
                    self.icons[command.name] = command.icon
        self._restyle()
        theme.changed.connect(self._restyle)

    def __getitem__(self, name: str) -> QAction:
        return self.actions[name]

    def _restyle(self) -> None:
        for name, icon in self.icons.items():
            self.actions[name].setIcon(theme.icon(icon))

    def tool_button(self, name: str) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setDefaultAction(self.actions[name])
        button.setAccessibleName(self.actions[name].text())
        return button

    def follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if isinstance(new, CONTROLS):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A focused control keeps the keys that work it, which would otherwise drive the game."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
            if plain and event.key() in CONTROL_KEYS:
                event.accept()
                return True
        return False
