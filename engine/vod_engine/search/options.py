"""A fit's own options. They live in a study's [fit] table, so that the study repeats the fit."""

from dataclasses import asdict, dataclass, fields, replace

from vod_engine.base.parameters import Parameter
from vod_engine.base.toml import check_keys, read_each
from vod_engine.games.protocols import PROTOCOL, Protocol
from vod_engine.prediction import PARTICLES, TREMBLE
from vod_engine.studies.study import GAMES, Study

OPTIONS = (
    replace(PROTOCOL, default=Protocol.EXPERIMENT.value),
    Parameter(
        "match", "Match", "means",
        "Means: the average LNI, as the RMSE measures it. Spread: also how much games differ, "
        "and how efficient they are. Choices: the likelihood of every single choice, which needs "
        "raw games. Both: choices and means.",
        choices=("means", "spread", "choices", "both"),
    ),
    Parameter(
        "effort", "Effort", 1.0, "Scales the length of the search.", low=0.01, high=20,
        usual=(0.25, 4),
    ),
    Parameter(
        "folds", "Folds", 5,
        "The parts that raw games are split into for cross-validation; 0 or 1 skips it.", high=20,
    ),
    replace(GAMES, default=10_000, help="Fresh games in each condition, for the reported score."),
)  # fmt: skip
"""The declarations of the options that take one value."""
SETS = Parameter("sets", "Data sets", 100, "How many data sets to simulate and fit.", high=10_000)
TRUTH = Parameter(
    "truth", "True values", "drawn",
    "Drawn: each data set has its own, from the sliders' ranges. Setting: all have the setting's.",
    choices=("drawn", "setting"),
)  # fmt: skip
_PROTOCOL, _MATCH, _EFFORT, _FOLDS, _GAMES = OPTIONS
MORE = TREMBLE, PARTICLES, TRUTH, SETS
_ALWAYS_WRITTEN = [each.name for each in OPTIONS]


@dataclass(frozen=True)
class FitOptions:
    """A study's [fit] table, checked and with its defaults filled in."""

    protocol: str = str(_PROTOCOL.default)
    """Replaces the study's own."""
    match: str = str(_MATCH.default)
    """`means`, `spread` (with SDs and efficiency), `choices`, or `both` choices and means."""
    effort: float = float(_EFFORT.default)
    """Scales the search."""
    folds: int = int(_FOLDS.default)
    """For cross-validation; 0 skips it."""
    games: int = int(_GAMES.default)
    """Fresh games a condition for the score."""
    tremble: float = float(TREMBLE.default)
    """For predicting choices. A fit to choices searches it, unless it is held."""
    particles: int = int(PARTICLES.default)
    """For predicting choices."""
    hold: tuple[str, ...] = ()
    """Parameters that keep the study's values."""
    models: tuple[str, ...] = ()
    """Those on a leaderboard; all of them if empty."""
    sets: int | None = None
    """Simulated data sets: in all for `recover`, and of each model for a leaderboard."""
    truth: str = str(TRUTH.default)
    """What makes the data sets of `recover`."""

    def __post_init__(self) -> None:
        for each in (*OPTIONS, *MORE):
            if (value := getattr(self, each.name)) is not None or each is not SETS:
                object.__setattr__(self, each.name, each.check(value))

    @property
    def by_choices(self) -> bool:
        """Whether single choices count."""
        return self.match in ("choices", "both")

    @classmethod
    def of(cls, study: Study) -> "FitOptions":
        """The options that `study` holds."""
        table = check_keys(dict(study.fit), "[fit]", "", [each.name for each in fields(cls)])
        lists = {key: read_each(table, key, str) for key in ("hold", "models")}
        return cls(**{**table, **lists})

    def applied_to(self, study: Study) -> Study:
        """`study` with these options in its [fit] table, under their protocol and games."""
        if study.protocol != self.protocol:
            study = study.with_protocol(self.protocol, forks=())
        table = {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in asdict(self).items()
            if value != () and (key in _ALWAYS_WRITTEN or value != getattr(FitOptions, key))
        }
        return study.replace(fit=table, games=self.games)
