"""Each baseline against its published rule, worked out here in plain Python."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vod_engine import Condition, Force, Fork, Newcomer, NewCosts, Setting, Study, play

COSTS = st.sampled_from([0, 0.5, 10, 30, 45, 50, 55, 60, 70, 79, 80, 120]) | st.floats(1, 100)


def record(setting, costs, fork=None, rounds=30, benefit=80):
    conditions = (Condition("any", costs, benefit),)
    return play(Study.of(setting, conditions=conditions, seed=3, rounds=rounds), fork)


def equilibrium(costs):
    recording = record(Setting("equilibrium"), costs, rounds=1)
    return np.array([recording.note(seat, "own_chance")[0] for seat in range(len(costs))], float)


@given(st.lists(COSTS, min_size=2, max_size=12))
def test_nobody_gains_by_leaving_the_equilibrium(costs):
    chances = equilibrium(costs)
    for seat, (cost, chance) in enumerate(zip(costs, chances, strict=True)):
        gain_from_going = 80 * np.delete(1 - chances, seat).prod() - cost
        assert 0 <= chance <= 1
        assert chance == 0 or gain_from_going > -0.02
        assert chance == 1 or gain_from_going < 0.02
        assert (chances[np.equal(costs, cost)] == chance).all()


def test_as_many_mix_as_can():
    assert equilibrium([50, 50, 50]) == pytest.approx([1 - math.sqrt(50 / 80)] * 3, abs=1e-4)
    assert equilibrium([45, 50, 50]).min() > 0
    assert list(equilibrium([30, 50, 50])) == [1, 0, 0]
    assert equilibrium([30, 50, 79]) == pytest.approx([30 / 80, 50 / 80, 0], abs=1e-4)


def test_the_equilibrium_follows_a_change_of_costs():
    recording = record(Setting("equilibrium"), (10, 50, 50), Fork((NewCosts(11, (50, 50, 10)),)))
    assert recording.game.actions.tolist() == [[1, 0, 0]] * 10 + [[0, 0, 1]] * 20


def test_a_newcomer_finds_the_equilibrium_of_the_costs_that_it_meets():
    changes = NewCosts(11, (50, 50, 10)), Newcomer(21, 3, Setting("equilibrium"))
    recording = record(Setting("equilibrium"), (10, 50, 50), Fork(changes))
    assert recording.game.actions[20:].tolist() == [[0, 0, 1]] * 10


FORCED = Fork((Force(3, 1, "C"), Force(4, 1, "D"), Force(5, 1, "C"), Force(6, 1, "D")))


@pytest.mark.parametrize(("cost", "worst"), [(30, 0), (100, -20)])
def test_roth_erev(cost, worst):
    setting = Setting("rotherev", initial=40, forgetting=0.05, spillover=0.1)
    recording, worth = record(setting, (cost, 50, 50), FORCED), np.array([40.0, 40.0])
    for round, action in enumerate(recording.game.actions[:, 0]):
        assert recording.note(0, "own_chance")[round] == pytest.approx(
            worth[1] / worth.sum(), rel=1e-4
        )
        shares = np.where([action == 0, action == 1], 0.9, 0.1)
        worth = 0.95 * worth + shares * (recording.payoffs[round, 0] - worst)
        assert recording.note(0, "q_after")[round] == pytest.approx(worth[action], rel=1e-4)


def test_experience_weighted_attraction():
    setting = Setting(
        "ewa", sensitivity=0.03, imagination=0.6, forgetting=0.2, cumulation=0.3, experience=2
    )
    recording, worth, experience = record(setting, (30, 50, 50), FORCED), np.zeros(2), 2
    for round, (action, *others) in enumerate(recording.game.actions):
        odds = np.exp(0.03 * worth)
        assert recording.note(0, "own_chance")[round] == pytest.approx(
            odds[1] / odds.sum(), rel=1e-3
        )
        earned = np.array([80 * any(others), 50]) * np.where([action == 0, action == 1], 1, 0.6)
        past, experience = 0.8 * experience, 0.8 * 0.7 * experience + 1
        worth = (past * worth + earned) / experience
        assert recording.note(0, "q_after")[round] == pytest.approx(worth[action], abs=1e-3)


@pytest.mark.parametrize("model", ["equilibrium", "rotherev", "ewa", "convention", "roles"])
@settings(max_examples=40)
@given(data=st.data())
def test_the_ends_of_every_range_give_real_chances(model, data):
    ends = {
        each.name: data.draw(st.sampled_from([each.low, each.high]))
        for each in Setting(model).parameters
    }
    costs = data.draw(
        st.lists(st.sampled_from([0, 1e-50, 1e-30, 50, 1e6]), min_size=2, max_size=12)
    )
    benefit = data.draw(st.sampled_from([1e-50, 1e-30, 80, 1e6]))
    recording = record(Setting(model, **ends), costs, rounds=200, benefit=benefit)
    for (stint,) in recording.stints:
        assert all(np.isfinite(note[:200]).all() for note in stint.notes.values())
        assert (np.abs(stint.notes["own_chance"][:200] - 0.5) <= 0.5 + 1e-6).all()


@pytest.mark.parametrize("model", ["rotherev", "ewa", "convention", "roles"])
def test_the_update_on_show_adds_up(model):
    recording = record(Setting(model), (30, 50, 50), FORCED)
    for round in range(30):
        working, result = recording.explain(0, round).update.replace("−", "-").split(" = ")
        assert eval(working.replace("×", "*")) == pytest.approx(float(result), rel=0.01, abs=0.03)


def rounds_of(setting):
    """Player 1's chance, everyone's actions and its payoff, in each round of an uneven game."""
    recording = play(Study.of(setting, seed=3, rounds=120, condition="asymmetric-1"))
    chances = recording.note(0, "own_chance")
    return zip(chances, recording.game.actions, recording.payoffs[:, 0], strict=True)


def test_q_learning_follows_the_textbook():
    q, state = np.zeros((2, 2, 2)), (0, 0)
    for chance, actions, payoff in rounds_of(Setting("qlearning", temperature=30)):
        odds = np.exp(q[state] / 30)
        assert chance == pytest.approx(odds[1] / odds.sum(), abs=1e-4)
        after = actions[0], actions[1:].max()
        q[state][actions[0]] += 0.3 * (payoff + 0.5 * q[after].max() - q[state][actions[0]])
        state = after


def test_win_stay_lose_shift_switches_after_a_loss():
    expected = 1 / 3
    for chance, actions, payoff in rounds_of(Setting("winstay", aspiration=0.7, shift=0.6)):
        assert chance == pytest.approx(expected)
        expected = abs(actions[0] - (0.02 if payoff >= 56 else 0.6))


def test_fictitious_play_replies_to_the_others_frequencies():
    history = [np.full(2, 1 / 3)]
    for chance, actions, _ in rounds_of(Setting("fictitious")):
        beliefs = np.average(history, 0, 0.9 ** np.arange(len(history))[::-1])
        odds = np.exp(0.1 * np.array([80 * (1 - np.prod(1 - beliefs)), 50]))
        assert chance == pytest.approx(odds[1] / odds.sum(), abs=1e-4)
        history.append(actions[1:])
