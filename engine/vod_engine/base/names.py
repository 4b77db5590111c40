"""Gives a new thing a name that nothing else has."""

from collections.abc import Callable
from itertools import chain, count


def free_name(name: str, is_taken: Callable[[str], bool]) -> str:
    """`name`, or else the first of name-2, name-3 and so on that is free."""
    numbered = (f"{name}-{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if not is_taken(each))
