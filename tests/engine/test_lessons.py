from dataclasses import replace

import pytest

from vod_engine import InputError
from vod_engine.lessons import BUILT_IN, gather_evidence, lesson_files, load_lesson

# What each step's outcome claims: the range of its index, for each game shown and over many games.
CLAIMS = {
    "1-dilemma": [[(100, 100), (0, 0)], [(30, 48)]],
    "2-chance": [[(38, 50)], [(1, 12)]],
    "3-strong-player": [[(70, 100)], [(0, 20)]],
    "4-plans": [[(0, 3), (15, 100)], [(15, 100), (0, 3)]],
    "5-exploring": [[(0, 50), (95, 100)]],
    "6-pessimists-and-altruists": [[(70, 100), (0, 10)], [(70, 100), (0, 10)]],
    "7-breaking-a-norm": [[(99, 100), (90, 99)], [(99, 100), (10, 70)], [(25, 100), (0, 79)]],
}


@pytest.mark.parametrize("path", sorted(BUILT_IN.glob("*.toml")), ids=lambda path: path.stem)
def test_the_games_bear_out_what_a_lesson_says(path):
    for step, ranges in zip(load_lesson(path).steps, CLAIMS[path.stem], strict=True):
        for evidence, (low, high) in zip(gather_evidence(step), ranges, strict=True):
            assert low <= evidence.shown <= high
            assert low <= evidence.mean <= high


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("answer = 3", "answer = 4", "entry 1: answer is 4"),
        ("question =", "qestion =", "Did you mean 'question'"),
        ('index = "turns_3"', 'index = "turns_4"', "entry 2: Unknown index"),
    ],
)
def test_a_slip_in_an_edited_lesson_is_named(tmp_path, old, new, message):
    text = (BUILT_IN / "2-chance.toml").read_text("utf-8")
    (tmp_path / "mine.toml").write_text(text.replace(old, new), "utf-8")
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        load_lesson(tmp_path / "mine.toml")


def test_the_evidence_counts_the_games_that_were_played():
    step = load_lesson(lesson_files()[0]).steps[0]
    step = replace(step, study=step.study.replace(rounds=20_000, forks=(), pinned=()), at_least=0)
    (evidence,) = gather_evidence(step)
    assert evidence.games < 500
    assert f"{evidence.games} of {evidence.games} games" in evidence.sentence(step)
