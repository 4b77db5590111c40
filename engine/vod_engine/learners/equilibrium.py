"""Plays the one-shot game's mixed equilibrium in every round: the rational baseline.

With unequal costs there may be no equilibrium in which everybody mixes. The players then take the
one with the most mixers, adding them from the cheapest up and treating equal costs alike.
Where costs are shared, they take the one in which only the cheapest mix.
"""

from vod_engine.learners.learner import Explanation, Learner, Moment, dice_sentence
from vod_engine.rules.lanes import (
    Note,
    Real,
    exp,
    log,
    table,
)
from vod_engine.rules.seat import SHARE, SPOIL, Seat

# Stands in for zero in a division.
NEARLY_FREE = 1e-20
BISECTIONS = 22


class Equilibrium(Seat):
    ratios = table(lambda players: players)
    """By seat, its cost over the lowest."""
    solved_chance: Real
    solved_mixers: Real
    mixers: Note
    cost_share: Note


def _solve_all_pay(me: Equilibrium) -> None:
    lowest = max(me.lowest_cost, max(me.benefit, 1.0) * NEARLY_FREE)
    benefit = max(me.benefit, NEARLY_FREE)
    per_lowest, cheapest_share = 1 / lowest, lowest / benefit
    for seat in range(me.players):
        me.ratios[seat] = max(me.costs[seat] * per_lowest, 1.0)
    product, dearest, mixers = 1.0, -1.0, 0.0
    for seat in range(me.players):
        # The cheapest player's chance of holding back, to the power m − 1, if the m players who
        # pay no more than this seat all mix. Above 1 there is no such equilibrium.
        cost, power = me.costs[seat], cheapest_share
        for other in range(me.players):
            if me.costs[other] <= cost:
                power *= me.ratios[other]
        if power <= 1 and dearest < cost < me.benefit:
            product, dearest = power, cost
    if me.lowest_cost == 0:
        dearest = 0.0
    for seat in range(me.players):
        mixers += me.costs[seat] <= dearest
    holds_back = exp(log(product) / max(mixers - 1, 1.0)) / me.ratios[me.seat]
    chance = 1.0 if mixers < 2 or me.cost == 0 else 1 - min(holds_back, 1.0)
    me.solved_chance, me.solved_mixers = chance if me.cost <= dearest else 0.0, mixers


def _solve_shared(me: Equilibrium) -> None:
    """Bisects for the chance q of holding back at which U q^(m−1) = K (1 + q + … + q^(m−1)) / m."""
    mixers, low, step = 0.0, 0.0, 1.0
    for seat in range(me.players):
        mixers += me.costs[seat] == me.lowest_cost
    for _ in range(BISECTIONS):
        step /= 2
        needed = total = 1.0
        for others in range(1, me.players):
            if others < mixers:
                needed *= low + step
                total += needed
        if me.benefit * needed * mixers < me.lowest_cost * total:
            low += step
    goes = me.cost == me.lowest_cost and me.cost < me.benefit
    me.solved_chance, me.solved_mixers = 1 - low if goes else 0.0, mixers


def _solve_spoiled(me: Equilibrium) -> None:
    """A mixer is indifferent when the other mixers' odds of going add up to its own 1 − K / U."""
    per_benefit = 1 / max(me.benefit, NEARLY_FREE)
    all_odds, dearest, mixers = 0.0, -1.0, 0.0
    for seat in range(me.players):
        cost, gains, count = me.costs[seat], 0.0, 0.0
        for other in range(me.players):
            if me.costs[other] <= cost:
                gains += 1 - me.costs[other] * per_benefit
                count += 1
        odds = gains / max(count - 1, 1.0)
        if odds >= 1 - me.lowest_cost * per_benefit and dearest < cost < me.benefit:
            all_odds, dearest, mixers = odds, cost, count
    own = all_odds - (1 - me.cost * per_benefit)
    chance = 1.0 if mixers < 2 else own / (1 + own)
    me.solved_chance, me.solved_mixers = chance if me.cost <= dearest else 0.0, mixers


def choose(me: Equilibrium) -> float:
    if me.round == me.costs_since:
        if me.several == SHARE:
            _solve_shared(me)
        elif me.several == SPOIL:
            _solve_spoiled(me)
        else:
            _solve_all_pay(me)
    me.mixers, me.cost_share = me.solved_mixers, me.cost / max(me.benefit, NEARLY_FREE)
    return me.solved_chance


def explain(moment: Moment) -> Explanation:
    chance, mixers = moment["own_chance"], int(moment["mixers"])
    if 0 < chance < 1:
        why = dice_sentence(moment)
        fact = f"{mixers} players mix so that none gains by switching"
    elif chance:
        why, fact = f"Nobody can do it for less, so it {moment.verb}.", "no mixing"
    elif moment["cost_share"] >= 1:
        why, fact = f"Its cost is at least the benefit, so it {moment.verb}.", "no mixing"
    else:
        why, fact = f"The equilibrium leaves it to other players: it {moment.verb}.", "no mixing"
    return Explanation(
        why=why,
        mode="rolled the dice" if 0 < chance < 1 else "followed the equilibrium",
        facts=(fact, f"cost {moment['cost_share']:.0%} of the benefit"),
        weights=(1 - chance, chance),
        chosen=int(moment["intended"]),
        update="It learns nothing.",
    )


LEARNER = Learner(
    name="equilibrium",
    title="Mixed equilibrium",
    summary="Plays every round as a rational player would play it once.",
    parameters=(),
    memory=Equilibrium,
    choose=choose,
    explain=explain,
    die=0,
)
