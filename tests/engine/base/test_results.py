"""An output folder has one writer, and changes as a whole or not at all."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from vod_engine import InputError, Study, save_study
from vod_engine.base.results import locked

RUN = ("run", "--preset", "CX.2807", "--games", "5", "--seed", "1")
OTHER = ("run", "--preset", "Random", "--games", "5", "--force")
SWEEP = ("sweep", "--preset", "CX.2807", "--axis", "alpha=0.2,0.4", "--games", "5")
# Dies without cleaning up, just before the given move of a file.
KILLED = """
import os, pathlib, sys
from vod_engine.cli import main

def replace(path, target, replace=pathlib.Path.replace, moves=[]):
    if ".part" not in path.name:
        moves.append(path)
    if len(moves) == int(sys.argv[1]):
        os._exit(9)
    return replace(path, target)

pathlib.Path.replace = replace
main(sys.argv[2:])
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def out(vod, tmp_path):
    """A run with a figure, among the user's own files."""
    assert vod(*RUN, "--figure", "svg", "--out", tmp_path)[0] == 0
    for name in ("notes.txt", "lni.png", "decisions.csv"):
        (tmp_path / name).write_text("mine")
    return tmp_path


@pytest.mark.parametrize("words", [OTHER, (*SWEEP, "--force")])
def test_a_second_writer_is_refused(out, words):
    before = contents(out)
    with locked(out):
        command = [sys.executable, "-m", "vod_engine.cli", *words, "--out", out]
        second = subprocess.run(command, capture_output=True, text=True)
    assert second.returncode == 2
    assert "Another command is writing" in second.stderr
    assert contents(out) == before


def test_another_thread_is_a_second_writer(tmp_path):
    with locked(tmp_path), ThreadPoolExecutor() as pool, pytest.raises(InputError, match="Another"):
        pool.submit(locked(tmp_path).__enter__).result()


def test_a_new_result_takes_the_old_figure_away_and_nothing_of_the_user_s(vod, out):
    assert vod(*OTHER, "--out", out)[0] == 0
    assert not (out / "lni.svg").exists()
    assert {contents(out)[name] for name in ("notes.txt", "lni.png", "decisions.csv")} == {b"mine"}


def test_a_figure_that_the_user_has_edited_is_theirs(vod, out):
    (out / "lni.svg").write_text("edited")
    vod(*OTHER, "--out", out)
    assert (out / "lni.svg").read_text() == "edited"


@pytest.mark.parametrize("words", [("play", "--preset", "Random"), SWEEP])
def test_another_study_s_tables_do_not_stay_beside_a_new_study(vod, out, words):
    assert vod(*words, "--force", "--out", out)[0] == 0
    assert not {"games.csv", "fit.csv", "lni.svg"} & contents(out).keys()


def test_a_forced_sweep_takes_the_old_sweep_s_figure_away(vod, tmp_path):
    vod(*SWEEP, "--figure", "svg", "--out", tmp_path)
    assert (tmp_path / "effects.svg").exists()
    vod(*SWEEP, "--force", "--out", tmp_path)
    assert not (tmp_path / "effects.svg").exists()


@pytest.mark.parametrize("words", [OTHER, (*SWEEP, "--force")])
@pytest.mark.parametrize("name", ["fit.csv", "study.toml"])
def test_a_file_that_is_open_in_excel_is_named_and_nothing_changes(
    vod, out, monkeypatch, words, name
):
    def replace(path, target, replace=Path.replace):
        if out / name in (path, target):
            raise PermissionError(13, "Permission denied", str(out / name))
        return replace(path, target)

    before = contents(out)
    monkeypatch.setattr(Path, "replace", replace)
    code, printed = vod(*words, "--out", out)
    assert (code, contents(out)) == (2, before)
    assert f"{name}: Permission denied. If another program" in printed


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows keeps an open file in place")
def test_a_file_that_really_is_open(vod, out):
    before = contents(out)
    with (out / "lni.csv").open():
        code, printed = vod(*OTHER, "--out", out)
    assert (code, contents(out)) == (2, before)
    assert "close it" in printed


def test_a_failure_midway_leaves_the_old_result(vod, out, monkeypatch):
    def fail(*_):
        raise InputError("The disk is full.")

    before = contents(out)
    monkeypatch.setattr("vod_engine.cli.run.save_study", fail)
    assert vod(*OTHER, "--out", out)[0] == 2
    assert contents(out) == before


@pytest.mark.parametrize("move", [3, 9])
def test_a_kill_in_the_swap_is_undone_by_the_next_command(vod, out, move):
    before = contents(out)
    killed = subprocess.run([sys.executable, "-c", KILLED, str(move), *OTHER, "--out", out])
    assert killed.returncode == 9
    assert not (out / "study.toml").exists()
    assert "already has" in vod(*RUN, "--out", out)[1]
    assert contents(out) == before


def test_a_sweep_s_study_is_not_saved_over(vod, tmp_path):
    vod(*SWEEP, "--out", tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="belongs to the sweep"):
        save_study(Study.of("Random"), tmp_path / "study.toml")
    assert contents(tmp_path) == before


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has drives")
def test_an_absent_drive(vod):
    code, printed = vod(*RUN, "--out", "Q:/results")
    assert code == 2
    assert "Cannot write" in printed
