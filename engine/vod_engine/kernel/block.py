"""The memory of a block of games that are played in step with one another."""

import ctypes
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from vod_engine.base.arrays import Array
from vod_engine.kernel.steps import compiled_step
from vod_engine.kernel.vectors import WIDTH
from vod_engine.rules import layout
from vod_engine.rules.source import LearnerError
from vod_engine.studies.setting import Setting


def aligned_zeros(*shape: int) -> npt.NDArray[np.int32]:
    """Rows of WIDTH lanes that start on a cache line, which makes a vector one load, not two."""
    size = int(np.prod(shape)) * WIDTH
    spare = np.zeros(size + 16, np.int32)
    skip = -spare.ctypes.data % 64 // 4
    return spare[skip : skip + size].reshape(*shape, WIDTH)


class SeatPlan:
    """The sizes and places of one setting's fields in a group of a given size."""

    def __init__(
        self, setting: Setting, players: int, decisions: int | None = None, *, compiled: bool = True
    ) -> None:
        """`decisions` is the size of a job that is not recorded."""
        self.learner = learner = setting.learner
        learner.check_playable()
        self.values = setting.rule_values()
        self.fields = layout.fields_of(learner.memory)
        options, table_rows = len(setting.options(players)), setting.rows(players)
        ints = self.values | {"players": players, "options": options, "rows": table_rows}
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
        if compiled:
            self.header[layout.STEP] = compiled_step(learner, *self._tailoring(decisions)).address

    def _tailoring(self, decisions: int | None) -> tuple[layout.Fixed, int]:
        if decisions is None:
            return (), 0
        slots = {field.place for field in self.fields if field.kind in ("int", *layout.TABLES)}
        slots |= {field.length_slot for field in self.fields if field.shape}
        slots = (slots | {layout.TRACE}) - {layout.SEAT, layout.ROUND}
        return tuple((slot, int(self.header[slot])) for slot in sorted(slots)), decisions

    def payoff_rows(self, seat: int, benefit: Array, costs: Array) -> dict[int, Array]:
        named = {"benefit": benefit, "cost": costs[:, seat], "lowest_cost": costs.min(axis=1)}
        rows = {layout.PLACES[name]: column for name, column in named.items()}
        return rows | dict(enumerate(costs.T, self.costs_row))

    def inputs(self, seat: int, benefit: Array, costs: Array, varied: Mapping[str, Array]) -> Array:
        """The bits of the rows that a game starts with, for each cell."""
        inputs = np.zeros((len(costs), self.costs_row + costs.shape[1]), np.float32)
        for field in self.fields:
            if field.kind == "real" and field.name in self.values:
                inputs[:, field.place] = varied.get(field.name, self.values[field.name])
        for row, column in self.payoff_rows(seat, benefit, costs).items():
            inputs[:, row] = column
        return inputs.view(np.int32)


class Work(NamedTuple):
    """What all the tasks of one call share. A cell is a setting in a condition."""

    inputs: Array
    """By seat and cell, the bits of the rows that a game starts with."""
    seed: int
    ids: Array
    """The id of each cell's first game."""
    strong: Array
    """Each cell's strong seat, or -1."""
    games: int
    """In each cell."""
    lengths: Array
    """The rounds that are scored, by condition and game."""
    rounds: int
    """The rounds that are played, which is the longest of `lengths`."""
    counts: Array
    """Filled with the rounds by kind of mark and game."""
    kept: Array
    """Filled with words of actions by game and seat, unless it is empty."""


class Room(NamedTuple):
    """One task's own memory, which it plays block after block in. See `rules.layout`."""

    headers: Array
    played: Array
    keys: Array
    cells: Array
    scratch: Array
    nothing_forced: Array
    stop: Array
    """Another thread sets its one value to end the task early."""


class Block:
    """Owns the arrays whose addresses the headers hold."""

    def __init__(
        self, plans: Sequence[SeatPlan], chunks: int, rounds: int, stop: Array | None = None
    ) -> None:
        """Another thread may set the one value of `stop`, to end the games early."""
        self.chunks = chunks
        self.stop = np.zeros(1, np.int64) if stop is None else stop
        self.fault = np.zeros(3, np.int64)
        # Scoring reads a few rounds before the first and after the last, hence the spare words.
        self.played = aligned_zeros(len(plans), chunks, rounds // 32 + 3)
        self.volunteers = aligned_zeros(chunks)
        self.keys = np.zeros(chunks * WIDTH, np.uint64)
        self.cells = np.zeros(chunks * WIDTH, np.int64)
        self.headers = np.zeros((len(plans), layout.HEADER_SIZE), np.int64)
        self.memory: dict[int, Array] = {}
        for seat, plan in enumerate(plans):
            self.seat(seat, plan)

    def room(self, kinds: int) -> Room:
        """With the scratch rows for counting so many kinds of mark."""
        scratch = aligned_zeros(4, max(2 * self.chunks, kinds))
        nothing_forced = np.zeros((0, 0), np.int8)
        shared = self.headers, self.played, self.keys, self.cells
        return Room(*shared, scratch, nothing_forced, self.stop)

    def check(self) -> None:
        """Raise the mistake that a rule has made, if there was one."""
        if self.fault[0]:
            sentence = ctypes.string_at(int(self.fault[0])).decode()
            raise LearnerError(sentence.format(*self.fault[1:].view(np.float64)))

    def seat(self, seat: int, plan: SeatPlan, joined: int = 0) -> None:
        self.memory[seat] = aligned_zeros(self.chunks, plan.rows)
        header = self.headers[seat]
        header[:] = plan.header
        header[layout.SEAT], header[layout.CHUNKS] = seat, self.chunks
        header[[layout.ROUND, layout.PLACES["joined"], layout.COSTS_SINCE]] = joined
        header[layout.MEMORY] = self.memory[seat].ctypes.data
        header[layout.VOLUNTEERS] = self.volunteers.ctypes.data
        header[layout.PLAYED] = self.played[seat].ctypes.data
        header[[layout.FAULT, layout.STOP]] = self.fault.ctypes.data, self.stop.ctypes.data
        header[layout.WORDS] = self.played.shape[2]


def unpack_rounds(words: Array, rounds: int) -> Array:
    """Actions by round and seat, from words of one bit a round by seat."""
    as_bytes = np.ascontiguousarray(words).view(np.uint8)
    bits = np.unpackbits(as_bytes, axis=-1, count=rounds, bitorder="little")
    return np.swapaxes(bits.view(np.int8), -1, -2)
