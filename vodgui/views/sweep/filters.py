"""Reads a filter as typed: `rmse < 20, model = classicq`."""

import math
import re

from vod_engine.base.errors import InputError, unknown
from vod_engine.base.numbers import ambiguous, readings
from vod_engine.sweep import Filter, Sweep

EXAMPLE = "rmse < 25, alpha >= 0.4"
CLAUSE = re.compile(r"\s*(?P<name>[^<>=]+?)\s*(?P<sign><=|>=|==?|<|>)\s*(?P<value>[^<>=]+?)\s*")


def read_filter(text: str, sweep: Sweep) -> dict[str, Filter]:
    found: dict[str, Filter] = {}
    names = {name.lower(): name for name in sweep.names}
    for clause in filter(str.strip, re.split(r";|,(?![0-9])| and ", text.lower())):
        if not (parts := CLAUSE.fullmatch(clause)):
            raise InputError(
                f"The filter {clause.strip()!r} is incomplete. Write it like: {EXAMPLE}"
            )
        if parts["name"] not in names:
            raise unknown("column", parts["name"], sweep.names)
        name, sign, value = names[parts["name"]], parts["sign"], parts["value"]
        column = sweep.grid.columns.get(name)
        if name == "id" or (column and column.is_choice):
            if "=" not in sign[0]:
                raise InputError(f"{name} is not a number. Filter it with =.")
            levels = {level.lower(): level for level in column.levels.tolist()} if column else {}
            if column and value not in levels:
                raise unknown(name, value, levels.values())
            found[name] = levels[value] if column else value
        else:
            found[name] = _narrowed(found.get(name), name, sign, value)
    return found


def _narrowed(ends: Filter | None, name: str, sign: str, text: str) -> tuple[float, float]:
    if not (numbers := readings(text)):
        raise InputError(f"{name} holds numbers, and {text!r} is not one.")
    if len(numbers) > 1:
        raise ambiguous(name, text, *numbers)
    value = numbers[0]
    low, high = (float(str(end)) for end in ends) if ends else (-math.inf, math.inf)
    if sign[0] != "<":
        low = max(low, math.nextafter(value, math.inf) if sign == ">" else value)
    if sign[0] != ">":
        high = min(high, math.nextafter(value, -math.inf) if sign == "<" else value)
    return low, high
