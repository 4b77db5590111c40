"""Puts a Convention player's recorded decision and update into words."""

from vod_engine.learners.learner import Explanation, Moment
from vod_engine.learners.reasons import shown

CONVENTIONS = ("none", "cheapest", "turns")
NONE, CHEAPEST, TURNS = range(3)
BELIEFS = ("It trusts no convention", "It expects the cheapest to go", "It expects turns")


def _reason(moment: Moment, convention: int, due: list[int]) -> tuple[str, str]:
    """The sentence up to its verb, and the mode."""
    belief, mine = BELIEFS[convention], moment.seat in due
    if convention == CHEAPEST and len(due) == 1 and not moment["cheapest_alone"]:
        belief = "It expects the same player to go again"
    if mine and len(due) > 1:
        level = "" if convention == NONE else f", but {len(due)} players are level"
        return f"{belief}{level}, so it goes 1 time in {len(due)}", "rolled the dice"
    players = " or ".join(str(seat + 1) for seat in due)
    whom = "it is due" if mine else f"player {players} is due"
    if bool(moment["intended"]) != mine:
        return f"{belief}, and {whom}, but it lapses", "lapsed"
    return f"{belief}, and {whom}", "followed a convention"


def explain(moment: Moment) -> Explanation:
    convention = int(moment["choice"])
    due = [seat for seat in range(moment.players) if int(moment["due"]) >> seat & 1]
    reason, mode = _reason(moment, convention, due)
    hits = [shown(each) for each in moment["hits"]]
    scored = ", ".join(f"{name} {hit}" for name, hit in zip(CONVENTIONS, hits, strict=True))
    leaning, record = shown(moment["leaning"]), shown(moment["q_before"] - moment["leaning"])
    return Explanation(
        why=f"{reason}: it {moment.verb}.",
        mode=mode,
        facts=(
            f"hits out of {moment.players - 1}: {scored}",
            f"dice {moment['own_dice']:.3f}, chance {moment['own_chance']:.3f}",
        ),
        weights=moment["weights"],
        chosen=convention,
        rule="leaning + (1 − φ) × record + hits",
        update=f"{leaning} + (1 − {moment.values['forgetting']:g}) × {record} + {hits[convention]}"
        f" = {shown(moment['q_after'])}",
    )
