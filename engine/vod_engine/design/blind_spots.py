"""What a result leaves out, so that a difference of nothing is not taken for a finding."""

from dataclasses import replace

import numpy as np

from vod_engine.games.condition import FOCAL, PART, SEVERAL, Condition
from vod_engine.simulation.batch import play_cells
from vod_engine.simulation.cells import study_cells
from vod_engine.studies.study import Study

GAMES, ROUNDS = 64, 100
WHAT = {
    SEVERAL: "what happens when several volunteer",
    FOCAL: "a focal player",
    PART: "which part of the session it is",
}


def unheeded(study: Study, conditions: list[Condition] | None = None) -> list[str]:
    """A sentence for each key of these treatments that changes none of the learners' choices."""

    def actions(condition: Condition) -> object:
        cells = replace(study_cells(study).of_condition(0), conditions=[condition])
        cells = replace(
            cells, costs=np.array([condition.costs]), benefit=np.array([condition.benefit])
        )
        return play_cells(cells, study.seed, GAMES, [[ROUNDS]], keep_actions=True).actions

    notes = []
    for key, what in WHAT.items():
        # Parts are left to the protocol by default, and the first is what the others differ from.
        usual = 1 if key is PART else key.default
        given = (replace(each, changes=()) for each in conditions or study.conditions)
        using = [each for each in given if getattr(each, key.name) not in (usual, key.default)]
        if using and all(
            np.array_equal(actions(each), actions(replace(each, **{key.name: usual})))  # type: ignore[arg-type]
            for each in using
        ):
            notes.append(f"{study.title} takes no notice of {what}: its choices stay the same.")
    return notes


def unused_forks(study: Study) -> list[str]:
    advice = "To measure one, make it a condition in What if, or move it to a condition's changes."
    return [f"The study's forks take no part in this. {advice}"] * bool(study.forks)
