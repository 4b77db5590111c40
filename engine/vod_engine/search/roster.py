"""Reads who sat where from a file of its own, as labs often keep it."""

from dataclasses import replace
from pathlib import Path

from vod_engine.base.errors import InputError
from vod_engine.data import read_files
from vod_engine.games.dataset import Dataset
from vod_engine.games.game import Game

COLUMNS = "game", "player", "session", "person"
Seats = dict[tuple[str, str], tuple[str, str]]
"""From a game and a player to a session and a person."""


def _read(path: Path) -> Seats:
    table = read_files([path])[0]
    columns = {name.casefold(): column for name, column in table.columns.items()}
    if missing := [name for name in COLUMNS if name not in columns]:
        raise InputError(
            f"{path.name} has no column '{missing[0]}'. Give it the columns {', '.join(COLUMNS)}."
        )
    seats: Seats = {}
    for row in range(len(table)):
        game, player, session, person = (columns[name][row] for name in COLUMNS)
        if (
            session
            and person
            and seats.setdefault((game, player), (session, person)) != (session, person)
        ):
            raise InputError(
                f"{path.name} has two people as player {player} of game {game}. Keep one of them."
            )
    return seats


def with_people(data: Dataset, path: Path | str) -> Dataset:
    """`data` with each game's lab session and people.

    Args:
        data: Games whose names in their source all differ.
        path: A table with the columns game, player, session and person, and a row for each seat.
    """
    path, labels = Path(path), [game.label for game in data.games]
    if len(set(labels)) < len(labels):
        raise InputError(
            f"Several games of {data.name} have the same name, so {path.name} cannot tell them "
            "apart. Put the columns session and person into the file of choices."
        )
    played = set(labels)
    seats = {seat: who for seat, who in _read(path).items() if seat[0] in played}
    everyone = list(dict.fromkeys(seats.values()))
    ids = [person for _, person in everyone]
    # Numbers are kept if they tell everybody apart. Anything else may be a name.
    keep = all(each.isdecimal() and len(each) < 10 for each in ids)
    keep = keep and len(set(map(int, ids))) == len(ids)
    numbers = {who: int(who[1]) if keep else number for number, who in enumerate(everyone, 1)}

    def placed(game: Game) -> Game:
        found = []
        for player in game.names or map(str, range(1, game.players + 1)):
            if (game.label, player) not in seats:
                raise InputError(
                    f"{path.name} has no session and person for player {player} of game "
                    f"{game.label}. Add them."
                )
            found.append(seats[game.label, player])
        if len({session for session, _ in found}) > 1:
            raise InputError(f"{path.name} puts game {game.label} in two sessions. Correct it.")
        return replace(game, session=found[0][0], people=tuple(numbers[who] for who in found))

    return replace(data, games=tuple(map(placed, data.games)))
