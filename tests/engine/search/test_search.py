from dataclasses import replace

import numpy as np
import pytest

from vod_engine import Dataset, Game, InputError, Setting, Study, run, sample_games
from vod_engine.search import fit, job
from vod_engine.search.folds import split_games
from vod_engine.search.goal import Bench
from vod_engine.search.space import Space

QUICK = {"effort": 0.01, "games": 500}


def simulated(setting, games):
    study = Study.of(setting, protocol="experiment", games=games, seed=77)
    return Dataset("simulated", tuple(sample_games(study)), study.conditions)


def study_of(model, data=None, **options):
    return Study.of(Setting(model), seed=1, data=data, fit=QUICK | options)


def test_it_recovers_the_behaviour_of_a_known_setting():
    known = Setting("coordinatex", horizon=2, initial=150, alpha=0.3, gamma=0.5, epsilon=0.05)
    data = simulated(known, 1000)
    fitted = fit(study_of("coordinatex", data, effort=0.05, folds=0, games=2000))
    truth = run(fitted.results.study.with_setting(known).replace(seed=5)).values
    assert np.sqrt(((fitted.results.values - truth) ** 2).mean()) < 3
    assert run(fitted.results.study.with_setting(Setting("coordinatex"))).rmse > 10


def test_intervals_hold_the_truth_and_say_what_the_data_leaves_open():
    data = simulated(Setting("random", ratio=0.15), 100)
    (ratio,) = fit(study_of("random", data, effort=0.05, folds=0)).intervals
    assert 0.1 < ratio.ends[0] < 0.15 < ratio.ends[1]
    # With no sensitivity EWA tosses a coin, whatever else it is given.
    blind = study_of("ewa", effort=0.3, hold=["sensitivity"]).with_setting(
        Setting("ewa", sensitivity=0)
    )
    assert [each.note for each in fit(blind).intervals] == ["not identified"] * 4
    spillover = fit(study_of("rotherev", effort=0.05)).intervals[-1]
    assert spillover.note == "at a bound"


def test_the_score_comes_from_dice_that_the_search_never_saw(monkeypatch):
    seeds, play = set(), Bench.play
    monkeypatch.setattr(Bench, "play", lambda self, *a: seeds.add(self.seed) or play(self, *a))
    fitted = fit(study_of("ewa"))
    assert seeds
    assert fitted.results.study.seed not in seeds
    assert fitted.results.study.protocol == "experiment"
    assert run(fitted.results.study).rmse == fitted.results.rmse


def test_workers_change_nothing_and_seeds_do():
    study = study_of("ewa", simulated("Convention", 6), folds=2)
    one, three = fit(study, workers=1), fit(study, workers=3)
    assert (one.setting, one.intervals, one.validation) == (
        three.setting,
        three.intervals,
        three.validation,
    )
    assert fit(study.replace(seed=2)).setting != one.setting


def test_progress_is_live_and_can_stop_the_fit():
    steps, updates = [], []
    fitted = fit(study_of("ewa"), progress=lambda *s: steps.append(s), on_update=updates.append)
    done = [each for each, _ in steps]
    assert done == sorted(done)
    assert {total for _, total in steps} == {done[-1]}
    assert [each.generation for each in updates] == list(range(1, updates[0].generations + 1))
    assert updates[-1].setting == fitted.setting

    def stop(update):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(study_of("ewa"), on_update=stop)


def test_held_parameters_keep_their_values():
    start = Setting("coordinatex", horizon=5, alpha=0.123, exploration="greedy")
    held = ["horizon", "alpha", "exploration"]
    fitted = fit(study_of("coordinatex", hold=held).with_setting(start))
    assert [fitted.setting.values[name] for name in held] == [5, 0.123, "greedy"]
    assert not set(held) & set(fitted.parameters.parameter)


def test_a_parameter_that_does_not_apply_yet_is_held_at_its_default():
    shapes = Space(Setting("coordinatex"), ["decay"], 3).shapes(np.random.default_rng(0))
    settings = [shape.at(np.zeros(len(shape.reals))) for shape in shapes]
    assert {each.values.get("decay") for each in settings} == {None, 0.98}


def test_every_shape_of_a_thesis_model_is_tried_but_for_huge_tables():
    dice = np.random.default_rng(0)
    assert len(Space(Setting("coordinatex"), (), 3).shapes(dice)) == 12 * 6 * 3
    assert len(Space(Setting("classicq"), (), 3).shapes(dice)) == (8 + 3) * 6 * 3


def test_matching_the_spread_widens_it():
    def spread(match):
        return fit(study_of("ewa", match=match, effort=0.02)).spread.sd.mean()

    assert spread("spread") > spread("means")


def test_folds_split_whole_games_evenly():
    data = simulated("Random", 10)
    splits = split_games(study_of("random", data), 5)
    assert sorted(id(g) for s in splits for g in s.held_out.games) == sorted(map(id, data.games))
    for split in splits:
        assert set(split.training.games) == set(data.games) - set(split.held_out.games)
        assert [game.condition for game in split.held_out.games].count("symmetric") == 2


def test_a_fold_never_sees_its_held_out_games():
    data = simulated("Convention", 6)
    study = study_of("ewa", data, folds=3)
    hidden = split_games(study, 3)[0].held_out.games
    games = [replace(g, actions=0 * g.actions) if g in hidden else g for g in data.games]
    before = fit(study).validation.folds
    after = fit(study.replace(data=replace(data, games=tuple(games)))).validation.folds
    assert after[0].setting == before[0].setting
    assert after[0].rmse != before[0].rmse
    assert after[1].setting != before[1].setting


@pytest.mark.parametrize("games", [1, 2, 3])
def test_a_handful_of_games_is_enough(games):
    data = simulated("Convention", 1)
    empty = Game(np.full((5, 3), -1, np.int8), "symmetric")
    fitted = fit(
        study_of("random", replace(data, games=(*data.games[:games], empty)), match="spread")
    )
    assert np.isfinite(fitted.results.rmse)
    assert fitted.validation is None if games == 1 else np.isfinite(fitted.validation.rmse)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"seats": (Setting("ewa"), Setting("ewa"), Setting("random"))}, "every seat"),
        ({"fit": {"efort": 2}}, "Did you mean 'effort'"),
        ({"fit": {"effort": 0}}, "effort is 0"),
        ({"fit": {"hold": "forgetting"}}, "hold must be a list"),
        ({"fit": {"hold": ["forgeting"]}}, "Did you mean 'forgetting'"),
        ({"rounds": job.MAX_DECISIONS, "protocol": "experiment"}, "past a fit's limit"),
    ],
)
def test_what_cannot_be_fitted_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        fit(study_of("ewa").replace(**changes))
