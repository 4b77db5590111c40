"""The stages of a search, and which shapes go on from one to the next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from vod_engine.search.space import Shape

# Both in RMSE. A head start is for each parameter that applies: with more, the climb is longer.
HEAD_START, CROWDING = 1.0, 8.0
# What one shape has found, others of its size can often reach too, so its own score counts little.
OWN_SHARE = 0.25


@dataclass(frozen=True)
class Heat:
    places: int
    steps: int
    size: int
    """A colony's points, or the games a condition for each of a runner's candidates."""
    alike: int = 1
    """The places that shapes of one size may take while another size is still in the running."""

    def scaled(self, effort: float) -> "Heat":
        """Effort goes evenly into more entrants, longer heats and larger samples."""
        return Heat(*(ceil(number * effort ** (1 / 3)) for number in vars(self).values()))


COLONY_HEATS = Heat(15, 4, 80, 3), Heat(6, 5, 160, 2), Heat(3, 7, 320, 1), Heat(2, 16, 400, 2)
# More games as the field narrows, since ever smaller differences have to be told apart.
RUNNER_HEATS = Heat(16, 5, 32), Heat(6, 8, 48), Heat(2, 16, 96), Heat(1, 3, 384)


def qualify(shapes: Sequence[Shape], distances: Sequence[float], heat: Heat) -> list[int]:
    """The places in `shapes` of those that go into this heat.

    Each size of plan or memory has its own optimum, and the one that is easiest to find would
    otherwise crowd out a better one.
    """
    best: dict[tuple[int, ...], float] = {}
    for shape, distance in zip(shapes, distances, strict=True):
        best[shape.sizes] = min(distance, best.get(shape.sizes, distance))
    promise = [
        OWN_SHARE * distance
        + (1 - OWN_SHARE) * best[shape.sizes]
        - HEAD_START * len(shape.setting.items)
        for shape, distance in zip(shapes, distances, strict=True)
    ]
    ahead: Counter[tuple[int, ...]] = Counter()
    for index in sorted(range(len(shapes)), key=promise.__getitem__):
        promise[index] += CROWDING * (ahead[shapes[index].sizes] >= heat.alike)
        ahead[shapes[index].sizes] += 1
    return sorted(range(len(shapes)), key=promise.__getitem__)[: heat.places]
