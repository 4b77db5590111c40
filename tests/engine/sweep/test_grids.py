"""Grids from axes, from CSV files and from the thesis."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vod_engine import InputError, Setting, Study
from vod_engine.studies.presets import presets
from vod_engine.sweep import parse_axis, read_grid, study_grid, sweepable, thesis_grid
from vod_engine.sweep.varying import declared

BASE = Study.of("CX.2807", seed=1, games=4)
CLEAN = "id,model,alpha,memory\na,classicq,0.25,2\nb,coordinatex,0.5,\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "grid.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_grid(path, BASE)

    return read


def settings_of(grid):
    return [grid.row_study(row).setting for row in range(grid.size)]


@pytest.mark.parametrize(
    ("name", "given", "values"),
    [
        ("alpha", "0.1, 0.2", [0.1, 0.2]),
        ("alpha", "0,1; 0,2", [0.1, 0.2]),
        ("alpha", "0.1 to 0.4 step 0.1", [0.1, 0.2, 0.3, 0.4]),
        ("gamma", "0:1:0.4", [0, 0.4, 0.8]),
        ("gamma", "0 to 1 in 3", [0, 0.5, 1]),
        ("gamma", {"from": 0.5, "to": 0.7, "count": 3}, [0.5, 0.6, 0.7]),
        ("failure", "-20 to 0 step 10", [-20, -10, 0]),
        ("horizon", "2..4", [2, 3, 4]),
        ("horizon", 5, [5]),
        ("exploration", "Greedy noise-decreasing", ["greedy", "noise-decreasing"]),
    ],
)
def test_an_axis_is_a_list_or_a_range(name, given, values):
    assert parse_axis(declared()[name], given) == values


@pytest.mark.parametrize(
    ("axes", "cause"),
    [
        ({}, "no axes"),
        ({"alpha": []}, "alpha has no values"),
        ({"alpha": [0.1, 2]}, "alpha is 2, but must be"),
        ({"alpha": "0,1, 0,2"}, "Put semicolons between"),
        ({"gamma": [0.1, 0.1]}, "0.1 more than once"),
        ({"alhpa": [0.1]}, "Did you mean 'alpha'"),
        ({"memory": [1, 2]}, "memory does not apply to coordinatex"),
        ({"decay": [0.9]}, "decay applies only when exploration"),
        ({"gamma": "1 to 0"}, "backwards"),
        ({"gamma": "0 to 1 step 0"}, "step of gamma"),
        ({"gamma": "0 to 1 step 1e-30"}, "larger step"),
        ({"exploration": {"from": 1, "to": 2}}, "cannot be a range"),
        (
            dict.fromkeys(["alpha", "gamma", "epsilon"], "0.1 to 1 in 1000"),
            "1,000,000,000 settings",
        ),
        ({"rounds": "1 to 30000"}, "fewer values of rounds"),
        ({"model": ["classicq"], "observe": "all", "memory": [2, 9]}, "Setting 2: ClassicQ would"),
        ({"grid": "thesis", "alpha": [0.1]}, "either axes"),
    ],
)
def test_bad_axes_name_their_cause(axes, cause):
    with pytest.raises(InputError, match=cause):
        study_grid(BASE.replace(sweep=axes))


def test_a_parameter_that_does_not_apply_makes_no_second_setting():
    axes = {
        "model": ["random", "coordinatex"],
        "exploration": ["greedy", "decreasing"],
        "decay": [0.9, 0.95, 0.99],
        "alpha": [0.2, 0.4],
    }
    found = settings_of(study_grid(BASE.replace(sweep=axes)))
    assert len(found) == len(set(found)) == 1 + 2 + 3 * 2


def test_all_that_is_offered_can_be_swept():
    study = BASE.with_setting(
        Setting("classicq", exploration="noise-decreasing", preference="graded")
    )
    offered = {each.name: each for each in sweepable(study)}
    assert {"memory", "benefit", "cost", "first_cost", "players", "rounds"} < set(offered)
    assert "horizon" not in offered
    for name, each in offered.items():
        grid = study_grid(study.replace(sweep={name: list(each.choices or each.span)}))
        assert name in grid.varied


def test_a_cost_leaves_the_strong_player_its_advantage():
    study = study_grid(BASE.replace(sweep={"cost": [60], "players": [4]})).row_study(0)
    assert [each.costs for each in study.conditions] == [(k, 60, 60, 60) for k in (60, 30, 10)]


def test_the_thesis_grid_has_the_presets_under_their_ids():
    grid = thesis_grid(BASE)
    ids = grid.ids.tolist()
    assert len(set(ids)) == grid.size == 4864
    for name in presets().keys() & set(ids) - {"CQ.1947"}:
        assert grid.row_study(ids.index(name)).setting == presets()[name].setting
    recorded = grid.row_study(ids.index("CQ.1947"))
    assert recorded.setting == presets()["CQ.1947"].setting.replace(initial=120, epsilon=0.1)
    assert recorded.rounds == 5000


def test_the_thesis_grid_has_the_recorded_parameters(shared):
    recorded = read_grid(shared / "data" / "thesis_fits.csv", BASE)
    ours = thesis_grid(BASE, as_recorded=True)
    row_of = {name: row for row, name in enumerate(ours.ids)}
    for row, name in enumerate(recorded.ids):
        assert ours.row_values(row_of[name]) == recorded.row_values(row) | {"rounds": 150}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        "My grid, second try\n\n" + CLEAN.replace("\n", "\n,,,\n"),
        CLEAN.replace("model,alpha", " MODEL , --alpha").replace("classicq", "ClassicQ"),
        CLEAN.replace("0.5,", "0.5,NA").replace(",2", ",2.0"),
        CLEAN.replace("\n", ",Notes\n"),
    ],
)
def test_a_grid_as_people_save_it_reads_the_same(read, content):
    grid = read(content)
    assert grid.ids.tolist() == ["a", "b"]
    assert settings_of(grid) == [
        Setting("classicq", alpha=0.25, memory=2),
        Setting("coordinatex", alpha=0.5),
    ]


def test_one_column_changes_the_study_and_a_preset_replaces_it(read):
    assert settings_of(read("alpha\n0.1\n")) == [BASE.setting.replace(alpha=0.1)]
    study = read("preset,alpha\ncq.1947,0.1\n").row_study(0)
    assert study.setting == presets()["CQ.1947"].setting.replace(alpha=0.1)
    assert study.rounds == 5000


def test_a_large_file_keeps_its_columns_of_fractions(read):
    alphas = np.random.default_rng(0).uniform(0.1, 1, 80_000)
    grid = read("model,alpha\n" + "".join(f"coordinatex,{a}\n" for a in alphas))
    assert np.array_equal(grid.columns["alpha"].numbers(), alphas)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (b"PK\x03\x04\0\0\0", "not text"),
        ("model,alpha\n", "no setting"),
        ("0.1,0.2\n", "no parameter is named"),
        ("model,alhpa\nrandom,1\n", "row 1: .*Did you mean 'alpha'"),
        ("model,alpha,Alpha\nclassicq,1,1\n", "row 1: two columns"),
        (CLEAN + "\nc,classicq,1.5,2\n", r"row 5 \(c\): alpha is 1.5"),
        (CLEAN + "c,classicq,fast,2\n", "row 4: alpha is 'fast'"),
        (CLEAN + "c,classicq,inf,2\n", "row 4: alpha is 'inf'"),
        (CLEAN + "c,classicq,0.5,2.5\n", "row 4 .*whole number"),
        (CLEAN + "c,clasicq,0.5,2\n", "row 4: Unknown model"),
        (CLEAN + "c,,0.5,2\n", "row 4 .*model is empty"),
        (CLEAN + "c,random,0.5,\n", "row 4 .*alpha does not apply to random"),
        (CLEAN + "c,coordinatex,0.5,2\n", "row 4 .*memory does not apply"),
        (CLEAN + "a,classicq,0.5,2\n", "row 4: id 'a' is row 2's too"),
        (CLEAN + "c,classicq,0,5,2\n", "row 4: it has more cells"),
        (CLEAN + "c,classicq\n", "row 4: it has 2 of"),
        ("model;rounds\nrandom;5.000\n", "row 2: .*fraction or thousands"),
        pytest.param("model\n" + "random\n" * 2_100_000, "limit of 2,000,000", id="oversized"),
    ],
)
def test_a_bad_file_names_the_row_and_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


NAMES = st.sampled_from([*declared(), "id", "preset", "", "notes"])
WORDS = '0 1 2 0.5 0,5 -1 1e999 1e-320 nan random classicq greedy all CX.1983 to in step : ; , " #'
CELLS = st.sampled_from(["", *WORDS.split()]) | st.text(max_size=3)


def assert_playable(make):
    try:
        grid = make()
    except InputError as error:
        message = str(error)
    else:
        message = ""
        assert grid.row_study(0).stream == 0
        assert grid.row_study(grid.size - 1).stream == grid.size - 1
    assert "\n" not in message


@settings(max_examples=200)
@given(st.data(), st.lists(NAMES, min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_table_is_a_grid_or_one_message(tmp_path_factory, data, names, separator):
    rows = data.draw(
        st.lists(st.lists(CELLS, min_size=len(names), max_size=len(names)), max_size=3)
    )
    path = tmp_path_factory.getbasetemp() / "fuzz.csv"
    text = "\n".join(separator.join(row) for row in [names, *rows])
    path.write_bytes(text.encode() + data.draw(st.binary(max_size=1)))
    assert_playable(lambda: read_grid(path, BASE))


SCALARS = CELLS | st.floats() | st.integers() | st.booleans() | st.sampled_from([0, 0.5, 1, 3])
RANGES = st.dictionaries(st.sampled_from(["from", "to", "step", "count"]), SCALARS)
AXES = SCALARS | st.lists(SCALARS | RANGES, max_size=3) | RANGES | st.lists(CELLS).map(" ".join)


@settings(max_examples=200)
@given(st.dictionaries(NAMES, AXES, max_size=2))
def test_any_axes_are_a_grid_or_one_message(axes):
    assert_playable(lambda: study_grid(BASE.replace(sweep=axes)))
