"""Random volunteers with a fixed probability: the thesis's control (Nunner 2017, 5.3.1)."""

from vod_engine.base.parameters import Parameter
from vod_engine.learners.learner import Explanation, Learner, Moment
from vod_engine.rules.lanes import Lanes, Note, Real, compiled
from vod_engine.rules.seat import Seat, uniform

USUAL_RATIO = 0.33
RATIO = Parameter(
    "ratio", "Cooperation ratio", USUAL_RATIO, "The chance of volunteering in any round.", "p"
)


class Gambler(Seat):
    dice: Note
    chance: Note


class Random(Gambler):
    ratio: Real


@compiled
def gamble(me: Gambler, chance: Lanes) -> Lanes:
    """Volunteer with this chance."""
    dice = uniform(me, 0)
    me.dice, me.chance = dice, chance
    return dice < chance


def choose(me: Random) -> Lanes:
    return gamble(me, me.ratio)


def dice_sentence(moment: Moment) -> str:
    side = "below" if moment["intended"] else "not below"
    return (
        f"The dice showed {moment['dice']:.3f}, {side} {moment['chance']:.3f}, so it {moment.verb}."
    )


def explain(moment: Moment) -> Explanation:
    return Explanation(
        why=dice_sentence(moment),
        mode="rolled the dice",
        weights=(1 - moment["chance"], moment["chance"]),
        chosen=int(moment["intended"]),
        update="It learns nothing.",
    )


LEARNER = Learner(
    name="random",
    title="Random",
    summary="Volunteers by chance and learns nothing.",
    parameters=(RATIO,),
    memory=Random,
    choose=choose,
    explain=explain,
)
