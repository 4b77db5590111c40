"""What a phone and the teacher are shown. Neither is told a choice before its round ends."""

from typing import Any

from vod_engine.classroom.groups import BY_PERSON, Group
from vod_engine.classroom.room import Room
from vod_engine.classroom.state import BREAK, PLAYING, Student

Screen = dict[str, Any]
ROUNDS_ON_A_PHONE = 24


def phone_screen(room: Room, student: Student) -> Screen:
    """All but the time left, so that it changes only when something happens."""
    if student.removed:
        return {"stage": "removed"}
    screen: Screen = {"stage": room.stage, "paused": room.paused, "score": student.score}
    screen |= {"part": room.part, "parts": room.plan.parts}
    if group := student.group:
        seat = student.seat
        screen["game"] = {
            "seat": seat,
            "benefit": group.condition.benefit,
            "costs": group.costs(),
            "played": len(group.rounds),
            "length": None if room.plan.hidden_end else group.length,
            "over": group.over or group.is_replaced(seat),
            "rounds": group.rounds[-ROUNDS_ON_A_PHONE:],
            "chosen": group.secret.get(seat),
            "earned": group.earned[seat] if group.rounds else None,
            "stood_in": bool(group.by) and group.by[-1][seat] != BY_PERSON,
            "away": student.away,
        }
        if group.condition.treatment:
            screen["game"] |= _treatment(group, seat)
    if question := room.votes.current:
        screen["vote"] = _question(room) | {"chosen": question.cast.get(student.number)}
    return screen


def _treatment(group: Group, seat: int) -> Screen:
    """What has changed, and never what will."""
    return {
        "several": group.condition.several,
        "focal": group.condition.focal,
        "new_costs": group.costs() != group.costs(back=1),
        "forced": group.forced().get(seat),
        "was_forced": seat in group.forced(back=1),
        "replaced": group.is_replaced(seat),
    }


def seconds_left(room: Room, group: Group | None) -> float | None:
    """In a group's round, or in the break between parts."""
    if room.paused:
        return None
    if room.stage == BREAK:
        return max(room.next_part_at - room.clock(), 0)
    return max(group.deadline - room.clock(), 0) if group and not group.over else None


def teacher_screen(room: Room, nicknames: list[str], *, all_parts: bool) -> Screen:
    students = [
        [number, nicknames[number], _status(room, each), each.score]
        for number, each in room.students.items()
    ]
    groups = [
        {
            "number": group.number,
            "part": group.part,
            "condition": group.condition.name,
            "members": group.members,
            "choices": "".join(group.rounds),
            "by": "".join(group.by),
            "over": group.over,
        }
        for group in room.groups
        if all_parts or group.part == room.part
    ]
    question = room.votes.current
    return {
        "stage": room.stage,
        "paused": room.paused,
        "part": room.part,
        "left": seconds_left(room, None),
        "plan": room.plan.table(),
        "learners": room.study.title,
        "students": students,
        "groups": groups,
        "vote": question and _question(room) | {"cast": len(question.cast)},
    }


def _question(room: Room) -> Screen:
    question = room.votes.current
    assert question
    return {name: getattr(question, name) for name in ("number", "text", "options", "tally")}


def _status(room: Room, student: Student) -> str:
    group = student.group
    if student.removed:
        return "removed"
    if not room.is_online(student):
        return "offline"
    if room.stage != PLAYING:
        return "here"
    if group is None:
        return "came late"
    return (
        "finished"
        if group.over or group.is_replaced(student.seat)
        else "away"
        if student.away
        else "playing"
    )
