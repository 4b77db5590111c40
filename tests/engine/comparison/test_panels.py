import numpy as np
import pytest

from vod_engine import Condition, Study, run
from vod_engine.comparison.panels import (
    compared_studies,
    compared_titles,
    dataset_panels,
    legend_entries,
    study_panels,
)
from vod_engine.data import interpret, lni_table, read_games, read_text
from vod_engine.games.experiment import experiment_dynamics, experiment_target
from vod_engine.games.protocols import Protocol

YEAR = "2016 experiment"


def played(sizes, condition="", strong=False, **payoffs):
    dice = np.random.default_rng(1)
    header = "game,round,player,volunteer" + ",condition" * bool(condition) + ",strong" * strong
    rows = [
        f"{game},{round},{seat},{int(dice.random() < 0.35)}"
        + f",{condition}" * bool(condition)
        + f",{int(seat == 1)}" * strong
        for game, size in enumerate(sizes, 1)
        for round in range(1, 21)
        for seat in range(1, size + 1)
    ]
    return interpret([read_text("\n".join([header, *rows]), "class")], **payoffs).data


def names(panels):
    return {panel.title: [each.name for each in panel.series] for panel in panels}


def compared(study):
    runs = [run(each) for each in compared_studies(study.replace(games=20, seed=1))]
    return study_panels(study, runs, compared_titles(study))


def test_a_class_of_mixed_sizes_has_2016_beside_its_trios():
    data = played([3] * 13 + [4, 2], "symmetric")
    assert names(dataset_panels(data, 1)) == {
        "symmetric (3 players)": [YEAR, "class"],
        "symmetric (4 players)": ["class"],
        "symmetric (2 players)": ["class"],
    }
    assert lni_table(data).human.notna().sum() == 4


@pytest.mark.parametrize(
    ("options", "human"),
    [
        ({}, None),
        ({"costs": {"": [50, 50, 50]}}, 3.3),
        ({"costs": {"": [50, 10, 50]}}, 61.7),
        ({"costs": {"": [50, 50, 50]}, "benefit": 60}, None),
        ({"condition": "symmetric", "costs": {"": [20, 20, 20]}}, None),
        ({"condition": "focal", "strong": True, "costs": {"": [50, 50, 50]}}, None),
    ],
)
def test_conditions_are_matched_by_stated_payoffs_and_not_by_name(options, human):
    (panel,) = dataset_panels(played([3, 3], **options), 1)
    assert [each.values[0] for each in panel.series if each.name == YEAR] == [human] * bool(human)


def test_the_class_the_model_and_2016_share_a_panel_whichever_is_the_target():
    data = played([3, 3], "symmetric")
    kept = Study.of("CX.2807", pinned=["Random"]).with_set(data)
    together = [YEAR, "class", "CX.2807", "Pin 1: Random"]
    assert names(compared(kept))["symmetric"] == together
    assert names(compared(kept.with_data(data))) == {"symmetric": together}
    colours = [
        dict(legend_entries(compared(s), averages=False)) for s in (kept, kept.with_data(data))
    ]
    assert colours[0] == colours[1]
    assert len(set(colours[0].values())) == 4


def test_a_set_with_assumed_payoffs_stands_apart_until_a_model_plays_them():
    data, study = played([3, 3]), Study.of("Random")
    assert names(compared(study.with_set(data)))["all games"] == ["class"]
    assert names(compared(study.with_data(data))) == {"all games": [YEAR, "class", "Random"]}


def test_a_model_stands_beside_the_humans_that_it_is_scored_against():
    study = Study.of("Random", conditions=[Condition("symmetric", (50, 50, 50), 200)])
    assert names(compared(study)) == {"symmetric": [YEAR, "Random"]}


def test_the_shipped_summaries_agree_with_one_another():
    for name, humans in experiment_target(Protocol.EXPERIMENT).conditions.items():
        dynamics = experiment_dynamics()[name]
        assert ((humans.interval[0] < humans.mean) & (humans.mean < humans.interval[1])).all()
        for spread in dynamics.spread.values():
            assert spread.counts @ np.arange(5, 100, 10) / 30 == pytest.approx(spread.mean, abs=5)
        assert dynamics.by_round[2, :48].mean() == pytest.approx(humans.mean[2], abs=1.5)


def test_the_shipped_summaries_are_those_of_the_raw_games(shared):
    data = read_games(shared / "data" / "human_decisions.csv")
    for name, stated in experiment_target(Protocol.EXPERIMENT).conditions.items():
        raw = data.target("experiment").conditions[name]
        for figure in ("mean", "sd", "efficiency"):
            assert getattr(raw, figure) == pytest.approx(getattr(stated, figure), abs=0.051)
        assert raw.interval == pytest.approx(stated.interval, abs=1e-3)
        ours, theirs = experiment_dynamics()[name], data.dynamics[name]
        assert ours.by_round == pytest.approx(theirs.by_round)
        assert ours.norms == pytest.approx(theirs.norms, abs=1e-4)
        for column, spread in ours.spread.items():
            assert spread.counts.tolist() == theirs.spread[column].counts.tolist()
