"""The grid that a study's [sweep] table describes."""

from pathlib import Path

from vod_engine.base.errors import InputError
from vod_engine.studies.study import Study
from vod_engine.sweep.axes import axes_grid
from vod_engine.sweep.grid import Grid
from vod_engine.sweep.listed import read_grid
from vod_engine.sweep.thesis import thesis_grid


def study_grid(study: Study, folder: Path | str = ".") -> Grid:
    """The grid that `study` describes: its axes, the thesis's, or a CSV file in `folder`."""
    if "grid" not in study.sweep:
        return axes_grid(study)
    source = study.sweep["grid"]
    if len(study.sweep) > 1 or not isinstance(source, str):
        raise InputError('[sweep] takes either axes, or one grid = "thesis" or "FILE.csv".')
    if source.strip().lower() == "thesis":
        return thesis_grid(study)
    return read_grid(Path(folder) / source, study)
