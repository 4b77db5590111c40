"""Convention: this project's own model. See docs/models.md.

A convention names the players who are due to volunteer. A player scores three of them by its own
leaning plus how well each has lately predicted the others' choices, and follows the best.
"""

from dataclasses import replace
from typing import TypeVar

from vod_engine.base.parameters import Parameter
from vod_engine.learners.attraction import FORGETTING
from vod_engine.learners.convention_reasons import CHEAPEST, CONVENTIONS, NONE, TURNS, explain
from vod_engine.learners.learner import Learner
from vod_engine.learners.reinforcement import TINY
from vod_engine.rules.lanes import (
    Note,
    Notes,
    Real,
    Whole,
    count_bits,
    table,
)
from vod_engine.rules.seat import Seat, normal, volunteered

Number = TypeVar("Number", int, float)

PARAMETERS = (
    Parameter(
        "faith", "Faith in rules", 12.0,
        "The average player's leaning towards following some convention rather than none.", "f",
        low=-1000, high=1000, usual=(-10, 30),
    ),
    Parameter(
        "faith_spread", "Spread of faith", 18.0,
        "How much that leaning differs between players. A sceptic can keep a group from settling.",
        "σf", high=1000, usual=(0, 40),
    ),
    Parameter(
        "fairness", "Taste for turns", 2.5,
        "The average player's leaning towards taking turns rather than leaving it to one player.",
        "t", low=-1000, high=1000, usual=(-5, 10),
    ),
    Parameter(
        "fairness_spread", "Spread of taste", 2.5,
        "How much that leaning differs between players.", "σt", high=1000, usual=(0, 10),
    ),
    Parameter(
        "thrift", "Pull of low cost", 10.0,
        "How strongly a cost advantage suggests that the cheapest player should go.", "c",
        high=1000, usual=(0, 30),
    ),
    replace(FORGETTING, default=0.5),
    Parameter(
        "lapse", "Lapse rate", 0.01, "The chance of acting as if there were no convention.", "ω",
        usual=(0, 0.2),
    ),
)  # fmt: skip


class Conformist(Seat):
    faith: Real
    faith_spread: Real
    fairness: Real
    fairness_spread: Real
    thrift: Real
    forgetting: Real
    lapse: Real
    # Correct predictions, fading with time.
    record_none: Real
    record_cheapest: Real
    record_turns: Real
    pull: Real
    """What the cheapest player's cost advantage adds to the leaning towards that convention."""
    followed: Whole
    # Sets of players, one bit a seat.
    lowest_payers: Whole
    due_cheapest: Whole
    due_turns: Whole
    last_alone: Whole
    passed_over: Whole
    """The others who missed their turn and have not volunteered since."""
    waited = table(lambda players: players)
    """By seat, the rounds since it volunteered."""
    weights: Notes
    hits: Notes
    choice: Note
    due: Note
    cheapest_alone: Note
    leaning: Note
    q_before: Note
    q_after: Note


def _everyone(me: Conformist) -> int:
    return (1 << me.players) - 1


def _of(convention: int, none: Number, cheapest: Number, turns: Number) -> Number:
    return turns if convention == TURNS else cheapest if convention == CHEAPEST else none


def start(me: Conformist) -> None:
    me.faith += me.faith_spread * normal(me, 1)
    me.fairness += me.fairness_spread * normal(me, 2)
    me.due_turns = _everyone(me)


def _look_at_costs(me: Conformist) -> None:
    cheapest, extra = 0, 0.0
    for seat in range(me.players):
        if me.costs[seat] == me.lowest_cost:
            cheapest |= 1 << seat
        extra += me.costs[seat] - me.lowest_cost
    # The others' mean extra cost as a share of the benefit, up to the whole of it.
    me.pull = me.thrift * extra / max(me.benefit * (me.players - 1), extra, TINY)
    me.lowest_payers = cheapest


def choose(me: Conformist) -> float:
    if me.round == me.costs_since:
        _look_at_costs(me)
    lowest, last = me.lowest_payers, me.last_alone
    me.cheapest_alone = count_bits(lowest) == 1
    me.due_cheapest = last if lowest & last else lowest
    none = me.record_none
    cheapest = me.faith + me.pull + me.record_cheapest
    turns = me.faith + me.fairness + me.record_turns
    followed = NONE if max(cheapest, turns) < none else CHEAPEST if cheapest > turns else TURNS
    due = _of(followed, _everyone(me), me.due_cheapest, me.due_turns)
    me.weights[NONE], me.weights[CHEAPEST], me.weights[TURNS] = none, cheapest, turns
    me.followed, me.choice, me.due = followed, followed, due
    me.q_before = _of(followed, none, cheapest, turns)
    share: float = volunteered(due, me.seat) / count_bits(due)
    return share + me.lapse * (1 / me.players - share)


def _hits(me: Conformist, theirs: int, due: int) -> float:
    """How many of the others' choices it gets right, if each of k due players goes 1 time in k."""
    went, size, others_went = count_bits(due & theirs), count_bits(due), count_bits(theirs)
    others_due = size - volunteered(due, me.seat)
    return float(me.players - 1 - others_went + (2 * went - others_due) / size)


def _move_the_queue(me: Conformist, volunteers: int) -> None:
    due = me.due_turns
    missed = (due if due & (due - 1) == 0 else 0) & ~(volunteers | (1 << me.seat))
    out = (me.passed_over & ~volunteers) | missed
    # Turns need two, so if nobody else is left, earlier misses are forgiven.
    me.passed_over = out = missed if out | (1 << me.seat) == _everyone(me) else out
    longest, due = -1.0, 0
    for seat in range(me.players):
        me.waited[seat] = waited = 0.0 if volunteered(volunteers, seat) else me.waited[seat] + 1
        if volunteered(out, seat):
            waited = -1.0
        due = (0 if waited > longest else due) | (1 << seat if waited >= longest else 0)
        longest = max(longest, waited)
    me.due_turns = due


def learn(me: Conformist, volunteers: int) -> None:
    theirs, kept = volunteers & ~(1 << me.seat), 1 - me.forgetting
    none = _hits(me, theirs, _everyone(me))
    cheapest, turns = _hits(me, theirs, me.due_cheapest), _hits(me, theirs, me.due_turns)
    me.hits[NONE], me.hits[CHEAPEST], me.hits[TURNS] = none, cheapest, turns
    me.record_none = none = kept * me.record_none + none
    me.record_cheapest = cheapest = kept * me.record_cheapest + cheapest + TINY
    me.record_turns = turns = kept * me.record_turns + turns + TINY
    me.leaning = leaning = _of(me.followed, 0.0, me.faith + me.pull, me.faith + me.fairness)
    me.q_after = leaning + _of(me.followed, none, cheapest, turns)
    if volunteers != 0 and volunteers & (volunteers - 1) == 0:
        me.last_alone = volunteers
    _move_the_queue(me, volunteers)


LEARNER = Learner(
    name="convention",
    title="Convention",
    summary="Follows whichever convention best predicts the others. This project's own model.",
    parameters=PARAMETERS,
    memory=Conformist,
    start=start,
    choose=choose,
    learn=learn,
    options=lambda values, players: CONVENTIONS,
    explain=explain,
    die=0,
)
