"""Installs a built wheel and the git URL outside the checkout, and runs the main job from each.

python packaging/try_wheel.py UV OLDEST NEWEST, where the last two are Python versions or paths.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def try_in(scratch: Path, uv: str, pythons: list[str]) -> None:
    environment = os.environ | {
        "VOD_LAB_HOME": str(scratch / "home"),
        "QT_QPA_PLATFORM": "offscreen",
    }

    def call(*command: str | Path) -> None:
        subprocess.run(command, cwd=scratch, env=environment, check=True)

    call(uv, "build", "--quiet", "--wheel", "--out-dir", scratch, ROOT)
    sources = {"wheel": str(next(scratch.glob("*.whl"))), "git URL": f"git+{ROOT.as_uri()}"}
    for number, python in enumerate(pythons):
        home = scratch / f"python-{number}"
        programs = home / ("Scripts" if os.name == "nt" else "bin")
        call(uv, "venv", "--quiet", "--python", python, home)
        for kind, source in sources.items():
            call(
                uv,
                "pip",
                "install",
                "--quiet",
                "--python",
                home,
                "--reinstall-package",
                "vod-lab",
                source,
            )
            call(programs / "vodgui", "--self-test", f"window {number} {kind}")
            call(programs / "vod", "run", "--preset", "CX.1983", "--seed", "1", "--force")
            print(f"Checked: the {kind} on Python {python}.", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        try_in(Path(folder), sys.argv[1], sys.argv[2:])
