import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from vod_engine import load_study

# Two columns could be the decision, and 1 or 2 could mean volunteering.
AMBIGUOUS = "game,round,player,first,second\n" + "".join(
    f"=1+{game},{round},{player},"
    f"{1 + ((round + game) % 3 != player - 1)},{1 + (round * player) % 2}\n"
    for game in (1, 2)
    for round in range(1, 13)
    for player in (1, 2, 3)
)


def marked(user):
    model = user.find("Preview of the file").source
    return [model.names[column] for column in model.marked]


def turns_of_3(user):
    """By series of imported games, in the first panel."""
    return {s.name: s.values[2] for s in user.window.view.bars.panels[0].series if s.source}


def paste(user, text):
    user.press("Ctrl+4")
    QGuiApplication.clipboard().setText(text)
    user.click("Paste")


def test_ambiguous_data_is_asked_about_then_becomes_the_target(user, tmp_path):
    (tmp_path / "lab.csv").write_text(AMBIGUOUS)
    user.save("Ctrl+I", tmp_path / "lab.csv")
    assert len(user.rows("Preview of the file")) == 72
    assert marked(user) == ["first", "second"]
    user.click("first")
    assert marked(user) == ["first"]
    user.click("1")
    games = pd.read_csv(user.save("Ctrl+Shift+G", tmp_path / "games.csv"))
    assert (games.turns_3.tolist(), games.source[0]) == ([100, 100], "'=1+1")
    gallery = user.tab("Gallery").columns[0].list
    place = gallery.visualRect(gallery.model().index(1, 0)).center()
    user.qtbot.mouseClick(gallery.viewport(), Qt.MouseButton.LeftButton, pos=place)
    user.settle()
    assert user.window.play.so_far.values()[0]["turns_3"] == 100
    user.press("Ctrl+4")
    user.type("Costs in the lab", "40, 40, 40")
    user.click("Use as the target")
    assert user.study.payoffs.costs == (40, 40, 40)
    assert user.rows("LNI")[0][4].startswith("100.0")
    saved = user.save("Ctrl+S", tmp_path / "study.toml")
    (tmp_path / "lab.csv").unlink()
    assert len(load_study(saved).data.games) == 2


def test_a_typed_sequence_and_a_paste(user):
    user.press("Ctrl+4")
    user.type("Sequence of sole volunteers", "1112312123")
    assert user.window.view.bars.panels[0].series[-1].values.tolist() == [30, 40, 80, 0]
    QGuiApplication.clipboard().setText("Round\tA\tB\n1\tC\tD\n2\tD\tC\n3\tC\tD\n")
    user.click("Paste")
    assert user.window.view.bars.panels[0].series[-1].values.tolist() == [0, 100, 0, 0]


def test_players_are_ticked_and_rounds_are_confirmed(user):
    paste(user, "Round,Al,Bo,Cy,chat\n1,1,0,0,1\n2,0,1,0,1\n3,0,0,1,0\n")
    assert marked(user) == ["Al", "Bo", "Cy", "chat"]
    user.find("chat").click()
    user.click("Take the ticked columns")
    assert list(turns_of_3(user).values()) == [100]
    paste(user, "Group,1,2,3,4\n1,C,D,D,D\n1,D,C,D,D\n1,D,D,C,D\n")
    assert marked(user) == ["1", "2", "3", "4"]
    user.click("1..4")
    assert list(turns_of_3(user).values()) == [75]


def test_a_sheet_can_be_chosen(user, tmp_path):
    with pd.ExcelWriter(tmp_path / "class.xlsx") as book:
        for name, third in {"Monday": "DDC", "Friday": "DDD"}.items():
            table = pd.DataFrame({"A": [*"CDD"], "B": [*"DCD"], "C": [*third]})
            table.to_excel(book, sheet_name=name, index=False)
    user.save("Ctrl+I", tmp_path / "class.xlsx")
    assert list(turns_of_3(user).values()) == [50]
    user.pick("Sheet", "Friday")
    assert list(turns_of_3(user).values()) == [0]


def test_games_are_filtered_and_grouped(user, tmp_path):
    """People take turns from part 2 on."""
    rows = (
        f"{session},{part},1,{round},{subject},{int(part > 1 and round % 3 == subject)}\n"
        for session in range(1, 5)
        for part in (1, 2, 3)
        for round in range(1, 7)
        for subject in range(3)
    )
    paste(user, "session,part,group,round,subject,choice\n" + "".join(rows))
    assert "resample whole lab sessions" in user.window.view.findings.text()
    user.pick("Group by", "By part")
    assert turns_of_3(user) == {"part 1": 0, "part 2": 100, "part 3": 100}
    assert pd.read_csv(user.save("Ctrl+Shift+L", tmp_path / "lni.csv")).part.nunique() == 3
    user.pick("Group by", "By person")
    user.tab("LNI table")
    assert (len(turns_of_3(user)), len(user.rows("LNI"))) == (1, 12)
    user.pick("Filter by part", "From part 2 on")
    user.pick("Filter by session", "Session 2")
    assert turns_of_3(user) == {"person 4": 100, "person 5": 100, "person 6": 100}
    user.click("Use as the target")
    assert [(game.session, game.part) for game in user.study.data.games] == [("2", 2), ("2", 3)]
    assert [len(each.games) for each in user.study.all_sets] == [2, 12]
