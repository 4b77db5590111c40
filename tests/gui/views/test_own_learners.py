"""Writing a learner with the window open."""

import threading
import time

import pytest

from vod_engine import load_study, reload_learners
from vod_engine.learners import learners
from vod_engine.learners.own import own_folder
from vodgui.shell.self_test import wait_until


@pytest.fixture
def author(user):
    """Has just asked for a new learner."""
    user.click("New learner")
    wait_until(lambda: user.study.seats[0].model == "my-learner")
    user.settle()
    path = own_folder() / "my-learner.py"
    template = path.read_text("utf-8")

    def edit(old, new, settle=True):
        before = user.study.seats
        path.write_text(template.replace(old, new), "utf-8")
        wait_until(lambda: user.study.seats != before, 60)
        if settle:
            user.settle()

    user.edit = edit
    yield user
    user.window.shut_down()
    path.unlink()
    reload_learners()


def test_each_save_plays_again_and_mistakes_show_in_place(author, tmp_path):
    assert [url.toLocalFile() for url in author.opened] == [own_folder().as_posix()]
    assert "my-learner.py" in author.message
    author.type("Step", 0.7)

    author.edit("return me.chance", "return me.chanse")
    assert (
        "my-learner.py, line 24: Player has no field" in author.find("Mistake in a learner").text()
    )

    author.edit("def learn(me, volunteers):", "def learn(me, volunteers)")
    assert "line 27: SyntaxError" in author.find("Mistake in a learner").text()
    assert "line 27: SyntaxError" in author.find("Problems with learners").text()
    author.save("Ctrl+S", tmp_path / "kept.toml")

    author.edit("return me.chance", "while me.chance > 0: pass")
    assert "line 24: This loop" in author.find("Mistake in a learner").text()

    author.edit("return me.chance", "return me.seat == 1")
    assert not author.session.mistake
    assert author.session.round == author.session.length
    assert author.session.track.game.actions.mean(axis=0).tolist() == [0, 1, 0]
    with pytest.warns(match="has been edited"):
        assert load_study(tmp_path / "kept.toml").setting.values == {"step": 0.7}

    author.edit("step", "stride", settle=False)
    assert author.study.setting.values == {"stride": 0.3}
    author.press("Ctrl+Z", settle=False)
    assert author.study.setting.values == {"stride": 0.3}


def test_an_edit_waits_for_work_that_it_would_spoil(author):
    worker, release = author.window.exporter.worker, threading.Event()
    worker.submit(lambda job: release.wait(60), lambda _: None)
    before = author.study.seats
    with (own_folder() / "my-learner.py").open("a", encoding="utf-8") as file:
        file.write("# edited")
    wait_until(lambda: "will be loaded" in author.message, 30)
    assert learners()["my-learner"].version == before[0].version
    release.set()
    wait_until(lambda: author.study.seats != before, 30)


def test_quitting_stops_rules_that_would_take_hours(author):
    slow = "for turn in range(9_000_000): me.chance = kit.exp(-me.chance)\n    return True"
    author.edit("return me.chance", slow, settle=False)
    author.type("Rounds", 100_000, settle=False)
    wait_until(lambda: any(thread.name.startswith("vod") for thread in threading.enumerate()))
    began = time.monotonic()
    author.window.shut_down()
    assert time.monotonic() - began < 20
