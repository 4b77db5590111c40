"""Puts sets of games side by side, in a panel for each condition that any of them played."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count, zip_longest

from vod_engine.base.errors import InputError
from vod_engine.comparison.palette import set_colour
from vod_engine.comparison.series import (
    Series,
    dataset_series,
    experiment_series,
    run_series,
    with_dynamics,
)
from vod_engine.games.condition import Condition
from vod_engine.games.dataset import Dataset
from vod_engine.games.dynamics import Dynamics
from vod_engine.games.measures import compared_names
from vod_engine.games.protocols import Protocol
from vod_engine.simulation.runs import Results
from vod_engine.studies.presets import describe
from vod_engine.studies.study import Study


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    lead: Series
    """The series that the panel was made for, and that the others were matched with."""
    series: list[Series]
    """The 2016 experiment first, then other people, then models."""

    @property
    def patterns(self) -> tuple[str, ...]:
        return compared_names(self.lead.condition.players)

    @property
    def main_pattern(self) -> str:
        """The commonest pattern of the first series: the people's, if there are any."""
        players = self.lead.condition.players
        return self.patterns[int(self.series[0].values[:players].argmax())]

    @property
    def costs(self) -> tuple[float, ...]:
        """Empty if nobody stated them and no model played for them."""
        known = self.lead.terms or isinstance(self.lead.source, Study)
        return self.lead.condition.costs if known else ()


def legend_entries(panels: Sequence[Panel], *, averages: bool = True) -> list[tuple[str, str]]:
    """Each set's name and colour. With `averages`, the name says how it was averaged."""
    series = sorted((each for panel in panels for each in panel.series), key=_rank)
    return list(
        dict.fromkeys((each.legend if averages else each.name, each.colour) for each in series)
    )


def _rank(series: Series) -> int:
    return (series.source is not None) + isinstance(series.source, Study)


def _is_namesake(one: Condition, other: Condition) -> bool:
    return (one.name, one.players) == (other.name, other.players)


def _is_tied(lead: Series, series: Series) -> bool:
    """Whether a run must stand beside `series`: another run's, or its target's, by name."""
    own = isinstance(lead.source, Study) and series.source is lead.source.data
    both_runs = isinstance(lead.source, Study) and series.condition == lead.condition
    tied = own or (both_runs and isinstance(series.source, Study))
    return tied and _is_namesake(lead.condition, series.condition)


def _partner(lead: Series, offered: Sequence[Series]) -> Series | None:
    """The one of a set's series that belongs beside `lead`."""
    tied = [each for each in offered if _is_tied(lead, each)]
    alike = [each for each in offered if lead.terms and each.terms == lead.terms]
    alike.sort(key=lambda each: not _is_namesake(lead.condition, each.condition))
    return next(iter(tied + alike), None)


def arrange(sets: Sequence[list[Series]], protocol: Protocol) -> list[Panel]:
    """Every series is in a panel. The 2016 experiment joins those whose game it played."""
    panels: list[Panel] = []
    for own in [*sets, experiment_series(protocol)]:
        left = list(own)
        for panel in panels:
            if partner := _partner(panel.lead, own):
                panel.series.append(partner)
                left = [each for each in left if each is not partner]
        for series in (each for each in left if each.source):
            title = series.condition.name
            if title in [panel.title for panel in panels]:
                title = f"{title} ({series.name})"
            panels.append(Panel(title, series, [series]))
    for panel in panels:
        panel.series.sort(key=_rank)
    return panels


def compared_studies(study: Study) -> list[Study]:
    """The runs that a study compares, without what does not change them: its own, then its pins."""
    unused = {"people": (), "forks": (), "pinned": (), "sets": (), "colours": ()}
    bare = study.replace(condition="", game=1, sweep={}, fit={}, design={}, **unused)
    try:
        return [bare, *map(bare.with_setting, study.pinned)]
    except InputError as error:
        raise InputError(f"A pinned setting does not fit this game. {error}") from error


def compared_titles(study: Study) -> list[str]:
    pins = (f"Pin {number}: {describe(each)}" for number, each in enumerate(study.pinned, 1))
    return [study.title, *pins]


def study_panels(
    study: Study,
    runs: Sequence[Results],
    titles: Sequence[str],
    dynamics: Sequence[Mapping[str, Dynamics]] = (),
) -> list[Panel]:
    """These runs beside the study's sets of games, each in the colour that the study keeps."""
    held, sets = study.colour_of, []
    free = (place for place in count(1) if place not in held.values())
    for number, (results, title) in enumerate(zip(runs, titles, strict=True)):
        place = number and (held.get(results.study.seats[0]) or next(free))
        sets.append(run_series(results, title, set_colour(place)))
    sets = [with_dynamics(own, found or {}) for own, found in zip_longest(sets, dynamics)]
    for data in study.all_sets:
        sets.append(dataset_series(data, study.protocol, set_colour(held[data.name])))
    return arrange(sets, study.protocol)


def dataset_panels(data: Dataset, place: int) -> list[Panel]:
    """One set beside the 2016 experiment, counted as that was."""
    protocol = Protocol.EXPERIMENT
    return arrange([dataset_series(data, protocol, set_colour(place))], protocol)
