"""A cell is a setting in a condition. Those under one treatment share the kernel's vectors."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.condition import Condition
from vod_engine.games.payoffs import strong_seat
from vod_engine.games.protocols import Protocol
from vod_engine.studies.changes import Fork, newcomer_settings
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study


def game_id(stream: Array | int, condition: Array | int, game: int = 0) -> Array:
    """The number that, with the seed, keys a game's dice. Conditions and games count from 0."""
    return (np.asarray(stream, np.int64) << 32) + (np.asarray(condition, np.int64) << 24) + game


@dataclass(frozen=True, eq=False)
class Cells:
    """Cells whose settings differ only in real numbers."""

    seats: tuple[Setting, ...]
    benefit: Array
    costs: Array
    """A row a cell and a column a seat."""
    ids: Array
    """The `game_id` of each cell's first game."""
    varied: Sequence[Mapping[str, Array]] = field(default=())
    """For each seat, real parameters with a value a cell, in place of its setting's."""
    conditions: Sequence[Condition] = ()
    """Cell i has the treatment of `conditions[i % len(conditions)]`, but its own payoffs."""
    protocol: Protocol = Protocol.THESIS
    """Settles the games' parts."""

    @property
    def treated(self) -> Sequence[Condition]:
        return self.conditions or [Condition("plain", tuple(self.costs[0]))]

    @property
    def settings(self) -> list[Setting]:
        """Those of the seats and of any newcomers."""
        return [
            *self.seats,
            *newcomer_settings(c for each in self.conditions for c in each.changes),
        ]

    def of_condition(self, number: int, first_game: int = 0) -> "Cells":
        """The cells of that condition alone, starting from a later game."""
        places = np.arange(number, len(self.ids), len(self.treated))
        cells = self._take(places, [self.treated[number]])
        return replace(cells, ids=cells.ids + first_game)

    def _take(self, places: Array, conditions: Sequence[Condition]) -> "Cells":
        if len(places) == len(self.ids):
            return replace(self, conditions=conditions)
        varied = [{name: own[places] for name, own in seat.items()} for seat in self.varied]
        taken = self.benefit[places], self.costs[places], self.ids[places]
        return Cells(self.seats, *taken, varied, conditions, self.protocol)

    def alike(self) -> Iterator[tuple[Array, list[int], "Cells"]]:
        """Each set that can be played in step, after its places and those of its conditions."""
        conditions, by_script = self.treated, defaultdict[object, list[int]](list)
        for number, each in enumerate(conditions):
            by_script[number if each.costs_move else (each.changes, each.several)].append(number)
        places = np.arange(len(self.ids)).reshape(-1, len(conditions))
        for numbers in by_script.values():
            own, condition = places[:, numbers].ravel(), conditions[numbers[0]]
            if not condition.costs_move:
                yield own, numbers, self._take(own, [conditions[number] for number in numbers])
                continue
            # Where the strong player goes depends on where it starts.
            starts = strong_seat(self.costs[own])
            for same in (own[starts == start] for start in np.unique(starts)):
                first = replace(condition, costs=self.costs[same[0]])
                yield same, numbers, self._take(same, [first])


def study_cells(
    study: Study,
    streams: Sequence[int] | Array = (),
    varied: Mapping[str, Array] | None = None,
    fork: Fork | None = None,
) -> Cells:
    """The study's conditions once a stream. `varied` has a value a stream, for all seats."""
    streams = np.asarray(streams if len(streams) else [study.stream])
    count = len(study.playable().conditions)
    by_cell = {name: np.repeat(values, count) for name, values in (varied or {}).items()}
    return Cells(
        study.seats,
        benefit=np.tile([condition.benefit for condition in study.conditions], len(streams)),
        costs=np.tile([condition.costs for condition in study.conditions], (len(streams), 1)),
        ids=game_id(streams[:, None], np.arange(count)).ravel(),
        varied=[by_cell] * study.players,
        conditions=[fork.applied_to(each) if fork else each for each in study.conditions],
        protocol=study.protocol,
    )
