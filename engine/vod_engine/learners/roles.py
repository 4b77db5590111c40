"""Roles: this project's own model. See docs/roles.md.

A player holds one of six roles, and now and then draws another. The rules never make that draw.
They keep the chance of each role, given the player's own past choices. This plays the same
distribution of games, and hides nothing, so that people's choices are predicted exactly.
"""

import math

from vod_engine.learners.learner import Learner
from vod_engine.learners.reinforcement import TINY
from vod_engine.learners.roles_costs import appraise
from vod_engine.learners.roles_parameters import PARAMETERS, Disposition
from vod_engine.learners.roles_reasons import (
    ALONE,
    ALTERNATE,
    COUNT,
    GAMBLE,
    HOLD,
    ROLES,
    TURNS,
    explain,
)
from vod_engine.rules.lanes import Note, Notes, Real, Whole, count_bits, table
from vod_engine.rules.seat import volunteered

SIZE = len(ROLES)


class RolePlayer(Disposition):
    belief = table(SIZE)
    """The chance that it holds each role."""
    goes = table(SIZE)
    """The chance of volunteering in this round in each role."""
    says = table(SIZE)
    """The same without doubts or lapses."""
    draw = table(SIZE)
    """The weight of each role in a new draw."""
    record = table(SIZE)
    """How often each role would lately have been right."""
    waited = table(lambda players: players)
    """By seat, the rounds since it volunteered."""
    age: Real
    """The rounds since it started afresh."""
    doubt: Real
    went: Whole
    worked: Whole
    """Whether the last round had exactly one volunteer."""
    weights: Notes
    due: Notes
    choice: Note
    at_a_loss: Note
    doubted: Note
    right: Note
    q_before: Note
    q_after: Note


def start(me: RolePlayer) -> None:
    me.belief[GAMBLE] = 1
    for seat in range(me.players):
        # Half a round's wait breaks ties in the focal player's favour, and does no more.
        me.waited[seat] = 0.5 if volunteered(me.focal, seat) else 0.0


def _rethink(me: RolePlayer) -> None:
    """Keep the role, or draw another by its leaning and its record."""
    restless = 1 / (me.age + 1)
    constant, pull = me.constancy + me.opening * restless, me.thrift * me.edge
    practised, unequal = me.part > 1, abs(me.edge)
    me.draw[GAMBLE] = -me.poise * practised
    me.draw[HOLD], me.draw[ALONE] = constant - pull - me.appeal, constant + pull
    me.draw[TURNS] = me.practice * practised * (1 - unequal) - me.inequality * unequal
    me.draw[ALTERNATE] = me.draw[COUNT] = me.rhythm
    # A free rider has no reason to think again while somebody else provides.
    content = me.belief[HOLD] if me.worked else 0.0
    total = 0.0
    for role in range(SIZE):
        me.draw[role] = weight = math.exp(me.draw[role] + me.evidence * me.record[role])
        total += weight
    for role in range(SIZE):
        drawn = (1 - content) * (me.draw[role] / total) + (content if role == HOLD else 0.0)
        me.belief[role] += restless * (drawn - me.belief[role])


def _turn(me: RolePlayer) -> float:
    """One in k if it is among the k able players who have waited longest."""
    own, level, ahead = me.waited[me.seat], 0, False
    for seat in range(me.players):
        if volunteered(me.able, seat):
            level += me.waited[seat] == own
            ahead = ahead or me.waited[seat] > own
    return 0.0 if ahead else 1 / max(level, 1)


def choose(me: RolePlayer) -> float:
    if me.round == me.costs_since and appraise(me):
        me.age, me.worked = 0, False
        for role in range(SIZE):
            me.record[role] = 0
    _rethink(me)
    odds = math.exp(me.appeal / 2 + me.momentum * me.went)
    gamble, waited = odds / (odds + me.players - 1), me.waited[me.seat]
    me.says[GAMBLE], me.says[ALONE], me.says[TURNS] = gamble, 1, _turn(me)
    me.says[ALTERNATE], me.says[COUNT] = waited >= 1, waited >= count_bits(me.able) - 1
    able, unsure, chance = volunteered(me.able, me.seat), me.doubt + me.lapse * (1 - me.doubt), 0.0
    for role in range(SIZE):
        says, strays = me.says[role], me.lapse if role == HOLD else unsure
        me.goes[role] = goes = says + strays * (gamble - says) if able else 0.0
        me.weights[role], me.due[role] = me.belief[role], says
        chance += me.belief[role] * goes
    me.at_a_loss, me.doubted = not able, me.doubt
    return min(chance, 1.0)


def _review_roles(me: RolePlayer, went: bool, needed: bool) -> None:
    """Weigh the roles by what it did, and score them by whether it was needed."""
    total, best = 0.0, -1.0
    for role in range(SIZE):
        likely = me.belief[role] * (me.goes[role] if went else 1 - me.goes[role])
        # TINY leaves some belief after a forced choice that no role would have made.
        me.belief[role] = likely = likely + TINY
        total += likely
        before, right = me.record[role], me.says[role] if needed else 1 - me.says[role]
        me.record[role] = after = before + me.forgetting * (right - before) + TINY
        if likely > best:
            best, me.choice, me.q_before, me.right, me.q_after = likely, role, before, right, after
    for role in range(SIZE):
        me.belief[role] /= total


def learn(me: RolePlayer, volunteers: int) -> None:
    went, count = volunteered(volunteers, me.seat), count_bits(volunteers)
    _review_roles(me, went, count == went)
    if count == 1:
        me.doubt = me.doubt * (1 - me.calming) + TINY
    else:
        me.doubt += (1 - me.doubt) * (me.clash_doubt if count else me.gap_doubt)
    for seat in range(me.players):
        me.waited[seat] = 0.0 if volunteered(volunteers, seat) else me.waited[seat] + 1
    me.went, me.worked, me.age = went, count == 1, me.age + 1


LEARNER = Learner(
    name="roles",
    title="Roles",
    summary="Settles into a role, such as taking turns or going alone. This project's own model.",
    parameters=PARAMETERS,
    memory=RolePlayer,
    start=start,
    choose=choose,
    learn=learn,
    options=lambda values, players: ROLES,
    explain=explain,
)
