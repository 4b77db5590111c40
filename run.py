"""Sets up VOD Lab in this folder and starts it. It needs only Python 3.11 or later.

python run.py [STUDY.toml]   open the window
python run.py vod ...        run the vod command
python run.py test           run the checks and the tests
python run.py benchmark      time every feature
python run.py build          build the double-click app into dist/ and try it out
python run.py try-install [PYTHON...]   install a wheel and the git URL elsewhere, and try them
python run.py try-platforms [--quick]   try Windows under Wine, and ARM under qemu
python run.py lock           write the newest allowed versions into packaging/locked.txt
"""

from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
LOCK = ROOT / "packaging" / "locked.txt"
ENVIRONMENT, UV_HOME = ROOT / ".venv", ROOT / ".uv"

# Debian's package for each library that Qt needs.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
SCREEN_LIBRARIES = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
TEST_PROGRAMS = {"chromium": "chromium"}
PLATFORM_PROGRAMS = {
    "wine": "wine",
    "wineserver": "wine64",
    "Xvfb": "xvfb",
    "qemu-aarch64-static": "qemu-user-static",
    "mmdebstrap": "mmdebstrap",
    "objdump": "binutils",
    "makensis": "nsis",
}
ON_ALL_CORES = ("--numprocesses", "auto", "--maxprocesses", "4", "--dist", "loadfile")
CHECKS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])


def program(home: Path, name: str) -> str:
    return str(home / "Scripts" / f"{name}.exe" if os.name == "nt" else home / "bin" / name)


def call(*command: object, folder: Path | None = ROOT) -> None:
    if code := subprocess.call([str(word) for word in command], cwd=folder):
        sys.exit(code)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages(
    libraries: dict[str, str], programs: dict[str, str] | None = None
) -> None:
    """Each maps a library's or a program's name to Debian's package for it."""
    if sys.platform != "linux":
        return
    missing = {name: package for name, package in libraries.items() if not loads(name)}
    missing |= {name: own for name, own in (programs or {}).items() if not shutil.which(name)}
    if not importlib.util.find_spec("ensurepip"):
        missing["Python's venv module"] = f"python3.{sys.version_info.minor}-venv"
    if not missing:
        return
    if not shutil.which("apt-get"):
        sys.exit(f"VOD Lab needs {', '.join(missing)}. Install them, then run this again.")
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    install = [*sudo, "apt-get", "install", "-y", "--no-install-recommends", *missing.values()]
    if sudo:
        print(f"VOD Lab needs some system libraries:\n  {' '.join(install)}")
        if not sys.stdin.isatty() or input("Run that now? [y/N] ").strip().lower() not in (
            "y",
            "yes",
        ):
            sys.exit("Nothing was installed. Run that command, then run this again.")
    call(*sudo, "apt-get", "update")
    call(*install)


def uv() -> str:
    """The locked release, in an environment of its own."""
    pinned = re.findall(r"^uv==\S+", LOCK.read_text("utf-8"), re.MULTILINE)[0]
    installed = UV_HOME / f"{pinned} in {hashlib.sha256(bytes(ROOT)).hexdigest()[:8]}"
    if not installed.exists():
        venv.create(UV_HOME, with_pip=True, clear=True, symlinks=os.name != "nt")
        call(program(UV_HOME, "python"), "-m", "pip", "install", "--quiet", pinned)
        installed.touch()
    return program(UV_HOME, "uv")


def install(group: str = "") -> None:
    """Brings the environment up to date, with a dependency group if one is named."""
    sources = LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    stamp = ENVIRONMENT / f"installed-{group}-{hashlib.sha256(sources).hexdigest()[:12]}"
    python = program(ENVIRONMENT, "python")
    if stamp.exists() and Path(python).exists():
        return
    print("Installing VOD Lab's libraries. This happens once.", flush=True)
    if not Path(python).exists():
        call(uv(), "venv", "--clear", "--python", sys.executable, ENVIRONMENT)
    # Relative, because uv splits these two options' values at spaces.
    lock = LOCK.relative_to(ROOT)
    wanted = ["-e", ".[cluster]", "--group", group] if group else ["-e", "."]
    call(
        uv(),
        "pip",
        "install",
        "--python",
        python,
        "--compile-bytecode",
        "-c",
        lock,
        "-b",
        lock,
        *wanted,
    )
    stamp.touch()


def main(words: list[str]) -> None:
    command, rest = (words[0], words[1:]) if words else ("", [])
    python = program(ENVIRONMENT, "python")
    if command in ("-h", "--help"):
        print(__doc__)
    elif command == "lock":
        options = [
            "--universal",
            "--python-version",
            "3.11",
            "--upgrade",
            "--no-header",
            "--no-annotate",
        ]
        groups = ["--all-extras", "--group", "dev", "--group", "build"]
        call(uv(), "pip", "compile", "--quiet", "pyproject.toml", *options, *groups, "-o", LOCK)
    elif command == "try-install":
        install_system_packages(QT_LIBRARIES)
        call(sys.executable, "packaging/try_wheel.py", uv(), *(rest or [sys.executable]))
    elif command == "try-platforms":
        if not (shutil.which("micromamba") and shutil.which("apt-get")):
            sys.exit("This needs Debian, and micromamba on the path for Windows' Python.")
        install_system_packages(QT_LIBRARIES, PLATFORM_PROGRAMS)
        install()
        call(python, "packaging/try_platforms.py", uv(), *rest)
    elif command == "vod":
        install_system_packages({})
        install()
        call(program(ENVIRONMENT, "vod"), *rest, folder=None)
    elif command == "test":
        install_system_packages(QT_LIBRARIES, TEST_PROGRAMS)
        install("dev")
        for tool, *arguments in () if rest else CHECKS:
            call(program(ENVIRONMENT, tool), *arguments)
        call(python, "-m", "pytest", *(rest or ON_ALL_CORES))
    else:
        install_system_packages(QT_LIBRARIES | SCREEN_LIBRARIES)
        install("build" if command == "build" else "")
        if command == "build":
            call(python, "packaging/build_app.py")
            call(python, "packaging/try_app.py")
        elif command == "benchmark":
            install_system_packages({}, {"xvfb-run": "xvfb", "xauth": "xauth"})
            call(python, "-m", "benchmarks", *rest)
        else:
            call(python, "-m", "vodgui", *words, folder=None)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("VOD Lab needs Python 3.11 or later.")
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
