"""`vod sweep` and its folder: repeating, resuming, refusing and reopening."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vod_engine import InputError, Study, save_study
from vod_engine.sweep import open_sweep, run_sweep, study_grid

FIXTURE = Path(__file__).parents[2] / "fixtures" / "format-1" / "sweep"
SWEEP = ["sweep", "--preset", "CX.1983", "--axis", "horizon=2:4", "--axis", "gamma=0:1:0.1"]
SWEEP += ["--games", "5"]
# Dies, or runs out of room, once a batch of results is on disk.
CUT_SHORT = """
import os, resource, signal, sys
from vod_engine.cli import main
from vod_engine.sweep import folder

def append(sweep, path, rows, append=folder.append):
    append(sweep, path, rows)
    if sys.argv[1] == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    room = (path / "partial.csv").stat().st_size + 1000
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

folder.append = append
sys.exit(main(sys.argv[2:]))
"""


class StopError(Exception):
    pass


def stop_early(grid, folder):
    def stop(sweep, rows):
        if len(rows):
            raise StopError

    with pytest.raises(StopError):
        run_sweep(grid, folder, on_rows=stop)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def grid():
    axes = {"horizon": [2, 3], "gamma": [0.2, 0.8]}
    return study_grid(Study.of("CX.1983", seed=3, games=5, sweep=axes))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL and a limit on file size")
@pytest.mark.parametrize(("cause", "code"), [("kill", -9), ("full", 2)])
def test_a_sweep_with_a_drawn_seed_resumes_to_the_same_files(vod, tmp_path, cause, code):
    out = tmp_path / "out"
    command = [sys.executable, "-c", CUT_SHORT, cause, *SWEEP, "--out", out]
    cut = subprocess.run(command, capture_output=True, text=True)
    assert cut.returncode == code
    assert ("Make room" in cut.stderr) == (cause == "full")
    waiting = open_sweep(out)
    assert 11 <= waiting.done.sum() < 22
    assert not waiting.finished
    assert "Resuming" in vod(*SWEEP, "--out", out)[1]
    vod(*SWEEP, "--seed", waiting.grid.study.seed, "--out", tmp_path / "whole")
    assert contents(out) == contents(tmp_path / "whole")


def test_resuming_plays_only_what_is_missing(grid, tmp_path):
    stop_early(grid, tmp_path)
    reports = []
    run_sweep(
        open_sweep(tmp_path).grid, tmp_path, on_rows=lambda _, rows: reports.append(len(rows))
    )
    assert reports == [2, 2]


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"seed": 4}, "seed 3"), ({"games": 6}, "other games"), ({"sweep": {"gamma": 1}}, "grid")],
)
def test_another_study_is_refused_and_nothing_is_lost(grid, tmp_path, change, cause):
    stop_early(grid, tmp_path)
    before, other = contents(tmp_path), study_grid(grid.study.replace(**change))
    with pytest.raises(InputError, match=f"different study.*{cause}"):
        run_sweep(other, tmp_path)
    assert contents(tmp_path) == before
    forced = run_sweep(other, tmp_path, force=True)
    assert np.array_equal(forced.figures, run_sweep(other).figures, equal_nan=True)


def test_finished_work_is_not_overwritten(vod, tmp_path):
    vod("run", "--preset", "Random", "--games", 2, "--out", tmp_path / "run")
    vod(*SWEEP, "--out", tmp_path / "sweep")
    for folder in tmp_path.iterdir():
        before = contents(folder)
        code, printed = vod(*SWEEP, "--out", folder)
        assert (code, contents(folder)) == (2, before)
        assert "--force" in printed


def test_the_saved_study_repeats_a_csv_sweep_without_the_csv(vod, tmp_path):
    source = tmp_path / "mine.csv"
    source.write_text('id;alpha;rounds\n=1+1;0,25;\n"#2, b";0,5;40\n')
    assert vod("sweep", source, "--preset", "CQ.362", "--games", 5, "--out", tmp_path / "a")[0] == 0
    source.unlink()
    assert vod("sweep", "--study", tmp_path / "a" / "study.toml", "--out", tmp_path / "b")[0] == 0
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert pd.read_csv(tmp_path / "a" / "fits.csv")["id"].tolist() == ["'=1+1", "#2, b"]
    # A sweep's own table is a grid too.
    assert vod("sweep", tmp_path / "a" / "fits.csv", "--dry-run")[1].startswith("2 settings")


def test_vod_run_replays_a_row_of_the_thesis_grid(vod, tmp_path):
    assert vod("sweep", "thesis", "--games", 3, "--seed", 9, "--out", tmp_path / "sweep")[0] == 0
    row = pd.read_csv(tmp_path / "sweep" / "fits.csv", index_col="id").loc["CX.1983"]
    same = ["--games", 3, "--seed", 9, "--stream", row["stream"], "--out", tmp_path / "run"]
    vod("run", "--preset", "CX.1983", *same)
    fit = pd.read_csv(tmp_path / "run" / "fit.csv", index_col="condition")["rmse"]
    assert [row["rmse"], row["symmetric_rmse"]] == pytest.approx(
        fit[["combined", "symmetric"]].tolist()
    )


def test_a_file_of_games_can_be_the_target(vod, tmp_path):
    (tmp_path / "class.txt").write_text("123123123123")
    assert vod(*SWEEP, "--target", tmp_path / "class.txt", "--out", tmp_path / "out")[0] == 0
    sweep = open_sweep(tmp_path / "out")
    assert sweep.grid.study.lengths == ((12,),)
    assert not np.isnan(sweep.numbers("rmse")).any()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "No grid given"),
        (["missing.csv"], "Cannot read the grid"),
        (["thesis", "--alpha", "0.1"], "own columns"),
        (["thesis", "--preset", "CQ.362"], "names its own models"),
        (["thesis", "--axis", "alpha=0.1"], "Leave out --axis"),
        (["--model", "random", "--axis", "ratio"], "must look like"),
        (["plain.toml"], "no axes"),
    ],
)
def test_a_bad_command_exits_2_and_writes_nothing(vod, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    save_study(Study.of("Random"), "plain.toml")
    code, printed = vod("sweep", *words)
    assert code == 2
    assert cause in printed
    assert not Path("vod-results").exists()


def test_a_folder_of_the_first_format_opens():
    sweep, table = open_sweep(FIXTURE), pd.read_csv(FIXTURE / "fits.csv")
    assert sweep.finished
    assert sweep.numbers("rmse").tolist() == table["rmse"].tolist()
    assert sweep.numbers("gamma").tolist() == table["gamma"].tolist()
    leaders = pd.read_csv(FIXTURE / "leaders.csv")
    assert [own.rmse for own in sweep.leaders] == leaders["rmse"].tolist()


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("fits.csv", "\n2,", "2,", "lacks 1 of its rows"),
        ("fits.csv", "0000,", "x,", "fits.csv is damaged"),
        ("fits.csv", ",", ";", "header was changed, as when a spreadsheet"),
        ("study.toml", "0.9", "0.8", "was changed"),
        ("sweep.toml", "format = 1", "format = 2", "Update VOD Lab"),
    ],
)
def test_a_damaged_folder_gets_a_message(tmp_path, name, old, new, cause):
    folder = shutil.copytree(FIXTURE, tmp_path / "sweep")
    (folder / name).write_text((folder / name).read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        open_sweep(folder)


def test_empty_rows_in_a_table_change_nothing(tmp_path):
    fits = shutil.copytree(FIXTURE, tmp_path / "sweep") / "fits.csv"
    fits.write_text(fits.read_text().replace("\n2,", "\n\n,,,\n2,") + "  \n")
    assert open_sweep(fits.parent).figures.tobytes() == open_sweep(FIXTURE).figures.tobytes()
