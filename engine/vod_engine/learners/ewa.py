"""Camerer and Ho's experience-weighted attraction: reinforcement and belief learning in one."""

from math import exp

from vod_engine.base.parameters import Parameter
from vod_engine.learners.attraction import (
    FORGETTING,
    SENSITIVITY,
    Attracted,
    explain_gamble,
    revalue,
    worths,
)
from vod_engine.learners.learner import Explanation, Learner, Moment
from vod_engine.learners.reasons import shown
from vod_engine.learners.reinforcement import TINY
from vod_engine.rules.lanes import Note, Real
from vod_engine.rules.seat import payoff, volunteered

PARAMETERS = (
    SENSITIVITY,
    Parameter(
        "imagination", "Imagination", 0.5,
        "The weight on what the action not taken would have earned.", "μ",
    ),
    FORGETTING,
    Parameter(
        "cumulation", "Cumulation", 0.0,
        "At 0 attractions are averages of payoffs; at 1 they are running totals.", "κ",
    ),
    Parameter(
        "experience", "Prior experience", 1.0,
        "How many rounds the starting attractions count for.", "N₀", high=1000, usual=(0, 20),
    ),
)  # fmt: skip


class Ewa(Attracted):
    sensitivity: Real
    imagination: Real
    cumulation: Real
    experience: Real
    forgone: Note
    experience_before: Note
    experience_after: Note


def choose(me: Ewa) -> float:
    return 1 / (1 + exp(me.sensitivity * (me.worth_defect - me.worth_volunteer)))


def learn(me: Ewa, volunteers: int) -> None:
    acted, reward = volunteered(volunteers, me.seat), payoff(me, volunteers, me.seat)
    forgone = payoff(me, volunteers ^ (1 << me.seat), me.seat)
    past = (1 - me.forgetting) * me.experience
    experience = past * (1 - me.cumulation) + 1
    me.reward, me.forgone = reward, forgone
    me.experience_before, me.experience_after = me.experience, experience
    me.experience, share = experience, 1 / experience
    taken, other = worths(me, acted)
    taken, other = past * taken + reward, past * other + me.imagination * forgone
    revalue(me, acted, taken * share + TINY, other * share + TINY)


def explain(moment: Moment) -> Explanation:
    names = ("experience_before", "q_before", "reward", "experience_after", "forgone")
    past, before, reward, now, forgone = (shown(moment[name]) for name in names)
    working = f"((1 − {moment.values['forgetting']:g}) × {past} × {before} + {reward}) / {now}"
    missed = f"{moment.options[1 - int(moment['choice'])]} would have earned {forgone}"
    return explain_gamble(moment, "((1 − φ) × N × A + payoff) / new N", working, missed)


LEARNER = Learner(
    name="ewa",
    title="EWA",
    summary="Weighs what each action earned, and what it would have earned.",
    parameters=PARAMETERS,
    memory=Ewa,
    choose=choose,
    learn=learn,
    explain=explain,
    die=0,
)
