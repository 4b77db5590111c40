"""What every command shares on the way out: the folder, the progress bar and the short table."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.games.game import costs_text
from vod_engine.studies.study import Study

if TYPE_CHECKING:
    import pandas as pd


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("vod-results"), metavar="DIR",
                        help="The folder to write into (default: vod-results).")  # fmt: skip
    parser.add_argument("--force", action="store_true", help="Overwrite earlier results.")


def claim_folder(arguments: Namespace, *names: str) -> Path:
    """The folder for these files and study.toml, checked before any work is done."""
    folder: Path = arguments.out
    try:
        taken = [name for name in (*names, "study.toml") if (folder / name).exists()]
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    except OSError as error:
        raise InputError(f"Cannot use --out {folder}: {error.strerror}. Choose another.") from error
    if taken and not arguments.force:
        raise InputError(
            f"{folder} already has {', '.join(taken)}. Choose another --out, or add --force."
        )
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(
            f"Cannot write into --out {folder}. Choose a folder that you can write to."
        )
    return folder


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


def show_notes(study: Study) -> None:
    """What a reader of this study's fit has to know."""
    for each in study.conditions if study.data else ():
        payoffs = f"costs {costs_text(each.costs)} and benefit {each.benefit:g}"
        assumed = ", which are assumed" * bool(study.data and each.name in study.data.assumed)
        print(f"Played {each.name} with {payoffs}{assumed}.")
    for caveat in study.caveats:
        print(f"Note: {caveat}")
