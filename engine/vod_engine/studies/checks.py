"""Whether a study's conditions, changes and people fit together."""

from collections.abc import Sequence
from dataclasses import replace

from vod_engine.base.errors import InputError, unknown
from vod_engine.games.changes import PLAYER
from vod_engine.games.condition import Condition
from vod_engine.studies.changes import Fork, Newcomer, Person

MAX_CONDITIONS, MAX_CHANGES = 64, 1000


def check_conditions(conditions: Sequence[Condition], players: int) -> None:
    names = [condition.name for condition in conditions]
    if not 1 <= len(names) <= MAX_CONDITIONS or len(set(names)) < len(names):
        raise InputError(f"conditions must be 1 to {MAX_CONDITIONS}, each with its own name.")
    for condition in conditions:
        if condition.players != players:
            raise InputError(
                f"costs of '{condition.name}' has {condition.players} values for "
                f"{players} players. Give one cost a player."
            )
        if len(condition.changes) > MAX_CHANGES:
            raise InputError(f"'{condition.name}' is past the limit of {MAX_CHANGES:,} changes.")


def find_condition(conditions: Sequence[Condition], typed: object) -> str:
    """The name that `typed` means, in any letter case; the first if it is empty."""
    names = [condition.name for condition in conditions]
    wanted = str(typed).strip() or names[0]
    matches = [name for name in names if name.strip().lower() == wanted.lower()]
    if not matches:
        raise unknown("condition", typed, names)
    return wanted if wanted in names else matches[0]


def check_changes(
    conditions: Sequence[Condition], forks: Sequence[Fork],
    people: Sequence[Person], on_screen: Condition, length: int,
) -> None:  # fmt: skip
    """The forks and the people belong to the game on screen, which has this `length`."""
    players = on_screen.players
    seated = [replace(PLAYER, high=players).check(person.player) for person in people]
    if len(set(seated)) < len(seated):
        raise InputError("Two people have the same player number. Give each their own.")
    for change in (change for fork in forks for change in fork.changes):
        if change.round > length:
            raise InputError(
                f"A fork starts in round {change.round}, but the game would have only "
                f"{length} rounds. Remove the fork, or keep the game longer."
            )
    shown = [on_screen, *(fork.applied_to(on_screen) for fork in forks)]
    for condition in (*shown, *conditions):
        for change in (each for each in condition.changes if isinstance(each, Newcomer)):
            if change.setting:
                change.setting.rows(players)
            if change.player in seated and condition in shown:
                raise InputError(
                    f"A person has seat {change.player}, which a newcomer takes in round "
                    f"{change.round}. Replace a learner instead, or pick another seat."
                )


def check_reached(conditions: Sequence[Condition], lengths: Sequence[Sequence[int]]) -> None:
    """Games that never reached their change would pass for a change without effect."""
    for condition, rounds in zip(conditions, lengths, strict=True):
        if condition.changes and (last := condition.changes[-1].round) > max(rounds):
            raise InputError(
                f"'{condition.name}' has a change in round {last}, but its games would have only "
                f"{max(rounds)} rounds. Move the change, or keep the games longer."
            )
