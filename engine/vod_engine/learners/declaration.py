"""Checks what a user's file declares, before any of its rules is compiled."""

import inspect
import re
from collections.abc import Mapping

from vod_engine.base.errors import InputError
from vod_engine.base.parameters import Parameter
from vod_engine.learners.learner import UPDATE_NOTES, Learner
from vod_engine.rules.layout import PLACES, Field, NamedError, fields_of
from vod_engine.rules.mistakes import suggestion
from vod_engine.rules.seat import Seat

NAME = re.compile(r"[a-z][a-z0-9_-]*")
# A parameter is a column of a sweep and a key of a study, beside these. Commands look after their
# own flags.
RESERVED = frozenset(
    {"model", "preset", "condition", "costs", "first_cost", "seed", "stream", "protocol"}
    | {"rounds", "games", "game", "id", "rotate", "change_round", "rmse", "nrmse", "r2"}
    | PLACES.keys()
)
TAKEN = "VOD Lab uses the name '{}' itself, so rename that parameter."
SHOWN = {"weights": "notes"} | dict.fromkeys(("choice", *UPDATE_NOTES), "note")
RULES = {"start": ("me",), "choose": ("me",), "learn": ("me", "volunteers")}


def check_learner(learner: Learner) -> None:
    if not NAME.fullmatch(str(learner.name)):
        raise NamedError(
            learner.name,
            f"Write the name {learner.name!r} in a-z, digits, - and _, a letter first.",
        )
    if isinstance(learner.parameters, Parameter):
        raise NamedError("parameters", "parameters must be a tuple, so write one as (PARAMETER,).")
    memory = learner.memory
    if not (isinstance(memory, type) and issubclass(memory, Seat)):
        name = getattr(memory, "__name__", "memory")
        raise NamedError(name, f"{name} must be a subclass of Seat.")
    _check_class(memory)
    fields = {field.name: field for field in fields_of(learner.memory)}
    for each in learner.parameters:
        _check_parameter(each, fields, memory)
    for field in fields.values():
        _check_shape(field, learner)
        if field.kind in ("note", "notes") and SHOWN.get(field.name, field.kind) != field.kind:
            wanted = f"{field.name}: kit.{SHOWN[field.name].title()}"
            raise NamedError(field.name, f"VOD Lab shows this note itself, so write '{wanted}'.")
    for name, arguments in RULES.items():
        try:
            inspect.signature(getattr(learner, name)).bind(*arguments)
        except (TypeError, ValueError):
            wanted = f"def {name}({', '.join(arguments)})"
            raise NamedError(name, f"{name} must be a function that starts '{wanted}'.") from None


def check_rules_are_passed(learner: Learner, module: object) -> None:
    """An optional rule that is written but not handed over would silently never run."""
    for name in ("start", "learn"):
        if callable(getattr(module, name, None)) and getattr(learner, name) is getattr(
            Learner, name
        ):
            raise NamedError(name, f"This rule is never used, so add {name}={name} to kit.Learner.")


def _check_class(memory: type) -> None:
    for each in (each for each in memory.__mro__ if each is not Seat):
        declared = inspect.get_annotations(each)
        for name in (name for name in (*declared, *vars(each)) if name in PLACES):
            raise NamedError(name, f"Every player has '{name}' already, so rename this field.")
        for name in declared:
            if isinstance(value := vars(each).get(name), int | float) and value:
                raise NamedError(
                    name, f"A field starts at 0, so write 'me.{name} = {value}' in start(me)."
                )


def _check_parameter(parameter: Parameter, fields: Mapping[str, Field], memory: type) -> None:
    name, real = parameter.name, parameter.is_real
    if name in RESERVED:
        raise NamedError(name, TAKEN.format(name))
    field = fields.get(name)
    if (field and field.kind) != ("real" if real else "int"):
        hint = "."
        if field and field.kind == "real" and isinstance(parameter.default, int):
            hint = f", or the default {parameter.default}.0."
        elif not field:
            hint = f"; {suggestion(name, fields, 'add it there.')}"
        raise NamedError(
            name,
            f"The parameter '{name}', whose default is {parameter.default!r}, needs the field "
            f"'{name}: {'kit.Real' if real else 'int'}' in {memory.__name__}{hint}",
        )
    try:
        for value in (parameter.default, *(parameter.usual or ())):
            parameter.check(value)
    except InputError as error:
        raise NamedError(name, f"{str(error)[:-1]}; low= and high= change that range.") from None


def _check_shape(field: Field, learner: Learner) -> None:
    if not field.shape:
        return
    rows, columns = field.shape.rows, 1 if field.columns is None else field.columns
    known = {"players", *(each.name for each in learner.parameters if not each.is_real)}
    fits = known >= inspect.signature(rows).parameters.keys() if callable(rows) else False
    if not (fits or isinstance(rows, int)) or not (isinstance(columns, int) and columns > 0):
        raise NamedError(
            field.name,
            f"Give '{field.name}' a whole number of rows, or a function of players or of a "
            "whole-number parameter such as 'lambda players: players', and a number of columns "
            "if it has any.",
        )
