"""Keeps the meaning that a study of format 1 had when it was written."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from vod_engine.base.toml import Table
from vod_engine.games.condition import Condition
from vod_engine.games.dataset import Dataset
from vod_engine.games.protocols import Protocol


def upgraded(table: Table) -> dict[str, Any]:
    """In format 1 the protocol defaults to the thesis's, and a point always marks decimals."""
    upgrade = {"protocol": Protocol.THESIS.value, **table}
    if isinstance(sweep := table.get("sweep"), dict):
        upgrade["sweep"] = upgraded_axes(sweep)
    return upgrade


def upgraded_axes(sweep: Table) -> dict[str, Any]:
    return {
        name: _axis(given) if isinstance(given, str) and name != "grid" else given
        for name, given in sweep.items()
    }


def _axis(text: str) -> str:
    if ";" in text:
        text = re.sub(r"(?<=[0-9]),", ".", text).replace(";", ",")
    if re.search(r"\s", text):
        text = re.sub(r",(?=\S)", ", ", text)
    return re.sub(r"(?<![0-9.])[1-9][0-9]{0,2}\.[0-9]{3}(?![0-9eE])", r"\g<0>0", text)


def with_focal(conditions: Sequence[Condition], data: Dataset) -> list[Condition]:
    """Format 1 marks a focal player only in the games, not in the study's condition."""
    focal = {replace(each, focal=0): each for each in data.conditions}
    return [focal.get(each, each) for each in conditions]
