"""The thesis's grid, under its own ids."""

import math
import tomllib
from dataclasses import replace

import numpy as np

from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study
from vod_engine.sweep.building import build_grid
from vod_engine.sweep.columns import Column, stacked
from vod_engine.sweep.grid import Grid
from vod_engine.sweep.listed import SETTINGS
from vod_resources import FOLDER

DECREASING = {"greedy": "decreasing", "noise": "noise-decreasing"}


def thesis_grid(study: Study | None = None, *, as_recorded: bool = False) -> Grid:
    """The thesis's 4,864 instances.

    Args:
        study: Gives the conditions, games, seed, protocol and target, but not the learners.
        as_recorded: Divide the altruists' initial propensity by 3. The author's program did so in
            effect, by giving them the group's total payoff where the text has its mean.
    """
    study = (study or Study.of("Random")).with_setting(Setting("random"))
    classes = tomllib.loads((FOLDER / "thesis_grid.toml").read_text("utf-8"))
    columns = stacked([block for blocks in classes.values() for block in blocks])
    schemes, decays = columns["exploration"], columns["decay"].numbers() < 1
    plain = schemes.levels.tolist()
    both_forms = [*plain, *(DECREASING[scheme] for scheme in plain)]
    columns["exploration"] = Column.of(both_forms, schemes.codes + len(plain) * decays)
    if as_recorded:
        preference, initial = columns["preference"], columns["initial"].numbers()
        altruists = preference.codes == preference.levels.tolist().index("altruistic")
        initial[altruists] /= 3
        columns["initial"] = Column.of(initial, np.arange(len(initial)))
    if study.rounds or not study.protocol.rounds:
        del columns["rounds"]
    ids = [
        f"{prefix}.{number + 1}"
        for prefix, blocks in classes.items()
        for number in range(sum(math.prod(map(len, block.values())) for block in blocks))
    ]
    source = SETTINGS if as_recorded else "thesis"
    grid = build_grid(study.replace(sweep={"grid": source}), columns, np.array(ids, object))
    return replace(grid, names_learners=True)
