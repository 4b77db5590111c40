"""The folders that VOD Lab keeps for a user. VOD_LAB_HOME moves them all under one."""

import hashlib
import os
from functools import cache
from pathlib import Path

import platformdirs

SEAL = "sha256.txt"
"""In a folder of compiled code, the digest that it had when it was written."""


def _folder(name: str, usual: Path) -> Path:
    home = os.environ.get("VOD_LAB_HOME")
    return Path(home) / name if home else usual


def data_folder() -> Path:
    """Settings, unsaved work and the user's own learners and lessons."""
    return _folder("data", platformdirs.user_data_path("vod-lab", appauthor=False))


def compiled_folder(name: str, variant: str = "") -> Path:
    """Where one function's compiled code is kept, for this very version of the rules."""
    root = _folder("cache", platformdirs.user_cache_path("vod-lab", appauthor=False))
    suffix = "-" + hashlib.sha256(variant.encode()).hexdigest()[:12] if variant else ""
    return root / _stamp() / f"{name}{suffix}"


@cache
def _stamp() -> str:
    engine = Path(__file__).parents[1]
    compiled = ("rules", "learners", "kernel")
    sources = [path for folder in compiled for path in sorted(engine.glob(f"{folder}/*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
