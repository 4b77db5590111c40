import numpy as np
import pandas as pd
import pytest
from scipy import stats

from vod_engine import (
    Condition,
    Dataset,
    Force,
    Fork,
    Game,
    InputError,
    Newcomer,
    NewCosts,
    Setting,
    Study,
    decision_tables,
    games_table,
    run,
    sample_games,
    survival,
)
from vod_engine.data import labelled_games_table, read_games
from vod_engine.design import contrast
from vod_engine.games.spans import Span

CONTROL = Condition("control", (50, 50, 50))
SHOCK = Condition("shock, late", (50, 50, 50), changes=[NewCosts(31, (10, 50, 50))])
STUDY = Study.of("Convention", conditions=[CONTROL, SHOCK], seed=1, rounds=60, games=200)


def row(found, measure, during="all"):
    return found.table.set_index(["measure", "during"]).loc[measure, during]


def test_a_contrast_is_welch_s_test_of_the_run_s_games():
    found, late = contrast(STUDY, "Control,shock, late"), run(STUDY).games_during("31-")
    assert found.table["during"].unique().tolist() == ["all", "1 to 30", "31 to end"]
    for measure in ("turns_3", "payoff_1", "nobody", "share_2"):
        a, b = (own[measure].dropna() for _, own in late.groupby("condition"))
        tested, own = stats.ttest_ind(b, a, equal_var=False), row(found, measure, "31 to end")
        wanted = [b.mean() - a.mean(), *tested.confidence_interval(), tested.pvalue]
        assert own[["difference", "low", "high", "p"]].tolist() == pytest.approx(wanted)


def test_before_and_after_in_the_same_games_are_paired():
    own = row(contrast(STUDY, ["shock, late@1-30", "shock, late@31-60"]), "efficiency", "")
    before, after = (run(STUDY).games_during(r)["efficiency"][200:] for r in ((1, 30), (31, 60)))
    assert own["test"] == "paired t"
    assert own["p"] == pytest.approx(stats.ttest_rel(after, before).pvalue)


def test_intervals_between_equal_conditions_cover_zero_95_times_in_100():
    study = STUDY.replace(conditions=[CONTROL, Condition("twin", CONTROL.costs)], games=30)
    rows = [
        own
        for seed in range(120)
        for own in contrast(study.replace(seed=seed), "control,twin").rows
        if own.measure == "turns_3"
    ]
    assert 0.89 <= np.mean([own.low <= 0 <= own.high for own in rows]) <= 0.995


def test_people_s_games_are_measured_as_a_model_s_are():
    games = sample_games(STUDY)
    study = STUDY.with_set(Dataset("lab", tuple(games), STUDY.conditions))
    people = contrast(study, ["lab:control", "lab:shock, late"], "29-45").table
    model = contrast(study, ["control", "shock, late"], (29, 45)).table
    figures = ["mean_a", "mean_b", "low", "high"]
    assert people[figures].to_numpy() == pytest.approx(model[figures].to_numpy())
    table, played = games_table(games, STUDY.conditions), run(STUDY).games
    assert table.iloc[:, 2:].to_numpy() == pytest.approx(
        played[table.columns[2:]].to_numpy(), nan_ok=True
    )
    assert games_table(games)["payoff"].isna().all()


def test_games_that_share_people_count_once_a_lab_session():
    dice, games = np.random.default_rng(0), []
    for name in ("a", "b"):
        for session in range(4):
            actions = (dice.random((20, 3)) < dice.random()).astype(np.int8)
            games += [Game(actions, name, session=f"{name}{session}", part=p) for p in range(1, 9)]
    data = Dataset("lab", tuple(games), tuple(Condition(name, (50, 50, 50)) for name in "ab"))
    own = row(contrast(STUDY.with_set(data), "lab:a,lab:b"), "nobody")
    a, b = games_table(games)["nobody"].to_numpy()[::8].reshape(2, 4)
    assert own["test"] == "Welch t by lab session"
    assert own["p"] == pytest.approx(stats.ttest_ind(b, a, equal_var=False).pvalue)


def test_a_large_run_s_tallies_are_those_of_a_small_one(monkeypatch):
    study = STUDY.replace(rounds=None, protocol="experiment", games=50)
    kept = run(study, tally=True).games
    monkeypatch.setattr("vod_engine.simulation.runs.GAMES_A_TABLE", 16)
    assert run(study).games.equals(kept)


def test_survival_counts_the_norms_that_outlast_a_change():
    always, never = Setting("random", ratio=1.0), Setting("random", ratio=0.0)
    study = Study((always, never, never), seed=1, rounds=40)
    assert survival(study, Fork([Force(20, 1, "D")])).kept == 1000
    moved = survival(study, Fork([Newcomer(20, 1, never), Newcomer(20, 2, always)]))
    assert (moved.had, moved.kept, moved.kept_unchanged) == (1000, 0, 1000)
    assert "None of" in str(survival(study, Fork([Force(5, 1, "D")])))


@pytest.mark.parametrize(
    ("typed", "ends"),
    [
        ("31-60", (31, 60)),
        (" 31 TO 60", (31, 60)),
        ("31–", (31, 10**6)),
        ("..30", (1, 30)),
        ("All", (1, 10**6)),
    ],
)
def test_rounds_are_read_as_people_type_them(typed, ends):
    assert Span.of(typed) == Span(*ends) == Span.of(str(Span(*ends)))


@pytest.mark.parametrize(
    ("between", "during", "cause"),
    [
        ("control", None, "two conditions"),
        ("contrl,control", None, "Did you mean 'control'"),
        ("control,control", None, "Both sides"),
        ("control,shock, late", "61-", "reaches round 61"),
        ("control,shock, late", "40-20", "backwards"),
        ("control,shock, late", "31", "must look like"),
    ],
)
def test_a_question_without_an_answer_names_its_cause(between, during, cause):
    with pytest.raises(InputError, match=cause):
        contrast(STUDY, between, during)


def test_an_export_reads_back_with_its_treatment(vod, tmp_path):
    rotating = Condition(
        "rotating", (50, 10, 50), rotate=10, several="share", changes=[Newcomer(9, 2)]
    )
    study = STUDY.replace(conditions=[CONTROL, SHOCK, rotating], games=12)
    table = pd.concat(decision_tables(study))
    table.to_csv(export := tmp_path / "decisions.csv", index=False)
    table[["condition", "game", "round", "player", "volunteer"]].to_csv(
        lab := tmp_path / "lab.csv", index=False
    )
    assert read_games(export).conditions == study.conditions
    for data in (read_games(export), study.with_data(read_games(lab)).data):
        found, played = labelled_games_table(data), run(study).games
        for name in ("solitary_strong", "payoff_2"):
            assert found[name].tolist() == pytest.approx(played[name].tolist())


def test_a_note_says_when_a_model_cannot_respond_or_a_fork_takes_no_part():
    spoil = Condition("spoil", CONTROL.costs, several="spoil")
    study = STUDY.replace(conditions=[CONTROL, spoil], games=10)
    assert "takes no notice" in contrast(study, "control,spoil").notes[0]
    assert contrast(study.with_setting(Setting("ewa")), "control,spoil").notes == []
    forked = STUDY.replace(forks=[Fork(SHOCK.changes)], games=10)
    found = contrast(forked, "control,shock, late", "31-90")
    assert (found.table["during"][0], "forks take no part" in found.notes[0]) == ("31 to 60", True)
