import tomllib
from pathlib import Path

import numpy as np
import pytest

from vod_engine import Condition, Setting, Study, run
from vod_engine.games.bootstrap import bootstrap, interval
from vod_engine.simulation.scores import fit_by_condition, fit_measures, human_values
from vod_engine.studies.presets import presets

EXPECTED = Path(__file__).parents[2] / "fixtures" / "expected-lni.toml"
THESIS_PRESETS = [name for name, preset in presets().items() if preset.reported]


def test_the_recorded_medians_of_cq_362_give_table_6_1():
    medians = np.array([[10.33, 4, 0, 86.33], [44.33, 2.33, 0, 52.33], [61.33, 1, 0, 36.67]])
    fits = fit_by_condition(medians, human_values(Study.of("CQ.362")))
    assert fits[:, 0] == pytest.approx([34.41, 9.76, 4.70, 20.83], abs=0.01)
    assert fits[-1, 1] == pytest.approx(101.0, abs=0.05)
    assert fits[-1, 2] == pytest.approx(0.48, abs=0.005)


def test_r2_is_undefined_when_a_side_is_constant():
    assert np.isnan(fit_measures(np.full(4, 0.1), np.arange(4.0))[2])
    assert np.isnan(fit_measures(np.arange(4.0), np.full(4, 0.1))[1:]).all()


@pytest.mark.parametrize(
    ("protocol", "average", "suffix", "lengths"),
    [
        ("thesis", "median", "", [150] * 4),
        ("experiment", "mean", "_strong", [56, 48, 48, 56]),
    ],
)
def test_each_protocol_averages_its_own_way(protocol, average, suffix, lengths):
    results = run(Study.of("CX.1009", games=50, seed=3, protocol=protocol))
    assert results.games.rounds[:4].tolist() == lengths
    by_condition = results.games.groupby("condition", sort=False)[
        [f"solitary{suffix}", "turns_2", "turns_3", f"other{suffix}"]
    ]
    assert results.lni.value.tolist() == pytest.approx(by_condition.agg(average).to_numpy().ravel())


@pytest.mark.parametrize("median", [True, False])
@pytest.mark.parametrize("games", [1, 10, 151, 3000])
def test_the_grouped_bootstrap_agrees_with_the_plain_one(games, median):
    random = np.random.default_rng(games)
    values = random.gamma(2, 10, games)
    plain = (np.median if median else np.mean)(random.choice(values, (2000, games)), axis=1)
    low, high = interval(plain)
    found = interval(bootstrap(values[None], median=median))[:, 0]
    assert found == pytest.approx([low, high], abs=0.2 * (high - low) + 1e-4)


def test_intervals_cover_the_truth_about_as_often_as_they_claim():
    study = Study.of("CX.1983", protocol="experiment", seed=0)
    truth = run(study.replace(games=100_000)).values
    ends = np.array(
        [run(study.replace(games=600, seed=seed)).value_interval for seed in range(1, 60)]
    )
    assert 0.91 < np.mean((ends[:, 0] <= truth) & (truth <= ends[:, 1]), where=truth > 1) < 0.98


def test_a_condition_that_humans_did_not_play_has_no_fit():
    conditions = (Condition("symmetric", (50, 50, 50)), Condition("mine", (5, 6, 7)))
    fit = run(Study.of(Setting("random"), conditions=conditions, seed=1)).fit.set_index("condition")
    assert np.isnan(fit.rmse["mine"])
    assert fit.rmse["combined"] == fit.rmse["symmetric"] > 0


@pytest.mark.parametrize("preset", THESIS_PRESETS)
def test_presets_match_an_independent_implementation(preset):
    expected = tomllib.loads(EXPECTED.read_text("utf-8"))[preset]
    games = expected["games"]
    study = Study.of(preset, games=games, seed=11)
    assert study.length == expected["rounds"]
    ours = run(study).games.set_index("condition")
    cells = [(c, p, *pair) for c, own in expected["lni"].items() for p, pair in own.items()]
    assert len(cells) == 12
    for condition, pattern, mean, sd in cells:
        values, error = ours.loc[condition, pattern], sd * np.sqrt(2 / games)
        assert values.mean() == pytest.approx(mean, abs=4 * error + 0.005)
        if games > 1000:  # rare games sway the SD of fewer too much to compare it
            assert values.std() == pytest.approx(sd, rel=0.15, abs=0.05)
