"""Learning agents in the repeated Volunteer's Dilemma. See docs/python-api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vod_engine.base.errors import InputError
    from vod_engine.base.version import __version__
    from vod_engine.games.changes import Force, NewCosts
    from vod_engine.games.condition import Condition
    from vod_engine.games.dataset import Dataset
    from vod_engine.games.game import Game
    from vod_engine.games.tables import games_table
    from vod_engine.learners import reload_learners
    from vod_engine.prediction import Prediction, predict
    from vod_engine.simulation.decisions import decision_tables
    from vod_engine.simulation.recorder import play
    from vod_engine.simulation.recording import Recording
    from vod_engine.simulation.runs import Results, run, sample_games
    from vod_engine.simulation.survival import Survival, survival
    from vod_engine.studies.changes import Fork, Newcomer, Person
    from vod_engine.studies.setting import Setting
    from vod_engine.studies.study import Study
    from vod_engine.studies.study_file import load_study, save_study

__all__ = [
    "Condition",
    "Dataset",
    "Force",
    "Fork",
    "Game",
    "InputError",
    "NewCosts",
    "Newcomer",
    "Person",
    "Prediction",
    "Recording",
    "Results",
    "Setting",
    "Study",
    "Survival",
    "__version__",
    "decision_tables",
    "games_table",
    "load_study",
    "play",
    "predict",
    "reload_learners",
    "run",
    "sample_games",
    "save_study",
    "survival",
]
_MODULES = (
    "base.version",
    "base.errors",
    "learners",
    "games.game",
    "games.changes",
    "games.condition",
    "games.dataset",
    "games.tables",
    "studies.changes",
    "studies.setting",
    "studies.study",
    "studies.study_file",
    "simulation.recording",
    "simulation.recorder",
    "simulation.runs",
    "simulation.decisions",
    "simulation.survival",
    "prediction",
)


def __getattr__(name: str) -> object:
    """Names load on first use, which lets the command and the window start before numpy does."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = (import_module(f"{__name__}.{module}") for module in _MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__
