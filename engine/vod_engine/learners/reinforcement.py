"""The scheme that the thesis's learners share (Nunner 2017, 5.3.2).

A player holds a propensity Q for each plan, picks a plan by one of four exploration schemes, and
after every round moves that plan's Q towards the reward plus the plan's discounted best case.
"""

from collections.abc import Sequence

from vod_engine.base.parameters import Parameter
from vod_engine.learners.preference import PREFERENCE, Feeling, best_case, felt_reward
from vod_engine.rules.lanes import (
    LateTable,
    Note,
    Notes,
    Real,
    to_real,
)
from vod_engine.rules.seat import random_bits, to_normal

DECREASING, NOISE = 1, 2  # bits of an exploration scheme's position
NORMAL = 1
# Keeps ε clear of subnormal floats, which are slow, and lets noise break a tie at Q = 0 or ε = 0.
TINY = 2.0**-60

Worth = Sequence[float]

SCHEME = (
    Parameter(
        "exploration", "Explores by", "noise",
        "Greedy sometimes tries a worse plan on purpose; noise blurs the propensities, so only "
        "close calls go astray. The decreasing forms settle down over time.",
        choices=("greedy", "decreasing", "noise", "noise-decreasing"),
    ),
    Parameter(
        "epsilon", "Exploration rate", 0.1,
        "The chance of trying a worse plan, or the size of the noise.", "ε",
    ),
    Parameter(
        "decay", "Exploration decay", 0.98, "The exploration rate shrinks by this factor a round.",
        "δ", above_low=True, usual=(0.8, 1), otherwise=1.0,
        only_with=("exploration", ("decreasing", "noise-decreasing")),
    ),
    Parameter(
        "noise_shape", "Noise shape", "uniform",
        "Uniform within ±ε as in the thesis, or normal with SD ε as in the follow-up paper.",
        choices=("uniform", "normal"), only_with=("exploration", ("noise", "noise-decreasing")),
    ),
    Parameter(
        "initial", "Initial propensity", 100.0,
        "How good every plan seems at first. Optimists try everything before they settle.", "ι",
        high=10_000_000, usual=(0, 400),
    ),
    Parameter(
        "alpha", "Learning rate", 0.4, "How far one round moves a propensity.", "α", above_low=True
    ),
    Parameter(
        "gamma", "Discount rate", 0.6,
        "How much a plan's best case counts beside the reward that it really brought.", "γ",
    ),
    *PREFERENCE,
)  # fmt: skip


class Reinforcer(Feeling):
    exploration: int
    noise_shape: int
    epsilon: Real
    decay: Real
    initial: Real
    alpha: Real
    gamma: Real
    q: LateTable
    weights: Notes
    noise: Notes
    rate: Note
    dice: Note
    choice: Note
    reward: Note
    expected: Note
    q_before: Note
    q_after: Note


def start(me: Reinforcer) -> None:
    for row in range(me.rows):
        me.q[row] = me.initial


def pick(me: Reinforcer, worth: Worth) -> int:
    """The plan that the exploration scheme takes, given what each is worth."""
    best = worth[0]
    for plan in range(1, len(worth)):
        best = max(best, worth[plan])
    if me.exploration & NOISE:
        return _pick_through_noise(me, worth, best)
    return _pick_greedily(me, worth, best)


def _pick_greedily(me: Reinforcer, worth: Worth, best: float) -> int:
    plans, bits = len(worth), random_bits(me, 0)
    dice = to_real((bits >> 15) | 1) * 2.0**-17
    me.dice = dice
    if plans == 2:  # the same choice as the loops below make, in half the time
        lead = worth[1] - worth[0]
        lead = bits & 0x8000 if lead == 0 else -lead if dice < me.epsilon else lead
        return int(lead > 0)
    leaders = sum(each == best for each in worth)
    explores = dice < me.epsilon and leaders < plans
    # One of the leaders by lot or, when it explores, one of the rest.
    skip = ((bits & 0xFFFF) * (plans - leaders if explores else leaders)) >> 16
    chosen = 0
    for plan in range(plans - 1):
        skip -= (worth[plan] == best) ^ explores
        chosen += skip >= 0
    return chosen


def _pick_through_noise(me: Reinforcer, worth: Worth, best: float) -> int:
    chosen, top, bits = 0, -1e30, 0
    size = me.epsilon * 2.0**-31
    for plan in range(len(worth)):
        # A die's two halves serve two plans, each read as a signed number within ±2^31.
        bits = bits << 16 if plan & 1 else random_bits(me, plan)
        draw = to_real(bits)
        if me.noise_shape == NORMAL:
            draw = to_normal((draw + 2.0**15) * 2.0**-31) * 2.0**31
        me.noise[plan] = draw * size
        # Q(1 + ρ) less the best Q, so that rounding never swallows the noise between leaders.
        felt = (worth[plan] - best) + (worth[plan] * size + TINY * TINY) * draw
        if felt > top:
            chosen, top = plan, felt
    return chosen


def reinforce(me: Reinforcer, volunteers: int, before: float, share: float) -> float:
    """The new propensity of the plan in play, which volunteers in this share of its rounds."""
    reward, expected = felt_reward(me, volunteers), best_case(me, share)
    after = before + me.alpha * (reward + me.gamma * expected - before)
    me.reward, me.expected, me.q_before, me.q_after = reward, expected, before, after
    me.rate = me.epsilon
    if me.exploration & DECREASING:
        me.epsilon = max(me.epsilon * me.decay, TINY)
    return after
