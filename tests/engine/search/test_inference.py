"""Fits to choices, the parameters' intervals, folds by lab session, and recovery."""

from dataclasses import replace

import numpy as np
import pytest

from vod_engine import InputError, Setting, Study
from vod_engine.data import read_games
from vod_engine.search import Interval, fit, recover, with_people
from vod_engine.search.confusion import confusion
from vod_engine.search.folds import split_games
from vod_engine.search.recovery import simulated_like

QUICK = {"effort": 0.1, "games": 500, "folds": 0}
COIN = Setting("random", ratio=0.3)


def simulated(setting, seed=5):
    return simulated_like(Study.of(setting, protocol="experiment"), setting, seed)


def fitted(model, data, workers=None, **options):
    return fit(Study.of(Setting(model), seed=1, data=data, fit=QUICK | options), workers=workers)


def test_a_coin_gets_the_textbook_interval():
    data = simulated(COIN)
    actions = np.concatenate([game.actions for game in data.games], None)
    (ratio,) = fitted("random", data, match="choices", hold=["tremble"], tremble=0).intervals
    reach = 1.96 * np.sqrt(actions.var() / len(actions))
    assert ratio.best == pytest.approx(actions.mean(), abs=2e-4)
    assert ratio.ends == pytest.approx(actions.mean() + np.array([-reach, reach]), abs=reach / 4)


def test_copies_of_games_within_a_session_narrow_nothing():
    data, options = simulated(COIN), {"match": "choices", "hold": ["tremble"], "tremble": 0}
    copies = tuple(
        replace(game, session=str(number % 30), part=copy + 1)
        for number, game in enumerate(data.games)
        for copy in range(9)
    )
    once, copied = (fitted("random", d, **options) for d in (data, replace(data, games=copies)))
    assert copied.intervals[0].share == pytest.approx(once.intervals[0].share, rel=0.35)


@pytest.mark.parametrize(("model", "loss"), [("ewa", 0.486), ("convention", 0.335)])
def test_it_finds_the_likeliest_setting(shared, model, loss):
    data = read_games(shared / "data/human_decisions.csv")
    found = fitted(model, data, match="choices", hold=["tremble"], tremble=0, effort=0.4)
    assert found.prediction.log_loss == pytest.approx(loss, abs=0.003)


def test_both_gives_up_some_likelihood_for_the_means():
    data = simulated(Setting("convention"))
    choices, both = (fitted("winstay", data, match=m, effort=0.02) for m in ("choices", "both"))
    assert choices.prediction.log_loss < both.prediction.log_loss
    assert both.results.rmse < choices.results.rmse


@pytest.mark.parametrize("match", ["means", "choices"])
def test_a_held_range_stays_a_range(match):
    start, data = Setting("winstay", slip=(0, 0.2)), simulated(COIN)
    options = QUICK | {"match": match, "effort": 0.01, "hold": ["slip"]}
    found = fit(Study.of(start, seed=1, data=replace(data, games=data.games[::15]), fit=options))
    assert found.setting.drawn == start.drawn


def test_a_jump_in_the_likelihood_does_not_shrink_the_steps_to_nothing(shared):
    # Win-stay lose-shift's aspiration changes nothing until it passes a payoff.
    data = read_games(shared / "data/human_decisions.csv")
    found = fitted("winstay", data, match="choices", effort=1, folds=5)
    assert found.prediction.log_loss < 0.603
    assert found.intervals[0].share > 0.2


def test_workers_change_nothing():
    data, options = simulated(Setting("convention")), {"match": "both", "effort": 0.01, "folds": 2}
    data = replace(data, games=data.games[::10])
    one, three = (fitted("convention", data, workers, **options) for workers in (1, 3))
    assert (one.intervals, one.validation) == (three.intervals, three.validation)


@pytest.mark.parametrize(
    ("best", "values", "note"),
    [
        (0.2, (0.1, 0.3), ""),
        (0.1, (0.0, 0.3), ""),
        (0.0, (0.0, 0.1), "at a bound"),
        (0.4, (0.3, 0.5), "open above"),
        (0.2, (0.01, 0.5), "not identified"),
    ],
)
def test_an_interval_says_what_limits_it(best, values, note):
    assert Interval(Setting("ewa").parameters[0], best, values).note == note


def test_folds_keep_a_lab_session_together(shared):
    data = read_games(shared / "data/human_decisions.csv")
    data = with_people(data, shared / "data/human_people.csv")
    splits = split_games(Study.of(COIN, data=data, seed=1), 5)
    assert sum(len(split.held_out.games) for split in splits) == 90
    for split in splits:
        assert len(split.held_out.values_of("session")) == 2
        assert not set(split.held_out.values_of("person")) & set(split.training.values_of("person"))


def test_without_sessions_folds_keep_those_who_met_together():
    data = simulated(COIN)
    games = [replace(g, people=(n % 4, 10 + n, 200 + n)) for n, g in enumerate(data.games)]
    splits = split_games(Study.of(COIN, data=replace(data, games=tuple(games))), 5)
    assert [len({g.people[0] for g in split.held_out.games}) for split in splits] == [1] * 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("game,player,session\n1,1,a", "no column 'person'"),
        ("game,player,session,person\n1,1,a,x\n1,2,a,y", "player 3 of game 1"),
        ("game,player,session,person\n1,1,a,x\n1,1,a,y", "two people"),
        ("game,player,session,person\n1,1,a,x\n1,2,a,y\n1,3,b,z", "two sessions"),
    ],
)
def test_a_faulty_list_of_people_is_refused(tmp_path, text, message):
    data = simulated(COIN)
    (tmp_path / "people.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        with_people(replace(data, games=data.games[:1]), tmp_path / "people.csv")


def test_intervals_cover_the_truth_without_being_wide():
    options = {"match": "choices", "sets": 20, "effort": 0.02, "hold": ["tremble"], "tremble": 0}
    found = recover(Study.of(COIN, seed=1, fit=options), workers=1).coverage.iloc[0]
    assert found["covered"] >= 85
    assert found["width"] < 3
    assert found["correlation"] > 0.99


def test_choices_tell_unlike_models_apart():
    settings = [Setting("winstay"), Setting("fictitious")]
    study = Study.of(COIN, seed=1, fit={"match": "choices"})
    wins = confusion(study, settings, 2, 1, lambda share: None).set_index("made_by")
    assert wins.to_numpy().tolist() == [[2, 0], [0, 2]]
