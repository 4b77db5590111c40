import numpy as np
import pandas as pd
import pytest
from scipy import stats

from vod_engine import (
    Condition,
    Dataset,
    Force,
    Fork,
    InputError,
    NewCosts,
    Setting,
    Study,
    run,
    sample_games,
    save_study,
)
from vod_engine.data import decisions_table
from vod_engine.design import power
from vod_engine.design.experiments import GROUPS, rejections
from vod_engine.sweep import open_sweep, run_sweep, study_grid

CONDITIONS = [
    Condition("control", (50, 50, 50)),
    Condition("twin", (50, 50, 50)),
    Condition("shock", (50, 50, 50), changes=[NewCosts(11, (30, 50, 50)), Force(12, 1, "C")]),
]
STUDY = Study.of("Convention", conditions=CONDITIONS, seed=1, rounds=24, games=40)
USUAL = GROUPS.searchsorted([10, 20, 30, 50, 100])


@pytest.mark.parametrize("between", ["control,twin", "control,control"])
@pytest.mark.parametrize("measure", ["turns_3", "nobody"])
def test_two_identical_conditions_reject_5_times_in_100(between, measure):
    (curve,) = power(STUDY, between, measure, also=[]).curves
    assert curve.power[USUAL] == pytest.approx(0.05, abs=0.016)
    assert curve.needed is None


def test_normal_games_give_the_textbook_s_power():
    a, b = np.random.default_rng(0).normal([[0], [0.5]], 1, (2, 200_000))
    freedom = 2 * GROUPS - 2
    exact = stats.nct.sf(stats.t.ppf(0.975, freedom), freedom, 0.5 * np.sqrt(GROUPS / 2))
    for fresh in (True, False):
        assert rejections(a, b, 1, fresh=fresh)[4:] == pytest.approx(exact[4:], abs=0.035)


def test_power_is_the_share_of_real_runs_that_find_the_difference():
    found = power(STUDY, "control,shock", "turns_3", "11-", also=["CX.1983"])
    games = run(STUDY.replace(seed=2, games=400 * found.needed)).games_during("11-")
    a, _, b = games["turns_3"].to_numpy().reshape(3, 400, -1)
    assert (stats.ttest_ind(a, b, axis=1, equal_var=False).pvalue < 0.05).mean() == pytest.approx(
        0.81, abs=0.07
    )
    assert [each.title for each in found.curves] == ["Convention", "CX.1983"]


def test_the_command_repeats_from_its_study_and_resamples_a_pilot(vod, tmp_path):
    save_study(STUDY, study := tmp_path / "study.toml")
    question = "--between", "control,shock", "--measure", "Turns 3", "--also", "none"
    assert vod("power", "--study", study, *question, "--out", tmp_path / "a")[0] == 0
    assert vod("power", "--study", tmp_path / "a/study.toml", "--out", tmp_path / "b")[0] == 0
    table = pd.read_csv(tmp_path / "a/power.csv")
    assert table.equals(pd.read_csv(tmp_path / "b/power.csv"))
    assert {10, 20, 30, 50, 100} <= set(table["groups"])
    assert table["groups"].is_unique
    usual = Study.of("Convention", seed=1, games=25)
    pilot = Dataset("pilot", tuple(sample_games(usual)), usual.conditions)
    decisions_table(pilot).to_csv(file := tmp_path / "pilot.csv", index=False)
    question = "--between", "symmetric,asymmetric-2", "--out"
    code, said = vod("power", "--pilot", file, "--measure", "solitary", *question, tmp_path / "c")
    assert (code, "25 and 25 games" in said) == (0, True)
    assert list(pd.read_csv(tmp_path / "c/power.csv")) == ["groups", "power", "error"]
    assert vod("contrast", file, *question, tmp_path / "d")[0] == 0
    means = pd.read_csv(tmp_path / "d/contrasts.csv").set_index("measure").loc["solitary"]
    assert f"{means['mean_a']:.1f}" in said
    assert f"{means['mean_b']:.1f}" in said


def test_a_run_plays_the_study_s_forks(vod, tmp_path):
    fork, plain = Fork(CONDITIONS[2].changes), STUDY.replace(conditions=CONDITIONS[:1])
    save_study(plain.replace(forks=[fork]), study := tmp_path / "study.toml")
    assert vod("run", "--study", study, "--during", "11-20", "--out", tmp_path / "out")[0] == 0
    changed = plain.replace(conditions=[fork.applied_to(CONDITIONS[0])])
    for name, wanted in (
        ("fork-1-games", run(changed).games),
        ("games-rounds-11-to-20", run(plain).games_during((11, 20))),
    ):
        pd.testing.assert_frame_equal(
            pd.read_csv(tmp_path / f"out/{name}.csv"), wanted, check_dtype=False
        )
    assert not run(changed).games.equals(run(plain).games)


@pytest.mark.parametrize("a_batch", [200_000, 192])
def test_a_sweep_varies_the_treatment_and_records_any_measure(tmp_path, monkeypatch, a_batch):
    monkeypatch.setattr("vod_engine.sweep.batches.MAX_GAMES_A_BATCH", a_batch)
    axes = {
        "several": "share, spoil",
        "rotate": [0, 3],
        "change_round": [5, 15],
        "first_cost": [20, 70],
    }
    design = {
        "sweep_measures": ["payoff_1", "share_3", "solitary_strong"],
        "during": ["all", "7-20"],
    }
    study = STUDY.with_setting(Setting("convention", thrift=(2, 20)))
    sweep = run_sweep(study_grid(study.replace(sweep=axes, design=design, games=70)), tmp_path)
    table = open_sweep(tmp_path).table()
    assert len(table.drop_duplicates(list(axes))) == 16
    for row in (0, 6, 15):
        own = sweep.grid.row_study(row)
        assert own.seats == study.seats
        assert own.conditions[2].changes[1].round == table["change_round"][row] + 1
        for rounds, ending in ((None, ""), ((7, 20), "_rounds_7_to_20")):
            means = run(own).games_during(rounds).groupby("condition").mean(numeric_only=True)
            for name in design["sweep_measures"]:
                assert table[f"shock_mean_{name}{ending}"][row] == pytest.approx(
                    means[name]["shock"], abs=1e-5
                )


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({}, "No measure"),
        ({"measure": "turns_4"}, "Unknown measure"),
        ({"measure": "nobody", "during": ["1-5", "6-9"]}, "one range"),
        ({"measure": "nobody", "pilot": "lab"}, "set of games"),
    ],
)
def test_a_question_without_an_answer_names_its_cause(given, cause):
    with pytest.raises(InputError, match=cause):
        power(STUDY, "control,shock", **given)
