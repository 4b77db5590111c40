"""Results, arranged for the Compare view's bars and tables."""

from vod_engine.comparison.palette import set_colour
from vod_engine.comparison.panels import compared_titles
from vod_engine.simulation.runs import Results
from vod_engine.studies.study import Study
from vodgui.widgets.table import Columns, Keyed, span


def fit_columns(results: Results) -> Columns:
    rmse, nrmse, r2 = results.fits.T
    intervals = [span(*ends) for ends in results.rmse_interval.T]
    # A long name would push the figures out of the narrow table. The bars beside it have it whole.
    short = (
        name if len(name) <= 13 else f"{name[:6]}…{name[-6:]}" for name in results.condition_names
    )
    names = [*short, "combined"]
    return {"Fit": names, "RMSE": rmse, "interval": intervals, "NRMSE": nrmse, "R²": r2}


def pin_columns(study: Study, runs: list[Results]) -> Columns:
    colours = map(set_colour, (0, *study.colours[: len(study.pinned)]))
    columns: dict[str, list[object]] = {
        "Setting": list(map(Keyed, compared_titles(study), colours)),
        "RMSE": [each.rmse for each in runs],
        "95% interval": [span(*each.rmse_interval[:, -1]) for each in runs],
        "R²": [each.fits[-1, 2] for each in runs],
    }
    values = [each.study.seats[0].given for each in runs]
    for name in dict.fromkeys(name for each in values for name in each):
        if len({each.get(name) for each in values}) > 1:
            columns[name] = [str(each.get(name, "")) for each in values]
    return columns
