"""Everything that a learner's file needs, in one import. See docs/adding-a-learner.md."""

from vod_engine.base.parameters import Parameter
from vod_engine.learners.learner import Explanation, Learner, Moment
from vod_engine.learners.preference import PREFERENCE, Feeling, felt_reward
from vod_engine.rules.lanes import (
    Lanes,
    Note,
    Notes,
    Real,
    Table,
    Whole,
    compiled,
    count_bits,
    exp,
    log,
    maximum,
    minimum,
    sqrt,
    table,
    to_real,
    to_whole,
    where,
)
from vod_engine.rules.seat import Seat, normal, payoff, uniform, volunteered

__all__ = [
    "PREFERENCE",
    "Explanation",
    "Feeling",
    "Lanes",
    "Learner",
    "Moment",
    "Note",
    "Notes",
    "Parameter",
    "Real",
    "Seat",
    "Table",
    "Whole",
    "compiled",
    "count_bits",
    "exp",
    "felt_reward",
    "log",
    "maximum",
    "minimum",
    "normal",
    "payoff",
    "sqrt",
    "table",
    "to_real",
    "to_whole",
    "uniform",
    "volunteered",
    "where",
]
