"""Games without a norm have no round for it, and the humans are a sample too."""

import numpy as np
import pytest

from vod_engine.data import read_games
from vod_engine.games.experiment import experiment_errors
from vod_engine.games.protocols import Protocol
from vod_engine.games.tables import games_table
from vod_engine.replication import fit_claims, norm_claims
from vod_engine.replication.evidence import ASYMMETRIC_2, CONDITIONS, CQ, CX, SELFISH, Evidence
from vod_engine.replication.verdicts import HOLDS, Figure


@pytest.fixture(scope="module")
def evidence():
    return Evidence(seed=4, games=40, workers=None, progress=lambda *_: None)


@pytest.fixture(scope="module")
def human_games(shared):
    """By condition, game and compared value."""
    table = games_table(read_games(shared / "data" / "human_decisions.csv").games)
    columns = list(Protocol.EXPERIMENT.columns(3).values())
    return np.array([table.loc[table.condition == name, columns] for name in CONDITIONS])


def test_a_median_leaves_out_the_games_without_the_event():
    rounds = np.array([2, 3, 4, *[np.nan] * 7] * 20)
    assert Figure.median_of(rounds).value == 3
    assert str(Figure.median_of(np.array([5, np.nan]))) == "too few games"


def test_realists_coordinate_sooner_though_fewer_of_them_do(evidence):
    realists, optimists = norm_claims.realists_and_optimists(evidence)[1]
    shares = [evidence.formed(name, ASYMMETRIC_2).mean() for name in (realists, optimists)]
    claim = norm_claims.realists_are_quick(evidence)
    assert shares[0] < 0.5 < shares[1]
    assert claim.verdict == HOLDS
    assert f"({shares[0]:.0%} form one)" in claim.note
    assert evidence.study(realists).protocol == "thesis"


@pytest.mark.parametrize("claim", [norm_claims.more_asymmetry, norm_claims.realists_are_quick])
def test_more_games_without_a_norm_delay_no_norm(evidence, monkeypatch, claim):
    before, by_game = claim(evidence).checks, evidence.by_game
    padded = lambda *which: np.append(by_game(*which), [np.nan] * 1000)  # noqa: E731
    monkeypatch.setattr(evidence, "by_game", padded)
    assert claim(evidence).checks == before


def test_a_lead_within_the_humans_sampling_error_decides_nothing(evidence):
    many = Evidence(seed=4, games=400, workers=None, progress=lambda *_: None)
    assert many.fit_gap(CQ, CX).low < 0 < (many.rmse(CQ) - many.rmse(CX)).low
    assert fit_claims.planning_fits_best(evidence).checks[0].passed is None


@pytest.mark.parametrize(
    "claim", [fit_claims.beats_random, fit_claims.preference_and_fit, fit_claims.hope_and_fit]
)
def test_every_comparison_of_fits_allows_for_other_humans(evidence, monkeypatch, claim):
    wide = claim(evidence)
    exact = lambda draws, dice: np.zeros((draws, 3, 4))  # noqa: E731
    monkeypatch.setattr("vod_engine.replication.evidence.experiment_errors", exact)
    for sampled, fixed in zip(wide.checks, claim(evidence).checks, strict=True):
        assert sampled.figure.value == fixed.figure.value
        assert sampled.figure.low < fixed.figure.low <= fixed.figure.high < sampled.figure.high
    assert wide.verdict == HOLDS


def test_the_error_that_two_fits_share_cancels(evidence):
    twin = evidence.add("twin", evidence.study(CQ))
    gap = evidence.fit_gap(CQ, twin)
    assert -0.5 < gap.low <= gap.high < 0.5


def test_the_shipped_errors_are_those_of_the_raw_games(human_games):
    errors = experiment_errors(200_000, np.random.default_rng(0))
    for games, drawn in zip(human_games, errors.swapaxes(0, 1), strict=True):
        np.testing.assert_allclose(30 * np.cov(drawn.T), np.cov(games.T), rtol=0.02, atol=4)


def test_a_gap_agrees_with_resampling_the_raw_games(evidence, human_games, monkeypatch):
    def gaps():
        return evidence.fit_gap(CQ, CX), evidence.mean_fit_gap(evidence.redraw, SELFISH, "Random")

    def resampled(draws, dice):
        means = [games[dice.integers(30, size=(draws, 30))].mean(axis=1) for games in human_games]
        return np.stack(means, axis=1) - human_games.mean(axis=1)

    shipped = gaps()
    monkeypatch.setattr("vod_engine.replication.evidence.experiment_errors", resampled)
    for ours, theirs in zip(shipped, gaps(), strict=True):
        assert (ours.low, ours.high) == pytest.approx((theirs.low, theirs.high), abs=0.5)
