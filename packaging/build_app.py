"""Builds the double-click app for this system, and packs it into dist/."""

import platform
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from notices import third_party_notices
from vod_engine.base.version import __version__
from vod_resources import FOLDER

HERE = Path(__file__).resolve().parent
MADE, DIST = HERE.parent / "build" / f"app-{sys.platform}", HERE.parent / "dist"
APP = DIST / ("VOD Lab.app" if sys.platform == "darwin" else "VOD Lab")
ARCHIVE = DIST / "-".join(["vod-lab", __version__, platform.system(), platform.machine()]).lower()
SUFFIX = {"linux": ".tar.xz", "darwin": ".dmg", "win32": ".zip"}[sys.platform]
ARCHIVE = ARCHIVE.with_name(ARCHIVE.name + SUFFIX)
WINDOWS_VERSION = """VSVersionInfo(
    ffi=FixedFileInfo(filevers={numbers}, prodvers={numbers}),
    kids=[
        StringFileInfo([StringTable("040904B0", [
            StringStruct("ProductName", "VOD Lab"),
            StringStruct("FileDescription", "VOD Lab"),
            StringStruct("ProductVersion", "{version}"),
        ])]),
        VarFileInfo([VarStruct("Translation", [1033, 1200])]),
    ],
)"""


def prepare() -> None:
    MADE.mkdir(parents=True, exist_ok=True)
    icon = QImageReader(str(FOLDER / "icons" / "app.svg"))
    icon.setScaledSize(QSize(512, 512))
    if not icon.read().save(str(MADE / "icon.png")):
        sys.exit(f"Cannot draw the icon: {icon.errorString()}")
    numbers = (*map(int, re.findall(r"\d+", __version__)[:3]), 0)
    (MADE / "version.txt").write_text(WINDOWS_VERSION.format(numbers=numbers, version=__version__))


def pack() -> None:
    if sys.platform == "linux":
        for path in (MADE / "icon.png", HERE / "add-to-menu.sh"):
            shutil.copy(path, APP)
        with tarfile.open(ARCHIVE, "w:xz", preset=4) as archive:
            archive.add(APP, APP.name)
    elif sys.platform == "darwin":
        # Adding the notices broke the seal, and only ditto keeps a bundle's links.
        subprocess.run(["codesign", "--force", "--sign", "-", APP], check=True)
        with TemporaryDirectory() as disk:
            subprocess.run(["ditto", APP, Path(disk, APP.name)], check=True)
            Path(disk, "Applications").symlink_to("/Applications")
            options = ["-volname", "VOD Lab", "-srcfolder", disk, "-format", "UDZO", "-ov"]
            subprocess.run(["hdiutil", "create", *options, ARCHIVE], check=True)
    else:
        shutil.make_archive(str(ARCHIVE.with_suffix("")), "zip", DIST, APP.name)


def main() -> None:
    prepare()
    folders = ["--distpath", str(DIST), "--workpath", str(MADE)]
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *folders]
    subprocess.run([*command, HERE / "vod-lab.spec"], check=True)
    top = APP / "Contents" / "Resources" if sys.platform == "darwin" else APP
    (top / "THIRD-PARTY-NOTICES.txt").write_text(third_party_notices(MADE / "vod-lab"), "utf-8")
    pack()
    print(f"Built {ARCHIVE.name}: {ARCHIVE.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
