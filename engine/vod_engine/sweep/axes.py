"""Grids that cross a list or a range of values for each of some parameters."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError, unknown
from vod_engine.base.numbers import split_numbers
from vod_engine.base.parameters import Parameter, Value
from vod_engine.base.toml import check_keys
from vod_engine.games.condition import SEVERAL
from vod_engine.studies.study import Study
from vod_engine.sweep.building import MAX_SETTINGS, build_grid, check_size
from vod_engine.sweep.columns import stacked, value_text
from vod_engine.sweep.grid import Grid
from vod_engine.sweep.varying import applies, declared, seats_with

USUAL_COUNT = 11
RANGE = re.compile(
    r"(?P<from>[^\s:]+?) ?(?: to |\.\.|:|–) ?(?P<to>[^\s:]+)"
    r"(?:(?: step | by | ?: ?)(?P<step>[^\s:]+)| (?:in|count) (?P<count>\S+)(?: values)?)?"
)
Axis = Sequence[Value] | Array


def parse_axis(parameter: Parameter, given: object) -> list[Value]:
    """The values of one axis.

    Args:
        parameter: What it varies.
        given: A list, a table with `from`, `to` and `step` or `count`, or text: "0.1, 0.2",
            "0.1 to 0.9 step 0.2", "0 to 1 in 21" or "2 to 5". A range includes both its ends.
    """
    if isinstance(given, str):
        given = _from_text(parameter, given)
    if isinstance(given, dict):
        values = _spread(parameter, given)
    else:
        listed = given if isinstance(given, list | tuple | range | np.ndarray) else [given]
        values = [parameter.check(value) for value in listed]
    if not values:
        raise InputError(f"{parameter.name} has no values. Give a list or a range.")
    levels, counts = np.unique(values, return_counts=True)
    if counts.max() > 1:
        raise InputError(
            f"{parameter.name} has {value_text(levels[counts.argmax()].item())} more than once. "
            "Give each value once, with a point for decimals."
        )
    return values


def _from_text(parameter: Parameter, text: str) -> list[str] | dict[str, str]:
    text = " ".join(text.lower().split()).strip("[]")
    if not parameter.choices and len(text) < 200 and (found := RANGE.fullmatch(text)):
        return {key: value for key, value in found.groupdict().items() if value}
    return (
        re.findall(r"[^,;\s]+", text) if parameter.choices else split_numbers(parameter.name, text)
    )


def _spread(parameter: Parameter, table: Mapping[str, object]) -> list[Value]:
    name = parameter.name
    if parameter.choices:
        raise InputError(f"{name} cannot be a range. List some of: {', '.join(parameter.choices)}.")
    check_keys(table, f"the range of {name}", "from to", ["step", "count"])
    if "step" in table and "count" in table:
        raise InputError(f"The range of {name} has both a step and a count. Keep one.")
    first, last = (float(parameter.check(table[end])) for end in ("from", "to"))
    if first > last:
        raise InputError(f"The range of {name} runs backwards. Put its lower end first.")
    if "count" in table or (parameter.is_real and "step" not in table):
        counts = Parameter(f"The count of {name}", "", 2, "", low=2, high=MAX_SETTINGS)
        values = np.linspace(first, last, int(counts.check(table.get("count", USUAL_COUNT))))
    else:
        steps = replace(parameter, name=f"The step of {name}", low=0, high=10**7, above_low=True)
        step = float(steps.check(table.get("step", 1)))
        if last - first >= step * MAX_SETTINGS:
            raise InputError(f"{name} has more than {MAX_SETTINGS:,} values. Take a larger step.")
        values = first + step * np.arange(int((last - first) / step + 1e-9) + 1)
    # So that the third step of 0.1 is 0.3.
    digits = min(12 - math.ceil(math.log10(max(abs(first), abs(last)) or 1)), 300)
    values = values.round(digits if parameter.is_real else 0).clip(first, last)
    return list((values if parameter.is_real else np.unique(values).astype(int)).tolist())


def axes_grid(study: Study) -> Grid:
    """Every combination of the axes of `study`: choices slowest, the last axis fastest."""
    if not study.sweep:
        raise InputError(
            "The study has no axes to sweep. Add some under [sweep], such as alpha = [0.2, 0.4]."
        )
    models = [seat.model for seat in study.seats]
    if "model" in study.sweep:
        models = list(map(str, parse_axis(declared()["model"], study.sweep["model"])))
    known = declared() | declared(models)
    for name in study.sweep.keys() - known:
        raise unknown("axis", name, declared(models))
    axes = {name: parse_axis(known[name], given) for name, given in study.sweep.items()}
    blocks = _blocks(study, axes, [name for name in axes if known[name].choices])
    for name in axes:
        if not any(name in block for block in blocks):
            first = {key: values[0] for key, values in axes.items()}
            seats_with(study.seats, first)[0].replace(**{name: first[name]})  # raises, and says why
    check_size(sum(math.prod(map(len, block.values())) for block in blocks))
    plain = {n: v if isinstance(v, str | dict) else axes[n] for n, v in study.sweep.items()}
    return build_grid(study.replace(sweep=plain), stacked(blocks))


def _blocks(study: Study, axes: Mapping[str, Axis], choices: list[str]) -> list[dict[str, Axis]]:
    """For each combination of choices that makes a difference, the axes that apply to it."""
    blocks: dict[object, dict[str, Axis]] = {}
    for combination in product(*(axes[name] for name in choices)):
        chosen = dict(zip(choices, combination, strict=True))
        seats = seats_with(study.seats, chosen)
        own = {name: [chosen[name]] if name in chosen else axis for name, axis in axes.items()}
        blocks.setdefault(
            (seats, chosen.get(SEVERAL.name)),
            {name: axis for name, axis in own.items() if applies(name, seats)},
        )
    return list(blocks.values())
