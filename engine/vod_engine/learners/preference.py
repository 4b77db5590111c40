"""Social preference: what a round feels like to a player, given everyone's payoffs."""

from vod_engine.base.parameters import Parameter
from vod_engine.rules.lanes import Real
from vod_engine.rules.seat import Seat, payoff

SELFISH, ALTRUISTIC, GRADED = range(3)
_GRADED = ("preference", ("graded",))

PREFERENCE = (
    Parameter(
        "preference", "Cares about", "selfish",
        "Selfish players feel their own payoff, altruists the group's mean, graded ones a mix.",
        choices=("selfish", "altruistic", "graded"),
    ),
    Parameter(
        "own_weight", "Own payoff", 1.0, "The weight on a player's own payoff.",
        low=-10, high=10, usual=(0, 1), only_with=_GRADED,
    ),
    Parameter(
        "others_weight", "Others' payoff", 0.0,
        "The weight on the others' mean payoff. Below zero it is spite.",
        low=-10, high=10, usual=(-1, 1), only_with=_GRADED,
    ),
    Parameter(
        "equality_weight", "Equality", 0.0,
        "How much the mean gap between its own payoff and each other player's hurts.",
        low=-10, high=10, usual=(0, 1), only_with=_GRADED,
    ),
    Parameter(
        "failure", "Felt if nobody goes", 0.0,
        "The reward felt in a round without a volunteer. Below zero it is a loss.",
        low=-1_000_000, high=1_000_000, usual=(-100, 50),
    ),
)  # fmt: skip
"""The parameters that `felt_reward` needs."""


class Feeling(Seat):
    """A seat with the fields of the parameters in `PREFERENCE`."""

    preference: int
    """0 selfish, 1 altruistic or 2 graded."""
    own_weight: Real
    """If graded, the weight on its own payoff."""
    others_weight: Real
    """If graded, the weight on the others' mean payoff."""
    equality_weight: Real
    """If graded, how much the mean gap to the others hurts."""
    failure: Real
    """What it feels in a round without a volunteer."""


def felt_reward(me: Feeling, volunteers: int) -> float:
    """The reward that `me` feels after a round with these `volunteers`."""
    own = reward = payoff(me, volunteers, me.seat)
    if me.preference != SELFISH:
        total = gaps = 0.0
        for seat in range(me.players):
            theirs = payoff(me, volunteers, seat)
            total += theirs
            gaps += abs(own - theirs)
        if me.preference == ALTRUISTIC:
            reward = total / me.players
        else:
            social = me.others_weight * (total - own) - me.equality_weight * gaps
            reward = me.own_weight * own + social / (me.players - 1)
    return me.failure if volunteers == 0 else reward


def best_case(me: Feeling, share: float) -> float:
    """E: the best-case reward a round of a plan that volunteers in this share of its rounds."""
    own = me.benefit - me.cost * share
    if me.preference == SELFISH:
        return own
    group = me.benefit - me.lowest_cost / me.players
    if me.preference == ALTRUISTIC:
        return group
    # Graded weights, restated as weights on own payoff and on the group's mean.
    each_other = me.others_weight / (me.players - 1)
    return (me.own_weight - each_other) * own + each_other * me.players * group
