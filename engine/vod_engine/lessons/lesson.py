"""A lesson and its steps. docs/teaching.md explains each key."""

from dataclasses import dataclass, replace
from pathlib import Path

from vod_engine.base.errors import InputError, unknown
from vod_engine.base.parameters import Parameter
from vod_engine.games.changes import PLAYER
from vod_engine.games.condition import thesis_conditions
from vod_engine.games.payoffs import PLAYERS, ROUNDS, costs_text
from vod_engine.lessons.measures import Measure, index_names
from vod_engine.rules.patterns import pattern_names
from vod_engine.studies.changes import Fork
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import GAME, Study

AT_LEAST = Parameter("at_least", "At least", 50.0, "The share of rounds that counts.", high=100)
SAMPLE = Parameter("sample", "Sample", 10, "The games in each study.", low=1, high=1000)
OF_GAMES = ("average", "spread", "studies", "sizes", "retest")
OF_PEOPLE = ("people-patterns", "people-costs", "people-spread")
SEVERAL = "several"
Side = tuple[Study, Fork | None]


@dataclass(frozen=True)
class Step:
    """Every part is optional, so a lesson is whole at any moment of its writing."""

    text: str = ""
    question: str = ""
    options: tuple[str, ...] = ()
    answer: int | None = None
    """The right option, from 1. None for a poll."""
    outcome: str = ""
    picture: bool = False
    study: Study | None = None
    show_game: bool = True
    shade: tuple[str, ...] = ()
    """The patterns to colour, or "several". By default, the one that is measured."""
    other_game: int | None = None
    titles: tuple[str, ...] = ()
    """What to call the game, and the one beside it."""
    index: str = ""
    player: int | None = None
    from_round: int = 1
    at_least: float | None = None
    settled: bool = False
    chart: str = "average"
    people: str = ""
    """A condition of the 2016 experiment."""
    sizes: tuple[int, ...] = ()
    labels: tuple[str, ...] = ()
    sample: int = 10

    def __post_init__(self) -> None:
        if self.answer is not None and not self.options:
            raise InputError("answer needs options. Add them, or remove it.")
        players = self.study.players if self.study else 3
        for each in (
            replace(ROUNDS, name="answer", high=len(self.options)),
            replace(ROUNDS, name="from_round", high=self.study.length if self.study else 1),
            replace(PLAYER, high=players),
            replace(GAME, name="other_game"),
            AT_LEAST,
            SAMPLE,
        ):
            if (value := getattr(self, each.name)) is not None:
                object.__setattr__(self, each.name, each.check(value))
        object.__setattr__(self, "sizes", tuple(int(PLAYERS.check(n)) for n in self.sizes))
        if self.sizes and self.study:
            object.__setattr__(self, "study", self.study.with_players(self.sizes[0]))
        for key, known in (
            ("index", index_names(players)),
            ("chart", (*OF_GAMES, *OF_PEOPLE)),
            ("people", [each.name for each in thesis_conditions()]),
        ):
            if getattr(self, key) not in (*known, *[""] * (key != "chart")):
                raise unknown(key, getattr(self, key), known)
        for name in set(self.shade) - set(known := [*pattern_names(players), SEVERAL]):
            raise unknown("shade", name, known)
        if self.has_evidence and self.chart in OF_GAMES and not self.study:
            raise InputError("There is no game to measure. Add a [steps.study], or remove index.")
        if (self.chart == "sizes") != bool(self.sizes):
            raise InputError('chart = "sizes" goes with a list such as sizes = [2, 4, 8].')

    @property
    def measure(self) -> Measure:
        return Measure(self.index, self.player, self.from_round)

    @property
    def has_evidence(self) -> bool:
        return bool(self.index) or self.chart in ("people-patterns", "retest")

    @property
    def game(self) -> Study | None:
        """The study, if its game is on screen."""
        return self.study if self.show_game else None

    @property
    def shading(self) -> tuple[str, ...]:
        patterns = pattern_names(players := self.study.players if self.study else 3)[:players]
        if self.shade or self.is_played or self.index == "other":
            return self.shade or patterns
        return tuple(name for name in patterns if name == self.index.removesuffix("_strong"))

    @property
    def is_played(self) -> bool:
        """Whether the student takes a seat in its game."""
        study = self.game
        return bool(study and any(len(each.choices) < study.length for each in study.people))

    @property
    def beside(self) -> Fork | Setting | Study | None:
        """What plays beside its game."""
        if not (study := self.study):
            return None
        if self.other_game:
            return study.replace(game=self.other_game)
        if self.sizes:
            return study.with_players(self.sizes[-1])
        return study.forks[0] if study.forks else next(iter(study.pinned), None)

    @property
    def sides(self) -> list[Side]:
        """The one or two games on show."""
        study, beside = self.study, self.beside
        if not study or beside is None:
            return [(study, None)] if study else []
        if isinstance(beside, Fork):
            return [(study, None), (study, beside)]
        other = beside if isinstance(beside, Study) else study.with_setting(beside)
        return [(study, None), (other, None)]

    def with_game(self, study: Study, beside: Fork | Setting | Study | None = None) -> "Step":
        """Its words with another game, of which only what fixes that game is kept."""
        bare = study.replace(
            rounds=study.length, data=None, sets=(), sweep={}, fit={},
            forks=[beside] if isinstance(beside, Fork) else [],
            pinned=[beside] if isinstance(beside, Setting) else [],
        )  # fmt: skip
        index = self.index if self.index in index_names(study.players) else "efficiency"
        first = beside.round if isinstance(beside, Fork) else 1
        words = self.text, self.question, self.options, self.answer, self.outcome
        # A preset's name, which is the usual title, may give the answer away.
        title = "" if isinstance(beside, Setting) else f"Costs of {costs_text(study.payoffs.costs)}"
        return Step(*words, study=bare, titles=(title,), index=index, from_round=first)


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    path: Path
