"""What every command shares on the way out: the folder, the progress bar and the short table."""

import hashlib
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from vod_engine.base.progress import Progress
from vod_engine.base.results import Origin, new_result
from vod_engine.games.payoffs import costs_text
from vod_engine.studies.study import Study

if TYPE_CHECKING:
    import pandas as pd


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("vod-results"), metavar="DIR",
                        help="The folder to write into (default: vod-results).")  # fmt: skip
    parser.add_argument("--xlsx", action="store_true", help="Also write each table for Excel.")
    parser.add_argument("--force", action="store_true", help="Overwrite earlier results.")


def output_folder(
    arguments: Namespace, *names: str, study: Study | None = None
) -> AbstractContextManager[Path]:
    """Where to write these files and study.toml. Enter it before the work, which may be refused.

    With `study`, another command's results of the same games may stay in the folder.
    """
    games = study and (study.seats, study.conditions, study.seed, study.stream, study.lengths)
    dice = hashlib.sha256(repr(games).encode()).hexdigest()[:16] if games else ""
    return new_result(arguments.out, Origin(arguments.command, dice), names, force=arguments.force)


@contextmanager
def progress_bar(unit: str) -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(unit=f" {unit}", unit_scale=True, leave=False, delay=0.3) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield report


def show(table: "pd.DataFrame") -> None:
    print(table.to_string(index=False, float_format="{:.2f}".format, na_rep="-"), end="\n\n")


def show_rows(rows: Sequence[Sequence[str]]) -> None:
    """`show` without pandas, which can take longer to load than the command takes to run."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.rjust, row, widths)))
    print()


def show_notes(study: Study, *more: str) -> None:
    """What a reader of this study's fit has to know."""
    for each in study.conditions if study.data else ():
        payoffs = f"costs {costs_text(each.costs)} and benefit {each.benefit:g}"
        assumed = ", which are assumed" * bool(study.data and each.name in study.data.assumed)
        print(f"Played {each.name} with {payoffs}{assumed}.")
    for caveat in (*study.caveats, *more):
        print(f"Note: {caveat}")
