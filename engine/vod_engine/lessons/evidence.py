"""Measures a step in the games on show and in many others, since one seed proves nothing."""

from dataclasses import replace

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.comparison.palette import STRONG
from vod_engine.lessons.charts import FIFTHS, Bars, Evidence, floats, spread_bars, spread_outline
from vod_engine.lessons.lesson import OF_PEOPLE, Side, Step
from vod_engine.lessons.measures import Measure
from vod_engine.lessons.people import COLOUR, PEOPLE, people_evidence, people_mean
from vod_engine.simulation.luck import THESIS_GAMES, reported_fit
from vod_engine.simulation.recorder import play
from vod_engine.simulation.runs import run, sample_games
from vod_engine.studies.presets import plain_name
from vod_engine.studies.study import Study

GAMES, STUDIES = 500, 10
SETTLED_ROUNDS = 12
"""A group has settled if its pattern filled this many rounds just before those measured."""
LETTERS = "AB"
Found = tuple[list[Bars], str]


def outline_evidence(step: Step) -> Evidence:
    """What will be measured. It takes no time."""
    measure = step.measure
    if step.chart in OF_PEOPLE:
        return replace(people_evidence(step), bars=(), sentence="")
    if step.chart == "spread":
        return spread_outline(measure)
    if step.chart == "retest":
        return Evidence("Gap from real people, in percentage points", [""], unit="")
    two_kinds = step.sides[1:] and not step.other_game
    axis, groups = "", [f"Game {letter}" for letter in LETTERS] if two_kinds else [""]
    if step.chart == "sizes":
        groups = [f"{size} players" for size in step.sizes]
    elif step.chart == "studies":
        groups = [str(number + 1) for number in range(STUDIES)]
        axis = f"{STUDIES} studies, each the average of {step.sample:,} groups"
    return Evidence(measure.title, groups, unit=measure.unit, axis=axis)


def gather_evidence(step: Step, progress: Progress | None = None) -> Evidence:
    if step.chart in OF_PEOPLE:
        return people_evidence(step)
    charts = {"average": _average, "spread": _spread, "studies": _studies, "sizes": _sizes}
    bars, sentence = (charts | {"retest": _retest})[step.chart](step, progress)
    return replace(outline_evidence(step), bars=bars, sentence=sentence)


def _forked(side: Side) -> Study:
    """The study with the fork's changes made in every game."""
    study, fork = side
    changed = fork.applied_to(study.payoffs) if fork else study.payoffs
    conditions = [changed if each == study.payoffs else each for each in study.conditions]
    return study.replace(conditions=conditions, forks=(), rounds=study.length)


def _values(step: Step, side: Side, progress: Progress | None, count: int = GAMES) -> Array:
    """The measure in each of many games. Very long games are fewer."""
    study, last = _forked(side).replace(games=count, people=()), step.from_round - 1
    games = [g for g in sample_games(study, count, progress) if g.condition == study.condition]
    values = step.measure.of_games(games, study.payoffs)
    if not step.settled or last < SETTLED_ROUNDS:
        return values
    before = [game.during(last - SETTLED_ROUNDS + 1, last) for game in games]
    return np.asarray(
        values[Measure(step.index, step.player).of_games(before, study.payoffs) == 100]
    )


def _average(step: Step, progress: Progress | None) -> Found:
    measure, sides = step.measure, step.sides
    shown = [measure.of_games([play(*side).game], _forked(side).payoffs)[0] for side in sides]
    by_people = bool(sides[0][0].people)
    bars = [Bars("Your game" if by_people else "The game on screen", floats(shown), "faint")]
    if step.other_game:  # two games of one kind, which share their average
        pairs = zip(LETTERS, shown, strict=True)
        bars, sides = [Bars(f"Game {a}", (float(v),), "faint") for a, v in pairs], sides[:1]
    many = [] if by_people else [_values(step, side, progress) for side in sides]
    if any(len(set(values)) > 1 for values in many) or (many and step.at_least is not None):
        means, count = [float(values.mean()) for values in many], len(many[0])
        which = f"the {count:,} groups" if step.settled else f"{count:,} games"
        settled = " that had the pattern" * step.settled
        bars.append(Bars(f"Average of {which}{settled}", floats(means)))
        opening = f"In groups{settled}" if step.settled else "On average"
        sentence = _sentence(measure, opening, means, "games like")
        if step.at_least is not None:
            sentence = _reaching(measure, step.at_least, many)
    else:
        sentence = _sentence(measure, "Here", shown, "game")
    if step.people:
        mean = people_mean(step.index, step.people)
        bars.append(Bars(PEOPLE, (mean,) * len(sides), COLOUR))
        sentence = sentence.replace("On average", "In computer groups on average", 1)
        sentence += f" Among real people, it is {measure.amount(mean)}."
    return bars, sentence


def _retest(step: Step, progress: Progress | None) -> Found:
    assert step.study
    if (reported := reported_fit(step.study)) is None:
        raise InputError('chart = "retest" needs one of the thesis\'s presets, played as it is.')
    again = run(step.study, progress=progress).rmse
    bars = [
        Bars(f"First test, {THESIS_GAMES} games", (reported,), "faint"),
        Bars(f"Tested again, {step.study.games:,} games", (again,)),
    ]
    return bars, f"Its gap from people goes from {reported:.0f} to {again:.0f} percentage points."


def _sentence(measure: Measure, opening: str, values: list[float], where: str) -> str:
    both = f" in {where} A, and {measure.amount(values[-1])} in {where} B" * (len(values) > 1)
    since = f", from round {measure.from_round:,}" * (measure.from_round > 1)
    return f"{opening}{since}, {measure.clause(values[0])}{both}."


def _reaching(measure: Measure, least: float, many: list[Array]) -> str:
    counts = [f"{(values >= least).sum():,} of {len(values):,} games" for values in many]
    games = f"{counts[0]} like A and {counts[1]} like B" if counts[1:] else counts[0]
    return f"In {games}, {measure.clause(least)} or more."


def _spread(step: Step, progress: Progress | None) -> Found:
    counts = np.histogram(_values(step, step.sides[0], progress), len(FIFTHS), (0, 100))[0]
    return spread_bars(step.measure, "", counts, "accent")


def _studies(step: Step, progress: Progress | None) -> Found:
    values = _values(replace(step, settled=False), step.sides[0], progress, STUDIES * step.sample)
    means = [part.mean() if len(part) else np.nan for part in np.array_split(values, STUDIES)]
    low, high = map(step.measure.amount, (np.nanmin(means), np.nanmax(means)))
    sentence = (
        f"With {len(values) // STUDIES:,} groups each, the studies land between {low} and {high}."
    )
    return [Bars("", floats(means))], sentence


def _sizes(step: Step, progress: Progress | None) -> Found:
    """Its setting, and its first pinned one, in groups of each size."""
    assert step.study
    own, measure = step.study, step.measure
    studies: list[Study] = [own, *(own.with_setting(each) for each in own.pinned[:1])]
    names = [*step.labels, *[plain_name(each.seats[0]) for each in studies][len(step.labels) :]]
    bars, step = [], replace(step, settled=False)
    for study, name, colour in zip(
        studies, names, (STRONG, "accent")[-len(studies) :], strict=False
    ):
        sides = ((study.with_players(size), None) for size in step.sizes)
        means = [_values(step, side, progress).mean() for side in sides]
        bars.append(Bars(f"{name}, on average", floats(means), colour))
    first, *_, last = bars[0].values * 2
    sentence = (
        f"Among {step.sizes[0]} {names[0].lower()}, {measure.clause(first)}. "
        f"Among {step.sizes[-1]}, it is {measure.amount(last)}."
    )
    return bars, sentence
