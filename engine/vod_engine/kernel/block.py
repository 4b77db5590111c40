"""The memory of a block of games that are played in step with one another."""

import ctypes
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from vod_engine.base.arrays import Array
from vod_engine.games.changes import Arrival
from vod_engine.games.condition import SEVERAL
from vod_engine.kernel.steps import compiled_step
from vod_engine.kernel.vectors import WIDTH
from vod_engine.rules import layout
from vod_engine.rules.patterns import TURNS
from vod_engine.rules.source import LearnerError
from vod_engine.studies.setting import Setting


def aligned_zeros(*shape: int) -> npt.NDArray[np.int32]:
    """Rows of WIDTH lanes that start on a cache line, which makes a vector one load, not two."""
    size = math.prod(shape) * WIDTH
    spare = np.zeros(size + 16, np.int32)
    skip = -spare.ctypes.data % 64 // 4
    return spare[skip : skip + size].reshape(*shape, WIDTH)


class SeatPlan:
    """The sizes and places of one setting's fields in a group of a given size."""

    def __init__(
        self, setting: Setting, players: int, decisions: int | None = None, *,
        several: str = "all-pay", compiled: bool = True,
    ) -> None:  # fmt: skip
        """`decisions` is the size of a job that is not recorded."""
        self.learner = learner = setting.learner
        learner.check_playable()
        self.values = setting.rule_values()
        self.fields = layout.fields_of(learner.memory)
        options, table_rows = len(setting.options(players)), setting.rows(players)
        ints = self.values | {"players": players, "options": options, "rows": table_rows}
        ints["several"] = SEVERAL.choices.index(several)
        self.header = np.zeros(layout.HEADER_SIZE, np.int64)
        self.notes: dict[str, int | slice] = {}
        self.costs_row = self.rows = sum(field.kind in ("real", "whole") for field in self.fields)
        self.trace_size = 0
        for field in self.fields:
            if field.kind == "int":
                self.header[field.place] = ints.get(field.name, 0)
            elif field.kind in layout.TABLES:
                self.rows += layout.TABLES[field.kind]
                self.header[field.place] = self.rows
                if field.shape:
                    self.header[field.length_slot] = setting.table_rows(field, players)
                self.rows += int(self.header[field.length_slot]) * (field.columns or 1)
            elif field.kind in ("note", "notes"):
                self.header[field.place] = first = self.trace_size
                self.trace_size += 1 if field.kind == "note" else options
                one = field.kind == "note"
                self.notes[field.name] = first if one else slice(first, self.trace_size)
        self.header[layout.ROWS] = self.rows
        rows = {field.name: field.place for field in self.fields}
        names = [each.name for each in learner.parameters]
        self.drawn = [(name, ends) for name, ends in setting.drawn if name in names]
        self.draws = np.array([(rows[n], names.index(n), a, b - a) for n, (a, b) in self.drawn])
        self.header[[layout.DRAWS, layout.DRAW_COUNT]] = self.draws.ctypes.data, len(self.draws)
        if compiled:
            self.header[layout.STEP] = compiled_step(learner, *self._tailoring(decisions)).address

    def _tailoring(self, decisions: int | None) -> tuple[layout.Fixed, int]:
        if decisions is None:
            return (), 0
        slots = {field.place for field in self.fields if field.kind in ("int", *layout.TABLES)}
        slots |= {field.length_slot for field in self.fields if field.shape}
        changing = {layout.SEAT, layout.ROUND, layout.COSTS_SINCE, layout.PLACES["joined"]}
        slots = (slots | {layout.TRACE}) - changing
        return tuple((slot, int(self.header[slot])) for slot in sorted(slots)), decisions

    def inputs(
        self, seat: int, benefit: Array, costs: Array, varied: Mapping[str, Array],
        focal: Array | int = 0,
    ) -> Array:  # fmt: skip
        """The bits of the rows that a game starts with, for each cell. `focal` counts from 1."""
        inputs = np.zeros((len(costs), self.costs_row + costs.shape[1]), np.float32)
        named = {"benefit": benefit, "cost": costs[:, seat], "lowest_cost": costs.min(axis=1)}
        values = {**self.values, **varied, **named}
        for field in self.fields:
            if field.kind == "real" and field.name in values:
                inputs[:, field.place] = values[field.name]
        inputs[:, self.costs_row :] = costs
        bits = inputs.view(np.int32)
        bits[:, layout.PLACES["focal"]] = 1 << focal >> 1
        return bits


class Script(NamedTuple):
    """Who takes a seat when, and what changes. See `kernel.script`."""

    events: Array
    inputs: Array
    """By member of the cast and cell, the bits of the rows that a player starts with."""
    costs: Array
    """The bits of each seat's cost and the lowest: a row a cell, then one a change of costs."""
    forced: Array
    """By round and seat, the action that is imposed, or -1. It may have no seats."""


class Work(NamedTuple):
    """What all the tasks of one call share. A cell is a setting in a condition."""

    seed: int
    ids: Array
    """The id of each cell's first game."""
    strong: Array
    """Each cell's strong seat, or -1, or NO_SEAT if it moves."""
    moving: Array
    """If it moves: words like `played`'s, by seat, of the rounds in which that seat counts."""
    parts: Array
    """By condition, the parts that its games take in turn."""
    games: int
    """In each cell."""
    skipped: int
    """The rounds before those that are scored."""
    lengths: Array
    """The rounds that are scored, by condition and game."""
    rounds: int
    """The rounds that are played, which end with the longest of `lengths`."""
    counts: Array
    """Filled with the rounds by kind of mark and game."""


class Room(NamedTuple):
    """One task's own memory, which it plays block after block in. See `rules.layout`."""

    cast: Array
    headers: Array
    played: Array
    keys: Array
    cells: Array
    parts: Array
    costs: Array
    scratch: Array
    stop: Array
    """Another thread sets its one value to end the task early."""


class Block:
    """Owns the arrays whose addresses the headers hold."""

    def __init__(
        self, plans: Sequence[SeatPlan], chunks: int, rounds: int, stop: Array | None = None,
        newcomers: Sequence[Arrival] = (),
    ) -> None:  # fmt: skip
        """`plans` are the seats', and then those of the `newcomers`.

        Another thread may set the one value of `stop`, to end the games early.
        """
        players = len(plans) - len(newcomers)
        self.chunks, self.plans = chunks, plans
        self.stop = np.zeros(1, np.int64) if stop is None else stop
        self.fault = np.zeros(3, np.int64)
        # Scoring reads a few rounds before the first and after the last, hence the spare words.
        self.played = aligned_zeros(players, chunks, rounds // 32 + 3)
        self.volunteers = aligned_zeros(chunks)
        self.keys = np.zeros(chunks * WIDTH, np.uint64)
        self.cells = np.zeros(chunks * WIDTH, np.int32)
        self.parts = np.ones(chunks * WIDTH, np.int32)
        self.costs = aligned_zeros(chunks, players + 1)
        self.scratch = aligned_zeros(4, max(2 * chunks, TURNS + max(players, 3)))
        self.cast = np.array([plan.header for plan in plans])
        self.seats = [*range(players), *(each.player - 1 for each in newcomers)]
        self.memory = [
            aligned_zeros(
                chunks, max(p.rows for p, s in zip(plans, self.seats, strict=True) if s == seat)
            )
            for seat in range(players)
        ]
        joined = [0] * players + [each.round - 1 for each in newcomers]
        for header, seat, since in zip(self.cast, self.seats, joined, strict=True):
            header[layout.SEAT], header[layout.CHUNKS] = seat, chunks
            header[[layout.ROUND, layout.PLACES["joined"], layout.COSTS_SINCE]] = since
            header[layout.MEMORY] = self.memory[seat].ctypes.data
            header[layout.PLAYED] = self.played[seat].ctypes.data
        self.cast[:, layout.VOLUNTEERS] = self.volunteers.ctypes.data
        self.cast[:, [layout.FAULT, layout.STOP]] = self.fault.ctypes.data, self.stop.ctypes.data
        self.cast[:, layout.WORDS] = self.played.shape[2]
        self.headers = self.cast[:players].copy()

    def room(self) -> Room:
        return Room(*(getattr(self, name) for name in Room._fields))

    def check(self) -> None:
        """Raise the mistake that a rule has made, if there was one."""
        if self.fault[0]:
            sentence = ctypes.string_at(int(self.fault[0])).decode()
            raise LearnerError(sentence.format(*self.fault[1:].view(np.float64)))


def unpack_rounds(words: Array, rounds: int) -> Array:
    """Actions by round and seat, from words of one bit a round by seat."""
    as_bytes = np.ascontiguousarray(words).view(np.uint8)
    bits = np.unpackbits(as_bytes, axis=-1, count=rounds, bitorder="little")
    return np.swapaxes(bits.view(np.int8), -1, -2)
