"""Random volunteers with a fixed probability: the thesis's control (Nunner 2017, 5.3.1)."""

from vod_engine.base.parameters import Parameter
from vod_engine.learners.learner import Explanation, Learner, Moment, dice_sentence
from vod_engine.rules.lanes import Real
from vod_engine.rules.seat import Seat

USUAL_RATIO = 0.33
RATIO = Parameter(
    "ratio", "Cooperation ratio", USUAL_RATIO, "The chance of volunteering in any round.", "p"
)


class Random(Seat):
    ratio: Real


def choose(me: Random) -> float:
    return me.ratio


def explain(moment: Moment) -> Explanation:
    return Explanation(
        why=dice_sentence(moment),
        mode="rolled the dice",
        weights=(1 - moment["own_chance"], moment["own_chance"]),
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
    die=0,
)
