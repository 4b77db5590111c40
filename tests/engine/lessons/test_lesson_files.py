from dataclasses import replace
from pathlib import Path

import pytest

from vod_engine import InputError, Study, play, save_study
from vod_engine.games.game import BOT
from vod_engine.lessons import BUILT_IN, Lesson, Step, gather_evidence, load_lesson, save_lesson
from vod_engine.lessons.answers import Sheet, answers_table, save_sheet
from vod_engine.lessons.handed_in import HandedIn
from vod_engine.simulation.live import PEOPLE_ONLY, WITH_LEARNERS, LiveGame, seat_people

OLD = Path(__file__).parents[2] / "fixtures" / "format-1" / "lessons"
CHANCE = BUILT_IN / "03-chance.toml"


@pytest.mark.parametrize("path", [*BUILT_IN.glob("*.toml"), *OLD.iterdir()], ids=lambda p: p.stem)
def test_a_saved_lesson_reads_back_whole(path, tmp_path):
    lesson = load_lesson(path)
    save_lesson(lesson, copy := tmp_path / "copy.vodlab")
    assert load_lesson(copy) == replace(lesson, path=copy)


def test_a_lesson_of_format_1_gives_the_figures_that_it_gave():
    step = load_lesson(OLD / "plans.toml").steps[0]
    evidence = gather_evidence(step)
    assert step.options[step.answer - 1] == "The lower, judging plans"
    assert [[round(value) for value in bars.values] for bars in evidence.bars] == [[0, 76], [1, 23]]
    assert "0 of 500 games like A and 154 of 500 games like B" in evidence.sentence


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("answer = 2", "answer = 4", "entry 1: answer is 4"),
        ("question =", "qestion =", "Did you mean 'question'"),
        ('index = "turns_3"', 'index = "turns_4"', "entry 2: Unknown index"),
        ('people = "symmetric"', 'chart = "sizes"', "goes with a list"),
        ('people = "symmetric"', 'settled = "yes"', "true or false"),
        ('people = "symmetric"', "player = 4", "player is 4"),
        ("format = 2", "format = 3", "newer VOD Lab"),
    ],
)
def test_a_slip_in_an_edited_lesson_is_named(tmp_path, old, new, message):
    (tmp_path / "mine.toml").write_text(CHANCE.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        load_lesson(tmp_path / "mine.toml")


def test_the_evidence_counts_the_games_that_were_played():
    step = Step(study=Study.of("Random", seed=1, rounds=20_000), index="efficiency", at_least=0)
    assert "In 111 of 111 games" in gather_evidence(step).sentence


def played(seats, pattern="DDC"):
    live = LiveGame(seat_people(Study.of("Random"), seats, len(pattern)))
    for action in pattern:
        for seat in seats:
            live.choose(seat, action)
    return live.study


def test_a_step_keeps_the_game_and_none_of_the_studys_data(tmp_path):
    study = played([1]).replace(people=(), game=5)
    study = study.with_data(study.sets[0])
    save_lesson(Lesson("Mine", (Step().with_game(study),), tmp_path), tmp_path / "mine.vodlab")
    kept = load_lesson(tmp_path / "mine.vodlab").steps[0].study
    assert (play(kept).game.actions == play(study).game.actions).all()
    assert kept.all_sets == ()


def test_handed_in_files_make_one_table_and_keep_learners_games_apart(tmp_path):
    lesson = load_lesson(CHANCE)
    early = Sheet().with_answer(lesson, 0, 1)
    late = early.with_answer(lesson, 0, 0).with_answer(lesson, 1, 0).with_sets(played([1]).sets)
    other = Sheet().with_answer(lesson, 1, 1).with_sets(played([1, 2, 3]).sets)
    for name, sheet in {"a": late, "a again": early, "b": other}.items():
        save_sheet(sheet, tmp_path / f"{name}.vodlab")
    save_study(played([2]), tmp_path / "c.vodlab")
    save_study(Study.of("Random"), tmp_path / "d.vodlab")
    (tmp_path / "e.vodlab").write_text('format = 1\nmark = "x"\nanswers = [{ lesson = "y" }]')

    pool = HandedIn().adding(sorted(tmp_path.iterdir()), lambda *_: None)
    assert list(answers_table(pool.sheets).values())[1:] == [
        [1, 2, 3],
        [2, 1, 0],
        [1, 1, 0],
        [1, 1, 1],
        ["✓ Fewer than half", "", ""],
        ["✗ Never", "✓ Now and then, briefly", ""],
    ]
    mixed, people = pool.sets
    assert (mixed.name, people.name) == (WITH_LEARNERS, PEOPLE_ONLY)
    assert [(game.session, (game.by[0] == BOT).tolist()) for game in mixed.games] == [
        ("1", [False, True, True]),
        ("3", [True, False, True]),
    ]
    assert "d.vodlab is a study with no games" in pool.account
    assert "e.vodlab: answers, entry 1" in pool.account
