"""The patterns of the Latent Norm Index, and the rule that finds them.

The rule works on bit masks with one bit a round. The kernel gives it 32 rounds of many games, and
`vod_engine.games.measures` gives it Python integers as long as a whole data set.
"""

from typing import Any

from vod_engine.rules.lanes import compiled

# Rows of the marks. Row TURNS + k - 1 is the pattern in which k players take turns.
# ANY_STRONG is ANY for those who count solitary volunteering only by the strong player.
SOLE, ANY, STRONG, ANY_STRONG, TURNS = range(5)

LABELS = {
    "solitary": "Solitary",
    "solitary_strong": "Strong player alone",
    "other": "No pattern",
    "other_optimum": "Other optimum",
    "sub_optimal": "Sub-optimal",
}


def pattern_names(players: int) -> tuple[str, ...]:
    """Pairs get a `turns_3` that is always zero, so that every table has the thesis's columns."""
    return ("solitary", *(f"turns_{k}" for k in range(2, max(players, 3) + 1)))


def label(name: str) -> str:
    """A pattern's or band's name in plain words."""
    return LABELS.get(name) or name.replace("turns_", "Turns of ")


@compiled
def _held(rounds: Any, length: int) -> Any:
    """The rounds that end a run of `length` marked rounds."""
    held = rounds | -1
    for back in range(length):
        held &= rounds << back
    return held


@compiled
def _within(ends: Any, length: int) -> Any:
    """The rounds of the windows of this `length` that end in the marked rounds."""
    inside = ends
    for ahead in range(1, length):
        inside |= ends >> ahead
    return inside


@compiled
def mark_patterns(played: Any, players: int, known: Any, by_strong: Any, marks: Any) -> None:
    """Fill `marks` from the rounds in which each seat volunteered."""
    once = twice = known & 0
    for seat in range(players):
        twice |= once & played[seat]
        once |= played[seat]
    sole = once & ~twice & known
    window = max(players, 3)
    # Marks the last round of each window whose volunteers do not repeat with a period below k.
    unrepeated = _held(sole, window)
    turns = strong = known & 0
    for k in range(1, players + 1):
        again = known & 0
        for seat in range(players):
            again |= played[seat] & (played[seat] << k)
        ends = unrepeated & _held(again, window - k)
        unrepeated &= _held(~again, window - k)
        marks[TURNS + k - 1] = inside = _within(ends, window)
        if k > 1:
            turns |= inside
        else:
            strong = _within(ends & _held(by_strong, window), window)
    marks[SOLE], marks[STRONG] = sole, strong
    marks[ANY], marks[ANY_STRONG] = turns | marks[TURNS], turns | marks[STRONG]
