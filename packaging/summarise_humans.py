"""Writes the 2016 experiment's shipped charts: `python packaging/summarise_humans.py FILE`.

FILE holds the experiment's raw games, which are not part of the project. The intervals that it
prints belong in humans.toml.
"""

import sys

import numpy as np

from vod_engine.data import read_games
from vod_engine.games.condition import thesis_conditions
from vod_engine.games.protocols import Protocol
from vod_resources import FOLDER

HEADER = """\
# Summaries of the games of A. Diekmann and W. Przepiorka (2016), Social Forces 94(3), made by
# packaging/summarise_humans.py. All but the norms are numbers of games.
#
# going     those that last to each round
# by_round  those in each band at each round: solitary, turns_2, turns_3, other optimum, sub-optimal
# spread    those in each tenth of the LNI's range: solitary_strong, turns_2, turns_3, other_strong
"""


def _rows(rows: list[list[int]]) -> str:
    return "[\n" + "".join(f"    {row},\n" for row in rows) + "]"


def main(path: str) -> None:
    data, protocol, text = read_games(path), Protocol.EXPERIMENT, HEADER
    for name in (condition.name for condition in thesis_conditions()):
        dynamics = data.dynamics[name]
        lengths = np.array([game.rounds for game in dynamics.games])
        going = (lengths[:, None] > np.arange(lengths.max())).sum(axis=0)
        by_round = (dynamics.by_round * going / 100).round().astype(int)
        spread = [dynamics.spread[each].counts.tolist() for each in protocol.columns(3).values()]
        text += f"\n[{name}]\ngoing = {going.tolist()}\nby_round = {_rows(by_round.tolist())}\n"
        text += f"spread = {_rows(spread)}\n"
        text += "".join(f"norms.{key} = {value:.4f}\n" for key, value in dynamics.norms.items())
        print(name, "=", data.target(protocol).conditions[name].interval.round(4).tolist())
    (FOLDER / "human_dynamics.toml").write_text(text, "utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
