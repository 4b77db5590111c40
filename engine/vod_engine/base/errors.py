"""The one error that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something a user gave cannot be used. The message names the cause and the fix."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones, with the likeliest one meant."""
    names = list(known)
    close = get_close_matches(str(name), names, n=1)
    fix = f"Did you mean '{close[0]}'?" if close else f"Use one of: {', '.join(names)}."
    return InputError(f"Unknown {kind} {name!r}. {fix}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
