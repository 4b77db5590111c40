"""Starts a user's own learner from a file that already plays."""

from pathlib import Path

from vod_engine.base.files import write_text
from vod_engine.base.names import free_name
from vod_engine.learners import learners
from vod_engine.learners.own import own_folder
from vod_resources import FOLDER

NAME, TITLE = "my-learner", "My learner"


def new_learner() -> tuple[str, Path]:
    """The name and file of a new learner in the user's folder. Nothing is overwritten."""

    def path_of(name: str) -> Path:
        return own_folder() / f"{name}.py"

    name = free_name(NAME, lambda name: name in learners() or path_of(name).exists())
    title = TITLE + name.removeprefix(NAME).replace("-", " ")
    text = (FOLDER / "new_learner.txt").read_text("utf-8")
    write_text(text.replace(NAME, name).replace(TITLE, title), path_of(name))
    return name, path_of(name)
