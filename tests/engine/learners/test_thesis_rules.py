"""The thesis's learners against their rules, restated here without vectors."""

import numpy as np
import pytest

from vod_engine import Force, Fork, InputError, Newcomer, NewCosts, Person, Setting, Study, play
from vod_engine.simulation.recorder import stream

EXAMPLE = {"initial": 50, "alpha": 0.4, "gamma": 0.6, "epsilon": 0.1}
SCHEMES = ["greedy", "decreasing", "noise", "noise-decreasing"]


def test_plans_and_table_sizes():
    assert Setting("coordinatex", horizon=3).options(3) == ("D", "C", "DC", "DDC")
    assert Setting("sequencex", horizon=2).options(3) == ("DD", "DC", "CD", "CC")
    assert Setting("classicq", memory=3).rows(3) == 2 * 8
    assert Setting("classicq", memory=3, observe="all").rows(3) == 2 * 512
    with pytest.raises(InputError, match=r"2\^37 table entries.*Lower memory"):
        Study.of(Setting("classicq", memory=3, observe="all"), 12)


def test_the_classicq_example_of_section_5_3():
    study = Study.of(Setting("classicq", exploration="greedy", memory=2, **EXAMPLE), seed=1)
    recording = play(study, Fork((Force(3, 1, "D"), Force(3, 2, "C"))))
    assert recording.rounds.query("round <= 2").q_after.isna().all()
    third = recording.rounds.query("round == 3")
    assert third.expected.tolist()[:2] == [80, 30]
    assert third.q_after.tolist()[:2] == pytest.approx([81.2, 49.2])
    assert play(study).explain(0, 2).mode == "broke a tie"


def test_the_coordinatex_example_of_section_5_3():
    study = Study.of(Setting("coordinatex", horizon=3, **EXAMPLE), seed=1)
    firsts = (play(study.replace(game=game)).rounds.iloc[0] for game in range(1, 99))
    first = next(row for row in firsts if row.plan == "DDC" and row.payoff == 80)
    assert (first.expected, first.q_after) == pytest.approx((63.333, 77.2), abs=1e-3)


def rewards(values, payoffs, seat, share, costs):
    players, own = len(payoffs), payoffs[seat]
    others = np.delete(payoffs, seat)
    selfish, group = 80 - costs[seat] * share, 80 - min(costs) / players
    if values["preference"] == "graded":
        a, b, c = values["own_weight"], values["others_weight"], values["equality_weight"]
        reward = a * own + b * others.mean() - c * abs(others - own).mean()
        expected = a * selfish + b * (players * group - selfish) / (players - 1)
    else:
        reward, expected = (
            (own, selfish) if values["preference"] == "selfish" else (payoffs.mean(), group)
        )
    return reward if payoffs.any() else values["failure"], expected


@pytest.mark.parametrize("exploration", SCHEMES)
@pytest.mark.parametrize(
    "preference",
    [
        {},
        {"preference": "altruistic"},
        {
            "preference": "graded",
            "own_weight": 0.7,
            "others_weight": 0.4,
            "equality_weight": 0.2,
            "failure": -25,
        },
    ],
)
@pytest.mark.parametrize(
    "model",
    [
        {"model": "classicq", "memory": 2},
        {"model": "classicq", "memory": 2, "observe": "all"},
        {"model": "coordinatex", "horizon": 4},
        {"model": "sequencex", "horizon": 3},
    ],
)
def test_every_choice_and_update_follows_the_rules(model, preference, exploration):
    setting = Setting(**model, **preference, exploration=exploration, epsilon=0.3)
    study = Study.of(setting, seed=3, rounds=80, condition="asymmetric-1")
    recording, values = play(study), setting.values
    actions, plans, memory = recording.game.actions, setting.options(3), values.get("memory", 0)
    for seat in range(3):
        table, queue, epsilon = {}, "", 0.3
        watched = slice(None) if values.get("observe") == "all" else seat
        for round in range(memory, 80):
            moment = recording.moment(seat, round)
            state = actions[round - memory : round, watched].tobytes()
            q = table.setdefault(state, np.full(len(plans), 100.0))
            assert moment["weights"] == pytest.approx(q, abs=1e-3)
            if not queue:
                plan = int(moment["choice"])
                queue, worth = plans[plan], moment["weights"]
                if "noise" in exploration:
                    assert abs(moment["noise"]).max() <= epsilon * 1.0001
                    felt = worth * (1 + moment["noise"])
                    assert felt[plan] == pytest.approx(felt.max())
                else:
                    explores = moment["dice"] < epsilon and worth.min() < worth.max()
                    assert (worth[plan] < worth.max()) == explores
            assert "DC"[actions[round, seat]] == queue[0]
            queue, share = queue[1:], plans[plan].count("C") / len(plans[plan])
            reward, expected = rewards(values, recording.payoffs[round], seat, share, (30, 50, 50))
            q[plan] += 0.4 * (reward + 0.6 * expected - q[plan])
            assert moment["q_after"] == pytest.approx(q[plan], abs=1e-3)
            epsilon *= values.get("decay", 1)


@pytest.mark.parametrize("exploration", ["greedy", "noise"])
@pytest.mark.parametrize(("initial", "epsilon"), [(0, 0.1), (100, 0), (100, 1e-12)])
def test_ties_are_broken_uniformly(exploration, initial, epsilon):
    setting = Setting(
        "coordinatex", exploration=exploration, initial=initial, epsilon=epsilon, horizon=4
    )
    study = Study.of(setting, 12, seed=1, rounds=1)
    games = [play(study.replace(game=game)) for game in range(1, 101)]
    chosen = np.bincount(
        [int(game.note(seat, "choice")[0]) for game in games for seat in range(12)]
    )
    assert chosen == pytest.approx([240] * 5, abs=4 * np.sqrt(1200 * 0.2 * 0.8))


@pytest.mark.parametrize(
    ("shape", "sd", "beyond"), [("uniform", 0.2 / 3**0.5, 0), ("normal", 0.2, 0.3173)]
)
def test_noise_has_its_stated_distribution(shape, sd, beyond):
    study = Study.of(Setting("classicq", epsilon=0.2, noise_shape=shape), seed=1, rounds=50_000)
    noise = play(study).stint(0, 0).notes["noise"][3:-1]
    assert (noise.mean(), noise.std()) == pytest.approx((0, sd), abs=0.003)
    assert np.mean(abs(noise) > 0.2000001) == pytest.approx(beyond, abs=0.006)
    assert abs(np.corrcoef(noise.T)[0, 1]) < 0.02


def test_selfish_and_altruistic_are_special_cases_of_graded():
    for name, own in (("selfish", 1), ("altruistic", 0.25)):
        named = Setting("coordinatex", preference=name)
        graded = named.replace(preference="graded", own_weight=own, others_weight=1 - own)
        first, second = (
            play(Study.of(each, 4, seed=1, rounds=20)).rounds for each in (named, graded)
        )
        assert first.q_after.tolist() == pytest.approx(second.q_after.tolist(), abs=1e-3)


def test_the_table_of_states_is_rebuilt_from_the_record():
    recording = play(Study.of("CQ.1947", seed=1))
    learner = recording.study.seats[0].learner
    states, worth = learner.table(recording.moment(0, 3999))
    assert len(states) == len(set(states)) <= 512
    state = " ".join("".join("DC"[a] for a in round) for round in recording.game.actions[3997:4000])
    assert worth[states.index(state)].tolist() == recording.moment(0, 4000)["weights"].tolist()


def test_learners_feel_new_costs_and_a_newcomer_starts_afresh():
    study = Study.of("CQ.1280", seed=1, condition="asymmetric-2")
    rounds = play(
        study, Fork((NewCosts(90, (20, 50, 50)), Newcomer(100, 2, study.seats[1])))
    ).rounds
    assert rounds.query("player == 1 and round in (89, 90)").reward.tolist() == [70, 60]
    newcomer = rounds.query("player == 2 and round >= 100").q_before
    assert newcomer[:3].isna().all()
    assert newcomer.iloc[3] == 60


def test_a_newcomer_counts_its_plans_from_its_own_first_round():
    setting = Setting("sequencex", epsilon=1.0)
    recording = play(Study.of(setting, seed=1, rounds=100), Fork((Newcomer(11, 1, setting),)))
    plans = recording.note(0, "choice")[10:].reshape(-1, 3)
    assert (plans == plans[:, :1]).all()
    assert len(set(plans[:, 0])) > 3


def test_people_play_as_far_as_they_have_chosen():
    study = Study.of("CX.2807", seed=1, people=(Person(2, "CCD"), Person(3, "DCDD")))
    recording = play(study)
    assert recording.game.actions[:, 1:].tolist() == [[1, 0], [1, 1], [0, 0]]
    assert recording.rounds.query("player > 1").plan.isna().all()
    assert play(study.replace(people=(Person(1),))).game.rounds == 0


def test_a_streamed_game_is_the_same_game():
    study = Study.of("CX.1009", seed=1, rounds=30_000)
    fork = Fork((Force(5001, 1, "C"), Newcomer(9000, 2, Setting("random"))))
    parts = list(stream(study, fork))
    assert [part.game.rounds for part in parts] == [5000, 20_000, 30_000]
    assert parts[-1].rounds.equals(play(study, fork).rounds)


def test_a_record_past_the_limit_is_refused():
    with pytest.raises(InputError, match="Lower rounds"):
        play(Study.of(Setting("sequencex", horizon=6), 12, rounds=10**6))
