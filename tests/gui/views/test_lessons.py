"""A lesson from the teacher's writing, through a student's answers, to the teacher's table."""

import pandas as pd

from vod_engine import Study, save_study
from vod_engine.data import read_games
from vod_engine.games.game import BOT, PERSON
from vod_engine.lessons import load_lesson
from vod_engine.simulation.live import WITH_LEARNERS


def test_a_lesson_asks_then_shows_and_leaves_the_study_alone(user):
    before = user.study
    user.press("Ctrl+5", "PgDown")
    guide, stage = user.window.view.guide, user.window.view.stage
    user.find("30 points, as before").click()
    assert not guide.outcome.isVisible()
    assert not stage.evidence.chart.evidence.bars
    user.press("PgDown", "PgDown")
    assert (guide.verdict.text(), guide.guess.text()) == (
        "Answer: Nothing",
        "✗ You chose: 30 points, as before",
    )
    assert "30 points per round in game A, and 0" in stage.evidence.sentence.text
    told = [scene.accessibleDescription() for scene in stage.game.scenes if scene.isVisible()]
    assert told == ["Player 1 volunteers. All gain.", "Nobody volunteers. No light."]
    user.press("PgDown")
    assert "light stay off" in guide.question.text()
    assert (user.session.round, user.study) == (0, before)


def test_a_built_in_lesson_is_edited_as_a_copy_that_outlasts_the_window(user):
    user.press("Ctrl+5", "PgDown", "F2")
    user.find("Options, one a line").setPlainText("Nothing\nEverything")
    user.type("First round measured", 99)
    assert "from_round is '99'" in user.message
    user.find("This step").menu().actions()[0].trigger()
    assert user.window.close()
    first, *_, copy = user.launch().views.lessons().library.lessons
    assert (copy.steps[0].options, copy.steps[0].answer) == (("Nothing", "Everything"), 1)
    assert copy.steps[1:] == (first.steps[0], *first.steps[2:])


def test_from_writing_a_lesson_to_the_table_of_answers(user, tmp_path):
    user.type("Rounds", 40)
    user.press("Ctrl+Shift+B")
    user.type("Title of the lesson", "=Week 3")
    user.find("Question").setPlainText("Will they take turns?")
    user.find("Options, one a line").setPlainText("Yes\nNo")
    user.pick("Right answer", 1)
    user.pick("What to measure", "Three take turns")
    assert "three players take turns" in user.window.view.stage.evidence.sentence.text
    for entry in user.find("Add a step").menu().actions()[1:]:
        entry.trigger()
    user.find("Set the scene").setPlainText("That is all.\nThank you.")
    handout = user.save("Ctrl+Shift+H", tmp_path / "week 3.vodlab")
    game, seat, words = load_lesson(handout).steps
    assert (game.study.length, seat.is_played, words.text) == (
        40,
        True,
        "That is all.\n\nThank you.",
    )

    view = user.window.view
    view.authoring.delete()
    for name, option in {"a": "Yes", "b": "No"}.items():
        user.save("Ctrl+O", handout)
        user.find(option).click()
        user.press("PgDown", "PgDown", "PgDown", *"DDC" * 8)
        user.save("Ctrl+Shift+M", tmp_path / f"{name}.vodlab")
        view._forget()
    assert [each.title for each in view.library.lessons].count("=Week 3") == 1

    user.window.open_paths([tmp_path / "a.vodlab", tmp_path / "b.vodlab"])
    user.settle()
    table = pd.read_csv(user.save("Ctrl+Shift+T", tmp_path / "answers.csv"), index_col="File")
    assert table.columns[-1] == "'=Week 3: 1. Will they take turns?"
    assert table.to_numpy().tolist() == [[1, 1, 1, 1, "✓ Yes"], [2, 1, 0, 1, "✗ No"]]
    games = pd.read_csv(user.save("Ctrl+Shift+G", tmp_path / "games.csv"))
    assert games[["session", "played_by"]].to_numpy().tolist() == [
        [1, "people and learners"],
        [2, "people and learners"],
    ]


def test_a_study_dropped_on_data_gives_its_games_or_else_opens(user, tmp_path):
    user.press("Ctrl+T")
    user.find("Rounds of the game").setText("3")
    user.click("Start")
    user.press(*"DDC")
    rounds = pd.read_csv(user.save("Ctrl+Shift+D", tmp_path / "rounds.csv"))
    assert rounds.by.tolist() == ["person", "bot", "bot"] * 3
    assert read_games(tmp_path / "rounds.csv").games[0].by.tolist() == [[PERSON, BOT, BOT]] * 3
    played = user.save("Ctrl+S", tmp_path / "played.vodlab")
    user.press("Ctrl+N", "Ctrl+4")
    user.window.open_paths([played])
    user.settle()
    assert ([each.name for each in user.study.sets], user.study.people) == ([WITH_LEARNERS], ())
    save_study(Study.of("Random"), plain := tmp_path / "plain.vodlab")
    user.save("Ctrl+I", plain)
    assert "no games that people played" in user.message
    user.window.open_paths([plain])
    user.settle()
    assert user.window.document.path == plain
