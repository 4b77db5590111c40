"""Fictitious play: expect each other player to volunteer as often as it has, and reply to that."""

import math

from vod_engine.learners import kit
from vod_engine.learners.attraction import FORGETTING, SENSITIVITY


class Fictitious(kit.Seat):
    sensitivity: kit.Real
    forgetting: kit.Real
    watched: kit.Real  # rounds, which fade as the counts do
    times_went = kit.table(lambda players: players)
    weights: kit.Notes


def start(me: Fictitious) -> None:
    # One imagined round, in which everybody did an equal share.
    me.watched = 1
    for seat in range(me.players):
        me.times_went[seat] = 1 / me.players


def choose(me: Fictitious) -> float:
    nobody_else = 1.0
    for seat in range(me.players):
        if seat != me.seat:
            nobody_else *= 1 - me.times_went[seat] / me.watched
    hold_back, volunteer = me.benefit * (1 - nobody_else), me.benefit - me.cost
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
