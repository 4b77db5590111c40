"""One colour a pattern everywhere, from Okabe and Ito's and Paul Tol's colour-blind-safe sets."""

_PATTERNS = {
    "solitary": "#E69F00",
    "solitary_strong": "#E69F00",
    "turns_2": "#56B4E9",
    "turns_3": "#009E73",
    "other": "#9AA0A8",
    "other_optimum": "#B4B9C0",
    "sub_optimal": "#7C828B",
}
_LONGER_TURNS = ("#CC79A7", "#0072B2", "#D55E00", "#999933", "#882255", "#44AA99", "#DDCC77",
                 "#AA4499", "#332288")  # fmt: skip
# Players, plans and settings.
SERIES = ("#0072B2", "#D55E00", "#CC79A7", "#999933", "#44AA99", "#8866DD", "#AA4455", "#777777")
STRONG = "#D55E00"

# Sets of games. The experiment has the colour of text, so the last series' grey is left out.
EXPERIMENT_COLOUR = "ink"
_OTHER_SETS = (*SERIES[1:-1], "#117733", "#332288", "#C9A227", "#66BBEE", "#8C5A2B")


def pattern_colour(name: str) -> str:
    return _PATTERNS.get(name) or _LONGER_TURNS[int(name.removeprefix("turns_")) - 4]


def series_colour(index: int) -> str:
    return SERIES[index % len(SERIES)]


def set_colour(place: int) -> str:
    """Place 0 is the study's own run, and no other place shares its colour."""
    return _OTHER_SETS[(place - 1) % len(_OTHER_SETS)] if place else SERIES[0]
