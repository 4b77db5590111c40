"""`vod host`: a class that plays from its phones, with no window."""

import time
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import ExitStack, suppress
from ipaddress import ip_address
from pathlib import Path

from vod_engine.base.errors import InputError, counted
from vod_engine.base.files import free_path
from vod_engine.base.parameters import Parameter
from vod_engine.base.tables import write_csv
from vod_engine.classroom.embedded import FLAG, serve_the_window
from vod_engine.classroom.host import TICK_SECONDS, USUAL_PORT, Host
from vod_engine.classroom.network import LOOPBACK
from vod_engine.classroom.page import read_words, words_file
from vod_engine.classroom.plan import PARTS, ROUNDS, SECONDS, STUDENTS, Plan, usual_rounds
from vod_engine.classroom.remote import checked_url
from vod_engine.classroom.results import ClassResults
from vod_engine.classroom.state import OVER, PLAYING
from vod_engine.cli.options import WORKERS, add_parameters, add_setting, study_from, workers
from vod_engine.cli.output import add_output, output_folder, show
from vod_engine.games.payoffs import resized
from vod_engine.studies.study import SEED, Study
from vod_engine.studies.study_file import save_study

CLASS_FILE = "class.sqlite"
PORT = Parameter(
    "port", "Port", USUAL_PORT, f"{USUAL_PORT} by default, if it is free. 0 takes any.", high=65535
)


def add_arguments(parser: ArgumentParser) -> None:
    add_setting(parser)
    game = parser.add_argument_group("class", "The setting is that of the learners who stand in.")
    game.add_argument(
        "--condition", action="append", default=[], help="Play only this one. Repeatable."
    )
    add_parameters(game, STUDENTS, ROUNDS, SECONDS, PARTS, SEED, WORKERS)
    game.add_argument("--hidden-end", action="store_true", help="Do not tell the last round.")
    game.add_argument("--words", type=Path, metavar="FILE", help="The page's words, translated.")
    network = parser.add_argument_group("network")
    add_parameters(network, PORT)
    network.add_argument(
        "--listen", default=LOOPBACK, metavar="ADDRESS",
        help="One of this machine's addresses, or 0.0.0.0 for all. Loopback by default.",
    )  # fmt: skip
    network.add_argument(
        "--public-url", metavar="URL", help="Where a proxy serves it: https://example.org/vod/"
    )
    parser.add_argument(FLAG, action="store_true", help=SUPPRESS)
    add_output(parser)


def _plan(study: Study, arguments: Namespace) -> Plan:
    named = dict.fromkeys(study.replace(condition=name).payoffs for name in arguments.condition)
    given = {each.name: getattr(arguments, each.name) for each in (ROUNDS, SECONDS, PARTS)}
    if arguments.study:
        given["rounds"] = study.rounds
    numbers = {name: value for name, value in given.items() if value is not None}
    conditions = tuple(named) or study.conditions
    numbers.setdefault("rounds", usual_rounds(conditions))
    return Plan(conditions, hidden_end=arguments.hidden_end, **numbers)


def _listen(text: str) -> str:
    try:
        return LOOPBACK if text == "localhost" else str(ip_address(text))
    except ValueError:
        raise InputError(
            f"--listen is {text!r}, but must be an address such as 192.168.1.20, or 0.0.0.0."
        ) from None


def _open(arguments: Namespace, study: Study, plan: Plan) -> Host:
    """The folder's unfinished class if it is this one, and otherwise a new one."""
    path, words = arguments.out / CLASS_FILE, read_words(arguments.words or words_file())
    host = Host(path, words, study, plan)
    room = host.room
    # The teacher may have changed the plan since, so the command is compared with the first one.
    same = Plan.read(host.setup["plan"]) == plan
    same &= room.study.seats == resized(study.seats, room.study.players)
    if same and not room.exported and (arguments.seed is None or room.study.seed == study.seed):
        return host
    host.stop()
    if room.exported or not room.students:
        path.unlink()
    elif arguments.force:
        path.rename(free_path(path))  # its choices are nowhere else
    else:
        raise InputError(
            f"{arguments.out} has an unfinished class with other settings. Repeat its command to "
            "resume it, choose another folder, or add --force."
        )
    return Host(path, words, study, plan)


def _wait(host: Host, done: Callable[[], bool]) -> None:
    room, said = host.room, ""
    while not done():
        if not host.running:
            raise host.failure or InputError("The class stopped. Repeat the command to resume it.")
        if room.stage == PLAYING and said != (news := f"Part {room.part} is being played."):
            print(said := news, flush=True)
        time.sleep(TICK_SECONDS)


def _write(host: Host, folder: Path) -> None:
    from vod_engine.data import decisions_table, labelled_games_table, lni_table

    results, room = ClassResults.of(host.results()), host.room
    if not results.whole.games:
        host.mark_exported()
        raise InputError("The class ended before a round was played, so nothing was written.")
    lni = lni_table(results.people)
    write_csv(decisions_table(results.whole), folder / "decisions.csv")
    write_csv(labelled_games_table(results.people), folder / "games.csv")
    write_csv(lni, folder / "lni.csv")
    study = room.study.replace(rounds=room.plan.rounds)
    save_study(results.kept_in(study), folder / "study.toml")
    if results.people.games:
        show(lni)
    if mixed := len(results.with_learners.games):
        print(
            f"Learners chose in {counted(mixed, 'game')}. games.csv and lni.csv count only the "
            "rounds that people played alone."
        )


def main(arguments: Namespace) -> None:
    if arguments.for_window:
        serve_the_window()
        return
    study = study_from(arguments)
    workers(arguments)
    plan, listen = _plan(study, arguments), _listen(arguments.listen)
    students = arguments.students and int(STUDENTS.check(arguments.students))
    port = None if arguments.port is None else int(PORT.check(arguments.port))
    public_url = checked_url(arguments.public_url).rstrip("/") + "/" if arguments.public_url else ""
    with ExitStack() as hosting:
        with output_folder(arguments, "decisions.csv", "games.csv", "lni.csv") as folder:
            host = _open(arguments, study, plan)
            hosting.callback(host.stop)
            host.room.start_at = students
            host.start(listen, port, public_url)
            _greet(host, students)
            _wait(host, lambda: host.room.stage == OVER)
            _write(host, folder)
        host.mark_exported()
        print(f"Wrote {arguments.out}.", flush=True)
        if not students and not host.server.closing:
            print("The phones can still vote. Close the class, or press Ctrl+C.", flush=True)
            with suppress(KeyboardInterrupt):
                _wait(host, lambda: host.server.closing)


def _greet(host: Host, students: int | None) -> None:
    lines = [host.address, f"Teacher's key: {host.setup['key']}"]
    if host.resumed and host.room.students:
        lines.append(f"Resumed, with {counted(len(host.room.present), 'student')}.")
    if not host.room.part:
        lines.append(
            f"The class starts with {counted(students, 'student')}."
            if students
            else "Start it from the window: Class > Steer a class on a server."
        )
    if ip_address(host.listen).is_loopback and not host.server.public_url:
        lines.append("Only this machine can join. For phones, add --listen 0.0.0.0.")
    lines.append("If this command stops, repeat it to resume the class.")
    print(*lines, sep="\n", flush=True)
