"""A class beside the 2016 experiment and a model that plays the same games."""

from vod_engine.base.progress import Progress
from vod_engine.comparison.panels import Panel, study_panels
from vod_engine.simulation.runs import run, sample_dynamics
from vod_engine.studies.study import GAMES, Study


def debrief_panels(study: Study, progress: Progress | None = None) -> list[Panel]:
    """The study's learners beside its target, without its pins and its other sets."""
    alone = study.replace(pinned=(), sets=(), games=int(GAMES.default))
    results = run(alone, progress=progress).ready()
    dynamics = sample_dynamics(alone, progress=progress)
    return study_panels(alone, [results], [alone.title], [dynamics])
