"""Checks the fields of a message, and carries out the teacher's."""

from typing import Any, TypeVar

from vod_engine.base.errors import InputError
from vod_engine.classroom.plan import Plan
from vod_engine.classroom.room import Room

Message = dict[str, Any]
Value = TypeVar("Value")


def field(message: Message, name: str, kind: type[Value]) -> Value:
    value = message.get(name)
    if not isinstance(value, kind) or type(value) is not kind:
        raise InputError(f"The message's {name} must be of the type {kind.__name__}.")
    return value


def obey(room: Room, order: str, message: Message) -> None:
    match order:
        case "look" | "results":
            pass
        case "start":
            room.start(Plan.read(message["plan"]) if "plan" in message else None)
        case "pause":
            room.record("paused", field(message, "paused", bool))
        case "remove":
            if field(message, "student", int) not in room.students:
                raise InputError("There is no such student.")
            room.record("removed", message["student"])
        case "end" | "close":
            room.end()
        case "ask":
            options = [str(option) for option in field(message, "options", list)]
            text, is_open = field(message, "text", str), field(message, "open", bool)
            room.record("asked", text, options, is_open)
        case _:
            raise InputError(f"The class does not know how to {order!r}. Update VOD Lab there.")
