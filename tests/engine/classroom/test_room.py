"""The rules of a class, on a clock that the test moves."""

import json
from collections import Counter

import numpy as np
import pytest

from vod_engine import (
    Condition,
    Force,
    InputError,
    Newcomer,
    NewCosts,
    Person,
    Setting,
    Study,
    play,
)
from vod_engine.classroom import network
from vod_engine.classroom.paper import paper_games, read_round
from vod_engine.classroom.plan import Plan
from vod_engine.classroom.results import ClassResults
from vod_engine.classroom.room import Room
from vod_engine.classroom.screens import phone_screen, teacher_screen
from vod_engine.data import decisions_table, labelled_games_table, read_games
from vod_engine.studies.study_file import load_study, save_study

STUDY = Study.of("CX.2807", seed=3)


class Class(Room):
    def __init__(self, students, conditions=STUDY.conditions, **plan):
        self.now, self.events = 0.0, []
        plan = Plan(conditions, **plan)
        super().__init__(STUDY, plan, (), self.events.append, lambda: self.now)
        self.all = [self.join(str(number)) for number in range(students)]
        self.start()

    def wait(self, seconds):
        self.now += seconds
        list(self.tick())

    def tap(self, student, choice="D"):
        student.seen = self.now
        return self.choose(student, self.part, len(student.group.rounds) + 1, choice)

    def play_round(self):
        for student in [each for each in self.all if each.group]:
            self.tap(student)

    def seen_by_teacher(self):
        names = [f"S{number}" for number in range(len(self.students) + 1)]
        return teacher_screen(self, names, all_parts=True) | {"name": "Class"}


@pytest.mark.parametrize("students", [1, 2, 3, 7, 20, 41])
def test_any_number_plays_and_conditions_are_dealt_evenly(students):
    room = Class(students, rounds=1, parts=3)
    for part in (1, 2, 3):
        groups = [group for group in room.groups if group.part == part]
        seated = sorted(number for group in groups for number in group.members if number)
        assert seated == list(range(1, students + 1))
        assert sum(group.full for group in groups) == students // 3
        room.play_round()
        room.wait(11)
    assert room.stage == "over"
    counted = [group for group in room.groups if group.full] or room.groups
    assert list(Counter(g.condition for g in counted).values()) == [len(counted) // 3] * 3


def test_a_late_arrival_joins_the_next_part_in_which_groups_are_new():
    room = Class(17, rounds=1, parts=2)
    late = room.join("late")
    assert "game" not in phone_screen(room, late)
    assert room.choose(late, 1, 1, "C") is None
    room.play_round()
    room.wait(11)
    assert late.group.part == 2
    assert len({frozenset(group.members) for group in room.groups}) == 12


def test_nobody_sees_a_choice_before_its_round_ends_and_the_first_tap_stands():
    room = Class(3)
    first, second, third = room.all
    before = phone_screen(room, second), room.seen_by_teacher()
    assert (room.tap(first, "C"), room.tap(first, "D")) == ("C", "C")
    assert (phone_screen(room, second), room.seen_by_teacher()) == before
    assert room.choose(second, 1, 2, "C") is None  # a round that has not begun
    room.tap(second), room.tap(third)
    assert room.choose(first, 1, 1, "D") == "C"
    assert first.group.secret == {}
    assert [each.score for each in room.all] == [30, 80, 80]


def test_a_learner_stands_in_for_a_drop_out_who_can_come_back():
    room = Class(3, seconds=10)
    *others, gone = room.all
    for patience in (20, 10, 0):
        for student in others:
            room.tap(student)
        if patience:
            room.wait(patience - 0.5)
            assert gone.group.secret
            room.wait(0.5)
    assert room.choose(gone, 1, 3, "C") is None  # too late, but it shows that they are back
    for student in room.all:
        room.tap(student)
    assert "".join(by[gone.seat] for by in gone.group.by) == "TTBP"


def test_a_game_does_not_race_on_while_the_whole_network_is_down():
    room = Class(3, seconds=10)
    for _ in range(100):
        room.wait(0.5)
    assert len(room.groups[0].rounds) == 4


def test_learners_in_a_short_group_play_as_the_engine_does():
    room = Class(1, rounds=30)
    (student,), choices = room.all, "CDDDCCDCDD" * 3
    for choice in choices:
        room.tap(student, choice)
    game = play(STUDY.replace(rounds=30, people=[Person(student.seat + 1, choices)])).game
    assert student.group.rounds == ["".join("DC"[a] for a in now) for now in game.actions]


def test_pause_remove_and_end_early():
    room = Class(3, seconds=5)
    first, second, third = room.all
    group = first.group
    room.record("paused", True)
    room.tap(first, "C")
    room.wait(1000)
    room.record("paused", False)
    room.record("removed", third.number)
    room.wait(1)
    assert not group.rounds
    assert room.tap(third) is None
    room.tap(second)
    room.tap(first, "C")
    room.end()
    by_student = ["".join(by[each.seat] for by in group.by) for each in room.all]
    assert (room.stage, by_student) == ("over", ["PP", "PT", "BB"])
    assert [now[first.seat] for now in group.rounds] == ["C", "C"]
    again = Room(STUDY, room.plan, json.loads(json.dumps(room.events)))
    assert [phone_screen(again, each) for each in again.students.values()] == [
        phone_screen(room, each) for each in room.all
    ]


def test_a_hidden_end_is_not_sent_to_the_phones_and_varies_after_the_first_part():
    room = Class(3, rounds=37, hidden_end=True)
    assert "37" not in json.dumps(phone_screen(room, room.all[0]))
    first, *later = (room.plan.length(part, 1) for part in range(1, 7))
    assert first == 37
    assert len(set(later)) > 1
    assert all(30 <= length <= 44 for length in later)


def test_a_learners_choice_never_counts_as_a_persons(tmp_path):
    room = Class(7, rounds=6)
    slow = room.students[room.groups[1].members[0]]
    for now in range(6):
        for student in room.all:
            if (student, now) != (slow, 3):
                room.tap(student, "DC"[student.seat == now % 3])
        if now == 3:
            slow.group.deadline = 0
            room.wait(0)
    results = ClassResults.of(room.seen_by_teacher())
    games = labelled_games_table(results.people)
    assert (games.rounds.tolist(), games.turns_3.tolist()) == ([6, 5], [100, 60])
    decisions = decisions_table(results.whole)
    assert decisions.by.value_counts().to_dict() == {"person": 41, "bot": 12, "timeout": 1}
    assert decisions.volunteer.notna().all()
    save_study(results.kept_in(STUDY), tmp_path / "study.toml")
    people, mixed = load_study(tmp_path / "study.toml").sets
    assert [int((game.actions < 0).sum()) for game in people.games] == [0, 1]
    assert [game.label for game in mixed.games] == ["Group 2", "Group 3"]
    assert sum(results.scores["Made by a stand-in"]) == 1


@pytest.mark.parametrize(
    ("text", "players", "volunteers"),
    [("13", 3, [0, 2]), (" 3, 1 ", 3, [0, 2]), ("0", 3, []), ("-", 2, []), ("12", 12, [11])],
)
def test_a_typed_round(text, players, volunteers):
    assert np.flatnonzero(read_round(text, players)).tolist() == volunteers


@pytest.mark.parametrize("text", ["4", "11", "C", "1 0", ","])
def test_a_mistyped_round_is_named(text):
    with pytest.raises(InputError, match="Group 2, round 3"):
        paper_games("Paper", [(STUDY.payoffs, []), (STUDY.payoffs, ["1", "", text])])


def test_the_network_that_phones_can_reach_comes_first():
    ranked = [
        network.Network("Intel(R) Wi-Fi 6 AX201", "10.4.0.7"),
        network.Network("enp3s0", "192.168.1.4"),
        network.THIS_COMPUTER,
    ]
    unreachable = [
        network.Network("docker0", "172.17.0.1"),
        network.Network("Hyper-V Virtual Ethernet Adapter", "172.20.0.1"),
        network.Network("utun3", "10.8.0.2"),
        network.Network("wlan1", "169.254.3.4"),
    ]
    assert sorted([*unreachable, *ranked[::-1]], key=lambda each: each.rank)[:3] == ranked


def test_a_class_plays_a_treatment_and_resumes_it(tmp_path):
    changes = [
        Force(2, 1, "C"),
        NewCosts(4, (70, 60, 20)),
        Newcomer(5, 3, Setting("random", ratio=1.0)),
    ]
    condition = Condition("treated", (10, 50, 50), changes=changes, rotate=2, several="share")
    room = Class(3, conditions=(condition,), rounds=6)
    first, _, third = sorted(room.all, key=lambda student: student.seat)
    seen = []
    for _ in range(6):
        seen.append(phone_screen(room, first)["game"])
        for student in room.all:
            room.tap(student, "C" if student.seat == 1 else "D")
    assert [each["costs"][0] for each in seen] == [10, 10, 50, 70, 20, 20]
    assert [each["new_costs"] for each in seen] == [False, False, True, True, True, False]
    assert [each["forced"] for each in seen] == [None, "C", None, None, None, None]
    assert room.groups[0].rounds == ["DCD", "CCD", "DCD", "DCD", "DCC", "DCC"]
    assert room.groups[0].by == ["PPP", "BPP", "PPP", "PPP", "PPB", "PPB"]
    assert (first.score, third.score) == (5 * 80 + 75, 4 * 80)
    assert phone_screen(room, third)["game"]["replaced"]
    again = Room(
        STUDY,
        Plan(STUDY.conditions),
        json.loads(json.dumps([["planned", room.plan.table()], *room.events])),
    )
    assert [each.score for each in again.students.values()] == [each.score for each in room.all]
    whole = ClassResults.of(json.loads(json.dumps(room.seen_by_teacher()))).whole
    assert decisions_table(whole)["cost"][::3].tolist() == [10, 10, 50, 70, 20, 20]
    assert labelled_games_table(whole)["payoff_1"][0] == pytest.approx(first.score / 6)
    decisions_table(whole).to_csv(export := tmp_path / "decisions.csv", index=False)
    for people in (ClassResults.of(room.seen_by_teacher()).people, read_games(export)):
        assert labelled_games_table(people)["rounds"][0] == 6
    with pytest.raises(InputError, match="change in round 5"):
        Plan((condition,), rounds=4)
