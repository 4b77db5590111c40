"""Whether a game's norm survives a change."""

from vod_engine.games.timeline import Timeline
from vod_engine.rules.patterns import label, pattern_names


def survival_verdict(original: Timeline, forked: Timeline, first_round: int) -> str:
    """Compares the original's leading pattern in both games, from the change on."""
    end = min(original.game.rounds, forked.game.rounds)
    before, after = (each.indices(end, first_round - 1) for each in (original, forked))
    names = pattern_names(original.game.players)
    was, now = (max(names, key=indices.__getitem__) for indices in (before, after))
    if not before[was] > 0:
        return f"From round {first_round:,} on, the original has no pattern to break."
    text = (
        f"From round {first_round:,} on, “{label(was)}” fills {before[was]:.0f}% of "
        f"the original and {after[was]:.0f}% of the fork."
    )
    if now != was and after[now] > 0:
        text += f" There, “{label(now)}” leads with {after[now]:.0f}%."
    return text
