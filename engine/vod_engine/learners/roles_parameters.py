"""The parameters of Roles. Their defaults are the preset's, fitted as docs/roles.md describes."""

from dataclasses import replace

from vod_engine.base.parameters import Parameter
from vod_engine.learners.attraction import FORGETTING
from vod_engine.learners.roles_costs import Appraiser
from vod_engine.rules.lanes import Real

PARAMETERS = (
    Parameter(
        "practice", "Turns from practice", 1.39,
        "How much more a player leans to taking turns after its first game.", "p",
        low=-20, high=20, usual=(-2, 6),
    ),
    Parameter(
        "poise", "Poise from practice", 1.07,
        "How much less a player leans to gambling after its first game.", "g",
        low=-20, high=20, usual=(-2, 6),
    ),
    Parameter(
        "thrift", "Pull of low cost", 3.06,
        "How strongly a cost advantage suggests that the cheapest player should go.", "c",
        high=20, usual=(0, 10),
    ),
    Parameter(
        "inequality", "Turns need equals", 1.64,
        "How strongly unequal costs put a player off taking turns.", "u",
        low=-20, high=20, usual=(-2, 8),
    ),
    Parameter(
        "constancy", "Constancy", -4.79,
        "The leaning to always going or always holding back, rather than gambling.", "k",
        low=-20, high=20, usual=(-9, 1),
    ),
    Parameter(
        "opening", "Firm opening", 4.09,
        "How much stronger that leaning is in the first round.", "o",
        low=-20, high=20, usual=(-1, 8),
    ),
    Parameter(
        "rhythm", "Taste for a rhythm", -1.71,
        "The leaning to going at fixed intervals, whatever the others do.", "r",
        low=-20, high=20, usual=(-6, 2),
    ),
    Parameter(
        "evidence", "Weight of evidence", 11.3,
        "How strongly a player favours the roles that would lately have been right.", "β",
        high=50, usual=(0, 20),
    ),
    replace(FORGETTING, default=0.183),
    Parameter(
        "gap_doubt", "Doubt if none go", 0.455,
        "The share of its trust in its role that a round without a volunteer takes away.", "d₀",
    ),
    Parameter(
        "clash_doubt", "Doubt at a clash", 0.2,
        "The share of its trust in its role that a round with several volunteers takes away.", "d₂",
    ),
    Parameter(
        "calming", "Calming", 0.597,
        "The share of its doubt that a round with exactly one volunteer takes away.", "s",
    ),
    Parameter(
        "momentum", "Momentum", 0.517,
        "How much likelier a gambler is to go if it has just gone, in log odds.", "m",
        low=-20, high=20, usual=(-2, 3),
    ),
    Parameter(
        "lapse", "Lapse rate", 0.0075, "The chance of gambling, whatever the role.", "ω",
        usual=(0, 0.1),
    ),
)  # fmt: skip


class Disposition(Appraiser):
    practice: Real
    poise: Real
    thrift: Real
    inequality: Real
    constancy: Real
    opening: Real
    rhythm: Real
    evidence: Real
    forgetting: Real
    gap_doubt: Real
    clash_doubt: Real
    calming: Real
    momentum: Real
    lapse: Real
