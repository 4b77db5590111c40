"""Every command once, with its menu, keys and icon. The menus and the help are made from this."""

from enum import Enum, unique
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

from vodgui.core.theme import theme


class Label(NamedTuple):
    text: str
    keys: str
    """Alternatives, separated by spaces."""
    icon: str = ""


@unique
class Command(Enum):
    NEW = Label("New study", "Ctrl+N")
    OPEN = Label("Open a study or a lesson…", "Ctrl+O")
    SAVE = Label("Save study", "Ctrl+S")
    SAVE_AS = Label("Save study as…", "Ctrl+Shift+S")
    IMPORT = Label("Import games…", "Ctrl+I")
    PASTE_GAMES = Label("Paste games", "Ctrl+V")
    QUIT = Label("Quit", "Ctrl+Q")
    UNDO = Label("Undo", "Ctrl+Z")
    REDO = Label("Redo", "Ctrl+Shift+Z Ctrl+Y")
    COPY_PICTURE = Label("Copy picture", "Ctrl+Shift+C")
    PLAY = Label("Play or pause", "Space")
    FORWARD = Label("Step forward", "Right", "forward")
    BACK = Label("Step back", "Left", "back")
    PAGE_DOWN = Label("Clicker: next round, or on with the lesson", "PgDown")
    PAGE_UP = Label("Clicker: previous round, or back in the lesson", "PgUp")
    LATER = Label("Next start or break of a pattern", "Ctrl+Right", "later")
    EARLIER = Label("Previous start or break of a pattern", "Ctrl+Left", "earlier")
    END = Label("Run to the end", "End", "end")
    RESET = Label("Reset", "Home", "start")
    FASTER = Label("Faster", "]")
    SLOWER = Label("Slower", "[")
    NEW_SEED = Label("New seed", "Ctrl+R")
    WATCH = Label("Watch the learners from the start", "Ctrl+Home")
    TAKE_SEAT = Label("Play it yourself…", "Ctrl+T")
    OTHER_TRACK = Label("Follow the other game", "Ctrl+B")
    OPEN_CLASS = Label("Open the class, or start it", "Ctrl+K")
    PAUSE_CLASS = Label("Pause or resume the class", "Ctrl+Shift+K")
    REVEAL = Label("Reveal or cover the wall", "Ctrl+U")
    JOIN_CODE = Label("Show or hide the join code", "Ctrl+J")
    END_CLASS = Label("End the games, or close the class", "Ctrl+Shift+E")
    REACH_CLASS = Label("Steer a class on a server…", "Ctrl+Shift+J")
    PAPER = Label("Play on paper…", "Ctrl+Shift+P")
    TRANSLATE = Label("Translate the phones' page", "Ctrl+Shift+A")
    ADD_STEP = Label("Add this game as a step", "Ctrl+Shift+B")
    NEW_LESSON = Label("Write a new lesson", "Ctrl+Shift+W")
    EDIT_LESSON = Label("Edit or preview this lesson", "F2")
    HAND_OUT = Label("Save this lesson to hand out…", "Ctrl+Shift+H")
    HAND_IN = Label("Save my answers and games…", "Ctrl+Shift+M")
    PIN = Label("Pin this setting", "Ctrl+P")
    FIT = Label("Fit this model…", "Ctrl+F")
    SWEEP = Label("Start the sweep", "Ctrl+Return")
    REPLICATE = Label("Replicate the thesis…", "Ctrl+Shift+R")
    NEW_LEARNER = Label("New learner", "Ctrl+Shift+N")
    LEARNERS_FOLDER = Label("Open the learners folder", "Ctrl+Shift+O")
    EXPORT_FIGURE = Label("Figure (PNG, SVG, PDF)…", "Ctrl+E")
    EXPORT_GIF = Label("Animated GIF…", "Ctrl+G")
    EXPORT_TABLE = Label("Table as shown…", "Ctrl+Shift+T")
    EXPORT_ROUNDS = Label("Rounds or decisions…", "Ctrl+Shift+D")
    EXPORT_GAMES = Label("Games…", "Ctrl+Shift+G")
    EXPORT_LNI = Label("LNI…", "Ctrl+Shift+L")
    EXPORT_FIT = Label("Fit…", "Ctrl+Shift+F")
    VIEW_START = Label("Start page", "Alt+Home")
    VIEW_PLAY = Label("Play", "Ctrl+1")
    VIEW_COMPARE = Label("Compare", "Ctrl+2")
    VIEW_SWEEP = Label("Sweep", "Ctrl+3")
    VIEW_DATA = Label("Data", "Ctrl+4")
    VIEW_LESSONS = Label("Lessons", "Ctrl+5")
    VIEW_CLASS = Label("Class", "Ctrl+6")
    NEXT_DETAIL = Label("Next detail tab", "Ctrl+D")
    ZOOM_IN = Label("Zoom in on the raster", "Ctrl++ Ctrl+=")
    ZOOM_OUT = Label("Zoom out", "Ctrl+-")
    ZOOM_ALL = Label("Show all rounds", "Ctrl+0")
    PRESENT = Label("Present", "F5 F11")
    LEAVE_PRESENTATION = Label("Stop presenting", "Esc")
    THEME = Label("Switch between light and dark", "Ctrl+L")
    MANUAL = Label("Manual", "F1")
    KEYS = Label("Keyboard shortcuts", "Ctrl+/")
    ABOUT = Label("About VOD Lab", "Shift+F1")

    @property
    def text(self) -> str:
        return self.value.text


MENUS: dict[str, list[Command | None]] = {
    "&File": [
        Command.NEW,
        Command.OPEN,
        Command.SAVE,
        Command.SAVE_AS,
        None,
        Command.IMPORT,
        Command.PASTE_GAMES,
        None,
        Command.QUIT,
    ],
    "&Edit": [
        Command.UNDO,
        Command.REDO,
        None,
        Command.COPY_PICTURE,
    ],
    "&Game": [
        Command.PLAY,
        Command.FORWARD,
        Command.BACK,
        Command.PAGE_DOWN,
        Command.PAGE_UP,
        Command.LATER,
        Command.EARLIER,
        Command.END,
        Command.RESET,
        Command.WATCH,
        Command.FASTER,
        Command.SLOWER,
        None,
        Command.NEW_SEED,
        Command.TAKE_SEAT,
        Command.OTHER_TRACK,
    ],
    "&Class": [
        Command.OPEN_CLASS,
        Command.PAUSE_CLASS,
        Command.REVEAL,
        Command.JOIN_CODE,
        Command.END_CLASS,
        None,
        Command.REACH_CLASS,
        Command.PAPER,
        Command.TRANSLATE,
    ],
    "&Lesson": [
        Command.NEW_LESSON,
        Command.ADD_STEP,
        Command.EDIT_LESSON,
        Command.HAND_OUT,
        None,
        Command.HAND_IN,
    ],
    "&Research": [
        Command.PIN,
        Command.FIT,
        Command.SWEEP,
        Command.REPLICATE,
        None,
        Command.NEW_LEARNER,
        Command.LEARNERS_FOLDER,
    ],
    "E&xport": [
        Command.EXPORT_FIGURE,
        Command.EXPORT_GIF,
        None,
        Command.EXPORT_TABLE,
        Command.EXPORT_ROUNDS,
        Command.EXPORT_GAMES,
        Command.EXPORT_LNI,
        Command.EXPORT_FIT,
    ],
    "&View": [
        Command.VIEW_START,
        Command.VIEW_PLAY,
        Command.VIEW_COMPARE,
        Command.VIEW_SWEEP,
        Command.VIEW_DATA,
        Command.VIEW_LESSONS,
        Command.VIEW_CLASS,
        Command.NEXT_DETAIL,
        None,
        Command.ZOOM_IN,
        Command.ZOOM_OUT,
        Command.ZOOM_ALL,
        None,
        Command.PRESENT,
        Command.LEAVE_PRESENTATION,
        Command.THEME,
    ],
    "&Help": [
        Command.MANUAL,
        Command.KEYS,
        Command.ABOUT,
    ],
}

# On a Mac these move to the application menu. Qt would otherwise guess from the text.
MAC_MENU = {Command.QUIT: QAction.MenuRole.QuitRole, Command.ABOUT: QAction.MenuRole.AboutRole}
Key = Qt.Key
CONTROL_KEYS = (Key.Key_Space, Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_End)
CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QTabBar)


def keys_of(command: Command) -> list[QKeySequence]:
    return [QKeySequence(keys) for keys in command.value.keys.split()]


def keys_text(command: Command) -> str:
    native = QKeySequence.SequenceFormat.NativeText
    return " or ".join(keys.toString(native) for keys in keys_of(command))


class Commands(QObject):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.actions: dict[Command, QAction] = {}
        self._menus: dict[Command, QMenu] = {}
        for title, commands in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for command in commands:
                if command is None:
                    menu.addSeparator()
                    continue
                action = self.actions[command] = QAction(command.text, window)
                action.setShortcuts(keys_of(command))
                action.setToolTip(f"{command.text} ({keys_text(command)})")
                action.setIconVisibleInMenu(False)
                action.setMenuRole(MAC_MENU.get(command, QAction.MenuRole.NoRole))
                menu.addAction(action)
                self._menus[command] = menu
                window.addAction(action)  # keeps its keys working while the menus are hidden
        self._restyle()
        theme.changed.connect(self._restyle)

    def __getitem__(self, command: Command) -> QAction:
        return self.actions[command]

    def menu_of(self, command: Command) -> QMenu:
        return self._menus[command]

    def _restyle(self) -> None:
        for command, action in self.actions.items():
            if command.value.icon:
                action.setIcon(theme.icon(command.value.icon))

    def tool_button(self, command: Command) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setDefaultAction(self.actions[command])
        button.setAccessibleName(self.actions[command].text())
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
