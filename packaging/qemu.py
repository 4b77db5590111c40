"""Linux on ARM under qemu, as the nearest thing to Apple silicon that runs here."""

import os

from systems import HOME, SOURCES, System, call, fresh_unless_current, install_wheels

FOLDER = HOME / "arm"
# Qt's ARM wheels need a newer C library than Debian 12 has.
RELEASE, PYTHON = "trixie", "3.13"
PACKAGES = (
    "python3 libstdc++6 libegl1 libgl1 libglib2.0-0t64 libdbus-1-3 libfontconfig1 libxkbcommon0"
)
SMALL_STACK = """
import ctypes, sys

# macOS gives a thread 512 KB of stack unless it asks for more.
libc, attributes = ctypes.CDLL(None), ctypes.create_string_buffer(128)
failures = (
    libc.pthread_attr_init(attributes),
    libc.pthread_attr_setstacksize(attributes, ctypes.c_size_t(512 * 1024)),
    libc.pthread_setattr_default_np(attributes),
)
assert not any(failures)
# No other process compiles ahead, so that the window's own threads have to.
sys.executable = "/bin/false"

from vodgui.shell.app import main

sys.exit(main(sys.argv[1:]))
"""


def set_up(uv: str) -> System:
    root, wheels = FOLDER / "root", FOLDER / "wheels"
    with fresh_unless_current(FOLDER, __file__) as needed:
        if needed:
            options = ["--variant=extract", "--architectures=arm64", f"--include={PACKAGES}"]
            call("mmdebstrap", "--quiet", "--skip=output/dev", *options, RELEASE, root)
            install_wheels(uv, wheels, PYTHON, "aarch64-manylinux_2_39")
    # Emulating pointer authentication would take most of the time.
    qemu = ("qemu-aarch64-static", "-cpu", "cortex-a72", "-L", str(root / "usr"))
    environment = {
        "PYTHONPATH": os.pathsep.join(map(str, (*SOURCES, wheels))),
        "VOD_LAB_HOME": str(FOLDER / "home"),
        "QT_QPA_PLATFORM": "offscreen",
    }
    return System("ARM under qemu", (*qemu, str(root / "usr" / "bin" / "python3")), environment)
