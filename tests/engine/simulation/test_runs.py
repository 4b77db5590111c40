import threading
import tracemalloc

import pandas as pd
import pytest

from vod_engine import InputError, Setting, Study, decision_tables, run, sample_games
from vod_engine.base.tables import write_parts
from vod_engine.simulation import decisions, runs
from vod_engine.sweep import run_sweep, study_grid

# One vector of these games takes many seconds.
LONG = Study.of(Setting("sequencex", horizon=6, noise_shape="normal"), 12, rounds=10**6, games=1)


class StopError(Exception):
    pass


def test_a_run_s_decisions_are_those_of_its_games(monkeypatch):
    monkeypatch.setattr(decisions, "DECISIONS_A_TABLE", 700)
    study = Study.of("CX.1983", protocol="experiment", games=11, seed=3, stream=5)
    table = pd.concat(decision_tables(study))
    by_game = table.groupby(["condition", "game"], sort=False).volunteer.apply(list)
    assert by_game.tolist() == [game.actions.ravel().tolist() for game in sample_games(study)]
    assert by_game.index.tolist() == list(run(study).games[["condition", "game"]].itertuples(False))
    assert set(table.by) == {"bot"}


def test_too_many_decisions_are_refused_at_once():
    with pytest.raises(InputError, match="past an export's limit"):
        next(decision_tables(Study.of("Random", games=10**6)))


def test_games_csv_is_written_without_holding_the_table(tmp_path, monkeypatch):
    monkeypatch.setattr(runs, "GAMES_A_TABLE", 1000)
    results = run(Study.of(Setting("random"), 12, rounds=12, games=15_000, seed=1))
    whole = results.games.memory_usage().sum()
    tracemalloc.start()
    write_parts(results.game_tables(), tmp_path / "games.csv")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < whole / 2
    pd.testing.assert_frame_equal(
        pd.read_csv(tmp_path / "games.csv"), results.games, check_dtype=False
    )


@pytest.mark.parametrize(
    "start",
    [
        lambda stop: run(LONG, progress=stop),
        lambda stop: run(LONG, workers=1, progress=stop),
        lambda stop: run_sweep(study_grid(LONG.replace(sweep={"alpha": [0.5]})), progress=stop),
    ],
)
def test_a_game_is_abandoned_in_the_middle(start, monkeypatch):
    from vod_engine.kernel import block
    from vod_engine.rules.layout import ROUND

    rooms, make = [], block.Block.room
    monkeypatch.setattr(block.Block, "room", lambda *given: rooms.append(make(*given)) or rooms[-1])

    def stop(done, total):
        if rooms and rooms[0].headers[0, ROUND]:
            raise StopError

    with pytest.raises(StopError):
        start(stop)
    assert 0 < rooms[0].headers[0, ROUND] < LONG.rounds - 1
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("vod")]
