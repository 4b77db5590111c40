"""What models make of people's single choices, in Play, Compare and the fitter."""

from PySide6.QtGui import QGuiApplication

from vod_engine import predict

# Turns of three, but for player 1 going out of turn in round 14.
CLASS = "condition,game,round,player,volunteer\n" + "".join(
    f"symmetric,{game},{round},{seat + 1},{int(round % 3 == seat or (round, seat) == (14, 0))}\n"
    for game in range(1, 4)
    for round in range(1, 19)
    for seat in range(3)
)


def import_class(user):
    QGuiApplication.clipboard().setText(CLASS)
    user.press("Ctrl+4")
    user.click("Paste")
    user.click("Use as the target")


def test_play_shows_where_a_model_was_surprised(user):
    import_class(user)
    data = user.study.data
    user.window.view.wants_game.emit(data.only(data.games[0], data.conditions[0]))
    user.settle()
    user.pick("Model that predicts", "Like people (Convention)")
    user.click("Next surprise")
    assert user.session.round == 14
    (surprised,) = user.find("Chance of volunteering by round").prediction.surprised
    assert surprised[13].tolist() == [True, False, False]
    user.click("Back to the model")
    assert user.window.view.details.name == "Why"


def test_compare_says_which_setting_suits_whom(user):
    user.press("Ctrl+2")
    assert "Import games" in user.tab("Choices").problem.text()
    import_class(user)
    user.window.document.edit("pin", lambda study: study.replace(pinned=["Random", "Convention"]))
    page = user.tab("Choices")
    everyone, *people = user.rows("Log loss by person")
    assert [row[0] for row in people[:2]] == ["Game 1, Player 1", "Game 1, Player 2"]
    assert len(people) == 9
    assert everyone[3] == f"{predict(user.study.data, 'Random', tremble='fit').log_loss:.3f}"
    assert "Pin 1: Random" not in {row[1] for row in people}
    assert len(page.calibration.curves) == 3


def test_a_fit_to_choices_needs_games_and_gives_intervals(user):
    user.window.document.edit("model", lambda study: study.with_setting("Random"))
    user.press("Ctrl+F")
    fitter = user.window.view.fitter
    user.pick("Match", "choices")
    user.type("Effort", 0.02)
    user.click("Start")
    assert "needs raw games" in fitter.verdict.text()
    fitter.reject()
    import_class(user)
    user.press("Ctrl+F")
    user.click("Start")
    assert fitter.verdict.text().startswith("Log loss 0.6")
    assert [row[0] for row in user.rows("Fitted parameters")] == [
        "Cooperation ratio p",
        "Tremble τ",
    ]
    user.click("Use this setting")
    assert user.study.fit["tremble"] == fitter.fitted.prediction.tremble
