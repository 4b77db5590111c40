"""The licences of everything that a bundle contains."""

import ast
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

LICENCE_FILES = ("licen", "copying", "notice")
INTRODUCTION = """VOD Lab contains the software below, each under its own licence.

Qt and Qt for Python are used under the GNU LGPL version 3. They are separate, unmodified shared
libraries in the PySide6 folder, which you may replace. Their source is at https://code.qt.io.
"""


def _section(title: str, texts: list[str]) -> str:
    return "\n\n".join(["=" * 80, title, *texts])


def _python_package(name: str) -> str:
    package = metadata.distribution(name)
    files = [f for f in package.files or () if f.name.lower().startswith(LICENCE_FILES)]
    stated = package.metadata.get_all("License-Expression") or package.metadata.get_all("License")
    paths = [Path(file.locate()) for file in files if file.suffix not in (".py", ".pyc")]
    texts = [path.read_text("utf-8", "replace") for path in paths]
    return _section(f"{name} {package.version}", [*(stated or ()), *texts])


def _system_packages(libraries: list[Path]) -> list[str]:
    """Libraries that came from a Debian or Ubuntu build machine, with the texts that they cite."""
    if not shutil.which("dpkg"):
        return []
    patterns = [f"*/{library.name}" for library in libraries]
    owners = subprocess.run(["dpkg", "-S", *patterns], capture_output=True, text=True, check=False)
    names = sorted({line.partition(":")[0] for line in owners.stdout.splitlines()})
    paths = {name: Path("/usr/share/doc", name, "copyright") for name in names}
    paths |= {path.name: path for path in sorted(Path("/usr/share/common-licenses").glob("*-*"))}
    return [_section(n, [p.read_text("utf-8", "replace")]) for n, p in paths.items() if p.exists()]


def third_party_notices(work: Path) -> str:
    """`work` is PyInstaller's folder, whose tables say what went in."""
    modules = ast.literal_eval((work / "PYZ-00.toc").read_text("utf-8"))[1]
    (files,) = ast.literal_eval((work / "COLLECT-00.toc").read_text("utf-8"))
    owners = metadata.packages_distributions()
    tops = {Path(entry[0]).parts[0].partition(".")[0] for entry in (*modules, *files)}
    names = {name for top in tops for name in owners.get(top, ())} - {"vod-lab"}
    system = [Path(e[1]) for e in files if e[2] == "BINARY" and e[1].startswith(("/usr/", "/lib"))]
    base = Path(sys.base_prefix)
    python = [
        path.read_text("utf-8")
        for path in (*base.glob("LICENSE.txt"), *base.glob("lib/python3*/LICENSE.txt"))
    ]
    packages = map(_python_package, sorted({*names, "pyinstaller"}, key=str.lower))
    title = f"Python {sys.version.split()[0]}"
    return "\n\n".join(
        [INTRODUCTION, _section(title, ["PSF-2.0", *python]), *packages, *_system_packages(system)]
    )
