"""How often an experiment would find a difference, against its number of groups."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.errors import InputError, unknown
from vod_engine.base.names import free_name
from vod_engine.base.progress import Progress
from vod_engine.design.blind_spots import unheeded, unused_forks
from vod_engine.design.experiments import EXPERIMENTS, GROUPS, SURE_GAMES, rejections
from vod_engine.design.question import Side, asked_spans, asking, find_sides, listed, within_games
from vod_engine.design.samples import take_sample
from vod_engine.games.catalogue import find_measure, is_pattern, measure_title
from vod_engine.games.dataset import Dataset
from vod_engine.games.spans import Span
from vod_engine.studies.presets import find_preset
from vod_engine.studies.study import Study

if TYPE_CHECKING:
    import pandas as pd

WANTED = 0.8
TICKS = (2, 5, 10, 20, 50, 100, 200, 500, 1000)
USUAL_MODELS = ("Roles", "Convention", "CX.1983")
DECISIONS_A_SIDE, FEWEST_GAMES = 40_000_000, 2_000


@dataclass(frozen=True, eq=False)
class Curve:
    """The power according to one model, or one set of pilot games."""

    title: str
    """The model's name, or the set's."""
    power: Array
    """The share of experiments that find a difference, for each of `Power.groups`."""
    means: tuple[float, float]
    """The measure in the two conditions."""
    pilot_games: tuple[int, int] | None = None
    """For a pilot, the games that were resampled in each."""

    @property
    def needed(self) -> int | None:
        """The groups a condition from which the power stays at 80% or more, if 1,000 are enough."""
        enough = np.minimum.accumulate(self.power[::-1])[::-1] >= WANTED
        return int(GROUPS[enough.argmax()]) if enough.any() else None

    def __str__(self) -> str:
        needed = (
            f"{self.needed} groups a condition" if self.needed else f"over {GROUPS[-1]:,} groups"
        )
        return f"{self.title}: {self.means[0]:.1f} against {self.means[1]:.1f}; {needed}"


@dataclass(frozen=True, eq=False)
class Power:
    """What `power` returns."""

    study: Study
    """With the question in its `design`."""
    sides: tuple[Side, Side]
    """The two conditions."""
    measure: str
    """A column of games.csv."""
    during: Span
    """The rounds that it is taken over."""
    curves: list[Curve]
    """The pilot's or the study's own first, and then the others'."""
    notes: list[str]
    """What a reader has to know."""

    @property
    def groups(self) -> Array:
        """The numbers of groups a condition that were tried."""
        return GROUPS

    @property
    def needed(self) -> int | None:
        """That of the first curve."""
        return self.curves[0].needed

    @property
    def question(self) -> str:
        """What is compared, in words."""
        a, b = self.sides
        return f"{measure_title(self.measure)} {self.during.phrase}: {a} against {b}"

    @property
    def columns(self) -> dict[str, Array]:
        """Those of power.csv. `error` is the first curve's standard error from simulating."""
        first, *others = self.curves
        named = {f"power_{each.title}": each.power for each in others}
        error = np.sqrt(first.power * (1 - first.power) / EXPERIMENTS).round(4)
        return {"groups": GROUPS, "power": first.power, "error": error} | named

    @property
    def table(self) -> "pd.DataFrame":
        """power.csv: a row for each number of groups, and a column for each curve."""
        import pandas as pd

        return pd.DataFrame(self.columns)


def rival_studies(study: Study) -> dict[str, Study]:
    """By title: the study, and then the same with each model that it is shown beside."""
    usual = () if study.pinned else USUAL_MODELS
    named = (find_preset(name).setting for name in listed(study.design.get("also", usual)))
    others = [study.with_setting(each) for each in dict.fromkeys((*study.pinned, *named))]
    studies = [study, *(each for each in others if each.seats != study.seats)]
    found: dict[str, Study] = {}
    for each in studies:
        found[free_name(each.title, found.__contains__)] = each
    return found


def _pilot_sides(data: Dataset, sides: tuple[Side, Side]) -> tuple[Side, Side] | None:
    own = {each.name: each for each, games in data.by_condition.items() if games}
    if any(side.condition.name not in own for side in sides):
        return None
    a, b = (Side(own[side.condition.name], data) for side in sides)
    return a, b


def _pilots(study: Study, sides: tuple[Side, Side]) -> dict[str, tuple[Side, Side]]:
    """Each set of games that has both conditions."""
    if sides[0].data and sides[1].data:
        return {" and ".join(dict.fromkeys((sides[0].data.name, sides[1].data.name))): sides}
    found = {data.name: _pilot_sides(data, sides) for data in study.all_sets}
    if (pilot := study.design.get("pilot")) and not found.get(pilot):
        if pilot not in found:
            raise unknown("set of games", pilot, found)
        raise InputError(
            f"{pilot} lacks games of '{sides[0]}' or '{sides[1]}'. Name two that it has."
        )
    return {name: own for name, own in found.items() if own}


def _pool_size(study: Study, is_own: bool) -> int:
    rounds = max(map(max, study.lengths))
    work = sum(rounds + seat.rows(study.players) // 8 for seat in study.seats)
    return int(
        np.clip(DECISIONS_A_SIDE // (work if is_own else 4 * work), FEWEST_GAMES, SURE_GAMES)
    )


def power(
    study: Study, between: object = None, measure: str | None = None, during: object = None, *,
    also: object = None, pilot: str | None = None, workers: int | None = None,
    progress: Progress | None = None,
) -> Power:  # fmt: skip
    """Simulates experiments that compare two conditions by Welch's t-test, two-sided at 5%.

    Args:
        study: Its learners play. What is left out here comes from its `design`.
        between: Two of its conditions, as in ("control", "shock").
        measure: A column of games.csv.
        during: Rounds such as "31-60"; the whole game by default.
        also: The presets to show beside it. By default its pins, or else a few usual ones.
        pilot: One of its sets, whose resampled games then give the first curve. Any set that has
            both conditions gives a curve.
        workers: As for `run`.
        progress: As for `run`.
    """
    study = asking(study, between=between, measure=measure, during=during, also=also, pilot=pilot)
    sides, spans = find_sides(study, study.design.get("between")), asked_spans(study)
    if "measure" not in study.design:
        raise InputError("No measure given. Name a column of games.csv, such as turns_3 or nobody.")
    if len(spans) > 1 or any(side.span for side in sides):
        raise InputError("Power compares two conditions over one range of rounds. Give one during.")
    if bool(sides[0].data) != bool(sides[1].data):
        raise InputError(
            "Power compares two conditions of a model, or two of people's. Pick alike."
        )
    name = find_measure(study.design["measure"], min(side.condition.players for side in sides))
    span = within_games(study, sides, spans[0] if spans else Span())
    if span.last - span.first + 1 < (window := max(study.players, 3)) and is_pattern(name):
        raise InputError(f"A pattern takes {window} rounds to show. Measure at least that many.")
    found = Power(study, sides, name, span, [], [] if sides[0].data else unused_forks(study))
    people = {title: (study, own) for title, own in _pilots(study, sides).items()}
    rivals = {} if sides[0].data else rival_studies(study)
    models = {t: (s.replace(games=_pool_size(s, s is study)), sides) for t, s in rivals.items()}
    sources = [*models.items(), *people.items()]
    for title, (own, pair) in sorted(sources, key=lambda s: s[0] != study.design.get("pilot")):
        a, b = (
            take_sample(
                own.replace(stream=own.stream ^ int(other)),
                side,
                found.during,
                [name],
                workers=workers,
                progress=progress,
            ).values[name]
            # A condition that is compared with itself still needs other groups.
            for side, other in zip(pair, (0, pair[0] == pair[1]), strict=True)
        )
        a, b = a[~np.isnan(a)], b[~np.isnan(b)]
        if min(len(a), len(b)) < 2:
            if found.curves:
                continue
            raise InputError(f"{title} has {name} for fewer than two games of a condition.")
        resampled = (len(a), len(b)) if pair[0].data else None
        title = free_name(title, [each.title for each in found.curves].__contains__)
        shares = rejections(a, b, study.seed, fresh=not resampled)
        found.curves.append(Curve(title, shares, (float(a.mean()), float(b.mean())), resampled))
        if resampled:
            found.notes.append(
                f"{title} has {len(a):,} and {len(b):,} games. Its curve takes their difference "
                "for the true one, which a small pilot can miss by far."
            )
        else:
            found.notes.extend(unheeded(own, [side.condition for side in pair]))
    return found
