"""One kind of "set of games", whether a model, a class or the 2016 experiment played it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from vod_engine.base.arrays import Array
from vod_engine.comparison.palette import EXPERIMENT_COLOUR
from vod_engine.games.condition import Condition, Terms
from vod_engine.games.dataset import Dataset
from vod_engine.games.dynamics import Dynamics
from vod_engine.games.experiment import experiment_dynamics, experiment_target
from vod_engine.games.protocols import Protocol
from vod_engine.games.target import Target
from vod_engine.simulation.runs import Results
from vod_engine.studies.study import Study


@dataclass(frozen=True, eq=False)
class Series:
    """One set's games in one condition. A set is a list of these, with one name and colour."""

    name: str
    colour: str
    source: Study | Dataset | None
    """What has the games: a model's study, people's set, or nothing for the 2016 experiment."""
    protocol: Protocol
    """How `values` were counted."""
    condition: Condition
    terms: Terms | None
    """What it shares a panel by. None if the payoffs do not say what was played."""
    values: Array
    """The LNI by pattern."""
    interval: Array
    dynamics: Dynamics | None = None
    """None until it has been worked out, which takes longer than the rest."""

    @property
    def legend(self) -> str:
        """The name, and how the games were averaged."""
        median = isinstance(self.source, Study) and self.protocol.takes_median
        return f"{self.name}, {'median' if median else 'mean'}"


def _of_people(
    target: Target, colour: str, source: Dataset | None, protocol: Protocol
) -> list[Series]:
    return [
        Series(target.name, colour, source, protocol, h.condition, h.terms, h.mean, h.interval)
        for h in target.conditions.values()
    ]


def with_dynamics(series: list[Series], dynamics: Mapping[str, Dynamics]) -> list[Series]:
    return [replace(each, dynamics=dynamics.get(each.condition.name)) for each in series]


def experiment_series(protocol: Protocol) -> list[Series]:
    # The thesis too counted only the strong player's solitary rounds in the human games.
    series = _of_people(experiment_target(protocol), EXPERIMENT_COLOUR, None, Protocol.EXPERIMENT)
    return with_dynamics(series, experiment_dynamics())


def dataset_series(data: Dataset, protocol: Protocol, colour: str) -> list[Series]:
    return with_dynamics(_of_people(data.target(protocol), colour, data, protocol), data.dynamics)


def run_series(results: Results, title: str, colour: str) -> list[Series]:
    study, series = results.study, []
    for number, condition in enumerate(study.conditions):
        figures = results.values[number], results.value_interval[:, number]
        series.append(
            Series(title, colour, study, study.protocol, condition, condition.terms, *figures)
        )
    return series
