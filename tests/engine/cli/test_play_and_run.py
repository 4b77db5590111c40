import os
import subprocess
import sys

import pandas as pd
import pytest

from vod_engine import load_study

COLUMNS = {
    "rounds": "round player action payoff plan reward expected q_before q_after",
    "games": "condition game rounds solitary solitary_strong turns_2 turns_3 other",
    "lni": "condition pattern value low high human",
    "fit": "condition rmse nrmse r2 rmse_low rmse_high",
}


@pytest.mark.parametrize(
    ("command", "tables"), [("play", ["rounds"]), ("run", ["games", "lni", "fit"])]
)
def test_a_drawn_seed_is_recorded_and_the_study_repeats_the_run(vod, tmp_path, command, tables):
    first, second = tmp_path / "first", tmp_path / "second"
    assert vod(command, "--preset", "CX.1983", "--alpha", 0.3, "--out", first)[0] == 0
    assert vod(command, "--study", first / "study.toml", "--workers", 1, "--out", second)[0] == 0
    for name in tables:
        assert (first / f"{name}.csv").read_bytes() == (second / f"{name}.csv").read_bytes()
        assert set(COLUMNS[name].split()) <= set(pd.read_csv(first / f"{name}.csv"))


@pytest.mark.parametrize("protocol", ["thesis", "experiment"])
def test_play_shows_a_game_of_run(vod, tmp_path, protocol):
    common = "--preset", "CQ.362", "--seed", 4, "--protocol", protocol, "--force", "--out", tmp_path
    vod("run", *common, "--games", 20)
    printed = vod("play", *common, "--condition", "asymmetric-1", "--game", 14)[1]
    row = (
        pd.read_csv(tmp_path / "games.csv")
        .query("condition == 'asymmetric-1' and game == 14")
        .iloc[0]
    )
    rounds = pd.read_csv(tmp_path / "rounds.csv")
    sole = (rounds.action == "C").groupby(rounds["round"]).sum() == 1
    assert (len(sole), 100 * sole.mean()) == pytest.approx((row.rounds, row.efficiency))
    assert f"{row.solitary:.2f}" in printed


def test_seats_and_payoffs(vod, tmp_path):
    words = "--model classicq --costs 5,20,20,20 --benefit 60 --seat 2:model=random,ratio=1"
    assert vod("play", *words.split(), "--seat", "4:preset=CX.2807", "--out", tmp_path)[0] == 0
    seats = load_study(tmp_path / "study.toml").seats
    assert [seat.model for seat in seats] == ["classicq", "random", "classicq", "coordinatex"]
    second = pd.read_csv(tmp_path / "rounds.csv").query("player == 2")
    assert set(second.payoff) == {40}
    assert second.q_after.isna().all()


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_figures(vod, tmp_path, kind, start):
    for command, name in (("play", "game"), ("run", "lni")):
        vod(command, "--preset", "CX.2807", "--figure", kind, "--out", tmp_path / command)
        assert (tmp_path / command / f"{name}.{kind}").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run", "Add --preset"),
        ("run --preset CX.198", "Did you mean"),
        ("run --model random --alpha 0.3", "alpha does not apply to random"),
        ("run --preset CQ.362 --decay 0.9", "decay applies only when"),
        ("run --preset CQ.362 --alpha nan", "alpha is 'nan'"),
        ("run --preset CQ.362 --games 0", "games is '0'"),
        ("run --preset CQ.362 --games 1.000", "Write 1000 or 1"),
        ("run --preset CQ.362 --preset Random", "--preset is given twice"),
        ("run --preset CQ.362 --costs a=1,2 --costs a=3,4", "each with its own name"),
        ("run --preset CQ.362 --games 1000000 --export", "past an export's limit"),
        ("sweep --preset CQ.362 --axis alpha=0.1 --axis alpha=0.2", "given twice"),
        ("analyse 123 --costs 1,2,3 --costs 4,5,6", "given twice"),
        ("run --preset CQ.362 --seed -1", "seed is '-1'"),
        ("run --preset CQ.362 --workers 0", "workers is '0'"),
        ("run --preset CQ.362 --players 13", "from 2 to 12"),
        ("run --preset CQ.362 --alpah 0.3", "--alpah"),
        ("run --preset CQ.1947 --memory 9", "Lower memory"),
        ("run --study nowhere.toml", "Cannot read nowhere.toml"),
        ("play --preset CQ.362 --condition asymetric-1", "Did you mean 'asymmetric-1'"),
        ("fit --model random --target a.csv --benefit 9", "--target brings its own"),
        ("play --preset CQ.362 --costs 5,x", "cost is 'x'"),
        ("play --preset CQ.362 --seat 4:alpha=1", "from 1 to 3"),
    ],
)
def test_bad_input_exits_2_with_one_line_and_writes_nothing(vod, tmp_path, words, message):
    code, printed = vod(*words.split(), "--out", tmp_path / "out")
    assert (code, printed.count("\n")) == (2, 1)
    assert message in printed
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "command", ["run", "fit --effort 0.01 --games 50", "sweep --axis ratio=0.2,0.4 --games 5"]
)
def test_a_fit_to_humans_who_had_other_payoffs_says_so(vod, tmp_path, command):
    words = *command.split(), "--preset", "Random", "--force", "--out", tmp_path
    assert "for other payoffs" in vod(*words, "--benefit", 200)[1]
    assert "Note" not in vod(*words)[1]


def test_a_sweep_over_payoffs_says_that_the_humans_did_not_vary(vod, tmp_path):
    words = "sweep", "--preset", "Random", "--axis", "cost=40,60", "--games", 5, "--out", tmp_path
    assert "for other payoffs" in vod(*words)[1]


@pytest.mark.parametrize(
    ("words", "protocol"),
    [
        ("run --preset CX.1983", "thesis"),
        ("run --preset Convention", "experiment"),
        ("run --preset Convention --protocol thesis", "thesis"),
        ("run --model ewa", "experiment"),
        ("run --model random --seat 2:model=ewa", "experiment"),
        ("sweep --model random --axis model=random,ewa", "experiment"),
    ],
)
def test_the_protocol_goes_with_the_models(vod, tmp_path, words, protocol):
    assert f"{protocol} protocol" in vod(*words.split(), "--games", 3, "--out", tmp_path)[1]


def test_each_costs_flag_is_a_condition_and_games_csv_says_what_was_played(vod, tmp_path):
    costs = "--costs", "12,5; 50; 50", "--costs", "20,50,50", "--costs", "dear=70,70,70"
    assert vod("run", "--preset", "Random", *costs, "--games", 1, "--out", tmp_path)[0] == 0
    games = pd.read_csv(tmp_path / "games.csv")
    assert games[["condition", "model", "costs"]].to_numpy().tolist() == [
        ["custom", "random", "12.5, 50, 50"],
        ["custom-2", "random", "20, 50, 50"],
        ["dear", "random", "70, 70, 70"],
    ]


def test_a_preset_is_scored_against_a_file_and_its_decisions_read_back(vod, tmp_path):
    (tmp_path / "class.txt").write_text("123123123123\n111-11111111\n")
    words = "--target", tmp_path / "class.txt", "--games", 7, "--export", "--out", tmp_path / "run"
    assert vod("run", "--preset", "CX.2807", *words)[0] == 0
    lni = pd.read_csv(tmp_path / "run" / "lni.csv")
    assert lni.human.tolist() == pytest.approx([100 * 11 / 24, 0, 50, 100 / 24])
    assert vod("analyse", tmp_path / "run" / "decisions.csv", "--out", tmp_path / "back")[0] == 0
    assert pd.read_csv(tmp_path / "back" / "lni.csv").value.tolist() == pytest.approx(lni.value)


@pytest.mark.parametrize(
    "words", [["run", "--help"], ["play", "--model", "random", "--out", "Łódź"]]
)
def test_any_letter_can_be_printed_into_a_narrow_code_page(tmp_path, words):
    command = [sys.executable, "-m", "vod_engine.cli", *words]
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=tmp_path, env=narrow, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_reader_that_stops_early_causes_no_traceback(tmp_path):
    command = [
        sys.executable,
        "-m",
        "vod_engine.cli",
        "run",
        "--model",
        "random",
        "--out",
        tmp_path,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_pattern_names_files_even_where_no_shell_expands_it(vod, tmp_path):
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text("123123")
    assert "2 games" in vod("analyse", tmp_path / "*.txt", "--out", tmp_path / "out")[1]


def test_nothing_is_overwritten_unasked(vod, tmp_path):
    (tmp_path / "fit.csv").write_text("mine")
    code, printed = vod("run", "--preset", "Random", "--out", tmp_path)
    assert (code, (tmp_path / "fit.csv").read_text()) == (2, "mine")
    assert "--force" in printed
    assert (
        "Cannot write" in vod("run", "--preset", "Random", "--out", tmp_path / "fit.csv" / "x")[1]
    )


@pytest.mark.parametrize(
    "words",
    ["run --preset Random --games 3", "sweep --preset Random --games 3 --axis ratio=0.1,0.2"],
)
def test_every_table_gets_a_workbook_that_goes_with_its_result(vod, tmp_path, words):
    assert vod(*words.split(), "--xlsx", "--out", tmp_path)[0] == 0
    tables = list(tmp_path.glob("*.csv"))
    assert len(tables) > 1
    for table in tables:
        book = pd.read_excel(table.with_suffix(".xlsx"), engine="openpyxl")
        pd.testing.assert_frame_equal(book, pd.read_csv(table), check_dtype=False)
    vod(*words.split(), "--force", "--out", tmp_path)
    assert not list(tmp_path.glob("*.xlsx"))
