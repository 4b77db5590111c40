"""Roth–Erev reinforcement: each action is as likely as its share of the rewards so far."""

from vod_engine.base.parameters import Parameter
from vod_engine.learners.attraction import FORGETTING, Attracted, explain_gamble, revalue, worths
from vod_engine.learners.learner import Explanation, Learner, Moment
from vod_engine.learners.reasons import shown
from vod_engine.learners.reinforcement import SCHEME, TINY
from vod_engine.rules.lanes import Real
from vod_engine.rules.seat import payoff, volunteered

INITIAL = next(each for each in SCHEME if each.name == "initial")
SPILLOVER = Parameter(
    "spillover", "Experimentation", 0.2,
    "The share of a reward that goes to the action not taken.", "η", usual=(0, 0.5),
)  # fmt: skip


class RothErev(Attracted):
    initial: Real
    spillover: Real


def start(me: RothErev) -> None:
    me.worth_defect = me.worth_volunteer = max(me.initial, TINY)


def choose(me: RothErev) -> float:
    return me.worth_volunteer / (me.worth_defect + me.worth_volunteer)


def learn(me: RothErev, volunteers: int) -> None:
    acted, kept = volunteered(volunteers, me.seat), 1 - me.forgetting
    # Rewards count from the worst payoff, so that no propensity turns negative.
    reward = payoff(me, volunteers, me.seat) - min(me.benefit - me.cost, 0.0)
    taken, other = worths(me, acted)
    taken = kept * taken + (1 - me.spillover) * reward
    other = kept * other + me.spillover * reward
    me.reward = reward
    revalue(me, acted, max(taken, TINY), max(other, TINY))


def explain(moment: Moment) -> Explanation:
    forgetting, spillover = moment.values["forgetting"], moment.values["spillover"]
    before, reward = shown(moment["q_before"]), shown(moment["reward"])
    working = f"(1 − {forgetting:g}) × {before} + (1 − {spillover:g}) × {reward}"
    return explain_gamble(moment, "(1 − φ) × Q + (1 − η) × reward", working)


LEARNER = Learner(
    name="rotherev",
    title="Roth–Erev",
    summary="Repeats an action in proportion to what it has earned.",
    parameters=(INITIAL, FORGETTING, SPILLOVER),
    memory=RothErev,
    start=start,
    choose=choose,
    learn=learn,
    explain=explain,
    die=0,
)
