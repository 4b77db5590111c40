"""The suite that every registered learner inherits."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vod_engine import (
    Condition,
    Force,
    Fork,
    InputError,
    Newcomer,
    NewCosts,
    Setting,
    Study,
    play,
    run,
    sample_games,
)
from vod_engine.learners import learners
from vod_engine.simulation.batch import play_cells
from vod_engine.simulation.cells import study_cells

pytestmark = pytest.mark.parametrize("model", learners())


def values_of(parameter):
    if parameter.choices:
        return st.sampled_from(parameter.choices)
    low, high = parameter.span
    return st.floats(low, high) if parameter.is_real else st.integers(int(low), min(int(high), 3))


def any_setting(data, model):
    values = {}
    for parameter in learners()[model].parameters:
        if parameter.applies(values):
            values[parameter.name] = data.draw(values_of(parameter), label=parameter.name)
    return Setting(model, **values)


def test_it_declares_what_forms_and_help_need(model):
    learner = learners()[model]
    assert learner.title
    assert learner.summary.endswith(".")
    for parameter in learner.parameters:
        assert parameter.label
        assert parameter.help.endswith(".")
        assert parameter.check(parameter.default) == parameter.default
        with pytest.raises(InputError, match=parameter.name):
            Setting(model, **{parameter.name: float("nan")})


def test_a_seed_fixes_every_result_whatever_the_workers(model):
    study = Study.of(Setting(model), games=30_000, seed=5)
    counts = run(study, workers=1).counts
    assert np.array_equal(counts, run(study, workers=3).counts)
    assert np.array_equal(counts[..., :17], run(study.replace(games=17)).counts)
    assert not np.array_equal(counts, run(study.replace(seed=6)).counts)


def test_code_tailored_to_a_long_job_plays_the_same_games(model):
    study = Study.of(Setting(model), games=21, seed=2, rounds=150, condition="asymmetric-1")
    cells = study_cells(study)
    tailored = play_cells(cells, 2, 21, study.lengths, keep_actions=True, job_calls=1e9).actions
    for game in (1, 9, 21):
        assert np.array_equal(play(study.replace(game=game)).game.actions, tailored[1, game - 1])


@settings(max_examples=25)
@given(data=st.data())
def test_any_setting_plays_the_same_game_recorded_and_explains_it(model, data):
    setting = any_setting(data, model)
    players = data.draw(st.integers(2, 5 if setting.values.get("observe") == "all" else 12))
    costs = data.draw(
        st.lists(st.sampled_from([0, 10, 50, 80, 120]), min_size=players, max_size=players)
    )
    seats = data.draw(st.permutations([setting] * (players - 1) + [Setting("classicq")]))
    study = Study(tuple(seats), (Condition("any", costs),), seed=4, rounds=40, games=11, game=11)
    recording = play(study)
    assert np.array_equal(recording.game.actions, sample_games(study)[10].actions)
    seat = seats.index(setting)
    for round in (0, 1, 7, 39):
        told = recording.explain(seat, round)
        assert told.why.endswith(".")
        assert "nan" not in f"{told.why} {told.update} {told.facts}"
        assert np.isfinite(told.weights).all()
        assert len(told.weights) in (0, len(setting.options(players)))


def test_each_real_parameter_can_vary_from_game_to_game(model):
    setting = Setting(model)
    for parameter in (each for each in setting.parameters if each.is_real):
        values = np.linspace(*parameter.span, 3)
        study = Study.of(setting, games=3, seed=8)
        cells = study_cells(study, [0, 1, 2], {parameter.name: values})
        together = play_cells(cells, 8, 3, study.lengths).counts
        alone = study.with_setting(setting.replace(**{parameter.name: values[2]})).replace(stream=2)
        assert np.array_equal(together[:, 6:], run(alone).counts)


def test_a_fork_shares_its_past_and_obeys_its_changes(model):
    study = Study.of(Setting(model), seed=9, rounds=60)
    original = play(study)
    opposite = "DC"[1 - original.game.actions[29, 1]]
    changes = (Force(30, 2, opposite), NewCosts(40, (5, 6, 7)), Newcomer(50, 3, Setting(model)))
    forked = play(study, Fork(changes))
    assert forked.rounds[: 29 * 3].equals(original.rounds[: 29 * 3])
    assert forked.game.actions[29, 1] != original.game.actions[29, 1]
    assert forked.explain(1, 29).mode == "forced"
    late = forked.rounds.query("round >= 40 and action == 'C'")
    assert (late.payoff == 76 - late.player).all()
    assert np.isfinite(forked.explain(2, 49).weights).all()
    assert forked.stint(2, 49).joined == 49


@settings(max_examples=6)
@given(data=st.data())
def test_the_kernel_plays_as_the_uncompiled_rules_do(model, data):
    setting = any_setting(data, model)
    costs = data.draw(st.lists(st.sampled_from([0, 10, 50, 80, 120]), min_size=3, max_size=4))
    study = Study((setting,) * len(costs), (Condition("any", costs),), seed=4, rounds=36, game=3)
    fork = Fork((Force(9, 2, "C"), NewCosts(20, costs[::-1]), Newcomer(25, 3, setting)))
    compiled, uncompiled = play(study, fork), play(study, fork, compiled=False)
    assert np.array_equal(compiled.game.actions, uncompiled.game.actions)
    for ours, theirs in zip(compiled.stints[2], uncompiled.stints[2], strict=True):
        for name, noted in ours.notes.items():
            np.testing.assert_allclose(noted, theirs.notes[name], 1e-6, 1e-12, err_msg=name)
