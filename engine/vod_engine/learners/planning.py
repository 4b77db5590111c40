"""What CoordinateX and SequenceX share: pick a sequence of actions, then see it through."""

from functools import partial

from vod_engine.learners.learner import Explanation, Learner, Moment
from vod_engine.learners.reasons import explain_pick, explain_update
from vod_engine.learners.reinforcement import Reinforcer, pick, reinforce, start
from vod_engine.rules.lanes import Note, Whole


class Planner(Reinforcer):
    horizon: int
    plan: Whole
    left: Whole
    """Rounds of the plan still to play."""
    rounds_left: Note


def next_plan(me: Planner, may_have_ended: bool = True) -> int:
    """The plan in play, or a new one where that has run out."""
    if may_have_ended:
        me.plan = pick(me, me.q) if me.left == 0 else me.plan
    me.choice = me.plan
    return me.plan


def take_step(me: Planner, length: int) -> int:
    """The rounds left after this one, in a plan of this length."""
    me.left = (length if me.left == 0 else me.left) - 1
    me.rounds_left = me.left
    return me.left


def reinforce_plan(me: Planner, volunteers: int, share: float) -> None:
    for plan in range(me.options):
        me.weights[plan] = me.q[plan]
    me.q[me.plan] = reinforce(me, volunteers, me.q[me.plan], share)


def explain(moment: Moment) -> Explanation:
    plan = moment.options[int(moment["choice"])]
    step = len(plan) - int(moment["rounds_left"])
    place = f"plan {plan}, step {step} of {len(plan)}"
    if step == 1:
        return explain_pick(moment, int(moment["choice"]), place)
    why = f"It is seeing {plan} through, and step {step} is {plan[step - 1]}: it {moment.verb}."
    return explain_update(moment, why, "followed its plan", place)


planning_learner = partial(Learner, memory=Planner, start=start, explain=explain)
