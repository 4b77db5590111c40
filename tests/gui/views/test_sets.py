"""Games from any source, side by side."""

import openpyxl
import pandas as pd
from PySide6.QtGui import QGuiApplication

from vod_engine import Person, Study, load_study, save_study

YEAR, KEYBOARD = "2016 experiment", "People at the keyboard"
CLASS = "condition,game,round,player,volunteer\n" + "".join(
    f"symmetric,{game},{round},{seat + 1},{int(round > game and round % 3 == seat)}\n"
    for game in range(1, 6)
    for round in range(1, 19)
    for seat in range(3)
)


def paste(user, text=CLASS):
    QGuiApplication.clipboard().setText(text)
    user.press("Ctrl+4")
    user.click("Paste")


def play_as_a_trio(user):
    user.press("Ctrl+T")
    for seat in (2, 3):
        user.find(f"Player {seat} (cost 50)").click()
    user.find("Rounds of the game").setText("3")
    user.click("Start")
    user.press(*"QGL", *"ATL", *"AGP")


def test_a_class_keeps_its_colour_beside_the_model_and_2016_in_every_chart(user, tmp_path):
    paste(user)
    colour = dict(user.window.view.legend.entries)["Pasted text, mean"]
    user.click("Use as the target")
    expected = [(YEAR, "ink"), ("Pasted text", colour), ("CX.2807", "#0072B2")]
    assert user.window.view.legend.entries == [(f"{name}, mean", own) for name, own in expected]
    for tab in ("Spread", "By round"):
        assert user.tab(tab).legend.entries == expected
    assert len(user.tab("By round").plots[0][1].listDataItems()) == 3
    norms = user.tab("Norms").table.source
    assert [tuple(norms.value(row, 1)) for row in range(3)] == expected
    headings = [each.heading.entries[0] for each in user.tab("Gallery").columns]
    assert headings == [("Pasted text: 5 games", colour), ("CX.2807: 1,000 games", "#0072B2")]

    drawing = user.save("Ctrl+E", tmp_path / "lni.svg").read_text("utf-8")
    assert all(f"{name}, mean" in drawing for name, _ in expected)
    assert colour.lower() in drawing
    table = pd.read_csv(user.save("Ctrl+Shift+T", tmp_path / "table.csv"))
    assert table.iloc[:, 1].tolist() == [f"{name}, mean" for name, _ in expected]


def test_the_same_human_games_have_one_interval_in_data_and_compare(user):
    paste(user)
    in_data = user.tab("LNI table") and user.rows("LNI")
    user.click("Use as the target")
    assert user.rows("LNI")[:2] == in_data


def test_a_second_trio_joins_the_first(user, tmp_path):
    play_as_a_trio(user)
    play_as_a_trio(user)
    assert "dropped" not in user.message
    user.press("Ctrl+2")
    assert [row[4] for row in user.rows("LNI") if row[1].startswith(KEYBOARD)] == [
        "100.0 (100.0–100.0)"
    ]
    (kept,) = load_study(user.save("Ctrl+S", tmp_path / "class.vodlab")).sets
    assert len(kept.games) == 2


def test_a_finished_game_in_an_older_study_is_compared_too(user, tmp_path):
    people = [Person(1, "CDD"), Person(2, "DCD"), Person(3, "DDC")]
    save_study(Study.of("Random", rounds=3, people=people), tmp_path / "old.toml")
    user.save("Ctrl+O", tmp_path / "old.toml")
    user.press("Ctrl+2")
    assert f"{KEYBOARD}, mean" in dict(user.window.view.legend.entries)


def test_pasted_games_outlast_the_next_import_a_failed_one_and_their_removal(user):
    paste(user)
    paste(user, "111222")
    paste(user, "a,b\n1,2\n2,1\n")
    assert [len(each.games) for each in user.study.sets] == [5, 1]
    assert user.window.document.unsaved
    user.press("Ctrl+2")
    user.tab("Pins and sets")
    user.click("Remove Pasted text")
    assert "dropped “Pasted text”" in user.message
    user.press("Ctrl+Z")
    assert [len(each.games) for each in user.study.sets] == [5, 1]


def test_a_run_s_decisions_and_any_table_as_a_workbook(user, tmp_path):
    user.press("Ctrl+2")
    user.type("Games", 2)
    user.type("Costs", "12,5; 50; 50")
    user.type("Name of the condition", "=007")
    assert len(pd.read_csv(user.save("Ctrl+Shift+D", tmp_path / "all.csv"))) == 4 * 2 * 150 * 3
    for keys in ("Ctrl+Shift+G", "Ctrl+Shift+L", "Ctrl+Shift+T"):
        cell = openpyxl.load_workbook(user.save(keys, tmp_path / "table.xlsx")).active["A"][-1]
        assert (cell.value, cell.data_type) == ("=007", "s")
