"""The thesis's claims about which norms form, how soon and how firmly."""

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.replication.evidence import (
    ALTRUISTS,
    ASYMMETRIC_1,
    ASYMMETRIC_2,
    CLASSES,
    CONDITIONS,
    CQ,
    CX,
    PESSIMISTS,
    SYMMETRIC,
    Evidence,
    Subset,
)
from vod_engine.replication.verdicts import Check, Claim, Figure
from vod_engine.sweep import Sweep

# Per cent of games with a norm. Random players reach about 0.1.
COORDINATED = 5
AMONG_FORMED = "Among the games that form a norm"


def beyond_chance(evidence: Evidence, name: str, condition: str) -> Check:
    """Whether the condition's main human pattern is commoner than among Random players."""
    column = "turns_3" if condition == SYMMETRIC else "solitary_strong"
    pattern = "in turns of three" if condition == SYMMETRIC else "with the strong player alone"
    gap = evidence.mean(name, condition, column) - evidence.mean("Random", condition, column)
    return Check(f"{name}, {condition}: % of rounds {pattern}, less Random's", gap, "above", 0)


def solitary_volunteering(evidence: Evidence) -> Claim:
    checks = tuple(beyond_chance(evidence, n, own) for n in (CQ, CX) for own in CONDITIONS[1:])
    return Claim("6.1", "With unequal costs, the strong player comes to volunteer alone.", checks)


def onset_text(evidence: Evidence, name: str, condition: str) -> str:
    """When norms form, and how often, since the one can mislead without the other."""
    formed, wait = evidence.formed(name, condition), evidence.wait(name, condition)
    if np.isnan(wait.value):
        return "too few games with a norm"
    return f"round {wait.value:g} ({formed.mean():.0%} form one)"


def more_asymmetry(evidence: Evidence) -> Claim:
    checks = []
    for name in (CQ, CX):
        weak, strong = (evidence.mean(name, own, "solitary_strong") for own in CONDITIONS[1:])
        what = f"{name}: % of rounds alone, asymmetric-2 less asymmetric-1"
        checks.append(Check(what, strong - weak, "above", 0))
    sooner = evidence.wait("CQ.1280", ASYMMETRIC_1) - evidence.wait("CQ.1280", ASYMMETRIC_2)
    what = "CQ.1280: median round of the first norm, asymmetric-1 less asymmetric-2"
    checks.append(Check(what, sooner, "above", 0))
    onsets = (f"in {own}, {onset_text(evidence, 'CQ.1280', own)}" for own in CONDITIONS[1:])
    note = f"{AMONG_FORMED}: {'; '.join(onsets)}."
    statement = "A wider gap in costs brings more of it, and sooner."
    return Claim("6.1, 6.2.1", statement, tuple(checks), note)


def planners_take_turns(evidence: Evidence) -> Claim:
    checks = tuple(beyond_chance(evidence, name, SYMMETRIC) for name in (CX, "CX.2807"))
    return Claim("6.1", "With equal costs, CoordinateX players take turns.", checks)


def as_often_as_humans(evidence: Evidence) -> Claim:
    humans, turns_3 = evidence.study(CX).target.conditions[SYMMETRIC], 2
    theirs = Figure(humans.mean[turns_3], *humans.interval[:, turns_3])
    gap = theirs - evidence.mean(CX, SYMMETRIC, "turns_3")
    check = Check("Mean % of rounds in turns of three, humans less CX.1983", gap, "covers", 0)
    note = "This interval includes the sampling error of the humans' 30 games."
    return Claim("6.1", "CX.1983 takes turns of three about as often as humans.", (check,), note)


def likeliest_turn_taker(evidence: Evidence) -> str:
    subset: Subset = {"model": "classicq"}
    return evidence.most(evidence.grid, subset, lambda own: own.numbers(f"{SYMMETRIC}_turns_3"))


def classicq_takes_none(evidence: Evidence) -> Claim:
    names = dict.fromkeys([CQ, likeliest_turn_taker(evidence)])
    found = (beyond_chance(evidence, name, SYMMETRIC) for name in names)
    checks = tuple(Check(each.what, each.figure, "below", each.bound) for each in found)
    note = "The last is the ClassicQ instance of the grid that came closest."
    return Claim(
        "6.2.1", "With equal costs, no ClassicQ instance takes turns of three.", checks, note
    )


def steadier(evidence: Evidence) -> tuple[Check, ...]:
    return tuple(
        Check(
            f"Breaks per 100 rounds, {greedy} less {noise}",
            evidence.breaks(greedy, ASYMMETRIC_2) - evidence.breaks(noise, ASYMMETRIC_2),
            "above", 0,
        )
        for greedy, noise in ((CQ, "CQ.1442"), ("CX.1009", "CX.1981"))
    )  # fmt: skip


def noise_is_stable(evidence: Evidence) -> Claim:
    statement = "Norms break more often under ε-greedy than under ε-noise."
    note = "The thesis's own pairs, in asymmetric-2, from each game's first norm on."
    return Claim("6.2", statement, steadier(evidence), note)


def realists_and_optimists(evidence: Evidence) -> list[tuple[str, str]]:
    return [
        ("CQ.1280", "CQ.1442"),
        (evidence.variant("CX.1981", 60), evidence.variant("CX.1981", 300)),
    ]


def realists_are_quick(evidence: Evidence) -> Claim:
    checks = tuple(
        Check(
            f"Median round of the first norm, {optimist} less {realist}",
            evidence.wait(optimist, ASYMMETRIC_2) - evidence.wait(realist, ASYMMETRIC_2),
            "above", 0,
        )
        for realist, optimist in realists_and_optimists(evidence)
    )  # fmt: skip
    names = [name for pair in realists_and_optimists(evidence) for name in pair]
    onsets = (f"{name}, {onset_text(evidence, name, ASYMMETRIC_2)}" for name in names)
    note = f"In asymmetric-2. {AMONG_FORMED}: {'; '.join(onsets)}."
    return Claim("6.2", "Realists (ι near 60) coordinate sooner than optimists.", checks, note)


def right_group_size(evidence: Evidence) -> Claim:
    formed = evidence.formed("CX.2807", SYMMETRIC)
    twos, threes = (evidence.by_game("CX.2807", SYMMETRIC, own) for own in ("turns_2", "turns_3"))
    flags = formed & (threes > twos)
    what = "CX.2807, symmetric: % of games with a norm and more turns of three than of two"
    statement = "Players who expect the true group size (X = 3) usually end up in turns of three."
    return Claim("6.2.2", statement, (Check(what, Figure.share_of(flags), "above", 50),))


def rare_patterns(evidence: Evidence) -> Claim:
    checks = tuple(
        Check(
            f"{name}, {condition}: % of games mostly in turns of two alone",
            Figure.share_of(_mostly_pairs(evidence, name, condition)), "above", 1,
        )
        for name, condition in ((CX, SYMMETRIC), ("CX.1009", ASYMMETRIC_2))
    )  # fmt: skip
    return Claim("6.2.2", "CoordinateX also yields the humans' rarer turns of two.", checks)


def _mostly_pairs(evidence: Evidence, name: str, condition: str) -> Array:
    twos, threes = (evidence.by_game(name, condition, own) for own in ("turns_2", "turns_3"))
    return twos - threes > 50


def _in_patterns(sweep: Sweep) -> Array:
    return np.asarray(100 - np.min([sweep.numbers(f"{own}_other") for own in CONDITIONS], axis=0))


def uncoordinated(evidence: Evidence, sweep: Sweep, subset: Subset) -> tuple[Check, ...]:
    """For each class, whether even the subset's most orderly instance falls short."""
    checks = []
    for model in CLASSES:
        name = evidence.most(sweep, {"model": model} | subset, _in_patterns)
        formed = {own: evidence.formed(name, own) for own in CONDITIONS}
        best = CONDITIONS[int(np.sum(list(formed.values()), axis=1).argmax())]
        what = f"{name}, {best}: % of games with a norm"
        checks.append(Check(what, Figure.share_of(formed[best]), "below", COORDINATED))
    return tuple(checks)


def altruists_never_coordinate(evidence: Evidence) -> Claim:
    recorded = uncoordinated(evidence, evidence.redraw, ALTRUISTS)
    note = (
        "Each class's most orderly altruists under the text's rule, played afresh. With altruists "
        f"as recorded the shares are {' and '.join(own.figure.text(1, '%') for own in recorded)}."
    )
    checks = uncoordinated(evidence, evidence.grid, ALTRUISTS)
    return Claim("6.3, 6.4", "Altruism prevents all coordination.", checks, note)


def pessimists_never_coordinate(evidence: Evidence) -> Claim:
    checks = uncoordinated(evidence, evidence.grid, PESSIMISTS)
    note = (
        "Each class's most orderly pessimists, played afresh. This claim and the last take 'all' "
        "at its word: one instance that forms a norm in some of its games is enough to miss."
    )
    return Claim("6.3, 6.4", "Pessimism prevents all coordination.", checks, note)
