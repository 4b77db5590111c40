"""What each command does, and when it can."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from vod_engine.base.errors import InputError
from vod_engine.simulation.live import leave_seats
from vod_engine.studies.study import Study, new_seed
from vodgui.core import dialogs
from vodgui.core.commands import Command
from vodgui.core.document import first_study
from vodgui.core.exports import Kind, run_export
from vodgui.core.theme import theme
from vodgui.shell.window import Window
from vodgui.views.classroom.last_class import interrupted_at
from vodgui.views.play.seat_dialog import SeatDialog
from vodgui.views.play.view import PlayView
from vodgui.views.view import ViewName
from vodgui.widgets.basics import Entry, commit_typing
from vodgui.widgets.plot import copy_picture

THEMES = ("system", "light", "dark")
NOTHING_TO_EXPORT = {
    Kind.FIGURE: "This view has no figure yet.",
    Kind.SHOWN_TABLE: "That table is in Compare and in Data.",
    Kind.GIF: "An animation is made from a game in Play or Lessons.",
}
PLAYBACK: dict[Command, Callable[[PlayView], object]] = {
    Command.PLAY: lambda view: view.session.set_playing(not view.session.playing),
    Command.FORWARD: lambda view: view.session.go(view.session.round + 1),
    Command.BACK: lambda view: view.session.go(view.session.round - 1),
    Command.LATER: lambda view: view.session.jump(1),
    Command.EARLIER: lambda view: view.session.jump(-1),
    Command.END: lambda view: view.session.go(view.session.length),
    Command.RESET: lambda view: view.session.reset(),
    Command.FASTER: lambda view: view.transport.change_speed(1),
    Command.SLOWER: lambda view: view.transport.change_speed(-1),
    Command.OTHER_TRACK: lambda view: view.session.set_focus(1 - view.session.focus),
    Command.ZOOM_IN: lambda view: view.rasters[0].zoom(0.5),
    Command.ZOOM_OUT: lambda view: view.rasters[0].zoom(2),
    Command.ZOOM_ALL: lambda view: view.rasters[0].show_all(),
}
VIEWS = {
    Command.VIEW_START: ViewName.START,
    Command.VIEW_PLAY: ViewName.PLAY,
    Command.VIEW_COMPARE: ViewName.COMPARE,
    Command.VIEW_SWEEP: ViewName.SWEEP,
    Command.VIEW_DATA: ViewName.DATA,
    Command.VIEW_LESSONS: ViewName.LESSONS,
    Command.VIEW_CLASS: ViewName.CLASS,
}
EXPORTS = {
    Command.EXPORT_FIGURE: Kind.FIGURE,
    Command.EXPORT_GIF: Kind.GIF,
    Command.EXPORT_TABLE: Kind.SHOWN_TABLE,
    Command.EXPORT_ROUNDS: Kind.ROUNDS,
    Command.EXPORT_GAMES: Kind.GAMES,
    Command.EXPORT_LNI: Kind.LNI,
    Command.EXPORT_FIT: Kind.FIT,
}


def bind_commands(window: Window) -> None:
    document, files, views, commands = window.document, window.files, window.views, window.commands
    handlers: dict[Command, Callable[[], object]] = {
        Command.NEW: files.new,
        Command.OPEN: files.choose,
        Command.SAVE: files.save,
        Command.SAVE_AS: files.save_as,
        Command.IMPORT: lambda: views.data().choose_files(),
        Command.PASTE_GAMES: lambda: views.data().paste(),
        Command.QUIT: window.close,
        Command.UNDO: document.history.undo,
        Command.REDO: document.history.redo,
        Command.COPY_PICTURE: lambda: _copy_picture(window),
        Command.NEW_SEED: lambda: _new_seed(window),
        Command.WATCH: lambda: _watch(window),
        Command.NEW_LESSON: lambda: views.lessons().authoring.begin(),
        Command.ADD_STEP: lambda: views.lessons().authoring.add_game(),
        Command.EDIT_LESSON: lambda: _edit_lesson(window),
        Command.HAND_OUT: lambda: views.lessons().authoring.hand_out(),
        Command.HAND_IN: lambda: views.lessons().hand_in(),
        Command.TAKE_SEAT: lambda: _take_seat(window),
        Command.OPEN_CLASS: lambda: views.classroom().open_or_start(),
        Command.PAUSE_CLASS: lambda: views.classroom().pause(),
        Command.REVEAL: lambda: views.classroom().reveal(),
        Command.JOIN_CODE: lambda: views.classroom().show_code(),
        Command.END_CLASS: lambda: views.classroom().end(),
        Command.REACH_CLASS: lambda: views.classroom().reach_server(),
        Command.PAPER: lambda: _play_on_paper(window),
        Command.TRANSLATE: lambda: views.classroom().translate(),
        Command.PIN: lambda: views.compare().pin(),
        Command.FIT: lambda: views.compare().open_fitter(),
        Command.SWEEP: lambda: views.sweep().start_sweep(),
        Command.REPLICATE: lambda: _replicate(window),
        Command.NEW_LEARNER: window.panel.new_learner,
        Command.LEARNERS_FOLDER: window.panel.open_learners_folder,
        Command.NEXT_DETAIL: lambda: window.view.details.cycle(),
        Command.PRESENT: lambda: window.present(not window.presenting),
        Command.LEAVE_PRESENTATION: lambda: window.present(False),
        Command.PAGE_DOWN: lambda: _page(window, 1),
        Command.PAGE_UP: lambda: _page(window, -1),
        Command.THEME: lambda: _next_theme(window),
    }
    handlers |= {each: partial(_drive, window, step) for each, step in PLAYBACK.items()}
    handlers |= {each: partial(views.select, name) for each, name in VIEWS.items()}
    handlers |= {each: partial(_export, window, each) for each in EXPORTS}
    for each in (Command.MANUAL, Command.KEYS, Command.ABOUT):
        handlers[each] = partial(_help, window, each)
    for each in Command:
        commands[each].triggered.connect(partial(_run, handlers[each]))

    commands.menu_of(Command.SAVE).insertMenu(commands[Command.SAVE], files.recent_menu)
    for signal in (document.history.indexChanged, window.rearranged):
        signal.connect(lambda: _enable_commands(window))
    _enable_commands(window)
    window.painted.connect(lambda: _resume_class(window), Qt.ConnectionType.QueuedConnection)
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.focusChanged.connect(commands.follow_focus)


def _run(handler: Callable[[], object], checked: bool = False) -> None:
    if commit_typing():
        handler()


def _enable_commands(window: Window) -> None:
    commands, history = window.commands, window.document.history
    playing = window.player is not None
    for each in PLAYBACK:
        commands[each].setEnabled(playing)
    for each in (Command.PAGE_DOWN, Command.PAGE_UP):
        commands[each].setEnabled(
            playing or window.views.name in (ViewName.CLASS, ViewName.LESSONS)
        )
    commands[Command.NEXT_DETAIL].setEnabled(window.views.name != ViewName.START)
    commands[Command.LEAVE_PRESENTATION].setEnabled(window.presenting)
    free = window.view.uses_panel and not window.document.study.people
    commands[Command.NEW_SEED].setEnabled(free)
    commands[Command.UNDO].setEnabled(history.canUndo())
    commands[Command.UNDO].setText(f"Undo {history.undoText()}")
    commands[Command.REDO].setEnabled(history.canRedo())
    commands[Command.REDO].setText(f"Redo {history.redoText()}")


def _drive(window: Window, step: Callable[[PlayView], object]) -> None:
    if player := window.player:
        if isinstance(QApplication.focusWidget(), Entry):
            player.main_picture.setFocus()
        step(player)


def _page(window: Window, direction: int) -> None:
    window.banner.hide()
    window.view.page(direction)


def _new_seed(window: Window) -> None:
    window.play.session.reset()
    window.document.edit("new seed", lambda s: s.replace(seed=new_seed(), game=1, stream=0))


def _watch(window: Window) -> None:
    window.views.select(ViewName.PLAY)
    session = window.play.session
    if not session.undecided:
        window.document.edit("leaving the seats", _without_people)
        session.load()  # in place of any imported game
        session.reset()
        session.set_playing(True)


def _without_people(study: Study) -> Study:
    """People play with fresh dice. If nothing else has changed, the opening game comes back."""
    left, first = leave_seats(study) if study.people else study, first_study().keeping(study)
    return first if study.people and left.replace(seed=first.seed) == first else left


def _edit_lesson(window: Window) -> None:
    window.present(False)
    authoring = window.views.lessons().authoring
    authoring.set_editing(not authoring.editing)


def _take_seat(window: Window) -> None:
    dialog = SeatDialog(window, window.document)
    dialog.accepted.connect(lambda: window.views.select(ViewName.PLAY))
    dialog.accepted.connect(window.play.session.reset)
    dialog.accepted.connect(window.play.main_picture.setFocus)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def _resume_class(window: Window) -> None:
    if address := interrupted_at():
        window.views.classroom().reopen(address)


def _play_on_paper(window: Window) -> None:
    from vodgui.games.paper import PaperDialog

    classroom = window.views.page(ViewName.CLASS)  # which also warns of typing left on quitting
    plan = classroom.form.plan() if classroom.isVisible() else None
    PaperDialog.show_for(window, window.document, plan)


def _copy_picture(window: Window) -> None:
    picture: QWidget | None = QApplication.focusWidget()
    while picture and not picture.property("copyable"):
        picture = picture.parentWidget()
    picture = picture or window.view.main_picture
    copy_picture(picture)
    window.document.tell(f"Copied to the clipboard: {picture.accessibleName()}.")


def _next_theme(window: Window) -> None:
    theme.flip()
    choice = theme.choice
    dialogs.preferences().setValue("theme", choice)
    window.document.tell(
        "Colours follow the system." if choice == "system" else f"Colours: {choice}."
    )


def _replicate(window: Window) -> None:
    from vodgui.shell.replicate import replicate_into

    if folder := dialogs.ask_for_folder(window, "Where should the report go?"):
        replicate_into(window.exporter, folder)


def _help(window: Window, command: Command) -> None:
    from vodgui.shell.help import show_help

    show_help(window, command)


def _export(window: Window, command: Command) -> None:
    kind, player = EXPORTS[command], window.player
    study = (player.document if player else window.document).study
    try:
        found = window.view.export(kind) or run_export(study, kind)
    except InputError as error:
        window.document.complain(error)
        return
    if found is None:
        window.document.tell(NOTHING_TO_EXPORT[kind])
        return
    title = "Export: " + command.text.rstrip("…")
    if path := dialogs.ask_where_to_save(window, found.name or kind.value, found.suffixes, title):
        window.exporter.write(found, path)
