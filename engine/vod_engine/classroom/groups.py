"""A group's game, how students are dealt into groups, and what a learner does in a seat."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from vod_engine.base.arrays import Array
from vod_engine.games.changes import Force
from vod_engine.games.condition import Condition
from vod_engine.simulation.recorder import play
from vod_engine.studies.changes import Fork, Newcomer, Person
from vod_engine.studies.study import Study

LEARNER = 0
"""In place of a student's number, which counts from 1."""
BY_PERSON, BY_TIMEOUT, BY_BOT = BY = "PTB"
SHUFFLES = 20


@dataclass(eq=False)
class Group:
    number: int
    """From 1, through all parts."""
    part: int
    condition: Condition
    members: list[int]
    length: int
    rounds: list[str] = field(default_factory=list)
    """For each finished round, a C or a D a seat."""
    by: list[str] = field(default_factory=list)
    """Like `rounds`, a letter of `BY` a seat."""
    secret: dict[int, str] = field(default_factory=dict)
    """By seat, the choices of the round in play."""
    deadline: float = 0
    earned: list[float] = field(default_factory=list)
    """By seat, in the last round."""

    @property
    def over(self) -> bool:
        return len(self.rounds) >= self.length

    @property
    def full(self) -> bool:
        return LEARNER not in self.members

    @cached_property
    def _costs(self) -> Array:
        return self.condition.schedule(self.length + 1).costs(self.condition.costs)

    def costs(self, back: int = 0) -> Sequence[float]:
        """By seat, in the round in play or one before it."""
        if not self.condition.costs_move:
            return self.condition.costs
        return tuple(self._costs[max(min(len(self.rounds), self.length - 1) - back, 0)].tolist())

    def forced(self, back: int = 0) -> dict[int, str]:
        """By seat, the actions that the condition imposes in that round."""
        now, changes = len(self.rounds) + 1 - back, self.condition.changes
        return {c.player - 1: c.action for c in changes if isinstance(c, Force) and c.round == now}

    def is_replaced(self, seat: int) -> bool:
        """Whether a newcomer, which is always a learner, has taken this seat."""
        now = len(self.rounds) + 1
        newcomers = (each for each in self.condition.changes if isinstance(each, Newcomer))
        return any(each.player == seat + 1 and each.round <= now for each in newcomers)

    def add_round(self, choices: str, by: str) -> None:
        costs = self.costs()
        self.rounds.append(choices)
        self.by.append(by)
        self.secret = {}
        actions = np.array([choice == "C" for choice in choices], np.int8)
        self.earned = self.condition.earnings(actions, costs).tolist()


def deal(
    students: Sequence[int], size: int, earlier: Sequence[Group], dice: random.Random
) -> list[list[int]]:
    """As many full groups as there can be, then at most one with learners in it.

    Of some shuffles it takes the one in which the fewest meet again. Learners count as somebody
    met, so that the same students are not left over twice.
    """
    met = {pair for group in earlier for pair in combinations(sorted(group.members), 2)}
    best: tuple[int, list[list[int]]] | None = None
    for _ in range(SHUFFLES):
        order = dice.sample(students, len(students)) + [LEARNER] * (-len(students) % size)
        groups = [order[first : first + size] for first in range(0, len(order), size)]
        again = sum(pair in met for group in groups for pair in combinations(sorted(group), 2))
        if best is None or again < best[0]:
            best = again, groups
        if not again:
            break
    assert best
    dice.shuffle(best[1][-1])  # or learners would never have the strong seat
    return best[1]


def first_condition(earlier: Sequence[Group]) -> int:
    """Where a part goes on dealing conditions in turn, so that full groups get them evenly."""
    return sum(group.full for group in earlier) or len(earlier)


def learners_choices(study: Study, group: Group) -> str:
    """The round in play, with a learner's choice in each seat that has none.

    The learner replays the game from its start and is made to do what the student did, so it
    steps in with what it would have learned in that seat.
    """
    people, forced = [], []
    for seat in range(len(group.members)):
        past = "".join(choices[seat] for choices in group.rounds)
        if seat in group.secret:
            people.append(Person(seat + 1, past + group.secret[seat]))
        else:
            own = (then for then, by in enumerate(group.by) if by[seat] == BY_PERSON)
            forced += [Force(then + 1, seat + 1, past[then]) for then in own]
    now = len(group.rounds) + 1
    # Without the changes to come, since a student may still have a seat that a newcomer will take.
    made = tuple(each for each in group.condition.changes if each.round <= now)
    so_far = replace(group.condition, changes=made, part=group.condition.part or group.part)
    conditions = [so_far if each.name == so_far.name else each for each in study.conditions]
    game = study.replace(
        conditions=conditions,
        condition=group.condition.name,
        game=group.number,
        rounds=now,
        people=people,
    )
    actions = play(game, Fork(tuple(forced)) if forced else None).game.actions[-1]
    return "".join("DC"[action] for action in actions)
