"""Gives imported games their conditions: a name, a group size and payoffs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from vod_engine.base.errors import InputError, counted
from vod_engine.data.assemble import Paid
from vod_engine.data.earnings import shown_payoffs
from vod_engine.data.roles import listed, quoted
from vod_engine.games.condition import Condition, thesis_conditions
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import Game
from vod_engine.games.payoffs import checked_costs, costs_text
from vod_engine.studies.checks import MAX_CONDITIONS

UNNAMED, GIVEN = "all games", "as given"
ASSUMED = "assumed; state them to compare with other games"
PARTLY = "from the file, but a cost that nobody paid is assumed"
Costs = Mapping[str, Sequence[float | str]] | Sequence[tuple[str, Sequence[float | str]]]
"""By the condition's name. Those under "" are for every other condition of their group size."""
Kind = tuple[str, int]
"""A condition's name and a group size."""


@lru_cache(MAX_CONDITIONS)
def standard_name(name: str) -> str:
    """The experiment's name for a condition such as "Asymmetric 1" or "asym1", or else its own."""
    bare = re.sub(r"[\W_]|vod", "", name.casefold())
    if match := re.fullmatch(r"sym(?:m|metric|metrical)?|asym(?:m|metric|metrical)?([12])", bare):
        return f"asymmetric-{match[1]}" if match[1] else "symmetric"
    return {"": UNNAMED, "combined": "combined condition"}.get(name, name)


def _by_kind(games: Iterable[Game]) -> dict[Kind, list[Game]]:
    """With the experiment's conditions first."""
    spelling: dict[str, str] = {}
    kinds = defaultdict(list)
    for game in games:
        name = standard_name(game.condition)
        kinds[spelling.setdefault(name.casefold(), name), game.players].append(game)
    if len(kinds) > MAX_CONDITIONS:
        raise InputError(
            f"The games have {len(kinds):,} conditions, past the limit of {MAX_CONDITIONS}. "
            "Choose another condition column, or none."
        )
    usual = {each.name: place for place, each in enumerate(thesis_conditions())}
    return {kind: kinds[kind] for kind in sorted(kinds, key=lambda k: usual.get(k[0], len(usual)))}


def _given(costs: Costs) -> dict[Kind, Sequence[float | str]]:
    given = {}
    for name, values in costs.items() if isinstance(costs, Mapping) else costs:
        if (kind := (name and standard_name(name).casefold(), len(values))) in given:
            whose = quoted(name) if name else f"groups of {len(values)}"
            raise InputError(
                f"Costs are given twice for {whose}. "
                "Keep one list, or put each condition's name before its own, as in cheap=10,50,50."
            )
        given[kind] = values
    return given


def _unless_given(
    name: str, games: list[Game], paid: Paid, notes: list[str]
) -> tuple[Condition, str, list[int | None]]:
    """The file's payoffs or else the experiment's, their source, and each game's strong seat."""
    size, strong = games[0].players, [game.strong for game in games]
    experiment = {each.name: each for each in thesis_conditions(size)}
    scales = np.array([paid[game] for game in games])
    if shown := shown_payoffs(name, size, scales):
        # The cost that nobody paid may be the strong player's.
        unequal = set(strong) != {None} or name.startswith("asymmetric")
        if shown.whole or shown.condition.strong is not None or not unequal:
            strong = [b if a is None else a for a, b in zip(strong, shown.strong, strict=True)]
            usual = name in experiment and experiment[name].terms == shown.condition.terms
            return shown.condition, "from the file" if shown.whole or usual else PARTLY, strong
    if not np.isnan(scales).all():
        notes.append(f"The payoffs do not show one benefit and its costs for {quoted(name)}.")
    if name in experiment:
        return experiment[name], "as in the 2016 experiment", strong
    # A focal player stands out, but pays what the others do.
    cheaper = set(strong) != {None} and not name.lower().startswith("focal")
    return experiment["asymmetric-1" if cheaper else "symmetric"], ASSUMED, strong


def assign_conditions(
    set_name: str,
    paid: Paid,
    stated: Mapping[str, Condition],
    costs: Costs,
    for_all: Mapping[str, Any],
    notes: list[str],
) -> Dataset:
    """What the user gives comes first, then what the file states, then the experiment's payoffs."""
    kinds, given = _by_kind(paid), _given(costs)
    sizes = Counter(name for name, _ in kinds)
    placed, conditions, assumed, unused = {}, [], [], set(given)
    for (name, size), games in kinds.items():
        title = f"{name} ({size} players)" if sizes[name] > 1 else name
        if (own := stated.get(games[0].condition.casefold())) and own.players == size:
            condition, source, strong = own, "from the file", [game.strong for game in games]
        else:
            condition, source, strong = _unless_given(name, games, paid, notes)
        condition = replace(condition, name=title)
        if asked := [k for each in (title, name, "") if (k := (each.casefold(), size)) in given]:
            condition, source = replace(condition, costs=checked_costs(given[asked[0]])), GIVEN
            unused -= set(asked)
        condition = replace(condition, **{k: v for k, v in for_all.items() if v is not None})
        conditions.append(condition)
        assumed += [title] * (source in (ASSUMED, PARTLY))
        notes.append(
            f"Condition {quoted(title)}: {counted(len(games), 'game')} with benefit "
            f"{condition.benefit:g} and costs {costs_text(condition.costs)} ({source})."
            + "".join(f" {sentence}." for sentence in condition.sentences)
        )
        if condition.strong is None and title.startswith("symmetric"):
            strong = [None] * len(games)
        elif condition.strong is not None and (unmarked := strong.count(None)):
            result = "any player's solitary volunteering counts there"
            if source == GIVEN:
                result = f"the costs make it the player in seat {condition.strong + 1}"
                strong = [condition.strong if seat is None else seat for seat in strong]
            where = f"{counted(unmarked, 'game')} of {quoted(title)}"
            notes.append(f"No strong player is marked in {where}, so {result}.")
        for game, seat in zip(games, strong, strict=True):
            placed[game] = replace(game, condition=title, strong=seat)
    if unused:
        name, size = min(unused)
        raise InputError(
            f"The {counted(size, 'cost')}{f' for {quoted(name)}' if name else ''} cannot be used. "
            f"Give one cost a player for {listed([each.name for each in conditions])}, with groups "
            f"of {' and '.join(map(str, sorted({size for _, size in kinds})))}."
        )
    return Dataset(
        set_name, tuple(map(placed.__getitem__, paid)), tuple(conditions), tuple(assumed)
    )
