from itertools import product

import numpy as np
import pytest

from vod_engine import (
    Condition,
    Dataset,
    Force,
    Fork,
    Game,
    InputError,
    Newcomer,
    NewCosts,
    Person,
    Setting,
    Study,
    load_study,
    play,
    run,
    sample_games,
    save_study,
)
from vod_engine.games.measures import count_marks
from vod_engine.games.tallies import tally_games
from vod_engine.learners import BUILT_IN
from vod_engine.simulation.batch import play_cells
from vod_engine.simulation.cells import study_cells

CHANGES = (
    NewCosts(7, (50, 10, 40)), Force(9, 2, "D"), Newcomer(13, 3, Setting("ewa")),
    Newcomer(21, 1, Setting("classicq", alpha=(0.1, 0.9))), NewCosts(21, (45, 45, 45)),
    NewCosts(33, (70, 60, 5)), Newcomer(33, 3, "Convention"), Force(40, 1, "C"),
)  # fmt: skip
TREATED = [
    Condition("plain", (30, 50, 50)),
    Condition("changed", (30, 50, 50), changes=CHANGES),
    Condition("rotating", (10, 50, 60), rotate=4, several="share"),
    Condition("all", (50, 20, 50), changes=CHANGES, rotate=4, several="spoil", part=2),
    Condition("focal", (50, 50, 50), focal=2),
]


def by_the_rules(condition, actions):
    """Costs and payoffs, a round at a time."""
    costs, all_costs, payoffs = list(condition.costs), [], []
    for now, went in enumerate(actions.tolist()):
        if now and condition.rotate and now % condition.rotate == 0:
            costs = costs[-1:] + costs[:-1]
        for change in condition.changes:
            if isinstance(change, NewCosts) and change.round == now + 1:
                costs = list(change.costs)
        many = sum(went)
        gained = many == 1 or (many > 1 and condition.several != "spoil")
        split = max(many, 1) if condition.several == "share" else 1
        payoffs.append([gained * (80 - k * c / split) for k, c in zip(costs, went, strict=True)])
        all_costs.append(costs)
    return np.array(all_costs), np.array(payoffs)


@pytest.mark.parametrize("model", BUILT_IN)
def test_a_run_plays_and_scores_the_games_that_play_shows(model):
    study = Study.of(Setting(model), conditions=TREATED, seed=3, games=37, protocol="experiment")
    games = sample_games(study)
    for number, game in product(range(len(TREATED)), (0, 35)):
        shown = play(study.replace(condition=TREATED[number].name, game=game + 1))
        assert np.array_equal(shown.game.actions, games[37 * number + game].actions)
    assert np.array_equal(run(study).counts.reshape(7, -1), count_marks(games)[0])


def test_code_that_is_tailored_for_a_long_job_plays_the_same_treatments():
    study = Study(("Convention", "CQ.362", Setting("equilibrium")), TREATED, seed=3, games=20)
    tailored = play_cells(study_cells(study), 3, 20, [[60]], keep_actions=True, job_calls=1e9)
    for number, condition in enumerate(TREATED):
        shown = play(study.replace(condition=condition.name, game=20, rounds=60))
        assert np.array_equal(shown.game.actions, tailored.actions[number, 19])


def test_a_game_with_changes_is_the_same_fork_of_that_game():
    plain = Study.of("CX.1983", conditions=TREATED[:1], seed=5, games=20, rounds=60)
    changed = sample_games(plain.replace(conditions=TREATED[1:2], condition=""))
    for game in (1, 20):
        forked = play(plain.replace(game=game), Fork(CHANGES)).game.actions
        assert np.array_equal(forked, changed[game - 1].actions)
        assert not np.array_equal(forked, play(plain.replace(game=game)).game.actions)


@pytest.mark.parametrize("condition", TREATED, ids=lambda each: each.name)
def test_learners_are_told_the_true_payoffs(condition):
    study = Study.of(Setting("ewa", sensitivity=0.01), conditions=[condition], seed=1, rounds=70)
    for compiled in (True, False):
        recording = play(study, compiled=compiled)
        costs, payoffs = by_the_rules(condition, recording.game.actions)
        assert np.array_equal(recording.costs, costs)
        assert recording.payoffs == pytest.approx(payoffs)
        assert recording.note(1, "reward") == pytest.approx(payoffs[:, 1], abs=1e-4)
        assert np.array_equal(recording.game.actions, play(study).game.actions)


@pytest.mark.parametrize(("skipped", "rounds"), [(0, 70), (1, 31), (30, 5), (33, 37), (64, 2)])
def test_a_range_of_rounds_is_scored_as_if_it_were_the_whole_game(skipped, rounds):
    study = Study.of("Convention", conditions=TREATED, seed=2, games=21, rounds=70)
    found = play_cells(study_cells(study), 2, 21, [[rounds]], skipped=skipped, tally=True)
    games, part = sample_games(study), slice(skipped, skipped + rounds)
    for number, condition in enumerate(TREATED):
        own = games[21 * number :][:21]
        cut = [game.during(skipped + 1, skipped + rounds) for game in own]
        assert np.array_equal(found.counts[:, number], count_marks(cut)[0])
        earned = [by_the_rules(condition, game.actions)[1][part].sum(0) for game in own]
        went = np.array([game.actions for game in cut])
        wanted = np.column_stack([(went.sum(2) == 0).sum(1), went.sum(1), earned]).T
        assert found.tallies[:, number] == pytest.approx(wanted)
        if not skipped:
            assert tally_games(own, condition) == pytest.approx(wanted)


def test_the_strong_player_is_whoever_is_cheapest_in_the_round():
    condition = Condition("rotating", (10, 50, 50), rotate=5)
    follows = condition.game(np.repeat(np.eye(3, dtype=np.int8), 5, axis=0))
    stays = condition.game(np.tile(np.int8([1, 0, 0]), (15, 1)))
    assert follows.strong_seats.tolist() == [0] * 5 + [1] * 5 + [2] * 5
    assert count_marks([follows, stays])[0][2].tolist() == [15, 5]


@pytest.mark.parametrize("several", ["all-pay", "share", "spoil"])
@pytest.mark.parametrize(
    "costs",
    [(50, 50), (60, 20), (50, 50, 50), (45, 50, 55), (10, 50, 50), (20, 20, 70, 90), (90, 85, 99)],
)
def test_nobody_gains_by_leaving_the_equilibrium(several, costs):
    condition = Condition("own", costs, several=several)
    recording = play(Study.of(Setting("equilibrium"), conditions=[condition], seed=1, rounds=1))
    chances = np.array([recording.note(seat, "own_chance")[0] for seat in range(len(costs))])
    rounds = np.array(list(product((0, 1), repeat=len(costs))))
    payoffs = by_the_rules(condition, rounds)[1]
    for seat, chance in enumerate(chances):
        likely = np.delete(np.where(rounds, chances, 1 - chances), seat, axis=1).prod(axis=1)
        hold, go = (likely * payoffs[:, seat] @ (rounds[:, seat] == act) for act in (0, 1))
        assert chance * go + (1 - chance) * hold == pytest.approx(max(go, hold), abs=0.01)
    assert len(set(costs)) > 1 or 0 < chances[0] < 1


@pytest.mark.parametrize("several", ["all-pay", "share", "spoil"])
def test_fictitious_play_expects_the_variant_s_payoffs(several):
    condition = Condition("own", (30, 50, 50), several=several)
    recording = play(Study.of(Setting("fictitious"), conditions=[condition], seed=1, rounds=1))
    rounds = np.array(list(product((0, 1), repeat=3)))
    likely = np.where(rounds, 1 / 3, 2 / 3)[:, 1:].prod(axis=1)
    wanted = (likely * by_the_rules(condition, rounds)[1][:, 0]).reshape(2, 4).sum(axis=1)
    assert recording.moment(0, 0)["weights"] == pytest.approx(wanted, abs=1e-3)


def test_each_player_of_each_game_draws_its_own_value():
    study = Study.of(Setting("random", ratio="0.2..0.6"), seed=1, games=400, rounds=2000)
    rates = np.array([game.actions.mean(axis=0) for game in sample_games(study)[:400]])
    assert np.quantile(rates, [0.1, 0.5, 0.9]) == pytest.approx([0.24, 0.4, 0.56], abs=0.02)
    assert abs(np.corrcoef(rates.T)[0, 1]) < 0.15
    recording = play(study.replace(game=7))
    for seat in range(3):
        told = recording.moment(seat, 0)
        assert told.values["ratio"] == pytest.approx(told["own_chance"])
        assert told["own_chance"] == pytest.approx(rates[6, seat], abs=0.04)


def test_a_range_survives_other_edits_and_gives_way_to_a_value():
    setting = Setting("coordinatex", alpha=(0.2, 0.6))
    assert setting.replace(gamma=0.5).given["alpha"] == (0.2, 0.6)
    assert setting.replace(alpha=0.4) == Setting("coordinatex", alpha=0.4) != setting
    assert Setting("coordinatex", alpha=(0.3, 0.3)) == Setting("coordinatex", alpha=0.3)


def test_a_focal_player_is_scored_alike_among_people_and_models():
    games = [Game(np.tile(np.int8([0, 1, 0]), (9, 1)), "focal", strong=seat) for seat in (1, 2)]
    data = Dataset("lab", tuple(games), (Condition("focal", (50, 50, 50)),))
    always, never = Setting("random", ratio=1.0), Setting("random", ratio=0.0)
    for seats, wanted in (((always, never, never), 100), ((never, always, never), 0)):
        results = run(Study(seats, seed=1, games=3).with_data(data))
        assert (results.human[0, 0], results.values[0, 0]) == (50, wanted)


def test_treatments_are_saved_and_others_stay_format_1(tmp_path):
    study = Study.of(Setting("ewa", imagination=(0.1, 0.7)), conditions=TREATED, seed=1)
    kept = Dataset("class", (play(study.replace(condition="all")).game,), (TREATED[3],))
    save_study(study.with_set(kept), tmp_path / "new.toml")
    again = load_study(tmp_path / "new.toml")
    assert again.replace(sets=()) == study
    assert np.array_equal(again.sets[0].games[0].strong_seats, kept.games[0].strong_seats)
    save_study(Study.of("CX.1983"), tmp_path / "old.toml")
    assert (tmp_path / "old.toml").read_text().startswith("format = 1")
    assert (tmp_path / "new.toml").read_text().startswith("format = 2")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Condition("x", (1, 2), focal=3), "focal is 3"),
        (lambda: Condition("x", (1, 2), several="half"), "all-pay"),
        (lambda: Condition("x", (1, 2), changes=[Force(2, 3, "C")]), "only 2 players"),
        (lambda: Condition("x", (1, 2), changes=[NewCosts(2, (1, 2, 3))]), "must have 2 values"),
        (lambda: run(Study.of("CX.1983", conditions=TREATED, rounds=39)), "change in round 40"),
        (lambda: Study.of("CX.1983", conditions=TREATED[1:], people=[Person(3)]), "seat 3"),
        (lambda: Setting("coordinatex", horizon=(2, 4)), "whole number"),
        (lambda: Setting("coordinatex", alpha="0.6..0.2"), "backwards"),
        (lambda: Setting("coordinatex", alpha=(0.5, 2)), "at most 1"),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        make()
