import os
import re
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest

from vod_engine import InputError, Setting, Study, load_study, play, run, save_study
from vod_engine.cli import COMMANDS
from vod_engine.learners import BUILT_IN, learner_problems, learners, own, reload_learners
from vod_engine.search import leaderboard
from vod_engine.studies.setting import all_parameters

PAGE = (Path(__file__).parents[3] / "docs" / "adding-a-learner.md").read_text("utf-8")
EXAMPLE = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Saves a file in the user's learners folder."""
    monkeypatch.setattr(own, "data_folder", lambda: tmp_path)
    own.own_folder().mkdir()

    def save(text, name="nudged.py", encoding="utf-8"):
        (own.own_folder() / name).write_text(text, encoding)
        reload_learners()

    yield save
    monkeypatch.undo()
    reload_learners()


def test_the_example_runs_as_the_page_says(install, vod, tmp_path):
    assert len(EXAMPLE.splitlines()) < 40
    install(EXAMPLE)
    commands = re.search(r"```sh\n(.*?)```", PAGE, re.DOTALL)[1].splitlines()
    for number, command in enumerate(commands):
        code, printed = vod(*command.split()[1:], "--games", 100, "--out", tmp_path / f"{number}")
        assert code == 0, printed
    assert load_study(tmp_path / "0" / "study.toml").setting == Setting("nudged", step=0.5)
    assert list(pd.read_csv(tmp_path / "1" / "parameters.csv").parameter) == ["step"]


def test_the_example_follows_its_rule_and_shows_it(install):
    install(EXAMPLE, encoding="utf-8-sig")  # as Notepad may save it
    recording = play(Study.of(Setting("nudged"), seed=1, rounds=40))
    chance = 1 / 3
    for round, actions in enumerate(recording.game.actions):
        assert recording.explain(0, round).weights[1] == pytest.approx(chance, abs=1e-5)
        if actions.sum() == 0:
            chance += 0.3 * (1 - chance)
        elif actions[0] and actions.sum() > 1:
            chance *= 0.7


def test_an_edit_is_compiled_again(install):
    install(EXAMPLE)
    study = Study.of(Setting("nudged"), seed=1, games=20)
    assert run(study).games.efficiency.mean() > 30
    install(EXAMPLE.replace("kit.uniform(me, 0) < me.chance", "kit.uniform(me, 0) < 2.0"))
    assert run(study).games.efficiency.mean() == 0


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("def start(me):", "def start(me)", r"SyntaxError.*line 10"),
        ("kit.Notes", "kit.Nodes", r"AttributeError.*Nodes.*line 7"),
        ("def start", "raise SystemExit(3)\ndef start", "SystemExit"),
        ("LEARNER =", "MINE =", "LEARNER = Learner"),
        ('"nudged"', '"random"', "Another model is named 'random'"),
        ('"nudged"', '"../My model"', "a-z"),
        ("step", "seed", "uses the name 'seed'"),
        ("0.3", "1", "needs the field 'step: int'"),
        ("0.3", "3.0", "step is 3.0, but must be"),
        ("chance: kit.Real", "chance: float", "must be a Real"),
        ("Nudged(kit.Seat)", "Nudged", "subclass of Seat"),
        ('chance."),)', 'chance."))', "must be a tuple"),
    ],
)
def test_a_broken_file_is_left_out_with_its_reason(install, vod, old, new, reason):
    install(EXAMPLE.replace(old, new), "broken.py")
    install(EXAMPLE.replace('"nudged"', '"sound"'), "sound.py")
    assert list(learners()) == [*BUILT_IN, "sound"]
    (problem,) = learner_problems()
    assert problem.path.name == "broken.py"
    assert re.search(reason, problem.reason)
    code, printed = vod("run", "--model", "nudged")
    assert code == 2
    assert problem.reason in printed


def test_rules_that_do_not_compile_spoil_only_their_own_model(install):
    install(EXAMPLE.replace("1 / me.players", "1 / me.people"))
    with pytest.raises(InputError, match=r"(?s)'nudged' does not compile.*people"):
        run(Study.of(Setting("nudged")))
    board = leaderboard(Study.of("Random", fit={"models": ["nudged", "equilibrium"], "games": 10}))
    assert list(board.table.model) == ["equilibrium"]
    assert "nudged" in board.problems[0]


def test_the_variable_names_more_folders(install, tmp_path, monkeypatch):
    (tmp_path / "nudged.py").write_text(EXAMPLE)
    listed = os.pathsep.join(map(str, [tmp_path, tmp_path / "typo", tmp_path]))
    monkeypatch.setenv("VOD_LAB_LEARNERS", listed)
    install("not Python", "_notes.py")
    assert "nudged" in learners()
    assert [problem.path.name for problem in learner_problems()] == ["typo"]


def test_opening_a_study_runs_no_file_beside_it(install, tmp_path, monkeypatch):
    install(EXAMPLE)
    save_study(Study.of(Setting("nudged")), tmp_path / "study.toml")
    (own.own_folder() / "nudged.py").unlink()
    (tmp_path / "nudged.py").write_text(f"open('ran', 'w').close()\n{EXAMPLE}")
    monkeypatch.chdir(tmp_path)
    reload_learners()
    with pytest.raises(InputError, match="Unknown model 'nudged'"):
        load_study("study.toml")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("command", COMMANDS)
def test_no_parameter_can_take_the_name_of_a_flag(command):
    parser = ArgumentParser()
    import_module(f"vod_engine.cli.{command}").add_arguments(parser)
    flags = {flag.replace("-", "_") for flag in re.findall(r"\s--([\w-]+)", parser.format_help())}
    takes_parameters = "alpha" in flags
    assert not takes_parameters or flags - all_parameters().keys() <= own.RESERVED
