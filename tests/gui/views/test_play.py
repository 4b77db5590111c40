import pandas as pd
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication

from vod_engine import Study, load_study, play, run
from vodgui.shell.self_test import wait_until


def test_from_a_setting_to_its_exports(user, tmp_path):
    user.pick("Preset", "CQ.362")
    user.pick("Explores by", "noise-decreasing")
    user.type("Exploration decay δ", 0.99)
    user.pick("Condition", "asymmetric-2")
    user.type("Seed", 12)
    user.pick("Speed", "500/s")
    user.click("Play")
    wait_until(lambda: not user.session.playing)
    assert user.session.round == 150

    setting = Study.of("CQ.362").setting.replace(exploration="noise-decreasing", decay=0.99)
    study = Study.of(setting, seed=12, condition="asymmetric-2")
    rounds = pd.read_csv(user.save("Ctrl+Shift+D", tmp_path / "rounds.csv"))
    assert rounds.action.tolist() == play(study).rounds.action.tolist()
    results = run(study)
    for keys, name in (("Ctrl+Shift+G", "games"), ("Ctrl+Shift+L", "lni"), ("Ctrl+Shift+F", "fit")):
        written = pd.read_csv(user.save(keys, tmp_path / f"{name}.csv"))
        pd.testing.assert_frame_equal(written, getattr(results, name), check_dtype=False)
    shown = user.window.play.so_far.values()[0]["solitary"]
    assert shown == results.games.query("condition == 'asymmetric-2'").solitary.iloc[0]
    for suffix, start in (("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")):
        assert user.save("Ctrl+E", tmp_path / f"game.{suffix}").read_bytes().startswith(start)
    assert load_study(user.save("Ctrl+S", tmp_path / "study.toml")) == study


def test_the_panel_shows_only_what_applies(user):
    def shown():
        return {
            p.name for p, field in user.window.panel.players.fields.items() if field.isVisible()
        }

    assert "decay" not in shown()
    user.pick("Explores by", "decreasing")
    assert shown() & {"decay", "noise_shape", "horizon"} == {"decay", "horizon"}
    user.pick("Model", "Random")
    assert shown() == {"ratio"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("Learning rate α", "1.5", "alpha is '1.5', but must be a number above 0 and at most 1."),
        ("Learning rate α", "nan", "alpha is 'nan'"),
        ("Rounds", "99999999", "from 1 to 1,000,000"),
        ("Rounds", "10.000", "Write 10000 or 10."),
        ("Costs", "12,5, 50, 50", "Put semicolons between"),
        ("Costs", "10, <b>", "cost is '<b>'"),
    ],
)
def test_a_bad_value_is_named_and_costs_nothing(user, name, text, message):
    user.press("End")
    before, typed = user.study, user.find(name).text()
    user.type(name, text)
    assert message in user.message
    assert (user.study, user.find(name).text(), user.session.round) == (before, typed, 150)


def test_a_drag_undoes_as_one_edit(user):
    slider = user.find("Learning rate α slider")
    slider.setSliderDown(True)
    for position in (50, 40, 30):
        slider.setSliderPosition(position)
    slider.setSliderDown(False)
    assert user.study.setting.values["alpha"] == 0.3
    user.press("Ctrl+Z")
    assert user.find("Learning rate α").text() == "0.6"
    user.press("Ctrl+Shift+Z")
    assert user.study.setting.values["alpha"] == 0.3


def test_costs_of_ones_own_leave_the_experiments_conditions_alone(user):
    user.type("Costs", "20 50 50 40")
    assert (user.study.condition, user.study.players) == ("custom", 4)
    assert [each.costs[0] for each in user.study.conditions] == [50, 30, 10, 20]
    user.pick("Applies to", "Player 4")
    user.pick("Model", "Random")
    assert [seat.model for seat in user.study.seats] == ["coordinatex"] * 3 + ["random"]
    assert user.session.track.game.strong == 0


def test_every_panel_follows_the_cursor(user, qtbot):
    session, raster = user.session, user.window.play.rasters[0]
    user.press("Right", "Right", "PgDown", "Left")
    assert session.round == 2
    user.press("Home", "Ctrl+Right")
    assert session.round == session.track.timeline.turning_points[0]
    place = raster.mapFromScene(raster.getViewBox().mapViewToScene(QPointF(90, 0.2)))
    qtbot.mouseClick(raster.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert session.round == user.find("Timeline").value() == 90
    user.settle()
    row = play(user.study).rounds.query("round == 90 and player == 2").iloc[0]
    told = user.find("Player 2's reasons").told
    assert float(told.update.split("= ")[1]) == pytest.approx(row.q_after, abs=0.006)
    assert row.plan in told.facts[0]
    assert user.tab("Over time").scores.cursor.value() == 90


def test_a_table_of_512_states(user):
    user.pick("Preset", "CQ.1947")
    user.press("End")
    memory = user.tab("Memory")
    assert user.session.round == 5000
    assert memory.tables[0][0].text().endswith("of 512 states met")
    assert len(user.rows("Player 1's propensities")[0][0]) == len("DDD DDD DDD")


def test_a_fork_is_saved_and_replays_exactly(user, tmp_path):
    user.find("Timeline").setValue(90)
    what_if = user.tab("What if")
    user.pick("Player to change", "Player 2")
    user.click("Swap in")
    original, fork = (track.game.actions for track in user.session.tracks)
    assert (original[:89] == fork[:89]).all()
    assert (original[89:] != fork[89:]).any()
    assert "100% of the original" in what_if.verdict.text()
    saved = load_study(user.save("Ctrl+S", tmp_path / "forked.toml"))
    assert (play(saved, saved.forks[0]).game.actions == fork).all()
    user.click("Remove this fork")
    assert (len(user.session.tracks), user.study.forks) == (1, ())


def test_two_settings_share_a_seed_and_a_timeline(user):
    user.pick("Show beside", "Experimenters (CQ.362)")
    user.press("Ctrl+B", "End")
    assert (user.session.track.game.actions == play(Study.of("CQ.362", seed=4)).game.actions).all()
    assert len(user.window.play.so_far.values()) == 2


def test_people_choose_in_secret_and_their_game_is_saved(user, tmp_path):
    user.click("Play it yourself")
    user.find("Player 3 (cost 50)").click()
    user.find("Rounds of the game").setText("2")
    user.click("Start")
    user.press("Q")
    assert user.session.track.game.rounds == 0
    assert user.window.play.details.current().status[1].text().endswith("has chosen")
    user.press("L", "A")
    user.click("Person 3: Volunteer")
    assert user.session.round == 2
    assert not user.find("Person 3: Volunteer").isEnabled()
    assert not user.find("Learning rate α").isEnabled()
    rounds = pd.read_csv(user.save("Ctrl+Shift+D", tmp_path / "rounds.csv"))
    assert rounds.query("player != 2").action.tolist() == ["C", "D", "D", "C"]
    assert pd.read_csv(user.save("Ctrl+Shift+G", tmp_path / "games.csv")).rounds.tolist() == [2]
    saved = load_study(user.save("Ctrl+S", tmp_path / "class.toml"))
    assert [person.choices for person in saved.people] == ["CD", "DC"]


def test_presenting(user):
    usual = user.window.play.scenes[0].fontMetrics().height()
    user.press("F5", "PgDown", "PgDown", "PgUp")
    assert user.session.round == 1
    assert user.window.isFullScreen()
    assert not user.window.panel.isVisible()
    assert user.window.play.scenes[0].fontMetrics().height() > usual
    user.press("Esc")
    assert user.window.panel.isVisible()
    assert user.window.play.scenes[0].fontMetrics().height() == usual


def test_an_animation_and_a_picture_for_slides(user, tmp_path):
    user.type("Rounds", 12)
    with Image.open(user.save("Ctrl+G", tmp_path / "game.gif")) as animation:
        assert animation.n_frames == 12
    user.press("Ctrl+Shift+C")
    assert QGuiApplication.clipboard().image().size() == user.window.play.main_picture.size() * 2
