"""SequenceX chooses among all sequences of X actions (Nunner, Przepiorka and Janssen 2022)."""

from itertools import product

from vod_engine.base.parameters import Parameter
from vod_engine.learners.learner import Values
from vod_engine.learners.planning import (
    Planner,
    next_plan,
    planning_learner,
    reinforce_plan,
    take_step,
)
from vod_engine.learners.reinforcement import SCHEME
from vod_engine.rules.lanes import count_bits

HORIZON = Parameter(
    "horizon", "Plan length", 3, "The rounds in every plan. There are 2^X plans.", "X",
    low=1, high=6,
)  # fmt: skip


def plans(values: Values, players: int) -> list[str]:
    """A plan's number, in binary, spells its actions."""
    return ["".join(plan) for plan in product("DC", repeat=int(values["horizon"]))]


def choose(me: Planner) -> bool:
    # Plans are equally long, so they end together in all games.
    plan = next_plan(me, may_have_ended=(me.round - me.joined) % me.horizon == 0)
    rounds_left = take_step(me, length=me.horizon)
    return (plan >> rounds_left) & 1 > 0


def learn(me: Planner, volunteers: int) -> None:
    reinforce_plan(me, volunteers, share=count_bits(me.plan) / me.horizon)


LEARNER = planning_learner(
    name="sequencex",
    title="SequenceX",
    summary="Learns which fixed-length sequence of actions pays best.",
    parameters=(HORIZON, *SCHEME),
    choose=choose,
    learn=learn,
    options=plans,
)
