"""What every learner knows about its seat, and the payoffs and dice that it can ask for."""

from vod_engine.rules.lanes import (
    Lanes,
    Note,
    Real,
    Table,
    Whole,
    count_bits,
    log,
    maximum,
    sqrt,
    to_real,
    where,
)

NO_SEAT = 15
ALL_PAY = 0
"""A value of `me.several`: each of several volunteers pays its whole cost."""
SHARE = 1
"""Each of m volunteers pays its cost over m."""
SPOIL = 2
"""With several volunteers nobody gains or pays."""


class Seat:
    """One player's memory. A learner subclasses it and annotates the fields that it needs.

    A field named after a parameter holds that parameter: `Real` for a real number, `int` for a
    whole number or a choice's position. Every other field starts at zero.
    """

    seat: int
    """This player, from 0."""
    players: int
    """The size of the group."""
    round: int
    """From 0."""
    joined: int
    """The round in which this player took the seat."""
    costs_since: int
    """The round in which this player first faced the present costs."""
    several: int
    """What happens if several volunteer: `ALL_PAY`, `SHARE` or `SPOIL`."""
    options: int
    """How many options it weighs."""
    rows: int
    """How many rows each of its fields of the type `Table` has."""
    key_low: Whole
    """Half of the key that the game's dice are made from."""
    key_high: Whole
    """The other half."""
    part: Whole
    """Which game of their lab session this is for the players, from 1."""
    focal: Whole
    """The player who is singled out, as one bit a seat; 0 if nobody is."""
    benefit: Real
    """What everybody gets if somebody volunteers."""
    cost: Real
    """What this player pays to volunteer."""
    lowest_cost: Real
    """The least that any player pays."""
    costs: Table
    """Every seat's cost."""
    intended: Note
    """What it chose, before a fork or a person overruled it."""
    own_chance: Note
    """What `choose` returned, with a yes as 1 and a no as 0."""
    own_dice: Note
    """The number that settled it, if that was a chance."""


def volunteered(volunteers: int, seat: int) -> bool:
    """Whether `seat` is among a round's `volunteers`, which are held as one bit a seat."""
    return volunteers & (1 << seat) != 0


def payoff_rule(several: int, volunteers: Lanes, paid: Lanes, benefit: Lanes, cost: Lanes) -> Lanes:
    """The Volunteer's Dilemma, for a player who volunteered if `paid`."""
    provided = volunteers != 0
    if several == SPOIL:
        provided = count_bits(volunteers) == 1
    elif several == SHARE:
        cost = cost / maximum(count_bits(volunteers), 1)
    return where(provided, benefit - where(paid, cost, 0.0), 0.0)


def payoff(me: Seat, volunteers: int, seat: int) -> Lanes:
    """What `seat` earns in the game of `me`, in a round with these `volunteers`."""
    paid = volunteered(volunteers, seat)
    return payoff_rule(me.several, volunteers, paid, me.benefit, me.costs[seat])


def random_bits(me: Seat, die: int) -> Lanes:
    """32 bits that depend only on the game's key, the seat, the round and the die (0 to 255)."""
    # Hash the round, seat and die first, or rounds with similar numbers would get related dice.
    salt = (((me.round << 12) + (me.seat << 8) + die) * 0x1E3779B1) & 0xFFFFFFFF
    salt = ((salt ^ (salt >> 16)) * 0x7FEB352D) & 0xFFFFFFFF
    salt ^= salt >> 15
    mixed = (me.key_low ^ salt) * 0x21F0AAAD
    mixed = (mixed ^ (mixed >> 15) ^ me.key_high) * 0x735A2D97
    return mixed ^ (mixed >> 16)


def uniform(me: Seat, die: int) -> float:
    """A number from 0 up to 1. Each `die` gives `me` the same number until the next round."""
    return float(random_bits(me, die) >> 8) * 2.0**-24


def to_normal(centred: Lanes) -> Lanes:
    """A standard normal from a uniform on (−1, 1), to 0.0005 (Abramowitz and Stegun 26.2.23)."""
    t = sqrt(-2 * log(max(1 - abs(centred), 2.0**-23) * 0.5))
    above = 2.515517 + t * (0.802853 + t * 0.010328)
    below = 1 + t * (1.432788 + t * (0.189269 + t * 0.001308))
    size = t - above / below
    return -size if centred < 0 else size


def normal(me: Seat, die: int) -> Lanes:
    """A standard normal number. Each `die` gives `me` the same one until the next round."""
    return to_normal(to_real((random_bits(me, die) >> 8) | 1) * 2.0**-23 - 1)


def settle(me: Seat, chance: Lanes, die: int | None) -> Lanes:
    """Whether to volunteer, given the chance that `choose` returned."""
    if die is None:
        # A die of a seat that no group has, so that no draw in the rules can be tied to this one.
        die = ((NO_SEAT - me.seat) << 8) + me.seat
    me.own_dice = dice = uniform(me, die)
    return dice < chance
