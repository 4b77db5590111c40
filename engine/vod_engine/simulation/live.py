"""A game with people in it. Their choices stay secret until all of them have chosen."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from vod_engine.base.errors import InputError
from vod_engine.games.changes import Force
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import BOT, PERSON, Actions, Game
from vod_engine.simulation.recorder import play
from vod_engine.studies.changes import Person
from vod_engine.studies.presets import as_setting
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study, new_seed

# Two sets, so that a learner's choices never pass for a person's.
PEOPLE_ONLY, WITH_LEARNERS = "People at the keyboard", "People with learners"


class Opponents(NamedTuple):
    title: str
    summary: str
    setting: Setting


@cache
def opponents() -> tuple[Opponents, ...]:
    """Learners to play against, the usual ones first."""
    followers = Setting(
        "convention", faith_spread=0, fairness=1, fairness_spread=0, thrift=1, forgetting=0.25,
        lapse=0,
    )  # fmt: skip
    return (
        Opponents("Followers", "They watch what you do, and fall in with a rhythm.", followers),
        Opponents(
            "Like people",
            "Fitted to real games. Some fit in, and some never do.",
            as_setting("Convention"),
        ),
        Opponents(
            "Trial and error",
            "They go by their own payoffs, and need far more rounds to settle.",
            as_setting("CX.2807"),
        ),
        Opponents("Dice rollers", "They volunteer one time in three.", as_setting("Random")),
    )


def opponents_in(study: Study) -> Opponents | None:
    """Those that have every seat which people do not."""
    seated = {person.player for person in study.people}
    rest = {setting for player, setting in enumerate(study.seats, 1) if player not in seated}
    return next((each for each in opponents() if seated and rest == {each.setting}), None)


def seat_people(
    study: Study, players: Iterable[int], rounds: int | str, against: Setting | None = None
) -> Study:
    """A new game, with new dice, in which people have these seats, counted from 1.

    The other seats go to `against`, or keep their learners. A person's seat keeps its setting,
    which is how `leave_seats` finds its way back.
    """
    people = tuple(map(Person, players))
    if not people:
        raise InputError("Tick at least one seat.")
    seated = {person.player for person in people}
    seats = [
        own if against is None or player in seated else against
        for player, own in enumerate(_own_seats(study), 1)
    ]
    return study.replace(seats=seats, people=people, rounds=rounds, forks=(), seed=new_seed())


def _own_seats(study: Study) -> tuple[Setting, ...]:
    if opponents_in(study):
        return (study.seats[study.people[0].player - 1],) * study.players
    return study.seats


def leave_seats(study: Study, before: Study | None = None) -> Study:
    """Games get back the length that they had `before` people sat down, or else the protocol's."""
    own = study.replace(seats=_own_seats(study), people=(), forks=())
    return own.replace(rounds=before.rounds) if before else own.with_protocol(study.protocol)


def choosers(study: Study, game: Game) -> Actions:
    """Who made each choice in a game of this study: a person or a learner."""
    by = np.full_like(game.actions, BOT)
    by[:, [person.player - 1 for person in study.people]] = PERSON
    by[study.payoffs.scheduled(game.rounds)] = BOT
    return by


def with_finished_game(study: Study) -> Study:
    """For a study from a script, or from a release that kept no sets."""
    unkept = study.people and LiveGame(study).over and not (study.all_sets or study.edits)
    return keep_game(study) if unkept else study


def keep_game(study: Study) -> Study:
    """The study with the game that its people played added to one of its sets."""
    name = PEOPLE_ONLY if len(study.people) == study.players else WITH_LEARNERS
    kept = next((each for each in study.all_sets if each.name == name), Dataset(name, (), ()))
    game = play(study).game
    names = tuple(each.replace("Player", "Learner") for each in game.names)
    by = choosers(study, game)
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

    def forced(self, player: int) -> str | None:
        """The action that the condition imposes on this player in the round in play."""
        forces = (each for each in self.study.payoffs.changes if isinstance(each, Force))
        now = (each for each in forces if (each.round, each.player) == (self.played + 1, player))
        return next((each.action for each in now), None)

    def has_chosen(self, player: int) -> bool:
        return player in self._secret

    def choose(self, player: int, action: str) -> Study | None:
        """Take a C or a D. A round's last choice returns the study with that round in it.

        Until then a person may choose again. A game joins a set once its last round is in.
        """
        if self.over or player not in self.seated or self.forced(player) not in (None, action):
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
