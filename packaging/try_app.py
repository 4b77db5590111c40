"""Uses the built archive as a stranger would.

That is as an ordinary user, from a read-only folder with an awkward name, with no Python on PATH.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from build_app import APP, ARCHIVE
from checks import require

NOBODY = 65534
CLASS_GAME = "Round;A;B;C\n1;C;D;D\n2;D;C;D\n3;D;D;C\n"


def unpack(folder: Path) -> Path:
    folder.mkdir()
    if sys.platform == "darwin":
        disk = folder.with_name("disk")
        subprocess.run(["hdiutil", "attach", "-nobrowse", "-mountpoint", disk, ARCHIVE], check=True)
        subprocess.run(["ditto", disk / APP.name, folder / APP.name], check=True)
        subprocess.run(["hdiutil", "detach", disk], check=True)
    elif sys.platform == "linux":
        subprocess.run(["tar", "-xf", ARCHIVE], cwd=folder, check=True)
    else:
        shutil.unpack_archive(ARCHIVE, folder)
    for path in (folder, *folder.rglob("*")):
        if not path.is_symlink():
            path.chmod(path.stat().st_mode & 0o555)
    return folder / APP.name / ("Contents/MacOS" if sys.platform == "darwin" else "")


def try_in(scratch: Path) -> None:
    scratch.chmod(0o755)
    programs, home = unpack(scratch / "Théorie des jeux"), scratch / "home"
    (home / "elsewhere").mkdir(parents=True)
    (home / "class.csv").write_text(CLASS_GAME)
    user: dict[str, Any] = {}
    if sys.platform != "win32" and os.geteuid() == 0:
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        for path in (home, home / "elsewhere"):
            os.chown(path, NOBODY, NOBODY)
    environment = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP") if name in os.environ}
    environment |= dict.fromkeys(["HOME", "USERPROFILE", "VOD_LAB_HOME"], str(home))
    environment |= {"PATH": "", "LANG": "C.UTF-8", "QT_QPA_PLATFORM": "offscreen"}

    def call(program: str, *words: str, folder: Path = home) -> None:
        command = [str(programs / program), *words]
        subprocess.run(command, cwd=folder, env=environment, check=True, timeout=600, **user)

    def compiled() -> dict[Path, int]:
        return {path: path.stat().st_mtime_ns for path in (home / "cache").rglob("*.nbc")}

    call("VOD Lab", "--self-test", "first")
    require(len(list((home / "first").iterdir())) == 4, "the self-test wrote its four files")
    call("vod", "sweep", "thesis", "--games", "10", "--figure", "pdf", "--out", "sweep")
    fits = (home / "sweep" / "fits.csv").read_text("utf-8").splitlines()
    require(len(fits) == 1 + 4864, "the sweep scored every setting")
    call("vod", "analyse", "class.csv", "--xlsx", "--out", "class")
    require(
        "turns_3,100" in (home / "class" / "lni.csv").read_text("utf-8"),
        "the import found turn-taking",
    )
    require((home / "class" / "lni.xlsx").exists(), "it wrote a workbook")
    question = "--between", "symmetric,asymmetric-2", "--measure", "solitary", "--also", "none"
    call("vod", "power", "--preset", "CX.1983", *question, "--out", "power")
    require("1000,1.0," in (home / "power" / "power.csv").read_text("utf-8"), "SciPy's tests ran")
    call("vod", "predict", "class.csv", "--model", "ewa", "--tremble", "fit", "--out", "predict")
    require((home / "predict" / "scores.csv").exists(), "it predicted the choices")
    require(any((home / "cache").rglob("fontlist*")), "matplotlib kept its list of fonts")
    before = compiled()
    call("VOD Lab", "--self-test", "second", folder=home / "elsewhere")
    # The first launch ends before its background compiling of the other learners has.
    require(
        before and before.items() <= compiled().items(), "a second launch compiled nothing again"
    )
    games = (home / name / "rounds.csv" for name in ("first", "elsewhere/second"))
    require(len({path.read_bytes() for path in games}) == 1, "both launches played the same game")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        try_in(Path(scratch))
