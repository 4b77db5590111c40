"""Nothing that a user has made is lost unasked."""

import json
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from vod_engine import Study, load_study, save_study
from vod_engine.sweep import open_sweep, run_sweep, study_grid
from vodgui.core.dialogs import Answer
from vodgui.shell import recovery
from vodgui.shell.self_test import wait_until

# Edits the study, says so, and then runs as the app does.
EDITING = """
import sys
from PySide6.QtCore import QTimer
from vod_engine import Setting
from vodgui.shell import app

def open_window(*given, open_window=app.open_window, **more):
    window = open_window(*given, **more)

    def edit():
        long = {"rounds": 10**6, "seed": 99, "seats": [Setting("sequencex", horizon=6)] * 3}
        window.document.edit("", lambda study: study.replace(**long))
        window.views.compare()
        print("edited", flush=True)

    QTimer.singleShot(500, edit)
    return window

app.open_window = open_window
sys.exit(app.main([]))
"""


def test_a_study_that_changed_on_disk_is_not_replaced_unasked(user, tmp_path):
    path = user.save("Ctrl+S", tmp_path / "a.vodlab")
    user.type("Seed", 98)
    user.press("Ctrl+S")
    assert (user.questions, load_study(path).seed) == ([], 98)
    save_study(theirs := Study.of("Random"), path)
    user.type("Seed", 99)
    user.answers += [Answer.Cancel, Answer.No]
    user.press("Ctrl+S")
    assert load_study(user.save("Ctrl+S", tmp_path / "b.vodlab")).seed == 99
    assert (len(user.questions), load_study(path)) == (2, theirs)


def test_a_sweep_s_study_is_saved_elsewhere(user, tmp_path):
    run_sweep(study_grid(Study.of("Random", games=2, sweep={"ratio": [0.5]})), tmp_path)
    user.save("Ctrl+O", tmp_path / "study.toml")
    user.type("Seed", 99)
    user.save("Ctrl+S", tmp_path / "study.toml")
    assert "belongs to the sweep" in user.message
    assert load_study(user.save("Ctrl+S", tmp_path / "mine.vodlab")).seed == 99
    assert open_sweep(tmp_path).finished


def test_a_fit_outlasts_a_new_study_and_a_stopped_search(user):
    user.pick("Model", "Random")
    user.press("Ctrl+F")
    user.type("Effort", 0.05)
    user.click("Start")
    fitter = user.window.view.fitter
    fitted = fitter.fitted
    user.press("Ctrl+N", "Ctrl+F")
    user.click("Start", settle=False)
    fitter.reject()  # Esc
    assert fitter.verdict.text().startswith("Stopped")
    assert fitter.fitted is fitted is not None
    user.answers.append(Answer.No)
    assert not user.window.close()
    assert "neither saved nor used" in user.questions[-1]


def abandon(user, folder):
    """As a crash would leave the backup."""
    wait_until(user.window.recovery.path.exists)
    files = {path.suffix: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}
    user.window.shut_down()
    for suffix, data in files.items():
        (folder / f"left{suffix}").write_bytes(data)


def test_recovered_work_has_its_games_and_its_file(user, tmp_path, monkeypatch):
    monkeypatch.setattr(recovery, "TRIAL_MS", 10)
    path, folder = user.save("Ctrl+S", tmp_path / "class.vodlab"), tmp_path / "home" / "unsaved"
    user.press("Ctrl+4")
    user.type("Sequence of sole volunteers", "123123")
    abandon(user, folder)
    assert user.launch().windowTitle().startswith("class.vodlab")
    wait_until(lambda: not (folder / "left.trial").exists())
    user.press("Ctrl+S")
    assert (len(load_study(path).sets), user.questions) == (1, [])


def test_work_that_stopped_the_app_as_it_opened_is_kept_but_not_opened_again(user, tmp_path):
    user.type("Seed", 99)
    abandon(user, folder := tmp_path / "home" / "unsaved")
    user.launch()
    assert user.study.seed == 99
    assert (folder / "left.trial").exists()
    abandon(user, folder)
    user.launch()
    assert user.study.seed != 99
    assert "is kept in" in user.message
    assert load_study(tmp_path / "home" / "unsaved work.vodlab").seed == 99


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_quits_and_keeps_the_work(tmp_path):
    (tmp_path / "cache").symlink_to(os.environ["VOD_LAB_HOME"] + "/cache")
    home = os.environ | {"VOD_LAB_HOME": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", EDITING], env=home, stdout=subprocess.PIPE) as app:
        assert app.stdout.readline() == b"edited\n"
        app.send_signal(signal.SIGINT)
        assert app.wait(60) == 130
    (copy,) = (tmp_path / "data" / "unsaved").glob("[!.]*.toml")
    assert (load_study(copy).seed, json.loads(copy.with_suffix(".origin").read_text())) == (99, [])


def test_replicating_from_the_menu_opens_the_report(user, tmp_path, monkeypatch):
    from vod_engine import replication

    quick = partial(replication.replicate, games=replication.GRID_GAMES.low, seed=1)
    monkeypatch.setattr(replication, "replicate", quick)
    user.save("Ctrl+Shift+R", tmp_path)
    QApplication.processEvents()
    report = tmp_path / "replication" / "report.html"
    assert [Path(url.toLocalFile()) for url in user.opened] == [report]
    assert "Table 6.1" in report.read_text("utf-8")
