"""Rows are grouped by giving each a number. This is several times quicker than pandas' groupby."""

import numpy as np

from vod_engine.base.arrays import Array


def combine(*codes: Array) -> Array:
    """A number from 0 for each combination of codes, in order of first appearance."""
    import pandas as pd

    combined = np.asarray(codes[0], np.int64)
    for each in codes[1:]:
        size = int(each.max(initial=0)) + 1
        if int(combined.max(initial=0)) * size > 2**62:
            combined = pd.factorize(combined)[0]
        combined = combined * size + each
    return pd.factorize(combined)[0]


def count(combined: Array) -> int:
    return int(combined.max(initial=-1)) + 1


def firsts(combined: Array) -> Array:
    """The first row with each of `combine`'s numbers."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(combined), prepend=-1))


def places(combined: Array) -> Array:
    """For each row, how many earlier ones have the same number."""
    import pandas as pd

    return pd.Series(combined).groupby(combined).cumcount().to_numpy()


def totals(values: Array, within: Array) -> Array:
    """For each row, the sum over the rows with the same number."""
    return np.bincount(within, values)[within]


def is_constant(codes: Array, within: Array) -> bool:
    return bool((codes == codes[firsts(within)][within]).all())
