import tomllib
from pathlib import Path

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
    save_study,
)
from vod_engine.studies import study_file
from vod_engine.studies.study_file import study_from_table, study_text
from vod_engine.sweep import study_grid

FORMAT_2 = Path(__file__).parents[2] / "fixtures" / "format-2" / "study.vodlab"


def a_set(name):
    game = Game(np.eye(3, dtype=np.int8), "symmetric")
    return Dataset(name, (game,), (Condition("symmetric", (50, 50, 50)),))


def test_numpy_s_numbers_and_presets_names_are_as_good_as_the_plain_forms(tmp_path):
    def study(whole, reals, setting):
        changes = [
            Force(whole(80), whole(1), "D"),
            NewCosts(whole(90), reals([5, 6, 7])),
            Newcomer(whole(99), whole(2), setting("Random")),
        ]
        return Study(
            [setting("CX.1983")] * 3, [Condition("own", reals([20, 50, 50]), whole(80))],
            seed=whole(2**62 + 1), games=whole(9), rounds=whole(100), forks=[Fork(changes)],
            people=[Person(whole(3), "D" * 100)], pinned=[setting("CQ.362")],
            sweep={"alpha": reals([0.25, 0.5])}, fit={"folds": whole(3)},
        )  # fmt: skip

    loose, plain = study(np.int64, np.array, str), study(int, list, lambda n: Study.of(n).setting)
    save_study(loose, tmp_path / "study.toml")
    assert load_study(tmp_path / "study.toml") == loose == plain
    assert play(loose, loose.forks[0]).game.rounds == 100


@pytest.mark.parametrize("name", ["CQ.1947", "Convention"])
def test_a_preset_brings_its_length_and_protocol_however_it_is_seated(name):
    study = Study.of(name, seed=1)
    assert Study((name,) * 3, seed=1) == study
    picked = Study.of("CX.2807", seed=1).with_seats(study.seats)
    assert picked == study
    assert picked.with_seats(Study.of("CX.2807").seats) == Study.of("CX.2807", seed=1)


def test_a_protocol_and_a_length_that_the_user_chose_stay():
    study = Study.of("CX.2807", protocol="experiment", rounds=70)
    for name in ("CQ.362", "CQ.1947"):
        picked = study.with_seats(Study.of(name).seats)
        assert (picked.protocol, picked.rounds) == ("experiment", 70)


def test_convention_scores_as_reported_by_default():
    assert run(Study.of("Convention", seed=1)).rmse < 4


@pytest.mark.parametrize(("version", "protocol"), [(1, "thesis"), (2, "experiment")])
@pytest.mark.parametrize(
    "players",
    [{"setting": {"preset": "Convention"}}, {"seats": [{"model": m} for m in ("random", "ewa")]}],
)
def test_a_study_of_format_1_keeps_the_protocol_that_it_had(version, protocol, players):
    assert study_from_table({"format": version, **players}).protocol == protocol


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1.500, 2.250", [1.5, 2.25]),
        ("1,500; 3", [1.5, 3]),
        ("1,2, 3", [1, 2, 3]),
        ("1.000:3:1", [1, 2, 3]),
    ],
)
def test_an_axis_of_format_1_keeps_its_values(text, values):
    table = {"format": 1, "setting": {"preset": "CX.1983"}, "sweep": {"initial": text}}
    assert study_grid(study_from_table(table)).columns["initial"].levels.tolist() == values


def test_an_axis_that_format_1_would_misread_is_saved_as_format_2():
    study = Study.of("CX.1983", sweep={"rounds": "1 000; 2.500"})
    saved = study_from_table(tomllib.loads(study_text(study)))
    assert study_grid(saved).columns["rounds"].levels.tolist() == [1000, 2500]


def test_pins_and_sets_keep_their_colours_as_others_come_and_go(tmp_path):
    study = (
        Study.of("CX.1983", pinned=["Random", "CQ.362"]).with_set(a_set("a")).with_set(a_set("b"))
    )
    before = study.colour_of
    study = study.replace(pinned=study.pinned[1:]).with_data(study.sets[1]).without_set("a")
    save_study(study.with_set(a_set("c")), tmp_path / "study.toml")
    after = load_study(tmp_path / "study.toml").colour_of
    assert after == {Study.of("CQ.362").setting: 2, "b": 4, "c": 1}
    assert after["b"] == before["b"]


def test_a_new_target_leaves_the_old_one_in_the_study():
    study = Study.of("Random").with_data(a_set("a")).with_data(a_set("b")).with_data(None)
    assert sorted(each.name for each in study.sets) == ["a", "b"]


def test_a_study_of_the_second_format_opens_whole():
    study = load_study(FORMAT_2)
    assert tomllib.loads(study_text(study)) == tomllib.loads(FORMAT_2.read_text("utf-8"))
    game = study.sets[0].games[0]
    assert (game.session, game.part, game.people) == ("1", 2, (4, 5, 6))
    assert game.by.T.tolist() == [[0, 0, 0], [0, 1, 0], [2, 2, 2]]
    assert (study.data.assumed, study.colours) == (("all games",), (3, 1, 2))


def test_a_study_that_would_not_open_is_not_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(study_file, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="would not open"):
        save_study(Study.of(Setting("random")), tmp_path / "study.toml")
    assert not list(tmp_path.iterdir())
