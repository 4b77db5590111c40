"""The type of a plain numpy array. `rules.lanes.Lanes` is for the vectors inside a learner."""

from typing import Any

import numpy.typing as npt

Array = npt.NDArray[Any]
