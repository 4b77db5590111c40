"""Puts a Roles player's recorded decision and update into words."""

from vod_engine.learners.learner import Explanation, Moment
from vod_engine.learners.reasons import shown

ROLES = ("gamble", "hold back", "go alone", "take turns", "alternate", "count")
GAMBLE, HOLD, ALONE, TURNS, ALTERNATE, COUNT = range(len(ROLES))

# What each role says when it is not due, and when it is.
SAYINGS = {
    HOLD: ("It leaves it to the others", ""),
    ALONE: ("", "It takes the task on alone"),
    TURNS: (
        "It takes turns and another has waited longer",
        "It takes turns and has waited longest",
    ),
    ALTERNATE: ("It goes every other round and is not due", "It goes every other round and is due"),
    COUNT: ("It counts the rounds and is not due", "It counts the rounds and is due"),
}


def _reason(moment: Moment, role: int) -> tuple[str, str]:
    """The sentence up to its verb, and the mode."""
    due = moment["due"][role]
    if moment["at_a_loss"]:
        return "Its cost is at least the benefit", "stayed out"
    if role == GAMBLE:
        return f"It follows no pattern, and goes with a chance of {due:.0%}", "rolled the dice"
    if 0 < due < 1:
        return f"It takes turns, but {round(1 / due)} players are level", "rolled the dice"
    saying = SAYINGS[role][int(due)]
    if due == moment["intended"]:
        return saying, "kept to its role"
    if role != HOLD and moment["doubted"] > moment.values["lapse"]:
        return f"{saying}, but a failed round has left it in doubt", "doubted"
    return f"{saying}, but it lapses", "lapsed"


def explain(moment: Moment) -> Explanation:
    role = int(moment["choice"])
    reason, mode = _reason(moment, role)
    before, right = shown(moment["q_before"]), shown(moment["right"])
    return Explanation(
        why=f"{reason}: it {moment.verb}.",
        mode=mode,
        facts=(
            f"doubt {moment['doubted']:.0%}",
            f"dice {moment['own_dice']:.3f}, chance {moment['own_chance']:.3f}",
        ),
        weights=moment["weights"],
        chosen=role,
        rule="record + φ × (right − record)",
        update=f"{before} + {moment.values['forgetting']:g} × ({right} − {before})"
        f" = {shown(moment['q_after'])}",
    )
