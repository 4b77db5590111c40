"""Fictitious play: expect each other player to volunteer as often as it has, and reply to that."""

import math

from vod_engine.learners import kit
from vod_engine.learners.attraction import FORGETTING, SENSITIVITY
from vod_engine.rules.seat import payoff_rule


class Fictitious(kit.Seat):
    sensitivity: kit.Real
    forgetting: kit.Real
    watched: kit.Real  # rounds, which fade as the counts do
    times_went = kit.table(lambda players: players)
    so_many_go = kit.table(lambda players: players)  # the chance of 0, 1, 2… other volunteers
    weights: kit.Notes


def start(me: Fictitious) -> None:
    # One imagined round, in which everybody did an equal share.
    me.watched = 1
    for seat in range(me.players):
        me.times_went[seat] = 1 / me.players


def _expect_each_number(me: Fictitious) -> tuple[float, float]:
    """The payoffs of holding back and of volunteering, where the number of volunteers matters."""
    for count in range(me.players):
        me.so_many_go[count] = count == 0
    for seat in range(me.players):
        goes, one_fewer = 0.0 if seat == me.seat else me.times_went[seat] / me.watched, 0.0
        for count in range(me.players):
            before = me.so_many_go[count]
            me.so_many_go[count], one_fewer = before + goes * (one_fewer - before), before
    hold_back = volunteer = 0.0
    for count in range(me.players):
        others, chance = (2 << count) - 2, me.so_many_go[count]
        hold_back += chance * payoff_rule(me.several, others, False, me.benefit, me.cost)
        volunteer += chance * payoff_rule(me.several, others | 1, True, me.benefit, me.cost)
    return hold_back, volunteer


def choose(me: Fictitious) -> float:
    if me.several == kit.ALL_PAY:
        nobody_else = 1.0
        for seat in range(me.players):
            if seat != me.seat:
                nobody_else *= 1 - me.times_went[seat] / me.watched
        hold_back, volunteer = me.benefit * (1 - nobody_else), me.benefit - me.cost
    else:
        hold_back, volunteer = _expect_each_number(me)
    me.weights[0], me.weights[1] = hold_back, volunteer
    return 1 / (1 + math.exp(me.sensitivity * (hold_back - volunteer)))


def learn(me: Fictitious, volunteers: int) -> None:
    kept = 1 - me.forgetting
    me.watched = kept * me.watched + 1
    for seat in range(me.players):
        count = kept * me.times_went[seat] + kit.volunteered(volunteers, seat)
        me.times_went[seat] = max(count, 1e-18)  # floats near zero are very slow


LEARNER = kit.Learner(
    name="fictitious",
    title="Fictitious play",
    summary="Replies to how often each of the others has volunteered.",
    parameters=(SENSITIVITY, FORGETTING),
    memory=Fictitious,
    start=start,
    choose=choose,
    learn=learn,
)
