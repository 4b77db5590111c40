"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
import shlex
import tomllib
from pathlib import Path

import pytest

from vod_engine import __version__, play
from vod_engine.lessons import gather_evidence, load_lesson
from vod_engine.studies.study_file import study_from_table

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    """The how-to's learner has a test of its own, which installs it first."""
    found = {
        page.name: re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
        for page in PAGES
        if page.stem != "adding-a-learner"
    }
    return [pytest.param(blocks, id=name) for name, blocks in found.items() if blocks]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("blocks", examples("python"))
def test_python_examples(blocks):
    for block in blocks:
        exec(block, {})


@pytest.mark.parametrize("blocks", examples("sh"))
def test_command_examples(blocks, vod):
    for page in PAGES:
        named = re.findall(
            r"^```toml\n# (\S+\.toml)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S
        )
        for name, text in named:
            Path(name).write_text(text, "utf-8")
    commands = re.findall(r"^(?:python run\.py )?vod (.*)", "".join(blocks), re.M)
    assert commands
    Path("class.csv").write_text("1112312123\n123123-12\n11-1111\n")
    for command in commands:
        words = shlex.split(command, comments=True)
        brief = ["--effort", 0.01, "--games", 50] * (words[0] in ("fit", "leaderboard"))
        code, printed = vod(*words, *brief)
        assert code == 0, printed


@pytest.mark.parametrize("blocks", examples("toml"))
def test_file_examples(blocks, tmp_path):
    for block in blocks:
        if "[[steps]]" in block:
            (tmp_path / "lesson.toml").write_text(block, "utf-8")
            assert gather_evidence(load_lesson(tmp_path / "lesson.toml").steps[0])
        else:
            study = study_from_table(tomllib.loads(block))
            assert play(study, *study.forks).game.rounds == study.length


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_citation_and_the_changelog_name_this_version():
    assert f"version: {__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    assert f"## {__version__}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")


def test_every_public_name_explains_itself_and_is_in_the_reference():
    reference = runpy.run_path(str(ROOT / "packaging" / "reference.py"))
    names = [each for own in reference["public_names"]().values() for each in own]
    assert len(names) > 50
    assert [fault for each in names for fault in reference["faults"](each)] == []
    assert reference["PAGE"].read_text("utf-8") == reference["reference"]()
