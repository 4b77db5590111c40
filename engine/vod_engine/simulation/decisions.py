"""Every decision of a run, a few games at a time."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from vod_engine.base.errors import InputError
from vod_engine.base.progress import Progress
from vod_engine.games.tables import decision_rows
from vod_engine.simulation.batch import play_cells
from vod_engine.simulation.cells import study_cells
from vod_engine.simulation.scores import game_rounds
from vod_engine.studies.changes import Fork
from vod_engine.studies.presets import describe
from vod_engine.studies.stored_conditions import with_rules
from vod_engine.studies.study import Study

if TYPE_CHECKING:
    import pandas as pd

MAX_DECISIONS = 200_000_000
DECISIONS_A_TABLE = 500_000


def check_decisions(study: Study) -> None:
    decisions = study.games * study.players * sum(map(max, study.lengths))
    if decisions > MAX_DECISIONS:
        raise InputError(
            f"This run makes {decisions:,} decisions, past an export's limit of "
            f"{MAX_DECISIONS:,}. Lower games or rounds."
        )


def decision_tables(
    study: Study, progress: Progress | None = None, fork: Fork | None = None
) -> Iterator["pd.DataFrame"]:
    """decisions.csv of a run, in parts. A game has the same number as in games.csv.

    Args:
        study: What to play.
        progress: As for `run`.
        fork: Likewise.
    """
    check_decisions(study)
    names = tuple(f"{describe(setting)} {seat}" for seat, setting in enumerate(study.seats, 1))
    rounds = game_rounds(study.lengths, study.games)
    cells = study_cells(study, fork=fork)
    conditions = cells.treated
    for number, condition in enumerate(conditions):
        longest = max(study.lengths[number])
        step = max(DECISIONS_A_TABLE // (longest * study.players), 1)
        for first in range(0, study.games, step):
            if progress:
                progress(number * study.games + first, rounds.size)
            lengths = rounds[number, first : first + step]
            part = cells.of_condition(number, first)
            played = play_cells(part, study.seed, len(lengths), [[longest]], keep_actions=True)
            assert played.actions is not None
            games = [
                condition.game(actions[:length], names=names)
                for actions, length in zip(played.actions[0], lengths, strict=True)
            ]
            yield with_rules(
                decision_rows(games, conditions, first + 1).assign(by="bot"), conditions
            )
