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

HORIZON = Parameter(
    "horizon", "Longest plan", 3,
    "The latest round of a plan in which to volunteer: the group size that a player expects.",
    "X", low=1, high=24, usual=(1, 12),
)  # fmt: skip


def plans(values: Values, players: int) -> list[str]:
    return ["D", *("D" * wait + "C" for wait in range(int(values["horizon"])))]


def choose(me: Planner) -> bool:
    """Plan 0 holds back for a round. Plan x lasts x rounds, and volunteers in the last of them."""
    plan = next_plan(me)
    rounds_left = take_step(me, length=max(plan, 1))
    return plan > 0 and rounds_left < 1


def learn(me: Planner, volunteers: int) -> None:
    reinforce_plan(me, volunteers, share=1 / me.plan if me.plan > 0 else 0.0)


LEARNER = planning_learner(
    name="coordinatex",
    title="CoordinateX",
    summary="Learns how many rounds to wait before volunteering.",
    parameters=(HORIZON, *SCHEME),
    choose=choose,
    learn=learn,
    options=plans,
)
