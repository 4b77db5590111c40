"""CoordinateX plans how many rounds to wait before it volunteers (Nunner 2017, 5.3.2.2)."""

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
from vod_engine.rules.lanes import Lanes, maximum, minimum

HORIZON = Parameter(
    "horizon", "Longest plan", 3,
    "The latest round of a plan in which to volunteer: the group size that a player expects.",
    "X", low=1, high=24, usual=(1, 12),
)  # fmt: skip


def plans(values: Values, players: int) -> list[str]:
    return ["D", *("D" * wait + "C" for wait in range(int(values["horizon"])))]


def choose(me: Planner) -> Lanes:
    plan = next_plan(me, True)
    return (take_step(me, maximum(plan, 1)) < 1) & (plan > 0)


def learn(me: Planner, volunteers: Lanes) -> None:
    reinforce_plan(me, volunteers, minimum(me.plan, 1) / maximum(me.plan, 1))


LEARNER = planning_learner(
    name="coordinatex",
    title="CoordinateX",
    summary="Learns how many rounds to wait before volunteering.",
    parameters=(HORIZON, *SCHEME),
    choose=choose,
    learn=learn,
    options=plans,
)
