import numpy as np
import pytest

from vod_engine import Condition, Force, Fork, Newcomer, NewCosts, Setting, Study, play, run
from vod_engine.data import read_games
from vod_engine.search import leaderboard
from vod_engine.studies.presets import find_preset

ALIKE = Setting("convention", faith_spread=0, fairness_spread=0, lapse=0)


def record(setting, costs, *changes, rounds=60):
    study = Study.of(setting, conditions=(Condition("any", costs),), seed=1, rounds=rounds)
    return play(study, Fork(changes) if changes else None)


def takes_turns(actions, period):
    one_each = (actions.sum(axis=1) == 1).all() and actions[:period].sum(axis=0).max() == 1
    return one_each and np.array_equal(actions[period:], actions[:-period])


@pytest.mark.parametrize("seed", [101, 202, 303])
def test_the_preset_matches_the_humans_on_fresh_seeds(seed):
    assert len(find_preset("Convention").setting.values) <= 8
    results = run(Study.of("Convention", protocol="experiment", games=3000, seed=seed))
    assert results.rmse <= 5.5
    for condition, main, efficiency in [
        ("symmetric", "turns_3", 72),
        ("asymmetric-1", "solitary_strong", 73),
        ("asymmetric-2", "solitary_strong", 80),
    ]:
        games = results.games[results.games.condition == condition]
        assert games[main].std() >= 32
        assert games.efficiency.mean() == pytest.approx(efficiency, abs=5)


def test_it_beats_coordinatex_on_held_out_groups(shared):
    options = {"models": ["coordinatex", "convention"], "effort": 0.1, "games": 1000, "folds": 3}
    data = read_games(shared / "data" / "human_decisions.csv")
    ours, theirs = leaderboard(Study.of("Random", seed=1, fit=options).with_data(data)).fits
    assert ours.setting.model == "convention"
    assert ours.validation.rmse < theirs.validation.rmse - 3


@pytest.mark.parametrize("players", [2, 3, 5, 12])
def test_equals_come_to_take_turns(players):
    actions = record(ALIKE.replace(fairness=10), (50,) * players, rounds=300).game.actions
    assert takes_turns(actions[-40:], players)


def test_the_cheapest_goes_and_a_change_of_costs_moves_the_duty():
    recording = record(ALIKE.replace(thrift=30), (50, 10, 50), NewCosts(31, (50, 50, 10)))
    assert recording.game.actions.tolist() == [[0, 1, 0]] * 30 + [[0, 0, 1]] * 30
    told = recording.explain(0, 40)
    assert told.why == "It expects the cheapest to go, and player 3 is due: it holds back."


def test_among_equals_the_same_player_can_go_again():
    recording = record(ALIKE.replace(fairness=-10), (50, 50, 50))
    assert sorted(recording.game.actions[-30:].sum(axis=0)) == [0, 0, 30]
    assert recording.explain(0, 59).why.startswith("It expects the same player to go again")


@pytest.mark.parametrize("change", [Newcomer(30, 2, ALIKE), *(Force(30, 1, a) for a in "CD")])
def test_turns_survive_an_upset(change):
    assert takes_turns(record(ALIKE, (50, 50, 50), change, rounds=90).game.actions[-30:], 3)


def test_two_take_turns_around_a_free_rider():
    seats = (ALIKE.replace(fairness=10),) * 2 + (Setting("random", ratio=0),)
    assert takes_turns(play(Study(seats, seed=1, rounds=60)).game.actions[-30:], 2)


def test_evidence_overturns_a_leaning():
    seats = (Setting("equilibrium"), ALIKE.replace(thrift=0, fairness=1), Setting("equilibrium"))
    recording = play(Study(seats, seed=1, rounds=40, condition="asymmetric-2"))
    plans = recording.rounds.query("player == 2").plan
    assert (plans.iloc[0], plans.iloc[-1]) == ("turns", "cheapest")


def test_hits_are_the_others_choices_that_the_convention_called():
    recording = record(Setting("convention", lapse=0.2), (30, 30, 50, 50))
    for seat in range(4):
        for round, actions in enumerate(recording.game.actions):
            moment = recording.moment(seat, round)
            due = int(moment["due"]) >> np.arange(4) & 1
            called = np.delete(1 - abs(actions - due / due.sum()), seat).sum()
            assert moment["hits"][int(moment["choice"])] == pytest.approx(called, abs=1e-5)
            assert moment["weights"][int(moment["choice"])] == moment["weights"].max()


def test_a_lapse_is_called_one():
    recording = record(ALIKE.replace(thrift=30, lapse=0.3), (10, 50, 50))
    lapsed = [recording.explain(1, round).mode == "lapsed" for round in range(60)]
    assert any(lapsed)
    assert lapsed == list(recording.game.actions[:, 1] == 1)
