"""The report's tables, as they go into its CSV files."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from vod_engine.replication import norm_claims
from vod_engine.replication.evidence import (
    ALTRUISTS,
    ASYMMETRIC_2,
    CLASSES,
    CONDITIONS,
    CQ,
    CX,
    HOPEFUL,
    PESSIMISTS,
    SELFISH,
    SYMMETRIC,
    Evidence,
    Subset,
    mean_fit,
    thesis_instances,
)
from vod_engine.replication.verdicts import Claim, Figure
from vod_engine.simulation.scores import MEASURES
from vod_engine.studies.presets import find_preset

FITS = (*CONDITIONS, "combined")
HEADLINERS = {"Random": "Random", "ClassicQ": CQ, "CoordinateX": CX}
PANELS: dict[str, Subset] = {
    "All instances": {},
    "Selfish": SELFISH,
    "Altruistic": ALTRUISTS,
    "Initial propensity of 60 or more": HOPEFUL,
    "Initial propensity below 60": PESSIMISTS,
}
BEST, AS_RECORDED, AS_WRITTEN = "Best instances", "as recorded", "as written"


def claims_table(judged: Sequence[Claim]) -> pd.DataFrame:
    return pd.DataFrame(
        {"claim": number, "section": claim.section, "statement": claim.statement}
        | {"verdict": claim.verdict, "check": check.what, **vars(check.figure)}
        | {"wanted": check.wanted, "bound": check.bound, "passed": check.passed}
        for number, claim in enumerate(judged, 1)
        for check in claim.checks
    )


def table_6_1(evidence: Evidence) -> pd.DataFrame:
    parts = []
    for name in thesis_instances():
        reported, draws = find_preset(name).reported, evidence.draws(name)
        low, high = np.percentile(draws, [2.5, 97.5], axis=0)
        part = evidence.run(name).fit.assign(
            **{f"reported_{measure}": reported[measure] for measure in MEASURES},
            draws_low=low,
            draws_high=high,
            draws_as_good=100 * (draws <= reported["rmse"]).mean(axis=0),
            experiment_rmse=evidence.run(evidence.as_experiment(name)).fits[:, 0],
            stream=evidence.study(name).stream,
        )
        part.insert(0, "instance", name)
        parts.append(part)
    return pd.concat(parts, ignore_index=True)


def figure_6_1(evidence: Evidence) -> pd.DataFrame:
    by_name = {name: evidence.run(name).lni for name in HEADLINERS.values()}
    return pd.concat(by_name, names=["instance"]).reset_index(level=0)


def figure_6_4(evidence: Evidence) -> pd.DataFrame:
    """Altruists as recorded come from the 10-game redraw, and as written from the large sweep."""
    rows = []
    for index, fit in enumerate(FITS):
        column = "rmse" if fit == "combined" else f"{fit}_rmse"
        for rule, sweep in ((AS_RECORDED, evidence.redraw), (AS_WRITTEN, evidence.grid)):
            for panel in (BEST, *PANELS):
                found = {"Random": evidence.rmse("Random", index)}
                for model, title in CLASSES.items():
                    if panel != BEST:
                        found[title] = mean_fit(sweep, {"model": model} | PANELS[panel], column)
                    else:
                        name = HEADLINERS[title] if rule == AS_RECORDED else evidence.best(model)
                        found[title] = evidence.rmse(name, index)
                place = {"altruists": rule, "panel": panel, "condition": fit}
                rows += [place | {"model": model} | vars(own) for model, own in found.items()]
    return pd.DataFrame(rows)


def _answer(passed: bool | None, share: Figure) -> str:
    return {True: "yes", False: "no", None: "undecided"}[passed] + f": {share.text(1, '%')}"


def _pattern(evidence: Evidence, name: str, condition: str, column: str) -> str:
    share = evidence.mean(name, condition, column)
    if name == "Random":
        return f"by chance: {share.text(1, '%')}"
    return _answer(norm_claims.beyond_chance(evidence, name, condition).passed, share)


def _onsets(evidence: Evidence, title: str, conditions: Sequence[str]) -> str:
    prefix = HEADLINERS[title].partition(".")[0]
    names = [name for name in thesis_instances() if name.startswith(prefix)]
    names = [name for name in names if evidence.study(name).length == 150]
    onsets = np.concatenate(
        [evidence.by_game(n, c, "holds_from") for n in names for c in conditions]
    )
    formed = onsets[~np.isnan(onsets)]
    if not len(formed):
        return "no norm"
    early, usual = np.percentile(formed, [5, 50])
    return f"{early:.0f}; median {usual:.0f}, in the {len(formed) / len(onsets):.0%} with a norm"


def table_6_2(evidence: Evidence) -> pd.DataFrame:
    """A row for each finding and class. The thesis's entries are paraphrased."""
    rows: list[tuple[str, str, str, str]] = []

    def add(finding: str, reported: Sequence[str], replicated: Sequence[object]) -> None:
        models = list(HEADLINERS)[-len(reported) :]
        rows.extend(zip([finding] * 3, models, reported, map(str, replicated), strict=False))

    names = list(HEADLINERS.values())
    for index, title in enumerate(("RMSE", "NRMSE (%)", "R²")):
        reported = [f"{find_preset(name).reported[MEASURES[index]][-1]:g}" for name in names]
        found = [f"{evidence.run(name).fits[-1, index]:.{max(index, 1)}f}" for name in names]
        add(
            f"{title} of the thesis's best",
            reported,
            found if index else [*map(evidence.rmse, names)],
        )
    best = [evidence.best(model) for model in CLASSES]
    add("Best selfish instance", names[1:], [f"{name}: {evidence.rmse(name)}" for name in best])
    turns = [_pattern(evidence, name, SYMMETRIC, "turns_3") for name in names]
    add("Rounds in turns of three, symmetric", ["no", "no", "yes"], turns)
    add("Earliest norm, symmetric", ["27"], [_onsets(evidence, "CoordinateX", [SYMMETRIC])])
    alone = [_pattern(evidence, name, ASYMMETRIC_2, "solitary_strong") for name in names]
    add("Solitary rounds, asymmetric-2", ["no", "yes", "yes"], alone)
    onsets = [_onsets(evidence, title, CONDITIONS[1:]) for title in CLASSES.values()]
    add("Earliest norm, asymmetric", ["13", "8"], onsets)
    for finding, said, pair in (
        ("Breaks per 100 rounds, ε-greedy", "disrupted", (CQ, "CX.1009")),
        ("Breaks per 100 rounds, ε-noise", "stable", ("CQ.1442", "CX.1981")),
    ):
        add(finding, [said] * 2, [evidence.breaks(name, ASYMMETRIC_2) for name in pair])
    by_hope = zip(*norm_claims.realists_and_optimists(evidence), strict=True)
    for (who, said), own in zip(
        (("realists", "quick"), ("optimists", "slow")), by_hope, strict=True
    ):
        onsets = [norm_claims.onset_text(evidence, name, ASYMMETRIC_2) for name in own]
        add(f"Median first norm, {who}", [said] * 2, onsets)
    for who, said, subset in (
        ("Pessimists", "no", PESSIMISTS),
        ("Selfish players", "yes", SELFISH),
        ("Altruists", "no", ALTRUISTS),
    ):
        checks = norm_claims.uncoordinated(evidence, evidence.grid, subset)
        can = [
            _answer(None if own.passed is None else not own.passed, own.figure) for own in checks
        ]
        add(f"{who}: games with a norm", [said] * 2, can)
    return pd.DataFrame(rows, columns=["finding", "model", "reported", "replicated"])
