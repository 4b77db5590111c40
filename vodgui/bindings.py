"""What each command does, and when it can."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from vod_engine.errors import InputError
from vod_engine.study import new_seed
from vodgui import dialogs
from vodgui.exports import results_export
from vodgui.play.seats import SeatDialog
from vodgui.play.view import PlayView
from vodgui.theme import theme
from vodgui.widgets.basics import Entry, commit_typing
from vodgui.widgets.plot import copy_picture

if TYPE_CHECKING:
    from vodgui.window import Window

THEMES = ("system", "light", "dark")
NOTHING_TO_EXPORT = {
    "figure": "This view has no figure yet.",
    "table": "That table is in Compare and in Data.",
    "gif": "An animation is made from a game in Play or Lessons.",
    "rounds": "Rounds come from a game in Play or Lessons, or from the games in Data.",
}
PLAYBACK: dict[str, Callable[[PlayView], object]] = {
    "play": lambda view: view.session.set_playing(not view.session.playing),
    "forward": lambda view: view.session.go(view.session.round + 1),
    "back": lambda view: view.session.go(view.session.round - 1),
    "later": lambda view: view.session.jump(1),
    "earlier": lambda view: view.session.jump(-1),
    "end": lambda view: view.session.go(view.session.length),
    "reset": lambda view: view.session.reset(),
    "faster": lambda view: view.transport.change_speed(1),
    "slower": lambda view: view.transport.change_speed(-1),
    "other_track": lambda view: view.session.set_focus(1 - view.session.focus),
    "zoom_in": lambda view: view.rasters[0].zoom(0.5),
    "zoom_out": lambda view: view.rasters[0].zoom(2),
    "zoom_all": lambda view: view.rasters[0].show_all(),
}


def bind_commands(window: "Window") -> None:
    document, files = window.document, window.files

    def in_view(name: str, method: str) -> Callable[[], object]:
        def call() -> None:
            window.views.select(name)
            getattr(window.view, method)()

        return call

    handlers: dict[str, Callable[[], object]] = {
        "new": files.new,
        "open": files.choose,
        "save": files.save,
        "save_as": files.save_as,
        "import": in_view("Data", "choose_files"),
        "paste_games": in_view("Data", "paste"),
        "quit": window.close,
        "undo": document.history.undo,
        "redo": document.history.redo,
        "copy_picture": partial(_copy_picture, window),
        "new_seed": partial(_new_seed, window),
        "take_seat": partial(_take_seat, window),
        "pin": in_view("Compare", "pin"),
        "fit": in_view("Compare", "open_fitter"),
        "sweep": in_view("Sweep", "start_sweep"),
        "replicate": partial(_replicate, window),
        "next_detail": lambda: window.view.details.cycle(),
        "present": lambda: window.present(not window.presenting),
        "leave_presentation": lambda: window.present(False),
        "page_down": partial(_page, window, 1),
        "page_up": partial(_page, window, -1),
        "theme": partial(_next_theme, window),
    }
    for name, action in window.commands.actions.items():
        kind, _, which = name.partition("_")
        if name in PLAYBACK:
            handlers[name] = partial(_drive, window, name)
        elif kind == "view":
            handlers[name] = partial(window.views.select, which)
        elif kind == "export":
            handlers[name] = partial(export, window, which)
        elif name in ("manual", "keys", "about"):
            handlers[name] = partial(_help, window, name)
        action.triggered.connect(partial(_run, handlers[name]))
    window.commands.menus["File"].insertMenu(window.commands["save"], files.recent_menu)
    document.history.indexChanged.connect(lambda: enable_commands(window))
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.focusChanged.connect(window.commands.follow_focus)


def _run(handler: Callable[[], object], checked: bool = False) -> None:
    if commit_typing():
        handler()


def enable_commands(window: "Window") -> None:
    commands, history = window.commands, window.document.history
    for name in (*PLAYBACK, "page_down", "page_up"):
        commands[name].setEnabled(window.view.player is not None)
    commands["leave_presentation"].setEnabled(window.presenting)
    commands["new_seed"].setEnabled(window.view.uses_panel and not window.document.study.people)
    commands["undo"].setEnabled(history.canUndo())
    commands["undo"].setText(f"Undo {history.undoText()}")
    commands["redo"].setEnabled(history.canRedo())
    commands["redo"].setText(f"Redo {history.redoText()}")


def _drive(window: "Window", name: str) -> None:
    if player := window.view.player:
        if isinstance(QApplication.focusWidget(), Entry):
            player.main_picture.setFocus()
        PLAYBACK[name](player)


def _page(window: "Window", direction: int) -> None:
    window.banner.hide()
    window.view.page(direction)


def _new_seed(window: "Window") -> None:
    window.play.session.reset()
    window.document.edit("new seed", lambda s: s.replace(seed=new_seed(), game=1, stream=0))


def _open(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def _take_seat(window: "Window") -> None:
    window.views.select("Play")
    dialog = SeatDialog(window, window.document)
    dialog.accepted.connect(window.play.session.reset)
    dialog.accepted.connect(window.play.main_picture.setFocus)
    _open(dialog)


def _copy_picture(window: "Window") -> None:
    picture: QWidget | None = QApplication.focusWidget()
    while picture and not picture.property("copyable"):
        picture = picture.parentWidget()
    picture = picture or window.view.main_picture
    copy_picture(picture)
    window.document.tell(f"Copied to the clipboard: {picture.accessibleName()}.")


def _next_theme(window: "Window") -> None:
    choice = THEMES[(THEMES.index(theme.choice) + 1) % len(THEMES)]
    theme.apply(choice)
    dialogs.preferences().setValue("theme", choice)
    window.document.tell(
        "Colours follow the system." if choice == "system" else f"Colours: {choice}."
    )


def _replicate(window: "Window") -> None:
    from vodgui.replicate import replicate_into

    if folder := dialogs.ask_for_folder(window, "Where should the report go?"):
        replicate_into(window.exporter, folder)


def _help(window: "Window", page: str) -> None:
    from vodgui.help import show_help

    show_help(window, page)


def export(window: "Window", kind: str) -> None:
    player = window.view.player
    study = (player.document if player else window.document).study
    try:
        found = window.view.export(kind) or results_export(study, kind)
    except InputError as error:
        window.document.complain(error)
        return
    title = "Export: " + window.commands[f"export_{kind}"].text().rstrip("…")
    if found is None:
        window.document.tell(NOTHING_TO_EXPORT[kind])
    elif path := dialogs.ask_where_to_save(window, found.name or kind, found.suffixes, title):
        window.exporter.write(found, path)
