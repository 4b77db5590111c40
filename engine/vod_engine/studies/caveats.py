"""The ways in which a study's fit compares unlike games."""

from collections.abc import Sequence
from dataclasses import replace

from vod_engine.games.condition import Condition
from vod_engine.games.target import Target


def fit_caveats(
    conditions: Sequence[Condition], lengths: Sequence[Sequence[int]], target: Target
) -> list[str]:
    notes, names = [], [each.name for each in conditions]
    for each, rounds in zip(conditions, lengths, strict=True):
        named, alike = target.find(each.name, each.players), target.matching(each.terms)
        if named and named.condition != replace(each, part=named.condition.part):
            same = (named.condition.costs, named.condition.benefit) == (each.costs, each.benefit)
            other = "under another treatment" if same else "for other payoffs"
            notes.append(f"The humans played '{each.name}' {other}.")
        elif alike and not named and alike.condition.name not in names:
            notes.append(
                f"'{each.name}' has the payoffs of the humans' '{alike.condition.name}'. "
                "Give it that name to get its fit."
            )
        if each.changes and each.changes[-1].round > min(rounds):
            notes.append(
                f"Some games of '{each.name}' end after {min(rounds)} rounds, before its change "
                f"in round {each.changes[-1].round}. Set rounds to make them all longer."
            )
    return notes
