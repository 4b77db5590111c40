"""Tries VOD Lab on Windows' Python under Wine, and on ARM under qemu. See docs/building.md.

python packaging/try_platforms.py UV [--quick] [STEP...]
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import qemu
import wine
from checks import require
from installer import make_installer
from systems import HOME, ROOT, System, call
from wine import windows_path

SELF_TEST_FILES = {"rounds.csv", "game.png", "game.svg", "window.png"}
SCREEN = "1440x900x24"


@dataclass
class Trial:
    uv: str
    repeats: int

    @cached_property
    def windows(self) -> System:
        return wine.set_up(self.uv)

    @cached_property
    def arm(self) -> System:
        return qemu.set_up(self.uv)

    def games(self) -> None:
        def digests(system: System) -> list[str]:
            printed = system.run("packaging/same_games.py", seconds=1800)
            return [line for line in printed.splitlines() if line.startswith("games of")]

        here = System("this machine", (sys.executable,), {"VOD_LAB_HOME": str(HOME / "home")})
        # ARM is by far the slowest, so the other two take turns beside it.
        others = self.arm, self.windows
        with ThreadPoolExecutor(2) as pool:
            *found, ours = pool.map(digests, (*others, here))
        for system, theirs in zip(others, found, strict=True):
            require(
                ours and theirs == ours, f"{system.name} plays the same {len(ours)} sets of games"
            )

    def _self_test(self, system: System, *program: str, cold: bool = False) -> None:
        out = HOME / "self-test"
        shutil.rmtree(out, ignore_errors=True)
        home = {"VOD_LAB_HOME": str(out / "home")} if cold else {}
        system.run(
            *program, "--self-test", out.relative_to(ROOT), seconds=1800 if cold else 300, env=home
        )
        written = {path.name for path in out.iterdir() if path.is_file()}
        require(written == SELF_TEST_FILES, f"the self-test passes on {system.name}")

    def windows_self_test(self) -> None:
        for _ in range(self.repeats):
            self._self_test(self.windows, "-m", "vodgui")

    def arm_self_test(self) -> None:
        self._self_test(self.arm, "-c", qemu.SMALL_STACK, cold=True)

    def windows_tests(self) -> None:
        printed = self.windows.run("-m", "pytest", "-q", seconds=5400)
        print(printed[printed.find("SKIPPED") :] if "SKIPPED" in printed else printed)

    def windows_app(self) -> None:
        # Wine cannot remove the links that a Linux build leaves there.
        shutil.rmtree(ROOT / "dist" / "VOD Lab", ignore_errors=True)
        print(self.windows.run("packaging/build_app.py", seconds=1800).splitlines()[-1])
        printed = self.windows.run("packaging/try_app.py").splitlines()
        print(*(line for line in printed if line.startswith("Checked")), sep="\n")

    def windows_installer(self) -> None:
        environment = self.windows.environment
        setup = make_installer(next((ROOT / "dist").glob("vod-lab-*-windows-*.zip")))
        call("wine", setup, "/S", env=environment)
        user = wine.PREFIX / "drive_c" / "users"
        (program,) = user.glob("*/AppData/Local/Programs/VOD Lab/VOD Lab.exe")
        require(any(user.rglob("Start Menu/Programs/VOD Lab.lnk")), "it is in the Start menu")
        key = r"HKCU\Software\Classes\VODLab.Study\shell\open\command"
        opens = call("wine", "reg", "query", key, env=environment)
        require('VOD Lab.exe" "%1"' in opens, "a double click on a study starts it")
        # As Explorer starts it: with no console, and so no stdout.
        shutil.rmtree(out := HOME / "self-test", ignore_errors=True)
        start = ["wine", "start", "/wait", windows_path(program), "--self-test", windows_path(out)]
        call(*start, env=environment)
        require((out / "window.png").exists(), "the installed window passes its self-test")
        call("wine", program.with_name("Uninstall.exe"), "/S", env=environment)
        call("wineserver", "--wait", env=environment)
        require(not program.parent.exists(), "uninstalling removes it")


STEPS: dict[str, Callable[[Trial], None]] = {
    "games": Trial.games,
    "windows-self-test": Trial.windows_self_test,
    "arm-self-test": Trial.arm_self_test,
    "windows-tests": Trial.windows_tests,
    "windows-app": Trial.windows_app,
    "windows-installer": Trial.windows_installer,
}
QUICK = ("games", "windows-self-test")


@contextmanager
def own_screen() -> Iterator[None]:
    """Never the user's, since the window's tests take the keyboard."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", SCREEN, "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
        try:
            assert screen.stdout
            os.environ["DISPLAY"] = f":{int(screen.stdout.readline())}"
            yield
        finally:
            subprocess.run(["wineserver", "--kill"], env=os.environ | wine.ENVIRONMENT)
            screen.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python run.py try-platforms")
    parser.add_argument("uv", help=argparse.SUPPRESS)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"Of: {', '.join(STEPS)}.")
    parser.add_argument("--quick", action="store_true", help=f"Only {' and '.join(QUICK)}.")
    parser.add_argument("--repeat", type=int, default=1, help="Windows' self-test so many times.")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.steps) - STEPS.keys():
        parser.error(f"there is no step {unknown.pop()}")
    trial = Trial(arguments.uv, arguments.repeat)
    with own_screen():
        for name in arguments.steps or (QUICK if arguments.quick else STEPS):
            start = time.monotonic()
            STEPS[name](trial)
            print(f"{name} took {time.monotonic() - start:.0f} s.", flush=True)


if __name__ == "__main__":
    main()
