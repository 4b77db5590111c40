"""A class as sets of games, in which a learner's choices never pass for a person's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from vod_engine.classroom.groups import BY, LEARNER
from vod_engine.classroom.plan import Plan
from vod_engine.games.condition import Condition
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import MISSING, PERSON, VOLUNTEER, Actions, Game
from vod_engine.games.measures import complete_rounds
from vod_engine.studies.stored_sets import CHOICES
from vod_engine.studies.study import Study

Screen = Mapping[str, Any]
"""What `screens.teacher_screen` gives."""


def group_game(
    group: Screen, condition: Condition, nicknames: Sequence[str] = (), session: str = ""
) -> Game:
    """Every choice of a group so far, with who made it. `nicknames` go by number, from 1."""
    members = tuple(group["members"])

    def values(text: str, letters: str) -> Actions:
        places = text.encode().translate(bytes.maketrans(letters.encode(), b"\0\1\2"))
        return np.frombuffer(places, np.int8).reshape(-1, len(members))

    names = tuple(
        f"Learner {seat}" if number == LEARNER else nicknames[number - 1]
        for seat, number in enumerate(members if nicknames else (), 1)
    )
    return condition.game(
        values(group["choices"], CHOICES), f"Group {group['number']}", names=names, session=session,
        part=group["part"], people=members, by=values(group["by"], BY),
    )  # fmt: skip


def _people_only(game: Game, condition: Condition) -> Game:
    """What the treatment imposes is part of the game, and stays."""
    kept = (game.by == PERSON) | condition.scheduled(game.rounds)
    return replace(game, actions=np.where(kept, game.actions, MISSING).astype(np.int8))


@dataclass(frozen=True, eq=False)
class ClassResults:
    """`people` is what analyses use. Any of the sets may be empty."""

    people: Dataset
    """The games that have a round played by people alone. A stand-in's choice is missing."""
    with_learners: Dataset
    """In full, every game in which a learner filled a seat or stood in."""
    whole: Dataset
    """Every choice, for decisions.csv. Its first games are those of `people`, in their order."""
    screen: Screen
    scores: dict[str, list[Any]]
    """Columns with a row for each student who played, the highest score first."""

    @classmethod
    def of(cls, screen: Screen) -> "ClassResults":
        name, nicknames = screen["name"], [student[1] for student in screen["students"]]
        conditions = {each.name: each for each in Plan.read(screen["plan"]).conditions}
        games = [
            group_game(group, conditions[group["condition"]], nicknames, name)
            for group in screen["groups"]
            if group["choices"]
        ]
        masked = {game: _people_only(game, conditions[game.condition]) for game in games}
        counted = {game: own for game, own in masked.items() if complete_rounds(own.actions).any()}
        mixed = [game for game in games if (masked[game].actions == MISSING).any()]

        def as_set(name: str, games: Sequence[Game]) -> Dataset:
            played = {game.condition for game in games}
            used = tuple(each for each in conditions.values() if each.name in played)
            return Dataset(name, tuple(games), used)

        return cls(
            as_set(name, list(counted.values())),
            as_set(f"{name}, with learners", mixed),
            as_set(name, sorted(games, key=lambda game: game not in counted)),
            screen,
            _scores(games, screen["students"]),
        )

    @property
    def sets(self) -> list[Dataset]:
        """Those for a study to keep. Between them they have every choice."""
        return [data for data in (self.people, self.with_learners) if data.games]

    def kept_in(self, study: Study) -> Study:
        for data in self.sets:
            study = study.with_set(data)
        return study

    def group(self, number: int) -> Dataset | None:
        """A set of one group's game: the people's own choices, unless it never had only those."""
        for data in self.sets:
            for condition, games in data.by_condition.items():
                for game in games:
                    if game.label == f"Group {number}":
                        mark = "" if data is self.people else " with learners"
                        return data.only(replace(game, label=game.label + mark), condition)
        return None


def _scores(games: Sequence[Game], students: Sequence[Any]) -> dict[str, list[Any]]:
    counts: dict[int, Any] = {}
    for game in games:
        own = game.by == PERSON
        seats = np.array([own, own & (game.actions == VOLUNTEER), ~own]).sum(axis=1).T
        for number, seat in zip(game.people, seats, strict=True):
            counts[number] = counts.get(number, 0) + seat
    played = (each for each in students if each[0] in counts)
    ranked = sorted((each for each in played if each[2] != "removed"), key=lambda s: -s[3])
    tallies = [counts[student[0]].tolist() for student in ranked]
    return {
        "Student": [student[1] for student in ranked],
        "Points": [float(student[3]) for student in ranked],
        "Own choices": [tally[0] for tally in tallies],
        "Volunteered": [tally[1] for tally in tallies],
        "Made by a stand-in": [tally[2] for tally in tallies],
    }
