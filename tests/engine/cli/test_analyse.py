"""`vod analyse`, on files of our own and on the reference data."""

import io

import numpy as np
import pandas as pd
import pytest

from vod_engine import InputError, Study, load_study, run
from vod_engine.data import lni_table, read_games, with_target

CLASS = "Group;Round;A;B;C;D\n" + "".join(
    f"{group};{round};{';'.join('2' if round % size == seat else '1' for seat in range(size))}\n"
    for group, size, rounds in [(1, 4, 12), (2, 4, 8), (3, 2, 6)]
    for round in range(1, rounds + 1)
)
PATTERNS = ["solitary", "turns_2", "turns_3", "other"]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "class.csv").write_text(CLASS)
    return tmp_path / "class.csv"


def test_a_question_exits_2_and_writes_nothing(vod, file, tmp_path):
    code, printed = vod("analyse", file, "--out", tmp_path / "out")
    assert code == 2
    assert "--volunteer VALUE, choosing from '1' and '2'" in printed
    assert not (tmp_path / "out").exists()
    with pytest.raises(InputError, match="vod analyse"):
        read_games(file)


def test_the_study_repeats_the_analysis_without_the_file(vod, file, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    flags = ["--volunteer", "2", "--costs", "10,40,40,40", "--benefit", "60", "--export"]
    code, printed = vod("analyse", file, *flags, "--out", first)
    assert code == 0
    assert "Took '2' for volunteering and '1' for holding back." in printed
    games = pd.read_csv(first / "games.csv")
    assert games[["rounds", "turns_2", "turns_4"]].to_numpy().tolist() == [
        [12, 0, 100], [8, 0, 100], [6, 100, 0],
    ]  # fmt: skip
    assert "--force" in vod("analyse", file, *flags, "--out", first)[1]
    file.unlink()
    assert vod("analyse", "--study", first / "study.toml", "--export", "--out", second)[0] == 0
    for name in ("games.csv", "lni.csv", "decisions.csv", "study.toml"):
        assert (first / name).read_bytes() == (second / name).read_bytes()
    study = load_study(first / "study.toml")
    assert (study.payoffs.costs, study.payoffs.benefit) == ((10, 40, 40, 40), 60)
    assert len(read_games(first / "study.toml").games) == 3


def test_a_data_set_is_a_target_with_its_own_size_and_lengths(file):
    data = read_games(file, volunteer=2)
    study = with_target(Study.of("Random", games=20, seed=1), data)
    assert (study.players, study.lengths) == (4, ((12, 8),))
    assert run(study).lni.set_index("pattern").human["turns_4"] == 100
    assert with_target(study, data, 2).lengths == ((6,),)


def test_sequences_and_standard_input(vod, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"C,D\nC,D\nC,D\n")))
    assert vod("analyse", "1112312123", "-", "--out", tmp_path)[0] == 0
    assert pd.read_csv(tmp_path / "games.csv").solitary.tolist() == [30, 100]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Give either"),
        (["absent.csv"], "Cannot read absent.csv"),
        (["--study", "study.toml", "--decision", "x"], "--decision applies to data files"),
        (["123", "--costs", "a,b,c"], "cost is 'a'"),
        (["123", "--round", "when"], "no one column called 'when'"),
    ],
)
def test_bad_arguments(vod, tmp_path, words, message):
    code, printed = vod("analyse", *words, "--out", tmp_path)
    assert code == 2
    assert message in printed


@pytest.mark.parametrize(
    "name",
    ["long.csv", "classroom_semicolons.csv", "otree_app.csv", "otree_all_apps_wide.csv",
     "ztree_270102_0930.xls"],
)  # fmt: skip
def test_samples(vod, shared, tmp_path, name):
    assert vod("analyse", shared / "samples" / name, "--out", tmp_path)[0] == 0
    expected = pd.read_csv(shared / "samples" / "expected.csv")
    np.testing.assert_allclose(pd.read_csv(tmp_path / "games.csv")[PATTERNS], expected, atol=1e-4)


def test_a_contribution_game_is_not_mistaken_for_ours(shared):
    path = shared / "samples" / "real_ztree5.xls"
    with pytest.raises(InputError, match=r"no column looks like a choice.*'Contribution'"):
        read_games(path)
    with pytest.raises(InputError, match=r"row \d+ has '\d+' in column 'Contribution'"):
        read_games(path, decision="contribution")


def test_human_games_score_as_the_experimenters_found(vod, shared, tmp_path):
    assert vod("analyse", shared / "data" / "human_decisions.csv", "--out", tmp_path)[0] == 0
    ours = pd.read_csv(tmp_path / "games.csv").set_index("source")
    theirs = pd.read_csv(shared / "data" / "human_lni.csv").set_index("game")
    assert len(ours) == 90
    pd.testing.assert_frame_equal(ours[theirs.columns], theirs, check_names=False, atol=1e-4)


@pytest.fixture(scope="module")
def human_lni(shared):
    return lni_table(read_games(shared / "data" / "human_decisions.csv")).set_index("condition")


@pytest.mark.parametrize("condition", ["symmetric", "asymmetric-1", "asymmetric-2"])
def test_human_means_are_the_experiment_values(human_lni, condition):
    rows = human_lni.loc[condition]
    assert ((rows.low < rows.value) & (rows.value < rows.high)).all()
    expected = Study.of("Random", protocol="experiment").target.conditions[condition].mean
    np.testing.assert_allclose(rows.value, expected, atol=0.051)


def test_a_column_without_a_name_is_not_dropped_in_silence(tmp_path):
    (tmp_path / "short.csv").write_text("Round,A,B\n1,C,D,D\n2,D,C,D\n3,D,D,C\n")
    with pytest.raises(InputError, match="row 2 and others have more cells"):
        read_games(tmp_path / "short.csv")
    (tmp_path / "noted.csv").write_text("Round,A,B\n1,C,D\n2,D,C,fire alarm\n3,C,D\n")
    assert read_games(tmp_path / "noted.csv").games[0].actions.shape == (3, 2)
