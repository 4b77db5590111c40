from itertools import pairwise

import pandas as pd
import pytest
from PySide6.QtCore import Qt

from vod_engine import Setting, Study, load_study, run
from vodgui.shell.self_test import wait_until

LEFT = Qt.MouseButton.LeftButton


def click_item(user, view, row):
    place = view.visualRect(view.model().index(row, 0)).center()
    user.qtbot.mouseClick(view.viewport(), LEFT, pos=place)
    user.settle()


def test_compare_shows_the_latest_setting_and_the_thesis_s_luck(user):
    user.press("Ctrl+2", "Ctrl+P")
    for alpha in (0.1, 0.2, 0.3):
        user.type("Learning rate α", alpha, settle=False)
    user.pick("Preset", "CX.1983")
    wait_until(lambda: user.window.view.comparison.luck)
    expected = [run(Study.of(name, seed=4)).rmse for name in ("CX.1983", "CX.2807")]
    assert [row[1] for row in user.rows("Pinned settings")] == [f"{each:.1f}" for each in expected]
    assert user.rows("Fit by condition")[-1][:2] == ["combined", f"{expected[0]:.1f}"]
    assert "reported 6.92" in user.window.view.luck_text.text()
    user.pick("Protocol", "experiment")
    assert "reported" not in user.window.view.luck_text.text()


def test_a_table_for_a_paper_names_a_new_condition(user, tmp_path):
    user.press("Ctrl+2")
    user.type("Costs", "20, 50, 50")
    user.type("Name of the condition", "cheap")
    table = pd.read_csv(user.save("Ctrl+Shift+T", tmp_path / "table.csv"))
    assert table.Condition.iloc[-1] == "cheap"
    assert table.Solitary.iloc[-1].startswith(f"{run(user.study).values[-1, 0]:.1f} (")


def test_a_click_in_the_gallery_opens_that_very_game(user):
    user.press("Ctrl+2")
    (gallery,) = user.tab("Gallery").columns
    user.pick("Gallery condition", "asymmetric-1")
    user.pick("Sort by", "Turns of 2")
    best = gallery.games.shown.games[gallery.games.order[0]]
    click_item(user, gallery.list, 0)
    assert (user.session.track.game.actions == best.actions).all()
    most = run(user.study).games.query("condition == 'asymmetric-1'").turns_2.max()
    assert user.window.play.so_far.values()[0]["turns_2"] == most


def test_the_gallery_keeps_its_place_while_a_game_is_looked_at(user):
    user.press("Ctrl+2")
    bar = user.tab("Gallery").columns[0].list.verticalScrollBar()
    bar.setValue(place := bar.maximum() * 3 // 4)
    user.press("Ctrl+1", "Ctrl+2")
    assert bar.value() == place > 0


def test_the_fit_table_is_whole_in_this_systems_font(user):
    user.press("Ctrl+2")
    assert user.find("Fit by condition").horizontalScrollBar().maximum() == 0


def test_long_games_fill_the_gallery_and_are_averaged_by_round(user):
    user.window.document.begin(Study.of(Setting("random", ratio=1.0), rounds=6000, games=2))
    user.press("Ctrl+2")
    gallery = user.tab("Gallery")
    wait_until(lambda: len(gallery.rasters.images) >= 2)
    (gallery,) = gallery.columns
    box, picture = gallery.list.visualRect(gallery.games.index(1)), gallery.list.grab().toImage()
    down = [picture.pixelColor(box.center().x(), y) for y in range(box.top(), box.bottom())]
    dark = [colour.lightness() < 80 for colour in down]
    assert sum(now and not before for before, now in pairwise(dark)) == 3

    user.window.document.begin(Study.of(Setting("random"), rounds=6000, games=1, seed=1))
    user.settle()
    by_round = user.tab("By round")
    user.pick("Lines by round", "Sub-optimal")
    rounds, shares = by_round.plots[0][1].listDataItems()[-1].getData()
    sub_optimal = 100 - run(user.study).games.efficiency[0]
    assert len(rounds) <= 500
    assert shares.mean() == pytest.approx(sub_optimal, abs=0.2)


def test_a_sweep_from_axes_to_compare(user, tmp_path):
    user.press("Ctrl+3")
    user.type("Games", 50)
    user.type("Values of axis 1", "0.2, 0.4, 0.6")
    user.pick("Axis 2", "Player 1's cost K₁")
    user.type("Values of axis 2", "10 to 50 step 40")
    assert user.window.view.estimate.text().startswith("6 settings, 900 games")
    user.click("Start")
    assert "fresh games" in user.window.view.status.text()
    assert user.find("Heat map").values.shape == (2, 3)
    assert user.save("Ctrl+E", tmp_path / "map.png").stat().st_size
    fits = pd.read_csv(user.save("Ctrl+Shift+F", tmp_path / "fits.csv"))
    user.tab("Table")
    user.type("Filter", "alpha > 0.2, first_cost = 10")
    wanted = fits.query("alpha > 0.2 and first_cost == 10").sort_values("rmse")
    assert [row[0] for row in user.rows("Results")] == wanted.id.astype(str).tolist()
    click_item(user, user.find("Results"), 0)
    assert user.rows("Fit by condition")[-1][1] == f"{wanted.rmse.iloc[0]:.1f}"


def test_a_sweep_pauses_and_resumes_in_a_later_launch(user):
    user.press("Ctrl+3")
    user.pick("Grid", "The thesis's 4,864 settings")
    user.type("Games", 100)
    user.click("Start", settle=False)
    runner = user.window.view.runner
    wait_until(lambda: runner.sweep and runner.sweep.done.any())
    user.click("Pause", settle=False)
    assert user.window.close()
    user.launch()
    user.press("Ctrl+3")
    assert 0 < user.window.view.runner.sweep.done.sum() < 4864
    user.click("Resume")
    assert len(pd.read_csv(runner.folder / "fits.csv")) == 4864


def test_a_bad_axis_is_named(user):
    user.press("Ctrl+3")
    user.type("Values of axis 1", "0.5, 2")
    assert "alpha is '2'" in user.message
    assert not user.study.sweep


def test_a_fit_improves_on_the_setting_and_can_be_used(user, tmp_path):
    before = run(user.study.with_protocol("experiment")).rmse
    user.press("Ctrl+F")
    user.type("Effort", 0.1)
    user.click("Start")
    fitter = user.window.view.fitter
    assert len(fitter.distances) > 1
    assert "fresh games" in fitter.verdict.text()
    user.paths.append(tmp_path)
    user.click("Save results…")
    assert load_study(tmp_path / "fit" / "best.toml").setting == fitter.fitted.setting
    user.click("Use this setting")
    assert user.study.setting == fitter.fitted.setting
    assert float(user.rows("Fit by condition")[-1][1]) < before
