"""What lets the search find an optimum that is narrow, or whose games vary widely."""

import numpy as np
import pytest

from vod_engine import Setting, Study, run
from vod_engine.search import fit
from vod_engine.search.goal import Bench, Goal
from vod_engine.search.heats import Heat, qualify
from vod_engine.search.space import Space


def shape_of(**values):
    return Space(Setting("coordinatex"), (), 3).shape(values)


def test_it_leaves_the_broad_optimum_of_coordinatex_for_a_narrow_one():
    # The broad one scores 17.0, with plans of two rounds. The narrow ones need plans of three.
    start = Setting("coordinatex", exploration="noise", preference="graded")
    options = {"hold": ["exploration", "noise_shape", "preference"], "effort": 0.3, "games": 4000}
    fitted = fit(Study.of(start, seed=1, fit=options))
    assert fitted.setting.values["horizon"] == 3
    assert fitted.results.rmse < 15


def test_few_games_do_not_count_against_a_setting_whose_games_vary():
    study = Study.of("Convention", protocol="experiment", games=20_000, seed=1)
    held = Space(study.setting, study.setting.values, 3).shape({})
    bench, goal = Bench(study, spread=False, seed=2), Goal.of(study.target, study, spread=False)
    played = np.concatenate([bench.play(held, np.zeros((1, 0)), 15, n) for n in range(600)])
    distances, truth = goal.distance(played), run(study).rmse ** 2
    assert (distances * abs(distances)).mean() == pytest.approx(truth, abs=6)
    assert ((played[:, 0] - goal.figures) ** 2).mean() > truth + 30


def test_a_point_plays_the_same_in_a_shape_with_more_parameters():
    plain, rich = shape_of(), shape_of(exploration="noise-decreasing", preference="graded")
    point = np.random.default_rng(0).random((1, len(plain.reals)))
    moved = rich.at(rich.adopt(plain, point)[0]).rule_values()
    was = plain.at(point[0]).rule_values()
    changed = {name for name in was if was[name] != pytest.approx(moved[name])}
    assert changed == {"exploration", "preference"}


def test_an_easy_size_crowds_out_only_the_hopeless():
    shapes = [shape_of(horizon=2, noise_shape=name) for name in ("uniform", "normal")]
    shapes += [shape_of(horizon=3), shape_of(horizon=4)]
    assert qualify(shapes, [17, 17.1, 20, 30], Heat(3, 1, 1, alike=1)) == [0, 2, 1]


def test_the_best_size_goes_on_in_its_richest_shape():
    shapes = [shape_of(horizon=3), shape_of(horizon=3, preference="graded"), shape_of(horizon=2)]
    assert qualify(shapes, [15, 20, 17], Heat(1, 1, 1)) == [1]
