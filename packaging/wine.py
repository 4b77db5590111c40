"""Windows' Python under Wine, with the libraries that Wine 8 lacks."""

import re
import shutil
from pathlib import Path, PureWindowsPath

from systems import HOME, SOURCES, System, call, fresh_unless_current, install_wheels

FOLDER = HOME / "windows"
PYTHON, PREFIX, STAND_INS = FOLDER / "python", FOLDER / "prefix", FOLDER / "stand-ins"
PACKAGES, SYSTEM = PYTHON / "Lib" / "site-packages", PREFIX / "drive_c" / "windows" / "system32"
ENVIRONMENT = {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    # No Mono, no Gecko and no menu entries on this machine; Microsoft's C runtime, as numpy needs.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b;mscms=n",
    "LANG": "C.UTF-8",
}
# Windows' clock ticks 64 times a second. Dask waits for equal readings, which Wine never gives.
COARSE_CLOCK = "import time; time.time = lambda exact=time.time: exact() * 64 // 1 / 64"


def windows_path(path: Path) -> str:
    return str(PureWindowsPath("Z:", path))


def _imported_from(library: str, *users: Path) -> set[str]:
    """The functions that these DLLs take from a library."""
    tables = call("objdump", "-p", *users)
    lists = re.findall(rf"DLL Name: {library}\.dll\n.*\n((?:.+\n)+)", tables, re.IGNORECASE)
    return {line.split()[-1] for own in lists for line in own.splitlines()}


def _forward(library: str, functions: dict[str, str]) -> None:
    """A DLL in Wine's system folder whose functions are other DLLs'. It never enters the app."""
    listing = STAND_INS / f"{library}.def"
    lines = (f"{name}={target}" for name, target in sorted(functions.items()))
    listing.write_text("\n".join(["EXPORTS", *lines, ""]), "ascii")
    call("ld", "-m", "i386pep", "--shared", "-e", "0", listing, "-o", SYSTEM / f"{library}.dll")


def _fill_gaps() -> None:
    STAND_INS.mkdir()
    qt = [PACKAGES / "PySide6" / name for name in ("Qt6Core.dll", "Qt6Gui.dll")]
    qt += (PACKAGES / "PySide6" / "plugins" / "platforms").glob("*.dll")
    # Windows has ICU built in. conda-forge's has its version in every name.
    icu = next((PYTHON / "Library" / "bin").glob("icuuc[0-9]*.dll"))
    version = icu.stem.removeprefix("icuuc")
    for path in (icu, icu.with_stem(f"icudt{version}"), PYTHON / "ucrtbase.dll"):
        shutil.copy(path, SYSTEM)
    _forward(
        "icuuc", {name: f"{icu.stem}.{name}_{version}" for name in _imported_from("icuuc", *qt)}
    )
    # Colour profiles: a function that returns 0 tells Qt that there are none.
    _forward("mscms", dict.fromkeys(_imported_from("mscms", *qt), "kernel32.IsDebuggerPresent"))
    # Rust's random numbers, for the Excel reader.
    _forward("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})


def set_up(uv: str) -> System:
    with fresh_unless_current(FOLDER, __file__) as needed:
        if needed:
            conda = ["--platform", "win-64", "-c", "conda-forge", "python=3.11", "icu"]
            call("micromamba", "create", "-qyp", PYTHON, *conda, env={"CONDA_OVERRIDE_WIN": "10"})
            groups = ["--extra", "cluster", "--group", "dev", "--group", "build"]
            install_wheels(uv, PACKAGES, "3.11", "x86_64-pc-windows-msvc", *groups)
            (PACKAGES / "vod-lab.pth").write_text(
                "\n".join([*map(windows_path, SOURCES), COARSE_CLOCK]), "utf-8"
            )
            call("wine", "winecfg", "-v", "win10", env=ENVIRONMENT)
            call("wineserver", "--wait", env=ENVIRONMENT)
            _fill_gaps()
    own = {
        "WINEPATH": windows_path(PYTHON / "Library" / "bin"),
        "VOD_LAB_HOME": windows_path(FOLDER / "home"),
    }
    return System("Windows under Wine", ("wine", str(PYTHON / "python.exe")), ENVIRONMENT | own)
