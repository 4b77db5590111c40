"""What a rule is told when it goes wrong, whether it runs compiled or not."""

from collections.abc import Iterable
from difflib import get_close_matches

MAX_TURNS = 10_000_000
"""Of all the loops in one call of a rule."""
ROUNDING = 0.001
"""How far a chance may stray past 0 or 1."""

# These are filled in as the game is played, with a value and then the last one that is allowed.
ENDLESS = f"This loop was still going after {MAX_TURNS:,} turns, so give it a way to end."
NOT_WHOLE = "{0:.6g} cannot be made a whole number, which must lie within ±2 billion."
NO_ANSWER = "{name} ended without returning anything, so give each of its paths a return."
NO_CHANCE = "choose returned {0:.6g}, but must return True, False or a chance from 0 to 1."
NAN_CHANCE = "choose returned nan, which comes from 0 / 0 or the log or root of a negative number."


def no_row(table: str, part: str = "row") -> str:
    return f"{table} has no {part} {{0:.0f}}, since its {part}s run from 0 to {{1:.0f}}."


def suggestion(name: str, known: Iterable[str], otherwise: str) -> str:
    """The end of a sentence about a name that does not exist."""
    close = get_close_matches(name, list(known), n=1, cutoff=0.7)
    return f"did you mean '{close[0]}'?" if close else otherwise


def no_field(memory: type, name: str, fields: Iterable[str]) -> str:
    fix = suggestion(name, fields, f"add the line '{name}: kit.Real' to that class.")
    return f"{memory.__name__} has no field '{name}'; {fix}"


def unreadable(name: str) -> str:
    return f"'{name}' is a note, which rules can only write, so keep the value in a kit.Real too."


def unwritable(name: str, kind: str) -> str:
    if kind == "int":
        return f"Rules cannot change '{name}'; a whole number that changes is a kit.Whole field."
    return f"'{name}' has rows, so set one at a time, as in me.{name}[0] = 1."
