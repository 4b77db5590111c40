"""A grid keeps each parameter as its distinct values and a small number a row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.base.parameters import Value

EMPTY = -1


def value_text(value: Value) -> str:
    """The shortest text that reads back as this value."""
    return value if isinstance(value, str) else repr(value).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Column:
    levels: Array
    """The distinct numbers or choices, in rising order."""
    codes: Array
    """Each row's place in `levels`, or EMPTY where the parameter does not apply."""

    @classmethod
    def of(cls, values: Sequence[Value] | Array, picks: Array) -> "Column":
        """The column whose rows are `values[picks]`, or empty where a pick is EMPTY."""
        given = np.asarray(values)
        given = given if given.dtype.kind == "U" else given.astype(float) + 0.0  # drops -0.0
        used = np.zeros(len(given) + 1, bool)
        used[picks] = True
        levels, places = np.unique(given[used[:-1]], return_inverse=True)
        codes = np.full(len(used), EMPTY, np.min_scalar_type(-len(levels) - 2))
        codes[:-1][used[:-1]] = places
        # The width of a text array would otherwise depend on values that no row has.
        return cls(np.array(levels.tolist()) if given.dtype.kind == "U" else levels, codes[picks])

    @property
    def is_choice(self) -> bool:
        return self.levels.dtype.kind == "U"

    @property
    def varies(self) -> bool:
        return len(self.levels) > 1

    def value(self, row: int) -> Value | None:
        code = self.codes[row]
        return None if code == EMPTY else self.levels[code].item()

    def numbers(self, rows: Array | slice = slice(None)) -> Array:
        """NaN where empty. A choice counts as its place in `levels`."""
        codes = self.codes[rows]
        return np.where(codes == EMPTY, np.nan, codes if self.is_choice else self.levels[codes])

    def texts(self, rows: Array) -> list[str]:
        codes, places = np.unique(self.codes[rows], return_inverse=True)
        texts = [value_text(level) for level in self.levels[codes].tolist()]
        if codes[0] == EMPTY:
            texts[0] = ""
        return [texts[place] for place in places.tolist()]

    def filled(self, values: Sequence[Value | None], picks: Array) -> "Column":
        """With `values[picks]` in the empty rows."""
        known = [value for value in values if value is not None]
        places = len(self.levels) + np.cumsum([value is not None for value in values]) - 1
        places[[value is None for value in values]] = EMPTY
        levels = np.concatenate([part for part in (self.levels, known) if len(part)] or [[]])
        return Column.of(levels, np.where(self.codes == EMPTY, places[picks], self.codes))


def product_picks(sizes: Sequence[int]) -> list[Array]:
    """For each axis, its place in every combination. The last axis varies fastest."""
    return list(np.indices(sizes, np.int32).reshape(len(sizes), -1)) if sizes else []


def stacked(blocks: Sequence[dict[str, Sequence[Value] | Array]]) -> dict[str, Column]:
    """Every combination of each block's axes, one block after another."""
    picks = [
        dict(zip(block, product_picks([len(axis) for axis in block.values()]), strict=True))
        for block in blocks
    ]
    columns = {}
    for name in dict.fromkeys(name for block in blocks for name in block):
        parts, offset = [], 0
        for block, own in zip(blocks, picks, strict=True):
            size = len(next(iter(own.values()), [0]))
            parts.append(own[name] + offset if name in own else np.full(size, EMPTY, np.int32))
            offset += len(block.get(name, ()))
        values = np.concatenate([block[name] for block in blocks if name in block])
        columns[name] = Column.of(values, np.concatenate(parts))
    return columns


def values_at(columns: Mapping[str, Column], row: int) -> dict[str, Value]:
    values = {name: column.value(row) for name, column in columns.items()}
    return {name: value for name, value in values.items() if value is not None}
