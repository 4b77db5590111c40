import os
import re
import subprocess
import sys

import numba
import numpy as np
import pytest

from vod_engine import Setting, Study, play, sample_games
from vod_engine.kernel import steps
from vod_engine.kernel.dealing import game_key
from vod_engine.kernel.helpers import register
from vod_engine.kernel.vectors import WIDTH
from vod_engine.learners import learners
from vod_engine.rules import lanes
from vod_engine.simulation import in_step
from vod_engine.simulation.batch import play_cells
from vod_engine.simulation.cells import game_id, study_cells

GAMES_DIGEST = """
import hashlib
from vod_engine import Setting, Study, sample_games
seats = Setting("classicq", exploration="greedy"), Setting("coordinatex", noise_shape="normal")
study = Study((*seats, seats[1].replace(preference="graded", equality_weight=0.3)), seed=1)
print(hashlib.sha256(b"".join(game.actions.tobytes() for game in sample_games(study))).hexdigest())
"""


def python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def dice(seat=0, **fields):
    study = Study.of(Setting("random"), **{"seed": 1, "rounds": 100_000} | fields)
    return play(study).note(seat, "own_dice")


@pytest.mark.parametrize(
    "neighbour",
    [{"seed": 2}, {"game": 2}, {"seat": 1}, {"stream": 1}, {"condition": "asymmetric-1"}],
    ids=str,
)
def test_neighbouring_streams_are_independent(neighbour):
    ours, theirs = dice(), dice(**neighbour)
    for lag in (0, 1, -1):
        cells = np.histogram2d(ours, np.roll(theirs, lag), 16, [(0, 1), (0, 1)])[0]
        # Chi-square with 255 degrees of freedom, within four standard deviations.
        assert ((cells - cells.mean()) ** 2 / cells.mean()).sum() == pytest.approx(255, abs=90)


def test_a_stream_does_not_echo_itself():
    centred = dice() - 0.5
    echoes = np.fft.irfft(abs(np.fft.rfft(centred)) ** 2)[1:5000] / (centred @ centred)
    assert abs(echoes).max() < 5 / np.sqrt(len(centred))


def test_seats_and_rounds_are_independent_across_games():
    study = Study.of(Setting("random", ratio=0.5), 4, seed=1, rounds=30, games=20_000)
    actions = np.array([game.actions.ravel() for game in sample_games(study, 20_000)])
    correlations = np.corrcoef(actions.T)[np.triu_indices(120, 1)] * np.sqrt(len(actions))
    assert correlations.std() == pytest.approx(1, abs=0.04)
    assert abs(correlations).max() < 5


def test_no_two_games_of_a_billion_game_sweep_share_a_key():
    """Ids are distinct by their fields, and a key can be turned back into its id."""
    assert game_id(1, 0) > game_id(0, 63, 10**7) > game_id(0, 63) > game_id(0, 62, 10**7)
    for helper in lanes.COMPILED:
        register(helper)
    key_of = numba.njit(lambda seed, game: game_key(seed, game))

    def unmix(value):
        for shift, factor in ((31, 0x94D049BB133111EB), (27, 0xBF58476D1CE4E5B9), (30, 1)):
            value ^= value >> shift ^ value >> 2 * shift
            value = value * pow(factor, -1, 2**64) % 2**64
        return value

    random = np.random.default_rng(1)
    first = unmix(key_of(7, 0))
    for row, condition, game in random.integers(0, [10**6, 3, 10**7], (2000, 3)):
        wanted = int(game_id(row, condition, game))
        assert (unmix(key_of(7, wanted)) - first) % 2**64 == wanted


def test_a_seed_gives_the_same_games_without_wide_instructions():
    assert python(GAMES_DIGEST, NUMBA_CPU_NAME="generic") == python(GAMES_DIGEST)


@pytest.mark.parametrize("model", learners())
def test_the_rules_compile_to_vector_instructions(model, tmp_path, monkeypatch):
    monkeypatch.setenv("VOD_LAB_HOME", str(tmp_path))
    code = steps._compile.__wrapped__(learners()[model], ()).inspect_llvm()
    operands = re.findall(r"= (?:fadd|fsub|fmul|fdiv|fcmp \w+) (<\d+ x float>|float)", code)
    assert operands.count(f"<{WIDTH} x float>") > 4 * operands.count("float")


@pytest.mark.parametrize(
    "setting",
    [
        *(Setting("classicq", memory=memory) for memory in (2, 3, 13)),
        *(Setting("coordinatex", horizon=horizon) for horizon in (1, 6, 8)),
    ],
    ids=lambda setting: f"{setting.rows(3)} rows",
)
def test_tables_of_every_size_hold_the_same_values_once_it_is_compiled_in(setting):
    study = Study.of(setting, games=70, seed=2)
    tailored = play_cells(
        study_cells(study), 2, 70, study.lengths, keep_actions=True, job_calls=1e9
    )
    for game in (1, 12, 70):
        recorded = play(study.replace(game=game)).game.actions
        assert np.array_equal(recorded, tailored.actions[0, game - 1])


@pytest.mark.parametrize(("stated", "size"), [("128K\n", 128_000), ("", 32_000), (None, 32_000)])
def test_the_processors_cache_size_changes_no_game(stated, size, tmp_path, monkeypatch):
    study = Study.of("CQ.362", games=300, seed=2)
    usual = play_cells(study_cells(study), 2, 300, study.lengths).counts
    if stated is not None:
        (tmp_path / "size").write_text(stated)
    monkeypatch.setattr(in_step, "LINUX_FIRST_CACHE", tmp_path / "size")
    monkeypatch.setattr(in_step, "_first_cache_bytes", in_step._first_cache_bytes.__wrapped__)
    assert in_step._first_cache_bytes() == size
    assert np.array_equal(play_cells(study_cells(study), 2, 300, study.lengths).counts, usual)


def test_a_damaged_or_unwritable_cache_only_costs_time(tmp_path):
    code = "import vod_engine as v; print(v.play(v.Study.of('Random', seed=1)).payoffs.sum())"
    expected = python(code, VOD_LAB_HOME=str(tmp_path))
    cached = list(tmp_path.rglob("*.nb?"))
    assert cached
    for path in cached:
        path.write_bytes(path.read_bytes()[:50])
    assert python(code, VOD_LAB_HOME=str(tmp_path)) == expected
    (tmp_path / "a file").touch()
    assert python(code, VOD_LAB_HOME=str(tmp_path / "a file")) == expected


def test_exp_and_log():
    values = np.linspace(-30, 30, 1001, dtype=np.float32)
    assert lanes.exp(values) == pytest.approx(np.exp(values), rel=1e-5)
    assert lanes.log(np.exp(values)) == pytest.approx(values, abs=1e-5)


def test_the_engine_starts_without_its_heavy_libraries():
    code = "from vod_engine import *; import sys; print({'numba', 'pandas'} & set(sys.modules))"
    assert python(code).strip() == "set()"
