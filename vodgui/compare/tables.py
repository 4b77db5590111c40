"""Results, arranged for the Compare view's bars and tables."""

from vod_engine.measures import compared_names
from vod_engine.palette import series_colour
from vod_engine.patterns import label as pattern_label
from vod_engine.runs import Results
from vodgui.widgets.lni_bars import HUMAN_COLOUR, Bars, Panel
from vodgui.widgets.table import Columns, span


def panels(runs: list[Results]) -> list[Panel]:
    panels = []
    for index, condition in enumerate(runs[0].study.conditions if runs else ()):
        humans = runs[0].study.target.find(condition.name, condition.players)
        series = [Bars(HUMAN_COLOUR, humans.mean, humans.interval)] if humans else []
        for number, each in enumerate(runs):
            series.append(Bars(series_colour(number), each.values[index], each.value_interval[:, index]))
        panels.append(Panel(condition.name, compared_names(condition.players), series))
    return panels


def fit_columns(results: Results) -> Columns:
    rmse, nrmse, r2 = results.fits.T
    intervals = [span(*ends) for ends in results.rmse_interval.T]
    names = [*results.condition_names, "combined"]
    return {"Fit": names, "RMSE": rmse, "interval": intervals, "NRMSE": nrmse, "R²": r2}


def lni_columns(runs: list[Results], names: list[str]) -> Columns:
    first, patterns = runs[0], compared_names(runs[0].study.players)
    average = "median" if first.study.protocol == "thesis" else "mean"
    return {
        "Condition": [name for name in first.condition_names for _ in patterns],
        "Pattern": [pattern_label(name) for name in patterns] * len(first.condition_names),
        "Humans": first.human.ravel(),
        f"Model ({average})": first.values.ravel(),
        "95% interval": [span(*ends) for ends in first.value_interval.reshape(2, -1).T],
    } | {name: each.values.ravel() for name, each in zip(names[1:], runs[1:], strict=True)}


def pin_columns(runs: list[Results], names: list[str]) -> Columns:
    columns: dict[str, list[object]] = {
        "Setting": list(names),
        "RMSE": [each.rmse for each in runs],
        "95% interval": [span(*each.rmse_interval[:, -1]) for each in runs],
        "R²": [each.fits[-1, 2] for each in runs],
    }
    values = [each.study.seats[0].values for each in runs]
    for name in dict.fromkeys(name for each in values for name in each):
        if len({each.get(name) for each in values}) > 1:
            columns[name] = [str(each.get(name, "")) for each in values]
    return columns
