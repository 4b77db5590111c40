"""What the Windows and the ARM route of `try_platforms.py` share."""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / "build" / "platforms"
LOCK = ROOT / "packaging" / "locked.txt"
SOURCES = (ROOT, ROOT / "engine", ROOT / "resources")

Variables = Mapping[str, str]


@dataclass(frozen=True)
class System:
    """A Python for another system, and how to start it on this one."""

    name: str
    python: tuple[str, ...]
    environment: dict[str, str]

    def run(self, *words: str | Path, seconds: int = 900, env: Variables | None = None) -> str:
        """Its Python with these words. Returns what it printed, and raises if it failed."""
        return call(*self.python, *words, seconds=seconds, env={**self.environment, **(env or {})})


def call(*command: str | Path, seconds: int = 900, env: Variables | None = None) -> str:
    """Returns what it printed. It ends the script if it fails, or does not end in time."""
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        # Wine cannot give a Windows program a plain file as its output, so `cat` stands between.
        shell = ["bash", "-o", "pipefail", "-c", '"$@" 2>&1 | cat', "-", *command]
        limited = ["timeout", "--kill-after=5", str(seconds), *shell]
        done = subprocess.run(
            limited,
            stdin=subprocess.DEVNULL,
            stdout=log,
            cwd=ROOT,
            env={**os.environ, **(env or {})},
        )
        log.seek(0)
        printed = log.read()
    if done.returncode:
        cause = f"no end after {seconds} s" if done.returncode == 124 else f"exit {done.returncode}"
        raise SystemExit(f"{printed}\nFailed ({cause}): {' '.join(map(str, command))}")
    return printed


@contextmanager
def fresh_unless_current(folder: Path, recipe: str) -> Iterator[bool]:
    """Whether the folder has to be set up, as it does when the lock or its recipe has changed."""
    digest = hashlib.sha256(LOCK.read_bytes() + Path(recipe).read_bytes()).hexdigest()
    stamp = folder / f"ready-{digest[:12]}"
    if needed := not stamp.exists():
        print(f"Setting up {folder.relative_to(ROOT)}. This happens once.", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    yield needed
    stamp.touch()


def install_wheels(uv: str, target: Path, python: str, platform: str, *more: str) -> None:
    wanted = ["-r", "pyproject.toml", "-c", str(LOCK.relative_to(ROOT)), *more]
    system = ["--python-version", python, "--python-platform", platform, "--only-binary", ":all:"]
    call(uv, "pip", "install", "--quiet", "--target", target, *system, *wanted)
