"""What somebody meets who has never opened the app."""

from PIL import Image
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from vod_engine import Study, save_study
from vodgui.core.theme import theme
from vodgui.panel.fields import Field
from vodgui.shell.self_test import wait_until


def test_the_start_page_leads_to_a_norm_in_one_click_and_can_be_skipped(newcomer, tmp_path):
    window = newcomer.launch(regular=False)
    newcomer.click("Watch learners")
    wait_until(lambda: newcomer.session.round > 1)
    assert newcomer.find("Preset").currentText() == "Turn-takers (CX.2807)"
    assert sum(field.isVisible() for field in window.panel.findChildren(Field)) <= 6
    newcomer.click("How they learn")
    newcomer.press("Alt+Home")
    newcomer.click("Analyse your data")
    assert "invented" in window.view.legend.entries[-1][0]
    assert not window.document.unsaved

    save_study(Study.of("Random"), tmp_path / "a.toml")
    assert newcomer.launch(tmp_path / "a.toml", regular=False).views.name == "Play"
    assert newcomer.launch(regular=False).views.name == "Start"
    newcomer.find("Skip this page at launch").click()
    assert newcomer.launch(regular=False).views.name == "Play"
    assert newcomer.find("Model").isVisible()


def send(kind, *, repeated=False, moment=0):
    event = QKeyEvent(kind, Qt.Key.Key_C, Qt.KeyboardModifier.NoModifier, "c", repeated)
    event.setTimestamp(moment)
    QApplication.sendEvent(QApplication.focusWidget(), event)


def test_playing_gives_nothing_away_and_a_held_key_chooses_once(user):
    play, opening = user.window.play, user.study
    user.click("Play it yourself")
    assert user.find("Opponents").currentText() == "Followers"
    user.find("Rounds of the game").setText("3")
    user.click("Start")
    telling = play.so_far, play.details.bar, user.window.panel
    assert not any(each.isVisible() for each in telling)
    assert not play.rasters[0]._has_bands(play.rasters[0].rect())
    user.press("D")
    press, release = QEvent.Type.KeyPress, QEvent.Type.KeyRelease
    send(press, moment=1)
    send(press, repeated=True, moment=2)
    send(press, moment=3)
    send(release, moment=4)
    send(press, moment=4)
    send(release, moment=5)
    assert user.study.people[0].choices == "DC"
    user.press("C")
    assert all(each.isVisible() for each in telling)
    user.press("Ctrl+Home", "Space")
    assert (user.study.replace(sets=()), len(user.study.sets)) == (opening, 1)
    assert user.find("Applies to").currentText() == "All players"


def test_space_plays_after_a_value_is_entered(user):
    user.find("Costs").setFocus()
    user.type("Costs", "20 50 50")
    user.press("Space")
    assert user.session.playing
    assert user.find("Costs").text() == "20, 50, 50"


def test_each_press_changes_the_colours(user):
    looks = [theme.colours]
    for _ in range(2):
        user.press("Ctrl+L")
        looks.append(theme.colours)
    assert looks[0] is looks[2] is not looks[1]


def test_pairs_have_no_turns_of_three_and_an_animation_has_both_games(user, tmp_path):
    user.window.document.begin(Study.of("Random", 2, rounds=2, games=5))
    user.settle()
    one = Image.open(user.save("Ctrl+G", tmp_path / "one.gif"))
    user.pick("Show beside", "Experimenters (CQ.362)")
    with one, Image.open(user.save("Ctrl+G", tmp_path / "two.gif")) as two:
        assert two.height > one.height
    user.press("Ctrl+2")
    assert user.find("LNI").source.names[2:] == ["Solitary", "Turns of 2", "No pattern"]


def test_an_imported_game_has_no_panel_and_presented_data_no_form(user):
    user.press("Ctrl+4", "F5")
    data = user.window.view
    assert not data.sequence.isVisible()
    user.press("Esc")
    gallery = data.details.current().columns[0]
    gallery.list.clicked.emit(gallery.games.index(0))
    assert (user.window.views.name, user.window.panel.isVisible()) == ("Play", False)
    user.click("Back to the model")
    assert user.window.panel.isVisible()
