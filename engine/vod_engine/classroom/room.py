"""A class's rules: what a student, the teacher or the clock makes happen."""

import random
from collections.abc import Iterator

from vod_engine.base.errors import InputError
from vod_engine.classroom import groups
from vod_engine.classroom.groups import BY_BOT, BY_PERSON, BY_TIMEOUT, Group
from vod_engine.classroom.plan import MAX_STUDENTS, Plan
from vod_engine.classroom.state import BREAK, LOBBY, OVER, State, Student
from vod_engine.simulation.recorder import play
from vod_engine.studies.study import Study


class Room(State):
    start_at: int | None = None
    """Start by itself once so many have joined."""

    def join(self, token: str) -> Student:
        """The student with this token, who is new unless the phone has been here before."""
        if token not in self.by_token:
            if len(self.students) >= MAX_STUDENTS:
                raise InputError(f"The class is full: it takes {MAX_STUDENTS:,} students.")
            self.record("joined", token)
        student = self.by_token[token]
        student.missed = 0
        return student

    def choose(self, student: Student, part: int, round: int, choice: str) -> str | None:
        """The student's choice that stands for that round, which is their first; None if late."""
        group, seat = student.group, student.seat
        if student.removed or group is None or group.part != part or round < 1:
            return None
        student.missed = 0
        if round == len(group.rounds) + 1 and not (group.over or group.is_replaced(seat)):
            if seat not in group.secret:
                self.record("chose", group.number, seat, choice)
            stands = group.secret[seat]
            self._advance(group)
            return stands
        if round <= len(group.rounds) and group.by[round - 1][seat] == BY_PERSON:
            return group.rounds[round - 1][seat]
        return None

    def start(self, plan: Plan | None = None) -> None:
        """Deal the next part. The plan can change until the first."""
        if self.stage not in (LOBBY, BREAK):
            return
        if not self.present:
            raise InputError("Nobody has joined yet. Wait for the first phone.")
        if plan and self.stage == LOBBY:
            try_learners(self.study, plan)
            self.record("planned", plan.table())
        # Somebody who has left would only spoil a new group.
        here = [each for each in self.present if self.is_online(each) or not each.away]
        numbers = [student.number for student in here or self.present]
        dice = random.Random(f"{self.study.seed} groups {self.part}")
        dealt = groups.deal(numbers, self.plan.players, self.groups, dice)
        length = self.plan.length(self.part + 1, self.study.seed)
        self.record("dealt", dealt, groups.first_condition(self.groups), length)

    def end(self) -> None:
        """A round that somebody has chosen in is finished first, so that no choice is lost."""
        for group in [each for each in self.playing.values() if each.secret]:
            self._finish_round(group)
        if self.stage != OVER:
            self.record("ended")

    def tick(self) -> Iterator[None]:
        """Do what is due, yielding after each group so that phones are served meanwhile."""
        for group in list(self.playing.values()):
            if self._advance(group):
                yield
        if self.stage == LOBBY and self.start_at and len(self.present) >= self.start_at:
            self.start()
        elif self.stage == BREAK and not self.paused and self.clock() >= self.next_part_at:
            self.start() if self.present else self.end()

    def _advance(self, group: Group) -> bool:
        if group.over or self.paused:
            return False
        seated = {seat: each for seat, each in self._seated(group) if not each.removed}
        all_in = all(seat in group.secret or each.away for seat, each in seated.items())
        if not seated and not group.secret:
            self.record("stopped", group.number)
        # If everybody is away the network may be down, so the game does not race on without them.
        elif (all_in and group.secret) or self.clock() >= group.deadline:
            self._finish_round(group)
        else:
            return False
        return True

    def _finish_round(self, group: Group) -> None:
        by = [BY_BOT] * len(group.members)
        for seat, student in self._seated(group):
            if seat in group.secret:
                by[seat] = BY_PERSON
            elif not (student.removed or student.away):
                by[seat] = BY_TIMEOUT
        if len(group.secret) == len(by):
            choices = "".join(group.secret[seat] for seat in range(len(by)))
        else:
            choices = groups.learners_choices(self.study, group)
        for seat, action in group.forced().items():
            choices, by[seat] = choices[:seat] + action + choices[seat + 1 :], BY_BOT
        self.record("played", group.number, choices, "".join(by))


def try_learners(study: Study, plan: Plan) -> None:
    """Compile the learners and refuse those that cannot play, before anybody waits for them."""
    play(study.with_conditions(plan.conditions, rounds=2 * plan.rounds))
