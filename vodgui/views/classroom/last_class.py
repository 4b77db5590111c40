"""Remembers this computer's latest class, so that it can be reopened, as after a crash."""

import time
from pathlib import Path

from vod_engine.base.files import free_path
from vod_engine.base.folders import data_folder
from vodgui.core.dialogs import preferences

RESUME_WITHIN_SECONDS = 3600


def new_file() -> Path:
    return free_path(data_folder() / "classes" / f"{time.strftime('%Y-%m-%d-%H%M%S')}.sqlite")


def last_file() -> Path | None:
    return max((data_folder() / "classes").glob("*.sqlite"), default=None)


def note_listening(address: str) -> None:
    """An empty address says that the class was closed in good order."""
    preferences().setValue("class_listening", address)


def interrupted_at() -> str:
    """Where a class was listening when the app died, if that was just now."""
    address = str(preferences().value("class_listening", ""))
    if not (address and (path := last_file())):
        return ""
    changed = max(each.stat().st_mtime for each in path.parent.glob(f"{path.name}*"))
    return address if time.time() - changed < RESUME_WITHIN_SECONDS else ""
