"""Lessons as TOML: each step sets up a game, asks for a prediction and shows the outcome."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from vod_engine.base.errors import InputError, unknown
from vod_engine.base.folders import data_folder
from vod_engine.base.parameters import Parameter
from vod_engine.base.progress import Progress
from vod_engine.base.toml import check_keys, read_each, read_toml
from vod_engine.games.game import ROUNDS, Game
from vod_engine.games.measures import count_marks, percentages
from vod_engine.rules.patterns import label, pattern_names
from vod_engine.simulation.recorder import play
from vod_engine.simulation.runs import sample_games
from vod_engine.studies.study import Study
from vod_engine.studies.study_file import study_from_table
from vod_resources import FOLDER

FORMAT = 1
BUILT_IN = FOLDER / "lessons"
EVIDENCE_GAMES = 500
AT_LEAST = Parameter("at_least", "At least", 50.0, "The share of rounds that counts.", high=100)
NAMES = {"efficiency": "Exactly one volunteer"}


@dataclass(frozen=True)
class Step:
    text: str
    question: str
    options: tuple[str, ...]
    answer: int
    """The right option, from 0."""
    outcome: str
    study: Study
    """Its first fork, or else its first pinned setting, plays beside it."""
    titles: tuple[str, ...]
    """What to call the game, and the one beside it."""
    index: str
    at_least: float
    from_round: int


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    path: Path


@dataclass(frozen=True)
class Evidence:
    """The step's index in the game shown and in many others, so one seed proves nothing alone."""

    title: str
    shown: float
    mean: float
    reaching: int
    """The games in which the index is at least the step's threshold."""
    games: int
    """Those that were played, which is fewer than usual if they are very long."""

    def sentence(self, step: Step) -> str:
        name = NAMES.get(step.index) or label(step.index)
        since = f" from round {step.from_round}" if step.from_round > 1 else ""
        return (
            f"{self.title}{name}{since}: {self.shown:.0f}% here, {self.mean:.0f}% on average. "
            f"{self.reaching} of {self.games} games reach "
            f"{step.at_least:g}%."
        )


def own_lessons_folder() -> Path:
    return data_folder() / "lessons"


def lesson_files() -> list[Path]:
    return [*sorted(BUILT_IN.glob("*.toml")), *sorted(own_lessons_folder().glob("*.toml"))]


def load_lesson(path: Path) -> Lesson:
    table = read_toml(path)
    try:
        check_keys(table, "the lesson", "format title steps")
        if table["format"] != FORMAT:
            raise InputError(f"format must be {FORMAT}. A newer lesson needs a newer VOD Lab.")
        if not (steps := read_each(table, "steps", _step)):
            raise InputError("A lesson needs at least one [[steps]].")
        return Lesson(str(table["title"]), steps, path)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error


def _step(table: Any) -> Step:
    required = "text question options answer outcome study index"
    entry = check_keys(table, "a step", required, ["at_least", "from_round", "titles"])
    if not isinstance(entry["study"], dict):
        raise InputError("study must be a table, such as [steps.study].")
    study = study_from_table({"format": FORMAT, "seed": 1} | entry["study"])
    options = read_each(entry, "options", str)
    indices = [*pattern_names(study.players), "solitary_strong", "other", "efficiency"]
    if entry["index"] not in indices:
        raise unknown("index", entry["index"], indices)
    return Step(
        text=_flowed(entry["text"]),
        question=_flowed(entry["question"]),
        options=options,
        answer=int(replace(ROUNDS, name="answer", high=len(options)).check(entry["answer"])) - 1,
        outcome=_flowed(entry["outcome"]),
        study=study,
        titles=read_each(entry, "titles", str),
        index=entry["index"],
        at_least=float(AT_LEAST.check(entry.get("at_least", AT_LEAST.default))),
        from_round=int(
            replace(ROUNDS, name="from_round", high=study.length).check(entry.get("from_round", 1))
        ),
    )


def _flowed(text: object) -> str:
    """Single line breaks are only the file's; an empty line starts a paragraph."""
    return "\n\n".join(" ".join(part.split()) for part in str(text).strip().split("\n\n"))


def gather_evidence(step: Step, progress: Progress | None = None) -> list[Evidence]:
    study = step.study.replace(games=EVIDENCE_GAMES, people=())

    def unforked(study: Study) -> list[Game]:
        games = sample_games(study, progress=progress)
        return [play(study).game, *(game for game in games if game.condition == study.condition)]

    sides = [unforked(study)]
    if study.forks:
        forked = []
        for game in (study.game, *range(1, len(sides[0]))):
            forked.append(play(study.replace(game=game), study.forks[0]).game)
            if progress:
                progress(game, len(sides[0]))
        sides.append(forked)
    elif study.pinned:
        sides.append(unforked(study.with_setting(study.pinned[0])))
    titles = ("Above. ", "Below. ") if len(sides) > 1 else ("",)
    return [_evidence(step, title, games) for title, games in zip(titles, sides, strict=True)]


def _evidence(step: Step, title: str, games: list[Game]) -> Evidence:
    late = [game.during(step.from_round) for game in games]
    shown, *others = percentages(*count_marks(late))[step.index]
    reaching = int(np.sum(np.array(others) >= step.at_least))
    return Evidence(title, float(shown), float(np.mean(others)), reaching, len(others))
