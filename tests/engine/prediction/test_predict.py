from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from vod_engine import (
    Condition,
    Dataset,
    Force,
    Game,
    InputError,
    NewCosts,
    Setting,
    Study,
    play,
    predict,
    sample_games,
)
from vod_engine.data import read_games

CONDITION = Condition("cheap", (30, 50, 50))
LIKELIEST = Setting(
    "convention", faith=-1.35, faith_spread=2.09, fairness=0.29, fairness_spread=2.07, thrift=2.92,
    forgetting=0.445, lapse=0.049,
)  # fmt: skip


def games_of(*actions, **fields):
    games = tuple(Game(np.array(each, np.int8), "cheap", **fields) for each in actions)
    return Dataset("Games", games, (CONDITION,))


def coin_tosses(rounds, seed=1):
    return (np.random.default_rng(seed).random((rounds, 3)) < 0.4).astype(np.int8)


def enumerated(actions, seat, tremble, epsilon=0.3, alpha=0.4, gamma=0.6, initial=100.0):
    """Greedy CoordinateX with horizon 2, over every sequence of plans that it could have had."""
    plans, cost = ("D", "C", "DC"), CONDITION.costs[seat]
    paths, chances = [(1.0, (initial,) * 3, 0, "")], []
    for row in actions:
        picked = []
        for weight, q, plan, rest in paths:
            best = [each > max(q) - 1e-9 for each in q]
            for new in () if rest else range(3):
                share = (1 - epsilon if best[new] else epsilon) if not all(best) else 1
                picked.append((weight * share / best.count(best[new]), q, new, plans[new]))
            picked += [(weight, q, plan, rest)] * bool(rest)
        goes = sum(weight for weight, *_, rest in picked if rest[0] == "C")
        chances.append(tremble / 2 + (1 - tremble) * goes / sum(each[0] for each in picked))
        reward, paths = row.any() * (80 - cost * int(row[seat])), []
        for weight, q, plan, rest in picked:
            hoped = 80 - cost * plans[plan].count("C") / len(plans[plan])
            q = list(q)
            q[plan] += alpha * (reward + gamma * hoped - q[plan])
            fits = tremble / 2 + (1 - tremble) * ((rest[0] == "C") == row[seat])
            paths.append((weight * fits, tuple(q), plan, rest[1:]))
    return chances


@pytest.mark.parametrize("tremble", [0.0, 0.1])
def test_particles_agree_with_enumerating_the_hidden_plans(tremble):
    actions = coin_tosses(9)
    setting = Setting("coordinatex", horizon=2, exploration="greedy", epsilon=0.3)
    found = predict(games_of(actions), setting, tremble=tremble, particles=2**18)
    exact = np.transpose([enumerated(actions, seat, tremble) for seat in range(3)])
    assert found.chances[0] == pytest.approx(exact, abs=0.008)
    assert np.ptp(exact) > 0.5


def test_the_stated_error_is_about_the_real_one():
    played = [coin_tosses(8, seed) for seed in range(4)]
    exact = [[enumerated(own, seat, 0.1) for seat in range(3)] for own in played]
    chances = np.swapaxes(exact, 1, 2)
    truth = -np.log(np.where(played, chances, 1 - chances)).mean()
    setting = Setting("coordinatex", horizon=2, exploration="greedy", epsilon=0.3)
    found = [
        predict(games_of(*played), setting, tremble=0.1, particles=256, seed=seed)
        for seed in range(40)
    ]
    real = np.sqrt(np.mean([(each.log_loss - truth) ** 2 for each in found]))
    assert np.mean([each.error for each in found]) == pytest.approx(real, rel=0.4)


def test_a_stated_chance_is_exact():
    actions = coin_tosses(20)
    found = predict(games_of(actions, strong=0), Setting("winstay", slip=0.1), tremble=0.2)
    won = actions.any(axis=1, keepdims=True) * (80 - actions * np.array(CONDITION.costs)) >= 40
    switch = np.where(won, 0.1, 0.5)
    own = np.vstack([np.full(3, 1 / 3), np.where(actions, 1 - switch, switch)[:-1]])
    assert (found.particles, found.error) == (0, 0)
    assert found.chances[0] == pytest.approx(0.1 + 0.8 * own, abs=1e-6)


@pytest.mark.parametrize("model", ["winstay", "convention", "coordinatex"])
def test_no_round_sees_its_own_outcome(model):
    actions = coin_tosses(30)
    before = predict(games_of(actions), Setting(model), particles=256).chances[0]
    for changed, seat in product((0, 13), range(3)):
        other = actions.copy()
        other[changed:, seat] ^= 1
        after = predict(games_of(other), Setting(model), particles=256).chances[0]
        assert (after[: changed + 1] == before[: changed + 1]).all()
        assert (after[changed + 1 :] != before[changed + 1 :]).any()


def test_the_strong_player_keeps_its_cost_in_any_seat():
    actions = coin_tosses(20)
    first = predict(games_of(actions, strong=0), Setting("winstay")).chances[0]
    last = predict(games_of(actions[:, ::-1], strong=2), Setting("winstay")).chances[0]
    assert (first == last[:, ::-1]).all()


def test_missing_choices_and_stand_ins_are_not_scored():
    actions, by = coin_tosses(10), np.zeros((10, 3), np.int8)
    actions[3, 0], by[5, 1], by[:, 2] = -1, 1, 2
    found = predict(games_of(actions, by=by), Setting("convention"), particles=64)
    assert found.people["choices"].tolist() == [9, 9]
    assert found.log_loss == pytest.approx(found.choices["surprise"].mean())
    with pytest.raises(InputError, match="no choice that a person made"):
        predict(games_of(actions, by=by * 0 + 2), "Random")


def test_people_are_scored_over_all_their_games():
    data = games_of(coin_tosses(10), coin_tosses(200), people=(7, 8, 9))
    data = replace(data, games=(data.games[0], replace(data.games[1], people=(9, 1, 2))))
    found = predict(data, Setting("winstay"))
    assert found.people["person"].tolist() == [1, 2, 7, 8, 9]
    own = np.concatenate([found.surprises[0][:, 2], found.surprises[1][:, 0]])
    assert found.people["log_loss"].iloc[-1] == pytest.approx(own.mean())


def test_a_fitted_tremble_is_the_one_that_made_the_games():
    study = Study.of(Setting("random", ratio=0.1), conditions=[CONDITION], games=100, seed=1)
    data = Dataset("Games", tuple(sample_games(study)), study.conditions)
    found = predict(data, Setting("random", ratio=0.0), tremble="fit")
    assert found.tremble == pytest.approx(0.2, abs=0.01)
    assert predict(data, Setting("random", ratio=0.0), tremble=0).log_loss == np.inf


@pytest.mark.parametrize(
    ("setting", "loss"),
    [(Setting("random", ratio=0.331), 0.635), ("Convention", 0.355), (LIKELIEST, 0.335)],
)
def test_the_reference_values(shared, setting, loss):
    found = predict(
        read_games(shared / "data/human_decisions.csv"), setting, tremble=0, particles=16_384
    )
    assert found.log_loss == pytest.approx(loss, abs=0.002)
    assert len(found.choices) == 13_680


TREATED = [
    Condition("own", (10, 50, 60), rotate=4, several="share"),
    Condition("own", (50, 50, 50), focal=2, part=3, several="spoil"),
    Condition("own", (10, 50, 60), changes=[NewCosts(7, (70, 20, 30)), Force(3, 2, "C")]),
]


@pytest.mark.parametrize("condition", TREATED)
@pytest.mark.parametrize("model", ["ewa", "equilibrium", "convention"])
def test_the_chances_are_those_that_the_learner_had_in_play(model, condition):
    spreads = {"faith_spread": 0, "fairness_spread": 0} if model == "convention" else {}
    setting = Setting(model, **spreads)
    played = play(Study.of(setting, conditions=[condition], rounds=20, seed=1))
    found = predict(Dataset("Game", (played.game,), (condition,)), setting, tremble=0, particles=64)
    had = np.transpose([own[0].notes["own_chance"][:20] for own in played.stints])
    assert found.chances[0] == pytest.approx(had, abs=1e-5)
    assert len(found.choices) == 60 - bool(condition.changes)


def test_a_drawn_parameter_is_a_hidden_trait():
    actions = coin_tosses(12)
    found = predict(games_of(actions), Setting("random", ratio=(0, 1)), tremble=0, particles=2**16)
    succession = (actions.cumsum(axis=0) - actions + 1) / np.arange(2, 14)[:, None]
    assert found.chances[0] == pytest.approx(succession, abs=0.005)
