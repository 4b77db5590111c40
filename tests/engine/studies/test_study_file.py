import copy
import tomllib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vod_engine import InputError, Setting, Study, load_study, play, run, save_study
from vod_engine.base.files import write_text
from vod_engine.base.tables import write_csv
from vod_engine.design import contrast
from vod_engine.design.curves import rival_studies
from vod_engine.design.question import usual_question
from vod_engine.studies.study_file import study_from_table, study_text
from vod_engine.sweep import study_grid

FIXTURES = Path(__file__).parents[2] / "fixtures" / "format-1"
FULL = FIXTURES / "study.toml"
SMALL = 'format = 1\nseed = 1\n[setting]\nmodel = "coordinatex"\n'


def test_a_study_of_the_first_format_opens_whole():
    study = load_study(FULL)
    assert tomllib.loads(study_text(study)) == tomllib.loads(FULL.read_text("utf-8"))
    assert [seat.model for seat in study.seats] == ["coordinatex", "classicq", "random"]
    assert study.data.games[0].actions[:3].tolist() == [[1, 0, 0], [0, 1, -1], [0, 0, 1]]
    assert run(study).rmse > 0


@pytest.mark.parametrize("name", ["rounds.csv", "fork-1.csv"])
def test_a_game_of_the_first_format_replays_exactly(name):
    study = load_study(FIXTURES / "game" / "study.toml")
    saved = pd.read_csv(FIXTURES / "game" / name)
    replayed = play(study, study.forks[0] if "fork" in name else None).rounds
    assert replayed.action.tolist() == saved.action.tolist()
    np.testing.assert_array_equal(replayed.q_after, saved.q_after.astype(np.float32))


def test_a_saved_study_comes_back_equal(tmp_path):
    study = Study.of("CQ.1947", seed=0, stream=4, game=9, pinned=(Setting("random"),))
    save_study(study, tmp_path / "study.toml")
    assert load_study(tmp_path / "study.toml") == study


def test_a_study_typed_in_notepad(tmp_path):
    text = 'format = 1\r\n\r\n[setting]\r\npreset = "cq.1947"\r\nexploration = "Greedy"\r\n'
    (tmp_path / "study.toml").write_text(text, "utf-8-sig")
    study = load_study(tmp_path / "study.toml")
    assert (study.length, study.setting.values["exploration"]) == (5000, "greedy")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SMALL + "alpha = 1.5", "alpha is 1.5, but must be a number above 0 and at most 1"),
        (SMALL + "alpha = nan", "alpha is nan"),
        (SMALL + "alpha = true", "alpha is True"),
        (SMALL + "horizon = 2.5", "whole number"),
        (SMALL + "alpah = 0.5", "Did you mean 'alpha'"),
        (SMALL + "memory = 2", "memory does not apply to coordinatex"),
        (SMALL + "decay = 0.9", "decay applies only when exploration is"),
        ("round = 5\n" + SMALL, "Did you mean 'rounds'"),
        ("rounds = 10_000_000_000\n" + SMALL, "rounds is .* from 1 to 1,000,000"),
        (SMALL.replace("= 1\n", "= 99\n", 1), "Update VOD Lab"),
        (SMALL[:-9], "damaged"),
        ("", "format is missing"),
        (SMALL + "[[conditions]]\nname = 'x'\ncosts = [1]", "conditions, entry 1: players is 1"),
        (
            SMALL + "[[forks]]\nchanges = [{round = 2, player = 4, action = 'C'}]",
            "player 4, but there are only 3",
        ),
    ],
)
def test_a_bad_study_names_the_field_and_the_fix(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=f"bad.toml.*{message}"):
        load_study(tmp_path / "bad.toml")


TREATED = FULL.parents[1] / "format-2" / "treatments" / "study.toml"


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


SCALARS = st.integers() | st.floats() | st.booleans() | st.dates() | st.text("CD?1 é", max_size=3)
VALUES = (
    SCALARS
    | st.lists(SCALARS, max_size=3)
    | st.dictionaries(st.text(max_size=2), SCALARS, max_size=2)
)


@settings(max_examples=1500)
@given(st.data())
def test_any_damaged_study_gives_a_result_or_a_message(data):
    path = data.draw(st.sampled_from([FULL, TREATED]))
    table = copy.deepcopy(tomllib.loads(path.read_text("utf-8")))
    node, key = data.draw(st.sampled_from(list(places(table))))
    if data.draw(st.integers(0, 4)):
        node[key] = data.draw(VALUES)
    else:
        del node[key]
    try:
        study = study_from_table(table)
    except InputError as error:
        assert str(error).endswith((".", "?", "1"))  # noqa: PT017
    else:
        assert study_text(study_from_table(tomllib.loads(study_text(study)))) == study_text(study)
        plain = [replace(each, changes=()) for each in study.conditions]
        brief = study.replace(games=2, rounds=None, forks=(), conditions=plain)
        assert len(run(brief).fit) == len(study.conditions) + 1
        with suppress(InputError):
            brief = study.replace(games=2, rounds=24) if path == TREATED else brief
            assert study_grid(brief).figure_names
            assert rival_studies(usual_question(brief))
            assert contrast(brief).rows


def test_stored_treatments_keep_their_games():
    stored = pd.read_csv(TREATED.with_name("games.csv"))
    pd.testing.assert_frame_equal(
        run(load_study(TREATED)).games[list(stored)], stored, check_dtype=False
    )


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    path = tmp_path / "kept.txt"
    write_text("old", path)

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        write_text("new", path)
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    write_csv(pd.DataFrame({"=name": ["=1+1", "plain", None], "x": [-1, 2, 3]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "'=name,x\n'=1+1,-1\nplain,2\n,3\n"
