"""A sweep's scores, and the summaries of them."""

import numpy as np
import pandas as pd
import pytest

from vod_engine import Condition, Dataset, Setting, Study, run, sample_games
from vod_engine.figures import save_figure
from vod_engine.simulation.batch import play_cells
from vod_engine.simulation.scores import fit_by_condition, game_rounds, human_values
from vod_engine.sweep import batches, estimate_sweep, read_grid, run_sweep, study_grid
from vod_engine.sweep.figures import effects_figure, heat_map_figure

BASE = Study.of("CX.1983", seed=5, games=6)
AXES = {"alpha": "0.1 to 1 in 10", "gamma": [0.2, 0.5, 0.8], "exploration": ["greedy", "noise"]}


def sweep_of(study, axes, **options):
    return run_sweep(study_grid(study.replace(sweep=axes)), **options)


@pytest.fixture(scope="module")
def swept():
    return sweep_of(BASE, AXES)


def assert_rows_replay(sweep):
    table = sweep.table()
    for row in range(sweep.grid.size):
        results = run(sweep.grid.row_study(row))
        for each in results.lni.itertuples():
            cell = table[f"{each.condition}_{each.pattern}"][row]
            assert cell == pytest.approx(each.value, abs=1e-6)
        for each in results.fit.itertuples():
            prefix = "" if each.condition == "combined" else f"{each.condition}_"
            found = [table[prefix + name][row] for name in ("rmse", "nrmse", "r2")]
            assert found == pytest.approx([each.rmse, each.nrmse, each.r2], abs=1e-6, nan_ok=True)


MIXED = BASE.replace(seats=(BASE.setting, Setting("classicq"), Setting("random")))
CUSTOM = BASE.with_conditions((Condition("pair", (20, 40), 90),))


@pytest.mark.parametrize(
    ("study", "axes"),
    [
        (BASE, {"exploration": ["noise", "decreasing"], "decay": [0.9, 1], "horizon": [2, 3]}),
        (BASE, {"benefit": [60, 100], "cost": [20, 70], "rounds": [20, 90]}),
        (BASE.replace(protocol="experiment"), {"first_cost": [5, 50], "players": [2, 3, 5]}),
        (MIXED, {"alpha": [0.2, 0.9], "decay": [0.5], "ratio": [0.1, 0.6], "memory": [1, 2]}),
        (CUSTOM, {"gamma": [0.1, 0.9]}),
    ],
)
def test_a_row_is_the_run_of_its_study(study, axes):
    assert_rows_replay(sweep_of(study, axes))


def test_imported_games_can_be_the_target():
    played = sample_games(Study.of("CQ.362", seed=1, games=3, rounds=30))
    study = BASE.with_data(Dataset("class", tuple(played), BASE.conditions))
    sweep = sweep_of(study, {"gamma": [0.1, 0.9]})
    assert_rows_replay(sweep)
    assert sweep.leaders[0].study(sweep.grid).target.name == "class"


@pytest.mark.parametrize("protocol", ["thesis", "experiment"])
@pytest.mark.parametrize("games", [300, 301])
def test_a_row_played_in_pieces_is_the_same(monkeypatch, protocol, games):
    monkeypatch.setattr(batches, "DECISIONS_A_BATCH", 1)
    sweep = sweep_of(BASE.replace(games=games, protocol=protocol), {"gamma": [0.5, 0.9]})
    assert len(batches.slices(batches.plan_batches(sweep.grid)[0])) == 5
    assert_rows_replay(sweep)


def test_workers_change_nothing(swept):
    for workers in (1, 5):
        again = sweep_of(BASE, AXES, workers=workers)
        assert np.array_equal(again.figures, swept.figures, equal_nan=True)
        assert again.leaders == swept.leaders


def test_equal_rows_have_their_own_dice(tmp_path):
    (tmp_path / "twins.csv").write_text("preset\n" + "CX.1983\n" * 8)
    assert len(set(run_sweep(read_grid(tmp_path / "twins.csv", BASE)).numbers("rmse"))) == 8


def test_leaders_are_ranked_by_fresh_games(swept):
    leaders = swept.leaders
    assert {own.row for own in leaders} == set(swept.order()[:10])
    assert [own.rmse for own in leaders] == sorted(own.rmse for own in leaders)
    assert all(own.stream >= swept.grid.size and own.games == 2000 for own in leaders)
    again = run(leaders[0].study(swept.grid))
    assert leaders[0].rmse == pytest.approx(again.rmse, abs=1e-6)
    assert (leaders[0].rmse_low, leaders[0].rmse_high) == pytest.approx(again.rmse_interval[:, -1])


def test_rows_with_games_enough_are_not_played_again():
    sweep = sweep_of(BASE.replace(games=10_000, rounds=20), {"gamma": [0.5]})
    assert not sweep.leaders[0].is_fresh
    assert sweep.leaders[0].rmse == sweep.numbers("rmse")[0]


def test_the_first_results_sample_the_whole_grid():
    axes = {"horizon": [2, 3, 4], "alpha": "0.01 to 1 in 100", "gamma": "0 to 1 in 100"}
    grid = study_grid(BASE.replace(sweep=axes, games=100))
    planned = np.concatenate([batch.rows for batch in batches.plan_batches(grid)])
    assert np.array_equal(np.sort(planned), np.arange(grid.size))
    for name in axes:
        counts = np.bincount(grid.columns[name].codes[planned[: grid.size // 4]])
        assert counts.min() > counts.mean() / 2


def test_results_arrive_live_with_progress():
    arrived, reports = [], []
    sweep_of(
        BASE, AXES,
        on_rows=lambda sweep, rows: arrived.append((len(rows), int(sweep.done.sum()))),
        progress=lambda done, total: reports.append(done / total),
    )  # fmt: skip
    assert arrived == [(0, 0), (30, 30), (30, 60)]
    assert reports == sorted(reports)
    assert (reports[0], reports[-1]) == (0, 1)


def test_the_estimate_counts_settings_and_games(swept):
    estimate = estimate_sweep(swept.grid)
    assert str(estimate).startswith("60 settings, 1,080 games, about ")


def test_summaries_agree_with_pandas(swept):
    table = swept.table()
    heat = swept.heat_map("alpha", "gamma")
    for ours, theirs in ((heat.mean, "mean"), (heat.best, "min")):
        assert np.allclose(ours, table.pivot_table("rmse", "gamma", "alpha", aggfunc=theirs))
    assert np.array_equal(swept.numbers("rmse")[heat.best_row], heat.best)
    effect = swept.effect("exploration", "r2", {"gamma": (0.5, None)})
    grouped = table[table["gamma"] >= 0.5].groupby("exploration")["r2"]
    assert effect.labels == (["greedy", "noise"],)
    assert np.allclose([effect.best, effect.sd], [grouped.max(), grouped.std(ddof=0)])


def test_rows_sort_and_filter(swept):
    rows = swept.order("rmse", True, {"exploration": ["noise"], "alpha": (None, 0.3), "id": "3"})
    table = swept.table().query("exploration == 'noise' and alpha <= 0.3")
    assert rows.tolist() == table.sort_values("rmse", ascending=False).index.tolist()
    assert swept.text(rows[0], "exploration") == "noise"


def test_very_many_values_are_binned():
    effect = sweep_of(BASE.replace(games=1), {"gamma": "0 to 1 in 241"}).effect("gamma")
    assert (len(effect.count), effect.count.sum()) == (24, 241)
    assert effect.labels[0][0] == "0–0.04167"


def test_figures_name_their_parameters(swept, tmp_path):
    for figure in (heat_map_figure(swept, "alpha", "gamma"), effects_figure(swept)):
        save_figure(figure, tmp_path / "figure.svg")
        assert "Learning rate α" in (tmp_path / "figure.svg").read_text("utf-8")


def test_the_recorded_fits_lie_in_our_range_for_ten_games(shared):
    # A 40th draw lies between the lowest and highest of 39 with a chance of exactly 95%.
    path, draws = shared / "data" / "thesis_fits.csv", 39
    recorded = pd.read_csv(path)["recorded_rmse"].to_numpy()
    grid = read_grid(path, BASE.replace(games=10))
    inside = np.zeros(grid.size, bool)
    for group in grid.groups:
        study = group.study
        for rows in np.array_split(group.rows, len(group.rows) // 50 + 1):
            counts = play_cells(grid.cells(group, rows), 1, 10 * draws, study.lengths).counts
            counts = counts.reshape(len(counts), len(rows), 3, draws, 10).swapaxes(2, 3)
            values = study.protocol.average(counts, game_rounds(study.lengths, 10))
            rmse = fit_by_condition(values, human_values(study))[..., -1, 0]
            # Three decimals were recorded, and many instances nearly always score the same.
            low, high = np.percentile(rmse, [0, 100], axis=1).round(3)
            inside[rows] = (low <= recorded[rows]) & (recorded[rows] <= high)
    print(f"{inside.mean():.1%} of {grid.size} recorded fits are inside")
    assert 0.93 < inside.mean() < 0.97
