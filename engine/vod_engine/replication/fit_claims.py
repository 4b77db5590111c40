"""The thesis's claims about how well models fit the humans.

That one model fits better than another is a claim about people at large, so it has to outlast the
humans' sampling error. That a score can be got again is a claim about the same human values, and
so leaves that error out.
"""

from vod_engine.replication.evidence import (
    ALTRUISTS,
    CLASSES,
    CQ,
    CX,
    HOPEFUL,
    PESSIMISTS,
    SELFISH,
    Evidence,
    Subset,
    mean_fit,
)
from vod_engine.replication.verdicts import Check, Claim, Figure
from vod_engine.studies.presets import find_preset

REPORTED_MEANS = {"classicq": 37.89, "coordinatex": 30.33}
SAMPLED = "The intervals include the sampling error of the humans' 30 games a condition."
AS_RECORDED = "With ten games, and altruists as recorded."


def _fits_better(evidence: Evidence, name: str, than: str) -> Check:
    gap = evidence.fit_gap(than, name)
    return Check(f"RMSE of {than} less that of {name}", gap, "above", 0)


def beats_random(evidence: Evidence) -> Claim:
    checks = tuple(_fits_better(evidence, name, "Random") for name in (CQ, CX))
    return Claim("6.1", "Both kinds of learner fit the humans better than Random.", checks, SAMPLED)


def planning_fits_best(evidence: Evidence) -> Claim:
    pairs = dict.fromkeys([(CX, CQ), (evidence.best("coordinatex"), evidence.best("classicq"))])
    checks = tuple(_fits_better(evidence, *pair) for pair in pairs)
    note = "The thesis's two best instances, and the best selfish one of each class found here."
    return Claim("6.1", "CoordinateX fits better than ClassicQ.", checks, f"{note} {SAMPLED}")


def _drawn(evidence: Evidence, name: str) -> Check:
    draws = Figure.range_of(evidence.draws(name)[:, -1])
    reported = find_preset(name).reported["rmse"][-1]
    return Check(f"RMSE of {name} in 10-game draws", draws, "covers", reported)


def classicq_fit(evidence: Evidence) -> Claim:
    checks = _drawn(evidence, CQ), _drawn(evidence, "Random")
    return Claim("6.1", "CQ.362 fits with an RMSE of 20.83, and Random with 34.2.", checks)


def headline_fit(evidence: Evidence) -> Claim:
    note = f"With {evidence.many_games:,} games its RMSE is {evidence.rmse(CX)}."
    return Claim("6.1", "CX.1983 fits with an RMSE of 6.92.", (_drawn(evidence, CX),), note)


def _against_random(evidence: Evidence, subset: Subset, who: str, worse: bool) -> list[Check]:
    return [
        Check(
            f"Mean RMSE of {who} {title} less Random's",
            evidence.mean_fit_gap(evidence.redraw, {"model": model} | subset, "Random"),
            "above" if worse else "below", 0,
        )
        for model, title in CLASSES.items()
    ]  # fmt: skip


def average_fits(evidence: Evidence) -> Claim:
    checks = tuple(
        Check(f"Mean RMSE of {CLASSES[m]}", mean_fit(evidence.redraw, {"model": m}), "covers", mean)
        for m, mean in REPORTED_MEANS.items()
    )
    statement = "Over the whole grid, ClassicQ's RMSE averages 37.89 and CoordinateX's 30.33."
    note = (
        f"{AS_RECORDED} Half of the fits that the author published were averaged as a check, "
        "and gave 34.7 and 30.7."
    )
    return Claim("6.3", statement, checks, note)


def preference_and_fit(evidence: Evidence) -> Claim:
    checks = _against_random(evidence, ALTRUISTS, "altruistic", worse=True)
    checks += _against_random(evidence, SELFISH, "selfish", worse=False)
    statement = "On average altruists fit worse than Random, and selfish players better."
    return Claim("6.3", statement, tuple(checks), f"{AS_RECORDED} {SAMPLED}")


def hope_and_fit(evidence: Evidence) -> Claim:
    checks = _against_random(evidence, PESSIMISTS, "pessimistic", worse=True)
    checks += _against_random(evidence, HOPEFUL, "other", worse=False)
    statement = "On average pessimists (ι below 60) fit worse than Random, and the others better."
    return Claim("6.3", statement, tuple(checks), f"{AS_RECORDED} {SAMPLED}")
