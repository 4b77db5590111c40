"""Makes the Windows installer from the portable zip: `python packaging/installer.py ZIP`.

It runs on Linux, with Debian's or Ubuntu's nsis, which can make a 64-bit installer.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def make_installer(archive: Path) -> Path:
    setup = archive.resolve().with_name(f"{archive.stem}-setup.exe")
    with TemporaryDirectory() as folder:
        shutil.unpack_archive(archive, folder)
        version = archive.name.split("-")[2]
        names = {"APP": Path(folder, "VOD Lab"), "SETUP": setup, "VERSION": version}
        defines = [f"-D{name}={value}" for name, value in names.items()]
        script = Path(__file__).with_name("installer.nsi")
        subprocess.run(["makensis", "-V2", *defines, script], check=True)
    print(f"Built {setup.name}: {setup.stat().st_size / 1e6:.0f} MB.")
    return setup


if __name__ == "__main__":
    make_installer(Path(sys.argv[1]))
