import hashlib
import os
import re
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vod_engine import (
    Condition,
    InputError,
    Setting,
    Study,
    load_study,
    play,
    run,
    sample_games,
    save_study,
)
from vod_engine.cli import COMMANDS
from vod_engine.learners import BUILT_IN, learner_problems, learners, own, reload_learners
from vod_engine.learners.template import new_learner
from vod_engine.search import leaderboard

PAGE = (Path(__file__).parents[3] / "docs" / "adding-a-learner.md").read_text("utf-8")
EXAMPLE = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
WITH_MASKS = (Path(__file__).parent / "nudged.txt").read_text("utf-8")


def test_the_example_runs_as_the_page_says(install, vod, tmp_path):
    assert len(EXAMPLE.splitlines()) < 40
    install(EXAMPLE)
    commands = re.search(r"```sh\n(.*?)```", PAGE, re.DOTALL)[1].splitlines()
    for number, command in enumerate(commands):
        brief = ["--games", 100] * (" play " not in command)
        code, printed = vod(*command.split()[1:], *brief, "--out", tmp_path / f"{number}")
        assert code == 0, printed
    assert load_study(tmp_path / "0" / "study.toml").setting == Setting("stayer", shift=0.3)
    assert list(pd.read_csv(tmp_path / "1" / "parameters.csv").parameter) == ["aspiration", "shift"]


def test_the_example_plays_as_the_built_in_model_does(install):
    install(EXAMPLE, encoding="utf-8-sig")  # as Notepad may save it
    ours, built_in = (
        run(Study.of(setting, seed=1)).counts
        for setting in (Setting("stayer"), Setting("winstay", slip=0))
    )
    assert np.array_equal(ours, built_in)


def test_a_learner_written_with_masks_follows_its_rule_and_keeps_its_digest(install):
    install(WITH_MASKS)
    recording = play(Study.of(Setting("nudged"), seed=1, rounds=40))
    chance = 1 / 3
    for round, actions in enumerate(recording.game.actions):
        assert recording.explain(0, round).weights[1] == pytest.approx(chance, abs=1e-5)
        if actions.sum() == 0:
            chance += 0.3 * (1 - chance)
        elif actions[0] and actions.sum() > 1:
            chance *= 0.7
    assert learners()["nudged"].digest == hashlib.sha256(WITH_MASKS.encode()).hexdigest()[:16]


def test_an_edit_is_compiled_again(install):
    install(EXAMPLE)
    study = Study.of(Setting("stayer"), seed=1, games=20)
    assert run(study).games.efficiency.mean() > 30
    install(EXAMPLE.replace("return me.chance", "return True"))
    assert run(study).games.efficiency.mean() == 0


@pytest.mark.parametrize(
    ("file", "statement"),
    [
        ("_shared.py", "from _shared import rate"),
        ("shared.py", "import shared; rate = shared.rate"),
        ("tools/odds.py", "from tools import odds; rate = odds.rate"),
        ("tools/odds.py", "import tools.odds; rate = tools.odds.rate"),
    ],
)
def test_an_edit_to_a_helper_is_compiled_again(install, study_with, file, statement):
    digests = set()
    for rate in (0, 1):
        install(f"RATE = {rate}\ndef rate(): return RATE", file)
        study = study_with(f"{statement}\ndef choose(me): return rate()")
        assert play(study).game.actions.mean() == rate
        assert not learner_problems()
        digests.add(study.digests["mine"])
    assert len(digests) == 2


def test_a_number_from_a_data_file_is_never_stale(install, study_with):
    for rate in (0, 1):
        install(f"{rate}", "rate.txt")
        read = (
            "import pathlib; RATE = int(pathlib.Path(__file__).with_name('rate.txt').read_text())"
        )
        assert play(study_with(f"{read}\ndef choose(me): return RATE")).game.actions.mean() == rate


def test_a_mistake_in_a_helper_names_that_file(install, study_with):
    install("\ndef rate(me): return me.z", "_shared.py")
    with pytest.raises(InputError, match=r"^_shared\.py, line 2: Player has no field 'z'"):
        play(study_with("from _shared import rate as choose"))


def test_the_text_that_was_loaded_is_the_one_that_is_compiled(study_with):
    study = study_with("def choose(me): return 1 + 0")
    (own.own_folder() / "mine.py").write_text("half saved")
    assert play(study).game.actions.all()


def test_a_setting_follows_its_learners_new_parameters(install):
    install(EXAMPLE)
    setting = Setting("stayer", aspiration=0.9, shift=0.1)
    install(EXAMPLE.replace("shift", "switching"))
    assert setting.values == {"aspiration": 0.9, "switching": 0.5}


def test_new_learners_play_and_overwrite_nothing(install):
    names = [new_learner()[0] for _ in range(2)]
    reload_learners()
    assert names == ["my-learner", "my-learner-2"]
    assert run(Study.of(Setting(names[1]), seed=1, games=20)).games.efficiency.mean() > 30


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("def start(me):", "def start(me)", r"line 10: SyntaxError"),
        ("shift: kit.Real", "shift: kit.Reel", r"line 6: AttributeError.*Reel"),
        ("def start", "raise SystemExit(3)\ndef start", "line 10: SystemExit"),
        ("LEARNER =", "MINE =", "LEARNER = kit.Learner"),
        ('"stayer"', '"random"', "line 28: Another model is named 'random'"),
        ('"stayer"', '"../My model"', "line 28: .*a-z"),
        ("shift", "seed", "line 33: .*uses the name 'seed'"),
        ("chance", "cost", "line 7: Every player has 'cost'"),
        ("0.5", "1", "line 32: .*needs the field 'aspiration: int'.* or the default 1.0"),
        ('"aspiration"', '"aspiraton"', "line 32: .*did you mean 'aspiration'"),
        ("    learn=learn,\n", "", "line 18: .*add learn=learn"),
        ("0.5", "3.0", "line 32: aspiration is 3.0, but must be"),
        ("chance: kit.Real", "chance: float", "line 7: .*'chance: kit.Real'"),
        ("chance: kit.Real", "chance: kit.Real = 0.5", "line 7: .*in start"),
        ("chance: kit.Real", "chance = kit.table(lambda n: n)", "line 7: .*lambda players"),
        ("learn(me, volunteers)", "learn(me)", r"line 18: .*learn\(me, volunteers\)"),
        ("Stayer(kit.Seat)", "Stayer", "line 4: .*subclass of Seat"),
        ("chance: kit.Real", "weights: kit.Note", "line 7: .*'weights: kit.Notes'"),
    ],
)
def test_a_broken_file_is_left_out_with_its_reason(install, vod, old, new, reason):
    install(EXAMPLE.replace(old, new), "broken.py")
    install(EXAMPLE.replace('"stayer"', '"sound"'), "sound.py")
    assert list(learners()) == [*BUILT_IN, "sound"]
    (problem,) = learner_problems()
    assert problem.path.name == "broken.py"
    assert re.search(reason, problem.reason)
    code, printed = vod("run", "--model", "stayer")
    assert code == 2
    assert problem.reason in printed


def test_asking_for_a_broken_file_by_its_name_leads_with_the_cause(install):
    install(EXAMPLE.replace("def start(me):", "def start(me)"), "stayer.py")
    with pytest.raises(InputError, match=r"^\S.*stayer\.py was left out: .*line 10") as raised:
        Setting("stayer")
    assert "Unknown" not in str(raised.value)


def test_a_lone_parameter_needs_its_comma(install):
    install(WITH_MASKS.replace('chance."),)', 'chance."))'))
    assert "must be a tuple" in learner_problems()[0].reason


def test_rules_that_do_not_compile_spoil_only_their_own_model(install):
    install(EXAMPLE.replace("1 / me.players", "1 / me.people"))
    with pytest.raises(InputError, match=r"line 11: Stayer has no field 'people'"):
        run(Study.of(Setting("stayer")))
    board = leaderboard(Study.of("Random", fit={"models": ["stayer", "equilibrium"], "games": 10}))
    assert list(board.table.model) == ["equilibrium"]
    assert "stayer" in board.problems[0]


def test_the_variable_names_more_folders(install, tmp_path, monkeypatch):
    (tmp_path / "stayer.py").write_text(EXAMPLE)
    listed = os.pathsep.join(map(str, [tmp_path, tmp_path / "typo", tmp_path]))
    monkeypatch.setenv("VOD_LAB_LEARNERS", listed)
    install("not Python", "_notes.py")
    assert "stayer" in learners()
    assert [problem.path.name for problem in learner_problems()] == ["typo"]


def test_opening_a_study_runs_no_file_beside_it(install, tmp_path, monkeypatch):
    install(EXAMPLE)
    save_study(Study.of(Setting("stayer")), tmp_path / "study.toml")
    (own.own_folder() / "stayer.py").unlink()
    (tmp_path / "stayer.py").write_text(f"open('ran', 'w').close()\n{EXAMPLE}")
    monkeypatch.chdir(tmp_path)
    reload_learners()
    with pytest.raises(InputError, match="Unknown model 'stayer'"):
        load_study("study.toml")
    assert not (tmp_path / "ran").exists()


def test_a_parameter_named_like_a_flag_spoils_only_its_own_model(install, vod, tmp_path):
    install(EXAMPLE.replace("shift", "force"))
    code, printed = vod("run", "--model", "stayer", "--out", tmp_path / "out")
    assert code == 2
    assert "stayer.py, line 33: VOD Lab uses the name 'force'" in printed
    assert vod("run", "--model", "random", "--force", "--out", tmp_path / "out")[0] == 0


@pytest.mark.parametrize("command", COMMANDS)
def test_no_built_in_parameter_is_named_like_a_flag(command):
    parser = ArgumentParser()
    import_module(f"vod_engine.cli.{command}").add_arguments(parser)
    if add_last := parser.get_default("add_last"):
        add_last()
    assert not parser.get_default("taken_names")


def test_a_learner_may_read_its_part_and_the_focal_player(study_with):
    rules = "def choose(me): return me.round < me.part or kit.volunteered(me.focal, me.seat)"
    conditions = [Condition("a", (50, 50)), Condition("b", (50, 50), part=5, focal=2)]
    study = study_with(rules, conditions=conditions, games=4)
    for protocol, parts in (("experiment", [1, 2, 3, 1]), ("thesis", [1] * 4)):
        went = [g.actions.sum(0).tolist() for g in sample_games(study.replace(protocol=protocol))]
        assert went == [[part, part] for part in parts] + [[5, 40]] * 4
    assert play(study.replace(game=3), compiled=False).game.actions.sum() == 6
