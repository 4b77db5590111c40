"""The replication report, and the rules behind its verdicts."""

import re

import numpy as np
import pandas as pd
import pytest

from vod_engine import InputError, Study, load_study, run
from vod_engine.cli import main
from vod_engine.replication import FILES, replicate
from vod_engine.replication.verdicts import FAILS, HOLDS, OPEN, PARTLY, Check, Claim, Figure


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replication")
    assert main(["replicate", "--games", "10", "--seed", "4", "--out", str(folder)]) == 0
    return folder


@pytest.mark.parametrize(
    ("rules", "verdict"),
    [
        ([("above", 0), ("below", 4), ("covers", 2.5)], HOLDS),
        ([("above", 0), ("below", 0)], PARTLY),
        ([("above", 4), ("above", 2)], FAILS),
        ([("covers", 4)], FAILS),
        ([("above", 1.5)], OPEN),
    ],
)
def test_a_verdict_follows_from_the_intervals(rules, verdict):
    checks = tuple(Check("", Figure(2, 1, 3), *rule) for rule in rules)
    assert Claim("", "", checks).verdict == verdict


def test_intervals_cover_the_truth_nineteen_times_in_twenty():
    dice = np.random.default_rng(0)
    gaps = [Figure.mean_of(a) - Figure.mean_of(3 * b) for a, b in dice.normal(size=(2000, 2, 100))]
    shares = [Figure.share_of(flags) for flags in dice.random((2000, 300)) < 0.1]
    for figures, truth in ((gaps, 0), (shares, 10)):
        assert 0.93 < np.mean([own.low <= truth <= own.high for own in figures]) < 0.97


def test_the_page_stands_alone_beside_its_files(folder):
    assert {path.name for path in folder.iterdir()} == {*FILES, "study.toml", ".vod-lab.json"}
    page = (folder / "report.html").read_text("utf-8")
    links = re.findall(r'(?:src|href)="(.{1,5})', page)
    assert links.count("data:") == 5
    assert all(link.startswith(("data:", "#")) for link in links)
    assert "Counting gives 80%" in page
    assert not re.search(r"\bnan\b", re.sub(r'src="[^"]*"', "", page))
    assert (load_study(folder / "study.toml").seed, load_study(folder / "study.toml").games) == (
        4,
        10,
    )


def test_the_lucky_draw_fails_and_turn_taking_holds(folder):
    claims = pd.read_csv(folder / "claims.csv").drop_duplicates("claim").set_index("statement")
    assert claims["verdict"]["CX.1983 fits with an RMSE of 6.92."] == FAILS
    assert claims["verdict"]["With equal costs, CoordinateX players take turns."] == HOLDS


def test_table_6_1_can_be_replayed(folder):
    table = pd.read_csv(folder / "table-6.1.csv", index_col=["instance", "condition"])
    row = table.loc["CQ.362", "combined"]
    assert (len(table), row["reported_rmse"]) == (36, 20.83)
    again = run(Study.of("CQ.362", seed=4, stream=row["stream"], games=500))
    assert row["rmse"] == pytest.approx(again.rmse)


def test_a_report_is_not_overwritten(folder):
    with pytest.raises(InputError, match="--force"):
        replicate(folder)


def test_a_cancelled_replication_leaves_nothing(tmp_path):
    def cancel(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        replicate(tmp_path, games=10, progress=cancel)
    assert not list(tmp_path.iterdir())
