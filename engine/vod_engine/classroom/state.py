"""Where a class stands. Every change is an event, and replaying the events restores it."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from vod_engine.base.toml import Table
from vod_engine.classroom.groups import BY_TIMEOUT, Group
from vod_engine.classroom.plan import Plan
from vod_engine.classroom.votes import Votes
from vod_engine.studies.study import Study

LOBBY, PLAYING, BREAK, OVER = "lobby", "playing", "break", "over"
BREAK_SECONDS = 10
AWAY_AFTER = 2
"""After so many missed rounds in a row, a group stops waiting for a student."""
OFFLINE_AFTER = 15
Event = list[Any]
"""A kind, then the arguments of the state's `_on_` method of that name."""


@dataclass(eq=False)
class Student:
    number: int
    seen: float
    score: float = 0
    missed: int = 0
    removed: bool = False
    group: Group | None = None
    seat: int = 0

    @property
    def away(self) -> bool:
        return self.missed >= AWAY_AFTER


class State:
    def __init__(
        self,
        study: Study,
        plan: Plan,
        past: Iterable[Event] = (),
        log: Callable[[Event], object] = id,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.study, self.log, self.clock = study, log, clock
        self.students: dict[int, Student] = {}
        self.by_token: dict[str, Student] = {}
        self.groups: list[Group] = []
        self.playing: dict[int, Group] = {}
        self.votes = Votes()
        self.part, self.next_part_at = 0, 0.0
        self.paused = self.ended = self.exported = False
        self.touched: set[int] = set()
        """The students whose screens have changed. The server empties it."""
        self._on_planned(plan.table())
        for kind, *arguments in past:
            getattr(self, f"_on_{kind}")(*arguments)
        # Nobody could choose while the server was down.
        for student in self.students.values():
            student.missed = 0
        self._restart_clocks()

    @property
    def stage(self) -> str:
        if self.playing:
            return PLAYING
        if self.ended or self.part >= self.plan.parts:
            return OVER
        return BREAK if self.part else LOBBY

    @property
    def present(self) -> list[Student]:
        return [student for student in self.students.values() if not student.removed]

    def is_online(self, student: Student) -> bool:
        return self.clock() - student.seen < OFFLINE_AFTER

    def record(self, kind: str, *arguments: object) -> None:
        getattr(self, f"_on_{kind}")(*arguments)
        self.log([kind, *arguments])
        if kind not in ("joined", "chose", "played", "voted"):
            self.touched.update(self.students)

    def _seated(self, group: Group) -> list[tuple[int, Student]]:
        seats = (
            seat for seat, own in enumerate(group.members) if own and not group.is_replaced(seat)
        )
        return [(seat, self.students[group.members[seat]]) for seat in seats]

    def _restart_clocks(self) -> None:
        self.next_part_at = self.clock() + BREAK_SECONDS
        for group in self.playing.values():
            self._restart_clock(group)

    def _restart_clock(self, group: Group) -> None:
        group.deadline = self.clock() + self.plan.seconds * (1 if group.rounds else 2)

    def _on_planned(self, table: Table) -> None:
        self.plan = Plan.read(table)
        self.study = self.study.with_conditions(self.plan.conditions, rounds=self.plan.rounds)

    def _on_joined(self, token: str) -> None:
        student = Student(len(self.students) + 1, self.clock())
        self.students[student.number] = self.by_token[token] = student

    def _on_removed(self, number: int) -> None:
        self.students[number].removed = True

    def _on_dealt(self, dealt: list[list[int]], first_condition: int, length: int) -> None:
        self.part, self.paused, conditions = self.part + 1, False, self.plan.conditions
        for student in self.students.values():
            student.group = None
        for place, members in enumerate(dealt, first_condition):
            condition = conditions[place % len(conditions)]
            group = Group(len(self.groups) + 1, self.part, condition, members, length)
            self.groups.append(group)
            self.playing[group.number] = group
            for seat, student in ((s, self.students[n]) for s, n in enumerate(members) if n):
                student.group, student.seat, student.missed = group, seat, 0
        self._restart_clocks()

    def _on_chose(self, number: int, seat: int, choice: str) -> None:
        self.playing[number].secret[seat] = choice

    def _on_played(self, number: int, choices: str, by: str) -> None:
        group = self.playing[number]
        seated = self._seated(group)
        group.add_round(choices, by)
        self._restart_clock(group)
        self.touched.update(filter(None, group.members))
        for seat, student in seated:
            student.score += group.earned[seat]
            student.missed += by[seat] == BY_TIMEOUT
        if group.over:
            self._on_stopped(number)

    def _on_stopped(self, number: int) -> None:
        group = self.playing.pop(number)
        group.length = len(group.rounds)
        if not self.playing:
            self._restart_clocks()
            self.touched.update(self.students)

    def _on_paused(self, paused: bool) -> None:
        self.paused = paused
        self._restart_clocks()

    def _on_ended(self) -> None:
        self.ended, self.paused = True, False
        for number in list(self.playing):
            self._on_stopped(number)

    def _on_exported(self) -> None:
        self.exported = True

    def _on_asked(self, question: str, options: list[str], is_open: bool) -> None:
        self.votes.ask(question, options, is_open)

    def _on_voted(self, number: int, option: int) -> None:
        self.votes.cast(number, option)
