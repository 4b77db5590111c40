"""One search from start to end, for any match. Fits, recovery and the leaderboard all use it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from vod_engine.base.errors import InputError
from vod_engine.games.dataset import Dataset
from vod_engine.prediction import TREMBLE
from vod_engine.search.ascent import Ascent
from vod_engine.search.folds import played_games
from vod_engine.search.goal import Bench
from vod_engine.search.intervals import Interval
from vod_engine.search.judge import Judge
from vod_engine.search.options import FitOptions
from vod_engine.search.race import Race
from vod_engine.search.space import Space
from vod_engine.search.survey import Survey
from vod_engine.simulation.runs import MAX_GAMES_IN_ALL
from vod_engine.simulation.scores import human_values
from vod_engine.simulation.threads import game_threads, in_order
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study

# Rounds × players × conditions. The 2016 experiment has 504.
MAX_DECISIONS = 100_000
MAX_CHOICES = 500_000
# The intervals' part in the progress of a search.
SURVEY_SHARE = 0.2


@dataclass(frozen=True)
class Update:
    """The search so far, after one of its steps."""

    generation: int
    """The steps taken, from 1."""
    generations: int
    """The steps in all."""
    setting: Setting
    """The leader."""
    distance: float
    """The leader's gap to the humans or, with choices, its loss. It is no score to report."""


@dataclass(frozen=True)
class Found:
    settings: tuple[Setting, ...]
    """The best for all the games, and then for each set of training games."""
    trembles: tuple[float, ...]
    """With each setting, if choices were matched."""
    intervals: tuple[Interval, ...]
    noise: float


def check_fit(study: Study) -> Setting:
    if study.setting is None:
        raise InputError("A fit needs the same setting in every seat. Make the seats alike.")
    if np.isnan(human_values(study)).all():
        raise InputError(
            f"'{study.target.name}' has no games of {study.players} players in these conditions, "
            "so there is nothing to fit. Use its conditions, or import games that match."
        )
    decisions = max(map(max, study.lengths)) * study.players * len(study.conditions)
    if decisions > MAX_DECISIONS:
        raise InputError(
            f"Rounds × players × conditions is {decisions:,}, past a fit's limit of "
            f"{MAX_DECISIONS:,}. Lower rounds, or fit fewer conditions."
        )
    if study.games * len(study.conditions) > MAX_GAMES_IN_ALL:
        raise InputError(f"A score takes at most {MAX_GAMES_IN_ALL:,} games in all. Lower games.")
    return study.setting


def check_choices(study: Study) -> None:
    if (data := played_games(study)) is None:
        raise InputError(
            "Matching choices needs raw games, and only summaries of the 2016 experiment are "
            "built in. Give games as the target, or match means."
        )
    if (choices := sum(game.actions.size for game in data.games)) > MAX_CHOICES:
        raise InputError(
            f"{data.name} has {choices:,} choices, past the limit of {MAX_CHOICES:,} for a fit to "
            "choices. Keep fewer games, or match means."
        )


def space_of(study: Study) -> Space:
    start = check_fit(study)
    own = [each.name for each in start.learner.parameters]
    hold = [name for name in FitOptions.of(study).hold if name != TREMBLE.name or name in own]
    return Space(start, hold, study.players)


def search(
    study: Study,
    trainings: Sequence[Dataset] = (),
    *,
    intervals: bool = True,
    workers: int | None,
    report: Callable[[float], None],
    on_update: Callable[[Update], None] | None = None,
) -> Found:
    """`report` is called often with the share that is done, and stops the search by raising."""
    options, space = FitOptions.of(study), space_of(study)
    if options.by_choices:
        check_choices(study)
    dice = np.random.default_rng([study.seed, study.stream, 1])
    bench = Bench(study, options.match == "spread", seed=int(dice.integers(2**62)))
    judge = Judge(bench, options, played_games(study))
    aims, shapes = [judge.aim(each) for each in (None, *trainings)], space.shapes(dice)
    share, done, told = 1 - SURVEY_SHARE * intervals, 0.0, 0
    with game_threads(workers) as pool:

        def spread_out(task: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
            return in_order(pool.submit, task, items, len(items), lambda: report(done))

        (hidden,) = spread_out(judge.hides, shapes[:1])
        race: Race | Ascent
        if options.by_choices:
            race = Ascent(judge, space, shapes, aims, hidden)
        else:
            race = Race(bench, shapes, [aim.goal for aim in aims], options.effort)
        for work in race.run(spread_out):
            report(done := min(done + share * work / race.work, share))
            if on_update and race.generation > told:
                told, leader = race.generation, race.leaders()[0]
                setting = leader.shape.at(leader.point)
                on_update(Update(told, race.generations, setting, max(leader.distance, 0)))
        leaders, survey = race.leaders(), Survey(judge, aims[0], space, hidden)
        slopes = race.leaders()[0].slopes if isinstance(race, Ascent) else None
        for _ in survey.run(spread_out, leaders[0], race.entrants, slopes) if intervals else ():
            report(done := min(done + SURVEY_SHARE / survey.steps, 1))
    settings = tuple(each.shape.at(each.point) for each in leaders)
    trembles = tuple(judge.tremble_at(each.point) for each in leaders if options.by_choices)
    return Found(settings, trembles, survey.intervals, aims[0].goal.noise)
