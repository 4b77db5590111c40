"""Gives imported games their conditions: a name, a group size and payoffs."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from vod_engine.base.errors import InputError, counted
from vod_engine.data.roles import listed, quoted
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import (
    BENEFIT,
    Condition,
    Game,
    checked_costs,
    costs_text,
    thesis_conditions,
)
from vod_engine.studies.study import MAX_CONDITIONS

UNNAMED, GIVEN = "all games", "as given"
ASSUMED = "assumed; state them to compare with other games"
Costs = Mapping[str, Sequence[float | str]] | Sequence[tuple[str, Sequence[float | str]]]
"""By the condition's name. Those under "" are for every other condition of their group size."""
Kind = tuple[str, int]
"""A condition's name and a group size."""
Stated = dict[Kind, Condition]


def standard_name(name: str) -> str:
    """The experiment's name for a condition such as "Asymmetric 1" or "asym1", or else its own."""
    bare = re.sub(r"[\W_]|vod", "", name.casefold())
    if match := re.fullmatch(r"sym(?:m|metric|metrical)?|asym(?:m|metric|metrical)?([12])", bare):
        return f"asymmetric-{match[1]}" if match[1] else "symmetric"
    return {"": UNNAMED, "combined": "combined condition"}.get(name, name)


def _usual_payoffs(name: str, games: Sequence[Game]) -> tuple[Condition, str]:
    experiment = {each.name: each for each in thesis_conditions(games[0].players)}
    if name in experiment:
        return experiment[name], "as in the 2016 experiment"
    has_strong = any(game.strong is not None for game in games)
    # A focal player stands out, but pays what the others do.
    like = "asymmetric-1" if has_strong and not name.lower().startswith("focal") else "symmetric"
    return experiment[like], ASSUMED


def _strong_seat(game: Game, condition: Condition, source: str) -> int | None:
    if condition.name.startswith("symmetric") and condition.strong is None:
        return None
    return condition.strong if game.strong is None and source == GIVEN else game.strong


def _account(condition: Condition, source: str, games: Sequence[Game]) -> list[str]:
    name, costs = quoted(condition.name), costs_text(condition.costs)
    notes = [
        f"Condition {name}: {counted(len(games), 'game')} with benefit {condition.benefit:g} and "
        f"costs {costs} ({source})."
    ]
    unmarked = sum(game.strong is None for game in games)
    if unmarked and condition.strong is not None:
        result = "any player's solitary volunteering counts there"
        if source == GIVEN:
            result = f"the costs make it the player in seat {condition.strong + 1}"
        notes.append(
            f"No strong player is marked in {counted(unmarked, 'game')} of {name}, so {result}."
        )
    return notes


def _by_kind(games: Sequence[Game]) -> dict[Kind, list[int]]:
    """The games' positions, with the experiment's conditions first."""
    spelling: dict[str, str] = {}
    standard = {
        name: spelling.setdefault(standard_name(name).casefold(), standard_name(name))
        for name in dict.fromkeys(game.condition for game in games)
    }
    kinds = defaultdict(list)
    for number, game in enumerate(games):
        kinds[standard[game.condition], game.players].append(number)
    if len(kinds) > MAX_CONDITIONS:
        raise InputError(
            f"The games have {len(kinds):,} conditions, past the limit of {MAX_CONDITIONS}. "
            "Choose another condition column, or none."
        )
    usual = {each.name: place for place, each in enumerate(thesis_conditions())}
    return {kind: kinds[kind] for kind in sorted(kinds, key=lambda k: usual.get(k[0], len(usual)))}


def assign_conditions(
    title_of_set: str,
    games: Sequence[Game],
    stated: Stated,
    costs: Costs,
    benefit: float | str | None,
    notes: list[str],
) -> Dataset:
    """What the user gives comes first, then what the file states, then the experiment's payoffs."""
    kinds = _by_kind(games)
    sizes = Counter(name for name, _ in kinds)
    given: dict[Kind, Sequence[float | str]] = {}
    for name, values in costs.items() if isinstance(costs, Mapping) else costs:
        if (kind := (name and standard_name(name).casefold(), len(values))) in given:
            whose = quoted(name) if name else f"groups of {len(values)}"
            raise InputError(
                f"Costs are given twice for {whose}. "
                "Keep one list, or put each condition's name before its own, as in cheap=10,50,50."
            )
        given[kind] = values
    placed, conditions, unused = list(games), [], set(given)
    assumed = []
    for (name, size), numbers in kinds.items():
        own = [games[number] for number in numbers]
        title = f"{name} ({size} players)" if sizes[name] > 1 else name
        usual, source = _usual_payoffs(name, own)
        if (name, size) in stated:
            usual, source = stated[name, size], "from the file"
        condition = replace(usual, name=title)
        asked = [kind for each in (title, name, "") if (kind := (each.casefold(), size)) in given]
        if asked:
            condition, source = replace(condition, costs=checked_costs(given[asked[0]])), GIVEN
            unused -= set(asked)
        if benefit is not None:
            condition = replace(condition, benefit=float(BENEFIT.check(benefit)))
        conditions.append(condition)
        assumed += [title] * (source == ASSUMED)
        notes += _account(condition, source, own)
        for number, game in zip(numbers, own, strict=True):
            strong = _strong_seat(game, condition, source)
            placed[number] = replace(game, condition=title, strong=strong)
    if unused:
        name, size = min(unused)
        raise InputError(
            f"The {counted(size, 'cost')}{f' for {quoted(name)}' if name else ''} cannot be used. "
            f"Give one cost a player for {listed([each.name for each in conditions])}, with groups "
            f"of {' and '.join(map(str, sorted({size for _, size in kinds})))}."
        )
    return Dataset(title_of_set, tuple(placed), tuple(conditions), tuple(assumed))
