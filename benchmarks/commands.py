"""Whole commands: time and peak memory"""

from pathlib import Path

from benchmarks.tools import Rows, vod, write_decisions

QUICK = (
    "--help",
    "play --preset CX.2807",
    "play --preset CX.2807 --rounds 100000",
    "run --preset CX.2807",
    "sweep thesis --games 10",
    "analyse million-rows.csv",
    "predict million-rows.csv --preset Roles",
)
SLOW = (
    "run --preset CX.2807 --games 1000000",
    "sweep thesis --games 1000",
    "sweep --preset CX.2807 --axis alpha=0.001:1:0.001 --axis gamma=0.001:1:0.001 --games 10",
    "replicate",
    "fit --model classicq",
    "fit --model coordinatex",
)


def measure(scratch: Path) -> Rows:
    write_decisions(scratch / "million-rows.csv", 10**6)
    for words in (*QUICK, *SLOW):
        yield f"`vod {words}`", vod(words, scratch, 3 if words in QUICK else 1)
