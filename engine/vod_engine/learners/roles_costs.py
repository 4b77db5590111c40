"""What a Roles player makes of the payoffs. Only their ratios count, so their unit does not."""

import math

from vod_engine.learners.reinforcement import TINY
from vod_engine.rules.lanes import Real, Whole
from vod_engine.rules.seat import Seat, payoff_rule


class Appraiser(Seat):
    able: Whole
    """The players whose cost is below the benefit, one bit a seat."""
    edge: Real
    """The root of its cost advantage over the cheapest other player. Negative if it pays more."""
    appeal: Real
    """The log of what volunteering earns over what holding back does."""


def _appeal(me: Appraiser, cost: float) -> float:
    """For a benefit of 1, if each of the others goes 1 time in n."""
    others = me.players - 1
    go, hold = 0.0, 0.0
    ways = 1.0  # in proportion to the chance that just `count` of the others go
    for count in range(me.players):
        theirs = (2 << count) - 2
        go += ways * payoff_rule(me.several, theirs | 1, True, 1.0, cost)
        hold += ways * payoff_rule(me.several, theirs, False, 1.0, cost)
        ways *= (others - count) / ((count + 1) * others)
    return math.log(max(go, TINY) / hold)


def _share(me: Appraiser, cost: float) -> float:
    return cost / me.benefit if cost < me.benefit else 1.0


def appraise(me: Appraiser) -> bool:
    """Take in new costs. Whether they change who can gain, or whether this player is cheapest."""
    able, rival, own = 0, 1.0, _share(me, me.cost)
    for seat in range(me.players):
        if me.costs[seat] < me.benefit:
            able |= 1 << seat
        if seat != me.seat:
            rival = min(rival, _share(me, me.costs[seat]))
    edge = math.copysign(math.sqrt(abs(rival - own)), rival - own)
    changed = able != me.able or (edge > 0) != (me.edge > 0) or (edge < 0) != (me.edge < 0)
    me.able, me.edge, me.appeal = able, edge, _appeal(me, own)
    return changed
