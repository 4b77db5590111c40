"""Gathers the evidence and writes the report, with its tables and figures."""

import base64
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vod_engine.base.files import write_text
from vod_engine.base.progress import Progress
from vod_engine.base.results import Origin, new_result
from vod_engine.base.tables import write_csv
from vod_engine.base.version import __version__
from vod_engine.games.dynamics import NORM_ROUNDS
from vod_engine.games.tables import games_table
from vod_engine.replication import claims
from vod_engine.replication.evidence import CX, GRID_GAMES, HUMAN_DRAWS, Evidence, thesis_instances
from vod_engine.replication.norm_claims import COORDINATED
from vod_engine.replication.verdicts import FAILS, HOLDS, OPEN, PARTLY, Claim, Figure
from vod_engine.studies.presets import find_preset
from vod_engine.studies.study import Study, new_seed
from vod_engine.studies.study_file import save_study
from vod_engine.sweep import tables as sweep_tables
from vod_resources import FOLDER

if TYPE_CHECKING:
    import pandas as pd

TABLES = ("claims", "table-6.1", "table-6.2", "figure-6.1", "figure-6.4")
SWEEPS = ("fits", "fits-as-recorded")
PICTURES = (*(f"figure-6.{number}" for number in range(1, 5)), "figure-6.4-as-written")
FILES = (
    "report.html",
    *(f"{name}.csv" for name in (*TABLES, *SWEEPS)),
    *(f"{name}.{suffix}" for name in PICTURES for suffix in ("png", "svg")),
)
"""The names of the page, tables and figures that `replicate` writes."""
STEPS = 1000


@dataclass(frozen=True)
class Replication:
    """What `replicate` returns."""

    report: Path
    """The page, report.html."""
    seed: int
    """Repeats the report."""
    claims: tuple[Claim, ...]
    """In the page's order. Each has a `statement`, a `verdict` and the `checks` behind it."""


class _Stages:
    """One rising progress over stages that each count their own."""

    def __init__(self, progress: Progress | None) -> None:
        self.progress, self.start, self.end, self.done = progress, 0.0, 0.0, 0

    def until(self, end: float) -> None:
        self.start, self.end = self.end, end
        self(0, 1)

    def __call__(self, done: int, total: int) -> None:
        share = self.start + (self.end - self.start) * done / total
        self.done = max(self.done, round(STEPS * share))
        if self.progress:
            self.progress(self.done, STEPS)


def replicate(
    folder: Path | str,
    *,
    seed: int | None = None,
    games: int | str | None = None,
    force: bool = False,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Replication:
    """Play the thesis again, and write `FILES` and study.toml: all of them, or none.

    Args:
        folder: Where to write.
        seed: Fixes all the dice; a new one by default.
        games: Games a condition for each of the grid's instances; 200 by default.
        force: Replace an earlier result in the folder.
        workers: How many cores to use; all by default. It never changes a result.
        progress: Called with the steps done and the steps in all. It stops the work by raising.
    """
    folder, stages = Path(folder), _Stages(progress)
    study = Study.of(
        "Random",
        seed=new_seed() if seed is None else seed,
        games=GRID_GAMES.check(GRID_GAMES.default if games is None else games),
        sweep={"grid": "thesis"},
    )
    with new_result(folder, Origin("replicate"), FILES, force=force) as draft:
        judged = _write(study, draft, workers, stages)
    return Replication(folder / "report.html", study.seed, tuple(judged))


def _write(study: Study, folder: Path, workers: int | None, stages: _Stages) -> list[Claim]:
    from vod_engine.figures import save_figure
    from vod_engine.replication.figures import FIGURES

    evidence = Evidence(study.seed, study.games, workers, stages)
    stages.until(0.25)
    sweeps = [evidence.grid]
    stages.until(0.3)
    sweeps.append(evidence.redraw)
    judged = []
    for number, claim in enumerate(claims.CLAIMS, 1):
        stages.until(0.3 + 0.2 * number / len(claims.CLAIMS))
        judged.append(claim(evidence))
    stages.until(0.65)
    tables = _tables(evidence, judged)
    facts = _disagreements(evidence)
    for number, name in enumerate(PICTURES, 1):
        stages.until(0.65 + 0.33 * number / len(PICTURES))
        figure = FIGURES[name](evidence)
        for suffix in ("png", "svg"):
            save_figure(figure, folder / f"{name}.{suffix}")
    for name, table in tables.items():
        write_csv(table.round(6), folder / f"{name}.csv")
    for name, sweep in zip(SWEEPS, sweeps, strict=True):
        sweep_tables.write_fits(sweep, folder / f"{name}.csv", lambda: stages(0, 1))
    save_study(study, folder / "study.toml")
    write_text(_page(evidence, judged, tables, facts, folder), folder / "report.html")
    stages.until(1)
    stages(1, 1)
    return judged


def _tables(evidence: Evidence, judged: list[Claim]) -> dict[str, "pd.DataFrame"]:
    from vod_engine.replication import tables

    made = (tables.table_6_1, tables.table_6_2, tables.figure_6_1, tables.figure_6_4)
    frames = [tables.claims_table(judged), *(make(evidence) for make in made)]
    return dict(zip(TABLES, frames, strict=True))


def _lni_of(volunteers: str) -> dict[str, float]:
    from vod_engine.data import interpret, read_sequence

    games = interpret([read_sequence(volunteers)]).data.games
    return {str(name): value for name, value in games_table(games).iloc[0].items()}


def _disagreements(evidence: Evidence) -> dict[str, Any]:
    """The numbers behind each point on which the thesis and its program differ."""
    draws, redraw = evidence.draws(CX)[:, -1], evidence.redraw
    winner = int(redraw.order()[0])
    recorded = evidence.row(redraw, redraw.grid.row_ids(redraw.order("id")).index("CQ.1947"))
    return {
        "draws": len(draws),
        "lucky": Figure.share_of(draws <= find_preset(CX).reported["rmse"][-1]),
        "winner": evidence.row(redraw, winner),
        "winner_score": redraw.numbers("rmse")[winner],
        "winner_rmse": evidence.rmse(evidence.row(redraw, winner)),
        "example": _lni_of("1112312123"),
        "overlap": _lni_of("12131213"),
        "printed_1947": Figure.range_of(evidence.draws("CQ.1947")[:, -1]),
        "recorded_1947": Figure.range_of(evidence.draws(recorded)[:, -1]),
    }


def _page(
    evidence: Evidence,
    judged: list[Claim],
    tables: dict[str, "pd.DataFrame"],
    facts: dict[str, Any],
    folder: Path,
) -> str:
    import jinja2

    def picture(name: str) -> str:
        content = base64.b64encode((folder / f"{name}.png").read_bytes()).decode()
        return f"data:image/png;base64,{content}"

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER), autoescape=True, undefined=jinja2.StrictUndefined,
        trim_blocks=True, lstrip_blocks=True,
    )  # fmt: skip
    fits, summary = (tables[name].to_dict("records") for name in ("table-6.1", "table-6.2"))
    return templates.get_template("report.html").render(
        evidence=evidence,
        claims=judged,
        tally=Counter(claim.verdict for claim in judged),
        tones={HOLDS: "yes", PARTLY: "part", FAILS: "no", OPEN: "open"},
        instances={name: evidence.study(name) for name in thesis_instances()},
        fits={(row["instance"], row["condition"]): row for row in fits},
        findings=dict.fromkeys(row["finding"] for row in summary),
        summary={(row["finding"], row["model"]): row for row in summary},
        facts=facts,
        picture=picture,
        files=FILES[1:],
        norm_rounds=NORM_ROUNDS,
        human_draws=HUMAN_DRAWS,
        coordinated=COORDINATED,
        version=__version__,
    )
