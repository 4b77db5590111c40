"""A study's [design] table: which games to compare, on what, and over which rounds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from vod_engine.base.errors import InputError, unknown
from vod_engine.base.toml import check_keys
from vod_engine.games.catalogue import measure_names
from vod_engine.games.condition import Condition
from vod_engine.games.dataset import Dataset
from vod_engine.games.spans import END, Span, around_changes
from vod_engine.studies.study import Study

KEYS = ("between", "measure", "during", "also", "pilot", "sweep_measures")


@dataclass(frozen=True)
class Side:
    """One of the two things that are compared."""

    condition: Condition
    data: Dataset | None = None
    """People's games, or None for those of the study's learners."""
    span: Span | None = None
    """Its own rounds, if it is not measured over the same ones as the other side."""

    def __str__(self) -> str:
        name = f"{self.data.name}:{self.condition.name}" if self.data else self.condition.name
        return f"{name}@{self.span}" if self.span else name


def offered_sides(study: Study) -> list[Side]:
    sets = (
        Side(each, data)
        for data in study.all_sets
        for each, own in data.by_condition.items()
        if own
    )
    return [*map(Side, study.conditions), *sets]


def _find_side(study: Study, text: str) -> Side:
    known = {str(side): side for side in offered_sides(study)}
    folded = {name.strip().casefold(): side for name, side in known.items()}

    def named(name: str) -> Side | None:
        return known.get(name) or folded.get(name.strip().casefold())

    name, _, rounds = text.rpartition("@")
    if side := named(text):
        return side
    if side := named(name):
        return replace(side, span=Span.of(rounds))
    raise unknown("condition", (name or text).strip(), known)


def find_sides(study: Study, between: object) -> tuple[Side, Side]:
    """From two names, or from one text with a comma between them."""
    pairs: Sequence[Any] = [between]
    if isinstance(between, str):  # a name may have a comma of its own
        cuts = [place for place, letter in enumerate(between) if letter in ",;"]
        pairs = [(between[:cut], between[cut + 1 :]) for cut in cuts]
    names = ", ".join(each.name for each in study.conditions)
    problem = InputError(f"between must name two conditions, as in A,B. This study has {names}.")
    for pair in (each for each in pairs if isinstance(each, list | tuple) and len(each) == 2):
        try:
            first, second = (_find_side(study, str(name)) for name in pair)
        except InputError as error:
            problem = error if len(pairs) == 1 else problem
        else:
            return first, second
    raise problem


def asking(study: Study, **given: object) -> Study:
    """The study with those keys of its design that are not None."""
    design = check_keys(dict(study.design), "design", "", KEYS)
    return study.replace(design={**design, **{k: v for k, v in given.items() if v is not None}})


def listed(given: object) -> list[Any]:
    """One entry may stand without its list."""
    return list(given) if isinstance(given, list | tuple) else [] if given is None else [given]


def asked_spans(study: Study) -> list[Span]:
    during = study.design.get("during")
    pair = isinstance(during, list) and len(during) == 2 and all(isinstance(n, int) for n in during)
    return list(dict.fromkeys(map(Span.of, [during] if pair else listed(during))))


def check_span(study: Study, span: Span) -> None:
    """Refuse rounds that no game of some condition has, before any is played."""
    for condition, lengths in zip(study.conditions, study.lengths, strict=True):
        span.lengths(lengths, condition.name)


def usual_question(study: Study) -> Study:
    """The study with a likely question in place of whatever its design lacks, or has outlived."""
    design, sides = {k: v for k, v in study.design.items() if k in KEYS}, offered_sides(study)
    try:
        pair = find_sides(study, design.get("between"))
    except InputError:
        treated = next((s for s in sides if s.condition.treatment and not s.data), None)
        second = treated or sides[min(1, len(sides) - 1)]
        others = [each for each in sides if each != second] or sides
        pair = max(others, key=lambda s: s.condition.costs == second.condition.costs), second
    names = measure_names(min(side.condition.players for side in pair))
    if design.get("measure") not in names:
        design["measure"] = "turns_3" if study.players == 3 else "efficiency"
    if design.get("pilot") not in [each.name for each in study.all_sets]:
        design.pop("pilot", None)
    design.setdefault("during", str(around_changes(side.condition for side in pair)[-1]))
    return study.replace(design=design | {"between": list(map(str, pair))})


def within_games(study: Study, sides: Sequence[Side], span: Span) -> Span:
    """`span`, but ending no later than the longest game does."""
    longest = max(
        max(game.rounds for game in side.data.by_condition[side.condition])
        if side.data
        else max(study.lengths[study.conditions.index(side.condition)])
        for side in sides
    )
    return Span(span.first, longest) if span.first <= longest < span.last < END else span
