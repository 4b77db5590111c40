"""What Roth–Erev and EWA share: a worth for each action, a gamble between them, and forgetting."""

from vod_engine.base.parameters import Parameter
from vod_engine.learners.learner import Explanation, Moment, dice_sentence
from vod_engine.learners.reasons import shown
from vod_engine.rules.lanes import Note, Notes, Real
from vod_engine.rules.seat import Seat

FORGETTING = Parameter(
    "forgetting", "Forgetting", 0.1,
    "The share of what a player has learned that fades each round.", "φ",
)  # fmt: skip
SENSITIVITY = Parameter(
    "sensitivity", "Sensitivity", 0.1,
    "How sharply a point of difference in attraction tips the choice.", "λ",
    high=1000, usual=(0, 0.5),
)  # fmt: skip


class Attracted(Seat):
    forgetting: Real
    worth_defect: Real
    worth_volunteer: Real
    weights: Notes
    choice: Note
    reward: Note
    q_before: Note
    q_after: Note
    other_after: Note


def worths(me: Attracted, acted: bool) -> tuple[float, float]:
    """Of the action taken, and of the other one."""
    if acted:
        return me.worth_volunteer, me.worth_defect
    return me.worth_defect, me.worth_volunteer


def revalue(me: Attracted, acted: bool, taken: float, other: float) -> None:
    """Give new worths to the action taken and to the other one."""
    me.weights[0], me.weights[1] = me.worth_defect, me.worth_volunteer
    me.choice, me.q_before = acted, worths(me, acted)[0]
    me.q_after, me.other_after = taken, other
    me.worth_defect, me.worth_volunteer = (other, taken) if acted else (taken, other)


def explain_gamble(moment: Moment, rule: str, working: str, *facts: str) -> Explanation:
    """`working` is the rule with this round's numbers in it."""
    choice = int(moment["choice"])
    other = f"{moment.options[1 - choice]} is now worth {shown(moment['other_after'])}"
    return Explanation(
        why=dice_sentence(moment),
        mode="rolled the dice",
        facts=(f"chance of volunteering {moment['own_chance']:.0%}", other, *facts),
        weights=moment["weights"],
        chosen=choice,
        rule=rule,
        update=f"{working} = {shown(moment['q_after'])}",
    )
