"""`vod analyse`: the LNI of games from a lab or a class."""

import sys
from argparse import ArgumentParser, Namespace
from glob import glob
from pathlib import Path

from vod_engine.base.errors import InputError, counted
from vod_engine.base.tables import write_csv
from vod_engine.cli.options import WORKERS, add_parameters, workers
from vod_engine.cli.output import add_output, output_folder, progress_bar, show
from vod_engine.data import (
    ROLE_HELP,
    Roles,
    decisions_table,
    interpret,
    labelled_games_table,
    lni_table,
    read_bytes,
    read_files,
    read_sequence,
    with_target,
)
from vod_engine.data.account import describe_intervals
from vod_engine.data.importing import study_data
from vod_engine.data.limits import MAX_BYTES
from vod_engine.data.roles import PLACEHOLDERS, SEVERAL
from vod_engine.data.text import is_sequence
from vod_engine.games.condition import ROTATE
from vod_engine.games.condition import SEVERAL as SEVERAL_VOLUNTEERS
from vod_engine.games.dataset import KEYS, Dataset
from vod_engine.games.payoffs import BENEFIT, read_named_costs
from vod_engine.studies.setting import Setting
from vod_engine.studies.study import Study
from vod_engine.studies.study_file import save_study

STANDARD_INPUT = "-"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE",
        help="CSV, TSV, xlsx, oTree, z-Tree, Stata or SPSS files; - for standard input; or a "
        "sequence of sole volunteers, such as 1112312123.",
    )  # fmt: skip
    parser.add_argument("--study", type=Path, metavar="FILE", help="Use a saved study's games.")
    parser.add_argument(
        "--sheet", action="append", metavar="NAME",
        help="A sheet to read, in place of all that hold choices. Repeatable.",
    )  # fmt: skip
    parser.add_argument(
        "--encoding", metavar="NAME", help="The encoding of text files, such as windows-1250."
    )
    parser.add_argument(
        "--where", action="append", metavar="KEY=VALUE,...",
        help="Keep the games of some sessions, parts or people, as in part=2,3. Repeatable.",
    )  # fmt: skip
    parser.add_argument("--by", choices=KEYS, default="", help="Give lni.csv rows for each.")
    roles = parser.add_argument_group("roles", 'Recognised where possible. "" means no column.')
    for role, summary in ROLE_HELP.items():
        roles.add_argument(f"--{role}", metavar=PLACEHOLDERS.get(role, "COLUMN"), help=summary)
    payoffs = parser.add_argument_group("payoffs", "For models that play these conditions.")
    payoffs.add_argument(
        "--costs", action="append", metavar="[CONDITION=]K,K,...",
        help="A cost a player, in one condition or in all. Repeatable.",
    )  # fmt: skip
    add_parameters(payoffs, BENEFIT, SEVERAL_VOLUNTEERS, ROTATE)
    parser.add_argument("--export", action="store_true", help="Also write decisions.csv.")
    add_parameters(parser, WORKERS)
    add_output(parser)


def _import(arguments: Namespace) -> Dataset:
    given = {role: getattr(arguments, role) for role in ROLE_HELP}
    given |= {role: given[role].split(",") for role in SEVERAL if given[role]}
    costs = read_named_costs(arguments.costs or ())
    words = [each for word in arguments.files for each in _expanded(word)]
    typed = [w for w in words if w != STANDARD_INPUT and is_sequence(w) and not _exists(w)]
    with progress_bar("bytes") as progress:
        paths = [word for word in words if word not in (*typed, STANDARD_INPUT)]
        tables = read_files(paths, progress, arguments.encoding)
    if typed:
        tables.append(read_sequence("\n".join(typed)))
    if STANDARD_INPUT in words:
        piped = sys.stdin.buffer.read(MAX_BYTES + 1)
        tables += read_bytes(piped, "Standard input", encoding=arguments.encoding)
    imported = interpret(
        tables,
        Roles(**given),
        costs=costs,
        benefit=arguments.benefit,
        several=arguments.several,
        rotate=arguments.rotate,
        sheets=arguments.sheet or (),
    )
    print(*imported.notes, sep="\n", end="\n\n")
    return imported.data


def _filtered(data: Dataset, filters: list[str]) -> Dataset:
    for each in filters:
        key, equals, values = each.partition("=")
        if not equals:
            raise InputError(f"--where is {each!r}. Write it as in part=2,3 or session=1.")
        data = data.where(key.strip().lower(), values.split(","))
    return data


def _expanded(word: str) -> list[str]:
    """The files that a pattern such as *.csv names. Windows' shells leave this to the program."""
    is_pattern = "*" in word and not _exists(word) and not is_sequence(word)
    return (sorted(glob(word)) if is_pattern else []) or [word]  # noqa: PTH207


def _exists(word: str) -> bool:
    """A long sequence is too long for the name of a file."""
    return len(word) < 256 and Path(word).exists()


def main(arguments: Namespace) -> None:
    workers(arguments)
    if bool(arguments.files) == bool(arguments.study):
        raise InputError("Give either data files or --study FILE. See 'vod analyse --help'.")
    flags = [
        name
        for name in (*ROLE_HELP, "costs", "benefit", "several", "rotate", "sheet", "encoding")
        if getattr(arguments, name) is not None
    ]
    if arguments.study and flags:
        raise InputError(f"--{flags[0]} applies to data files, not to --study. Leave it out.")
    with output_folder(
        arguments, "games.csv", "lni.csv", *["decisions.csv"] * arguments.export
    ) as folder:
        data = study_data(arguments.study) if arguments.study else _import(arguments)
        data = _filtered(data, arguments.where or [])
        lni = lni_table(data, by=arguments.by)
        write_csv(labelled_games_table(data), folder / "games.csv")
        write_csv(lni, folder / "lni.csv")
        if arguments.export:
            write_csv(decisions_table(data), folder / "decisions.csv")
        save_study(
            with_target(Study.of(Setting("coordinatex"), seed=0), data), folder / "study.toml"
        )
    show(lni)
    for note in describe_intervals(
        list(data.split(arguments.by).values()) if arguments.by else [data]
    ):
        print(note)
    print(f"{counted(len(data.games), 'game')}. Wrote {arguments.out}.")
