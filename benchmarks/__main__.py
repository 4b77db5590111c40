"""`python run.py benchmark [GROUP...]` prints the tables of docs/performance.md."""

import platform
import re
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from vod_engine.batch import all_cores

GROUPS = ("engine", "commands", "scaling", "launch", "window", "memory")


def processor() -> str:
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    widest = next((flag for flag in ("avx512f", "avx2") if f" {flag}" in text), "")
    return f"{name[1] if name else platform.processor()} {widest}".strip()


def main(groups: list[str]) -> None:
    if unknown := set(groups) - set(GROUPS):
        sys.exit(f"Unknown group {unknown.pop()!r}. Use some of: {', '.join(GROUPS)}.")
    print(f"{processor()}, {all_cores()} cores, Python {platform.python_version()}")
    for group in groups or GROUPS:
        module = import_module(f"benchmarks.{group}")
        print(f"\n## {module.__doc__}\n\n| What | Measured |\n|---|---|")
        with tempfile.TemporaryDirectory() as scratch:
            for what, measured in module.measure(Path(scratch)):
                print(f"| {what} | {measured} |", flush=True)


main(sys.argv[1:])
