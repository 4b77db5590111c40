"""Evidence from the summaries of the 2016 experiment."""

from dataclasses import replace

from vod_engine.base.errors import InputError
from vod_engine.games.condition import thesis_conditions
from vod_engine.games.experiment import experiment_dynamics, experiment_target
from vod_engine.games.payoffs import costs_text
from vod_engine.games.protocols import Protocol
from vod_engine.lessons.charts import Bars, Evidence, floats, spread_bars, spread_outline
from vod_engine.lessons.lesson import Step
from vod_engine.lessons.measures import Measure

PEOPLE, COLOUR = "Real people, 2016", "ink"
PATTERNS = Protocol.EXPERIMENT.columns(3)
"""The column of each pattern, with "other" last."""


def _column(index: str, *others: str) -> str:
    known = [*list(PATTERNS.values())[:-1], *others]
    if index not in known:
        raise InputError(f"The 2016 figures have no '{index}'. Use {', '.join(known)}.")
    return index


def people_mean(index: str, condition: str) -> float:
    if _column(index, "efficiency") == "efficiency":
        return experiment_target(Protocol.EXPERIMENT).conditions[condition].efficiency
    return experiment_dynamics()[condition].spread[index].mean


def people_evidence(step: Step) -> Evidence:
    measure, condition = Measure(step.index), step.people or "symmetric"
    spreads = experiment_dynamics()[condition].spread
    if step.chart == "people-spread":
        fifths = spreads[_column(step.index)].counts.reshape(5, -1).sum(1)
        bars, sentence = spread_bars(measure, PEOPLE, fifths, COLOUR)
        return replace(spread_outline(measure), bars=bars, sentence=sentence)
    if step.chart == "people-costs":
        conditions = thesis_conditions()
        means = [people_mean(step.index, each.name) for each in conditions]
        groups = [f"Costs {costs_text(each.costs)}" for each in conditions]
        sentence = f"At a cost of {conditions[-1].costs[0]:g}, {measure.clause(means[-1])}."
        return Evidence(measure.title, groups, [Bars(PEOPLE, floats(means), COLOUR)], sentence)
    means = [spreads[name].mean for name in PATTERNS.values()]
    commonest = max(list(PATTERNS.values())[:-1], key=lambda name: spreads[name].mean)
    sentence = f"Among real people, {Measure(commonest).clause(spreads[commonest].mean)}."
    bars = [Bars(PEOPLE, floats(means), COLOUR)]
    return Evidence("Rounds in each pattern", [Measure(n).name for n in PATTERNS], bars, sentence)
