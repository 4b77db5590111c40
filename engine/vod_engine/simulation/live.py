"""A game with people in it. Their choices stay secret until all of them have chosen."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from vod_engine.base.errors import InputError
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import BOT, PERSON
from vod_engine.simulation.recorder import play
from vod_engine.studies.changes import Person
from vod_engine.studies.study import Study, new_seed

# Two sets, so that a learner's choices never pass for a person's.
PEOPLE_ONLY, WITH_LEARNERS = "People at the keyboard", "People with learners"


def seat_people(study: Study, players: Iterable[int], rounds: int | str) -> Study:
    """A new game, with new dice, in which people have these seats, counted from 1."""
    people = tuple(map(Person, players))
    if not people:
        raise InputError("Tick at least one seat.")
    return study.replace(people=people, rounds=rounds, forks=(), seed=new_seed())


def leave_seats(study: Study) -> Study:
    return study.with_protocol(study.protocol, people=(), forks=())


def keep_game(study: Study) -> Study:
    """The study with the game that its people played added to one of its sets."""
    name = PEOPLE_ONLY if len(study.people) == study.players else WITH_LEARNERS
    kept = next((each for each in study.all_sets if each.name == name), Dataset(name, (), ()))
    game = play(study).game
    names = tuple(each.replace("Player", "Learner") for each in game.names)
    by = np.full_like(game.actions, BOT)
    by[:, [person.player - 1 for person in study.people]] = PERSON
    game = replace(game, label=str(len(kept.games) + 1), names=names, by=by if by.any() else None)
    kept = kept.with_game(game, study.payoffs)
    if study.data and study.data.name == name:
        return study.replace(data=kept)
    return study.with_set(kept)


class LiveGame:
    """Collects one round's choices. The rounds before it are in the study."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self._secret: dict[int, str] = {}

    @property
    def seated(self) -> tuple[int, ...]:
        return tuple(person.player for person in self.study.people)

    @property
    def played(self) -> int:
        return min((len(person.choices) for person in self.study.people), default=0)

    @property
    def over(self) -> bool:
        return self.played >= self.study.length

    def has_chosen(self, player: int) -> bool:
        return player in self._secret

    def choose(self, player: int, action: str) -> Study | None:
        """Take a C or a D. A round's last choice returns the study with that round in it.

        Until then a person may choose again. A game joins a set once its last round is in.
        """
        if self.over or player not in self.seated:
            return None
        self._secret[player] = Person(player, action).choices
        if len(self._secret) < len(self.seated):
            return None
        people = [
            replace(each, choices=each.choices[: self.played] + self._secret[each.player])
            for each in self.study.people
        ]
        study = self.study.replace(people=people)
        self.study, self._secret = keep_game(study) if LiveGame(study).over else study, {}
        return self.study
