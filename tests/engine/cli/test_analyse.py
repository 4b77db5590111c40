"""`vod analyse`, on files of our own and on the reference data."""

import io
import json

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
        (["123", "--sheet", "data"], "no file is a workbook"),
        (["123", "--where", "part"], "Write it as in part=2,3"),
        (["123", "--where", "week=1"], "Use one of: session, part, person"),
        (["123", "--by", "part"], "No part is known"),
    ],
)
def test_bad_arguments(vod, tmp_path, words, message):
    code, printed = vod("analyse", *words, "--out", tmp_path)
    assert code == 2
    assert message in printed


# Four games with their LNI known: each round's sole volunteer, or 0 for nobody.
SOLE = {"1112312123": [30, 40, 80, 0], "1110111011": [60, 0, 0, 40]}
SOLE |= {"2323232323": [0, 100, 0, 0], "3120312312": [0, 0, 90, 10]}
PLAYED = pd.DataFrame(
    [
        (game, round, seat, int(int(sole) == seat), 80 * (sole != "0") - 50 * (int(sole) == seat))
        for game, rounds in enumerate(SOLE)
        for round, sole in enumerate(rounds, 1)
        for seat in (1, 2, 3)
    ],
    columns=["game", "round", "seat", "volunteer", "payoff"],
)


def classroom_file():
    wide = PLAYED.pivot(index=["game", "round"], columns="seat", values="volunteer")
    wide = wide.map("DC".__getitem__).set_axis(["Zoé", "Jörg", "Noa"], axis=1)
    return ("Série 2;;;;\n;;;;\n" + wide.to_csv(sep=";")).encode("cp1252")


def otree_rows():
    """Two sessions of two groups, after a demo that nobody played."""
    real = pd.DataFrame(
        {
            "participant.code": [f"p{g}{s}" for g, s in zip(PLAYED.game, PLAYED.seat, strict=True)],
            "session.code": [f"lab{game // 2}" for game in PLAYED.game],
            "session.is_demo": 0,
            "subsession.round_number": PLAYED["round"],
            "player.id_in_group": PLAYED.seat,
            "player.payoff": PLAYED.payoff,
            "player.volunteer": PLAYED.volunteer,
            "group.id_in_subsession": PLAYED.game % 2 + 1,
        }
    )
    unplayed = {"session.code": "demo", "session.is_demo": 1, "player.volunteer": None}
    return pd.concat([real[:30].assign(**unplayed), real])


def otree_app_file():
    return otree_rows().to_csv(index=False).encode("utf-8-sig")


def otree_all_apps_file():
    who = ["session.code", "participant.code", "session.is_demo"]
    wide = otree_rows().pivot(index=who, columns="subsession.round_number")
    wide.columns = [f"vod.{round}.{field}" for field, round in wide.columns]
    return wide.to_csv().encode()


def ztree_file(decision="Volunteer", times=1):
    lines = ["1 subjects Period Subject Group Quiz", "1 subjects 1 1 1 4"]
    for period, rows in PLAYED.groupby("round"):
        lines.append(f"2 subjects Period Subject Group Profit {decision} TimeOK")
        lines += [
            f"2 subjects {period} {3 * game + seat} {game + 1} {payoff} {chose * times**seat} 9"
            for game, _, seat, chose, payoff in rows.to_numpy()
        ]
    return "".join(f"270305_1400 {line} \r\n".replace(" ", "\t") for line in lines).encode()


@pytest.mark.parametrize("write", [classroom_file, otree_app_file, otree_all_apps_file, ztree_file])
def test_files_as_labs_and_classes_have_them(vod, tmp_path, write):
    (tmp_path / "games.xls").write_bytes(write())
    assert vod("analyse", tmp_path / "games.xls", "--out", tmp_path / "out")[0] == 0
    games = pd.read_csv(tmp_path / "out" / "games.csv")
    assert games[PATTERNS].to_numpy().tolist() == list(SOLE.values())
    if write is classroom_file:
        assert games[["costs", "benefit", "people"]].isna().all(axis=None)
    else:
        assert games.loc[3, ["costs", "benefit", "people"]].tolist() == [
            "50, 50, 50",
            80,
            "10, 11, 12",
        ]


def test_a_contribution_game_is_not_mistaken_for_ours(tmp_path):
    path = tmp_path / "session.xls"
    path.write_bytes(ztree_file("Contribution", times=2))
    with pytest.raises(InputError, match=r"no column looks like a choice.*'Contribution'"):
        read_games(path)
    with pytest.raises(InputError, match=r"row \d+ has '\d+' in column 'Contribution'"):
        read_games(path, decision="contribution")


def test_filters_and_groups(vod, tmp_path):
    (tmp_path / "lab.csv").write_bytes(otree_app_file())
    flags = ["--where", "person=1,4,12", "--by", "session", "--out", tmp_path / "out"]
    assert vod("analyse", tmp_path / "lab.csv", *flags)[0] == 0
    lni = pd.read_csv(tmp_path / "out" / "lni.csv").query("pattern == 'turns_3'")
    assert lni[["session", "value", "games"]].to_numpy().tolist() == [
        ["lab0", 40, 2],
        ["lab1", 90, 1],
    ]
    assert len(read_games(tmp_path / "out" / "study.toml").games) == 3


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_run_s_export_reads_back_as_a_model_s_games(vod, tmp_path, suffix):
    flags = ["--preset", "CX.2807", "--games", 3, "--rounds", 30, "--seed", 1, "--export"]
    assert vod("run", *flags, "--out", tmp_path / "run")[0] == 0
    table = pd.read_csv(tmp_path / "run" / "decisions.csv")
    table.to_excel(tmp_path / "run" / "decisions.xlsx", index=False)
    printed = vod("analyse", tmp_path / "run" / f"decisions.{suffix}", "--out", tmp_path / "out")[1]
    assert "Played by a model" in printed
    columns = ["condition", *PATTERNS, "solitary_strong", "costs", "benefit"]
    ran, read = (pd.read_csv(tmp_path / own / "games.csv")[columns] for own in ("run", "out"))
    pd.testing.assert_frame_equal(read, ran)


def test_the_shared_samples_are_read_rightly_or_refused(vod, shared, tmp_path):
    folder = shared / "samples"
    expected = pd.read_csv(folder / "expected.csv").to_numpy()[:, :3]
    cases = {path.name: {"lni": expected} for path in folder.glob("[cloz]*.*")}
    hard = json.loads((folder / "hard" / "expected.json").read_text("utf-8"))
    cases |= {f"hard/{name}": case for name, case in hard.items()} | {"real_ztree5.xls": {}}
    refused = {"real_ztree5.xls", "hard/outcome.csv", "hard/flag-player.csv", "hard/markup-xls.xls"}
    for name, case in cases.items():
        code, _ = vod(
            "analyse", folder / name, *case.get("flags", ()), "--out", tmp_path, "--force"
        )
        assert code == 2 * (name in refused), name
        if not code:
            found = pd.read_csv(tmp_path / "games.csv")[PATTERNS[:3]]
            np.testing.assert_allclose(found, case["lni"], atol=1e-4, err_msg=name)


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
    expected = Study.of("Random", protocol="experiment").target.conditions[condition]
    np.testing.assert_allclose(rows.value, expected.mean, atol=0.051)
    np.testing.assert_allclose([rows.low, rows.high], expected.interval, atol=1e-4)


def test_a_column_without_a_name_is_not_dropped_in_silence(tmp_path):
    (tmp_path / "short.csv").write_text("Round,A,B\n1,C,D,D\n2,D,C,D\n3,D,D,C\n")
    with pytest.raises(InputError, match="row 2 and others have more cells"):
        read_games(tmp_path / "short.csv")
    (tmp_path / "noted.csv").write_text("Round,A,B\n1,C,D\n2,D,C,fire alarm\n3,C,D\n")
    assert read_games(tmp_path / "noted.csv").games[0].actions.shape == (3, 2)
