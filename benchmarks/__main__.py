"""`python run.py benchmark [GROUP...]` prints the tables of docs/performance.md."""

import os
import platform
import re
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from vod_engine.base.startup import start_lean

GROUPS = ("engine", "commands", "design", "scaling", "launch", "window", "memory", "classroom")


def processor() -> str:
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    widest = next((flag for flag in ("avx512f", "avx2") if f" {flag}" in text), "")
    return f"{name[1] if name else platform.processor()} {widest}".strip()


def report(group: str) -> None:
    module = import_module(f"benchmarks.{group}")
    print(f"\n## {module.__doc__}\n\n| What | Measured |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for what, measured in module.measure(Path(scratch)):
            print(f"| {what} | {measured} |", flush=True)


def main(groups: list[str]) -> None:
    if groups[:1] == ["--only"]:
        report(groups[1])
        return
    if unknown := set(groups) - set(GROUPS):
        sys.exit(f"Unknown group {unknown.pop()!r}. Use some of: {', '.join(GROUPS)}.")
    print(f"{processor()}, {os.cpu_count()} cores, Python {platform.python_version()}", flush=True)
    # A process each, or one group's heap would hide another's growth.
    screen = []
    if sys.platform == "linux" and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
        screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1366x768x24"]
    for group in groups or GROUPS:
        subprocess.run([*screen, sys.executable, "-m", "benchmarks", "--only", group], check=True)


start_lean()
main(sys.argv[1:])
