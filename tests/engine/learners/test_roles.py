import numpy as np
import pytest

from vod_engine import Condition, Force, Fork, NewCosts, Setting, Study, play, run, sample_games
from vod_engine.data import read_games
from vod_engine.prediction import predict

ROLES = Setting("roles")
# The main pattern, and the humans' efficiency in rounds 1–12 and 37–48.
HUMANS = {
    "symmetric": ("turns_3", 56.4, 80.6),
    "asymmetric-1": ("solitary_strong", 62.8, 75.6),
    "asymmetric-2": ("solitary_strong", 70.6, 85.0),
}


def study(costs, setting=ROLES, rounds=60, games=300, **treatment):
    condition = Condition("any", costs, **{"part": 1} | treatment)
    return Study.of(setting, conditions=(condition,), seed=1, rounds=rounds, games=games)


def actions(*args, **options):
    """By game, round and seat."""
    return np.array([game.actions for game in sample_games(study(*args, **options))])


@pytest.mark.parametrize("seed", [101, 202, 303])
def test_it_plays_as_the_humans_did_on_fresh_seeds(seed):
    assert len(ROLES.values) <= 14
    results = run(Study.of(ROLES, protocol="experiment", games=3000, seed=seed))
    assert results.rmse <= 5.5
    games, early, late = (
        results.games,
        results.games_during((1, 12)),
        results.games_during((37, 48)),
    )
    for condition, (main, at_first, at_last) in HUMANS.items():
        own = games.condition == condition
        assert games[own][main].std() >= 35
        assert early[own].efficiency.mean() == pytest.approx(at_first, abs=6)
        assert late[own].efficiency.mean() == pytest.approx(at_last, abs=6)
    equals = games[games.condition == "symmetric"]
    first_part = equals.rounds == 56
    assert equals[first_part].turns_3.mean() == pytest.approx(20.5, abs=12)
    assert equals[~first_part].turns_3.mean() == pytest.approx(64.0, abs=12)


def test_it_predicts_the_humans_choices_exactly_and_well(shared):
    prediction = predict(read_games(shared / "data" / "human_decisions.csv"), ROLES, tremble=0)
    assert prediction.particles == 0
    assert prediction.log_loss < 0.29


@pytest.mark.parametrize("several", ["all-pay", "share", "spoil"])
def test_the_unit_of_payoffs_does_not_matter(several):
    def chances(unit):
        costs = tuple(unit * cost for cost in (30, 50, 50))
        return play(study(costs, benefit=80 * unit, several=several)).note(0, "own_chance")

    for unit in (0.001, 37):
        np.testing.assert_allclose(chances(unit), chances(1), atol=1e-4)


def test_it_volunteers_less_as_the_cost_rises_and_never_at_a_loss():
    rates = [actions((cost,) * 3).mean() for cost in (5, 50, 75, 80, 200)]
    assert rates[0] > rates[1] > rates[2] > rates[3] == rates[4] == 0


def test_it_stops_when_its_cost_passes_the_benefit_and_the_rest_take_over():
    late = actions((10, 50, 50), changes=[NewCosts(21, (90, 50, 50))])[:, 20:]
    assert not late[..., 0].any()
    assert (late[:, -10:].sum(axis=2) == 1).mean() > 0.75


def test_sharing_the_cost_draws_volunteers_and_spoiling_deters_them():
    share, all_pay, spoil = (
        play(study((50, 50, 50), several=several)).note(0, "own_chance")[0]
        for several in ("share", "all-pay", "spoil")
    )
    assert share > all_pay > spoil


def test_larger_groups_find_it_harder_and_each_player_goes_less():
    played = [actions((50,) * players) for players in (2, 3, 6, 12)]
    assert (np.diff([each.mean() for each in played]) < 0).all()
    assert (np.diff([(each.sum(axis=2) == 1).mean() for each in played]) < 0).all()


def test_the_duty_follows_a_rotating_low_cost():
    rates = actions((10, 50, 50), rotate=20).reshape(-1, 3, 20, 3).mean(axis=(0, 2))
    assert (rates.diagonal() > 0.6).all()
    assert (rates[~np.eye(3, dtype=bool)] < 0.25).all()


def test_the_focal_player_tends_to_go_first_but_not_more_often():
    played = actions((50, 50, 50), focal=2)
    first = played[:, 0].mean(axis=0)
    assert first[1] > 2 * max(first[0], first[2])
    assert np.ptp(played.mean(axis=(0, 1))) < 0.05


def test_its_chances_are_those_of_a_player_who_draws_its_role():
    """Follows many players who do draw, and keeps those who acted as the recorded one did."""
    recording, rng = play(study((30, 50, 50), rounds=8)), np.random.default_rng(0)
    values, played = ROLES.values, recording.game.actions
    edge, appeal = -(0.25**0.5), np.log(30 / (80 * 5 / 9))
    roles, record, doubt = np.zeros(1_000_000, int), np.zeros(6), 0.0
    for round, now in enumerate(played):
        constant = values["constancy"] + values["opening"] / (round + 1)
        pull, rhythm = values["thrift"] * edge, values["rhythm"]
        turns = -values["inequality"] * abs(edge)
        leanings = [0, constant - pull - appeal, constant + pull, turns, rhythm, rhythm]
        weights = np.exp(leanings + values["evidence"] * record)
        content = (roles == 1) & (round > 0 and played[round - 1].sum() == 1)
        draws = (rng.random(len(roles)) < 1 / (round + 1)) & ~content
        roles[draws] = rng.choice(6, draws.sum(), p=weights / weights.sum())
        says = recording.moment(1, round)["due"]
        strays = 1 - (1 - values["lapse"]) * np.where(np.arange(6) == 1, 1, 1 - doubt)
        goes = (says + strays * (says[0] - says))[roles]
        assert recording.note(1, "own_chance")[round] == pytest.approx(goes.mean(), abs=0.01)
        roles = roles[(rng.random(len(roles)) < goes) == now[1]]
        record += values["forgetting"] * ((1 - says if now[0] or now[2] else says) - record)
        shock = values["clash_doubt" if now.any() else "gap_doubt"]
        doubt += -values["calming"] * doubt if now.sum() == 1 else (1 - doubt) * shock


def test_it_survives_a_forced_choice_that_no_role_would_make():
    recording = play(study((200, 50, 50), ROLES.replace(lapse=0)), Fork((Force(5, 1, "C"),)))
    assert recording.explain(0, 4).mode == "forced"
    assert recording.explain(0, 5).why == "Its cost is at least the benefit: it holds back."
    assert sum(recording.explain(0, 5).weights) == pytest.approx(1)


def test_each_sentence_is_true_of_the_game():
    seen = set()
    for game in range(1, 13):
        recording = play(study((40, 50, 50), ROLES.replace(lapse=0.05)).replace(game=game))
        waited = np.zeros(3)
        for round, now in enumerate(recording.game.actions):
            for seat in range(3):
                told, own = recording.explain(seat, round), waited[seat]
                claims = {
                    "has waited longest": (waited >= own).sum() == 1,
                    "another has waited longer": own < waited.max(),
                    f"{(waited == own).sum()} players are level": own == waited.max(),
                    "every other round and is due": own >= 1,
                    "every other round and is not": own == 0,
                    "the rounds and is due": own >= 2,
                    "the rounds and is not": own < 2,
                    "in doubt": (recording.game.actions[:round].sum(axis=1) != 1).any(),
                    "others: it": not now[seat],
                    "alone: it": now[seat],
                    "it volunteers.": now[seat],
                }
                assert all(true for claim, true in claims.items() if claim in told.why), told.why
                seen.add(told.mode)
            waited = np.where(now, 0, waited + 1)
    assert seen == {"rolled the dice", "kept to its role", "doubted", "lapsed"}
