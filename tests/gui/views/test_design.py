"""A researcher designs a treatment in the window, and sizes it."""

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt

from vod_engine import Force, Newcomer, NewCosts, load_study, run
from vod_engine.design import contrast, power


@pytest.fixture
def designer(user):
    user.window.document.edit(
        "start", lambda s: s.with_setting("Convention").replace(rounds=40, games=200)
    )
    user.window.panel.game.treatment.fold.set_open(True)
    user.settle()
    user.type("Round of the change", 21)
    user.type("Costs after the change", "10, 50, 50")
    user.click("Add this change")
    return user


def test_a_treatment_is_set_in_the_form_played_and_saved(designer, tmp_path):
    user = designer
    assert [each.name for each in user.study.conditions[3:]] == ["custom"]
    timeline = user.find("Timeline of the condition")
    user.qtbot.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=QPoint(timeline.width() - 2, 9))
    for kind in ("a newcomer", "must volunteer"):
        user.pick("Kind of change", kind)
        user.click("Add this change")
    user.pick("If several go", "they spoil it")
    user.type("Rotate every", 5)
    condition = user.study.payoffs
    assert condition.changes == (NewCosts(21, (10, 50, 50)), Newcomer(40, 1), Force(40, 1, "C"))
    assert (condition.several, condition.rotate) == ("spoil", 5)
    assert user.session.track.costs[[19, 20, 25]].tolist() == [[50] * 3, [10, 50, 50], [50, 10, 50]]
    user.type("Round of the change", 41)
    user.click("Add this change")
    assert "only 40 rounds" in user.message
    user.click("Remove change 2")
    user.type("Rotate every", "never")
    assert (len(user.study.payoffs.changes), user.study.payoffs.rotate) == (2, 0)
    assert load_study(user.save("Ctrl+S", tmp_path / "design.vodlab")) == user.study


def test_a_typed_range_gives_each_player_its_own_value(designer):
    designer.window.panel.players.fold.set_open(True)
    designer.type("Pull of low cost c", "2 to 20")
    assert designer.find("Pull of low cost c").text() == "2..20"
    drawn = {designer.session.track.recording.moment(seat, 0).values["thrift"] for seat in range(3)}
    assert len(drawn) == 3


def test_compare_contrasts_and_sizes_it_as_the_library_does(designer, tmp_path):
    user, question = designer, (("symmetric", "custom"), "21-")
    user.press("Ctrl+2")
    user.tab("Contrast")
    wanted = contrast(user.study, *question).table
    assert user.rows("Contrasts")[3][:3] == [
        "Turns of 3",
        *(f"{x:.1f}" for x in wanted.loc[3, ["mean_a", "mean_b"]]),
    ]
    written = pd.read_csv(user.save("Ctrl+Shift+T", tmp_path / "contrasts.csv"))
    assert written["difference"].tolist() == pytest.approx(wanted["difference"].tolist())
    user.tab("Power")
    user.pick("Measure", "Solitary")
    found = power(user.study, question[0], "solitary", question[1])
    assert [row[0] for row in user.rows("Groups needed")] == [each.title for each in found.curves]
    assert user.rows("Groups needed")[0][-1] == str(found.needed)
    assert user.save("Ctrl+E", tmp_path / "power.png").stat().st_size > 10_000
    user.type("Rounds to measure", "50-60")
    assert "reaches round 50" in user.window.view.details.current().note.text()
    assert user.rows("Groups needed") == []


def test_what_if_counts_a_thousand_games_and_becomes_a_condition(designer):
    user = designer
    user.pick("Condition", "symmetric")
    user.session.go(20)
    page = user.tab("What if")
    user.click("held back")
    assert "Of 1,000 such games" in page.survival.text()
    user.click("Make it a condition")
    assert (user.study.payoffs.changes, user.study.forks) == ((Force(20, 1, "D"),), ())


def test_a_sweep_shows_any_measure(designer):
    user = designer
    user.window.document.edit("axes", lambda s: s.replace(sweep={"change_round": [5, 30]}))
    user.press("Ctrl+3")
    user.pick("Measures to record", "Also: Mean payoff")
    user.type("Rounds to record", "31-40")
    user.click("Start")
    sweep = user.window.view.runner.sweep
    assert user.find("Figure").currentText() == "Mean payoff, custom, rounds 31 to 40"
    games = run(sweep.grid.row_study(1)).games_during("31-40")
    wanted = games["payoff"][games["condition"] == "custom"].mean()
    assert sweep.numbers("custom_mean_payoff_rounds_31_to_40")[1] == pytest.approx(wanted)
