"""Learning agents in the repeated Volunteer's Dilemma. See docs/python-api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vod_engine.changes import Force, Fork, Newcomer, NewCosts, Person
    from vod_engine.errors import InputError
    from vod_engine.game import Condition, Dataset, Game
    from vod_engine.measures import games_table
    from vod_engine.recorder import play
    from vod_engine.runs import run, sample_games
    from vod_engine.setting import Setting
    from vod_engine.study import Study
    from vod_engine.study_file import load_study, save_study
    from vod_engine.version import __version__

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
    "Setting",
    "Study",
    "__version__",
    "games_table",
    "load_study",
    "play",
    "run",
    "sample_games",
    "save_study",
]
_MODULES = (
    "version",
    "errors",
    "changes",
    "game",
    "setting",
    "study",
    "study_file",
    "measures",
    "recorder",
    "runs",
)


def __getattr__(name: str) -> object:
    """Names load on first use, which lets the command and the window start before numpy does."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = (import_module(f"{__name__}.{module}") for module in _MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__
