"""Rules in plain Python mean what they mean in Python."""

import math
import textwrap

import numpy as np
import pytest

from vod_engine import Setting, play, sample_games

# Each is the body of a function of a real x in (-4, 4), a whole n in -6..6 and the shared round r.
BODIES = [
    "return (200 >> abs(n) * 9) + (n + 6 >> r) + (1 << n + 6)",
    "if x > 1: return 1\nelif x > 0 and not n % 2: return 2\n"
    "elif x < -3 or r == 3: return 3\nreturn x",
    "y = 0\nif r % 3:\n  if x > 0: return 7\n  y = n\nelse:\n  y = 0.5\nreturn y + 1",
    "return n // 4 + 10 * (n % 4) + 100 * (n % -5) + (7 // n if n else 0)",
    "return x // 0.75 + x % 0.75 + int(x) + round(x) + abs(n) + math.floor(x) + math.ceil(x)",
    "return x ** 2 + x ** 3 + abs(x) ** 0.5 + 2 ** abs(n) + 2.0 ** n + 0.9 ** r + pow(n, 3)",
    "return min(x, n, 1) + max(x, 0) + max((n, r)) + (n or 5) + (x > 0 and n) + (-1 < x <= n)",
    "return math.exp(x) + math.log(abs(x)) + math.log(x + 5, 2) + math.sqrt(n + 6) + math.tanh(x)",
    "return math.sin(x) + math.cos(n) + math.erf(x) + math.log1p(x * x) + math.hypot(x, n)",
    "return math.log10(x + 5) + math.log2(x + 5) + math.expm1(x)"
    " + math.copysign(n, x) + round(x, 1)",
    "total = 0\nfor i in range(8):\n  if i == n: break\n  if i % 2: continue\n"
    "  total += x\nreturn total + i",
    "steps = 0\nwhile n > 1:\n  n = n // 2 if n % 2 == 0 else 3 * n + 1\n"
    "  steps += 1\nreturn steps",
    "for i in range(4):\n  for j in range(n, 3):\n"
    "    if i * j > x + 2: return 10 * i + j\nreturn -1",
    "while True:\n  x += 1.5\n  if x > r % 5: break\nreturn x",
    "return sum(i * x for i in range(n, -7, -2) if i != 1) + max(x * i for i in (-1, 2))",
    "a, b = (x, n) if n in (1, 2, -3) else (n, x)\na, b = b, a\n"
    "return a - 2 * b + (n not in (0, r))",
    "row = [x * i for i in range(3)]\n"
    "return row[n % 3] + row[-1] + len(row) + any(v > 3 for v in row)",
    "y = 0\nfor i, (a, b) in enumerate(zip((1, x), reversed((n, 4)))):\n"
    "  y += (i + 1) * a * b\nreturn y",
]
MANY = """
def choose(me):
    x, n = kit.uniform(me, 1) * 8 - 4, int(kit.uniform(me, 2) * 13) - 6
    me.weights[0], me.weights[1] = x, n
    {calls}
    # Every lane's results reach its choice, so the games test lanes that are not recorded too.
    return int(abs(total) * 16) % 2 == 0
"""


def test_every_construct_gives_what_python_gives(study_with):
    functions = "".join(
        f"def f{i}(x, n, r):\n{textwrap.indent(body, '  ')}\n" for i, body in enumerate(BODIES)
    )
    calls = [f"me.weights[{i + 2}] = v{i} = f{i}(x, n, me.round)" for i in range(len(BODIES))]
    calls.append("total = " + " + ".join(f"v{i}" for i in range(len(BODIES))))
    options = f", options=lambda values, players: 'o' * {len(BODIES) + 2}"
    study = study_with(functions + MANY.format(calls="\n    ".join(calls)), options, rounds=60)
    python = {"math": math}
    exec(functions, python)
    for compiled in (True, False):
        noted = play(study, compiled=compiled).stints[0][0].notes["weights"][:60].tolist()
        for round, (x, n, *results) in enumerate(noted):
            expected = [python[f"f{i}"](x, int(n), round) for i in range(len(BODIES))]
            assert results == pytest.approx(expected, rel=1e-4, abs=1e-4)
    for number, game in enumerate(sample_games(study)[:20], 1):
        assert np.array_equal(game.actions, play(study.replace(game=number)).game.actions)


PLAIN = """
def choose(me):
    if me.round < 2 or me.t[me.n] == 0:
        return 0.4
    return 1 / (1 + math.exp(-me.t[me.n] / 20))

def learn(me, volunteers):
    if not kit.volunteered(volunteers, me.seat):
        me.t[me.n] -= 1
        return
    if kit.count_bits(volunteers) > 1 and me.n > 0:
        me.t[me.n] = max(me.t[me.n] - 9, -30)
    else:
        me.t[me.n] += 7
    me.n = (me.n + 1) % 4
"""
TWIN = """
@kit.compiled
def clashed(me, volunteers):
    return (kit.count_bits(volunteers) > 1) & ~(me.n <= 0)

def choose(me):
    chance = 1 / (1 + kit.exp(-me.t[me.n] / 20))
    return kit.uniform(me, 0) < kit.where(~(me.round >= 2) | (me.t[me.n] == 0), 0.4, chance)

def learn(me, volunteers):
    went, old = kit.volunteered(volunteers, me.seat), me.t[me.n]
    new = kit.where(clashed(me, volunteers), kit.maximum(old - 9, -30), old + 7)
    me.t[me.n] = kit.where(went, new, old - 1)
    me.n = kit.where(went, (me.n + 1) & 3, me.n)
"""


def test_plain_rules_play_the_games_of_their_twin(study_with):
    games = []
    for rules in (PLAIN, TWIN):
        study = study_with(rules, ", die=0", games=200)
        games.append([game.actions for game in sample_games(study)])
        assert np.array_equal(play(study, compiled=False).game.actions, games[-1][0])
    assert np.array_equal(*games)
    assert 0.2 < np.mean(games) < 0.8


def test_a_chance_is_settled_apart_from_the_rules_own_dice(study_with):
    rules = "def choose(me): return 0.5 if kit.uniform(me, 0) < 0.5 else False"
    actions = np.array([game.actions for game in sample_games(study_with(rules, games=1000))])
    assert actions.mean(axis=(0, 1)) == pytest.approx(0.25, abs=0.005)
    assert actions.prod(axis=2).mean() == pytest.approx(0.25**3, abs=0.002)


def test_with_die_0_a_chance_plays_as_random_does(study_with):
    study = study_with("def choose(me): return 0.33", ", die=0")
    assert np.array_equal(
        play(study).game.actions, play(study.replace(seats=(Setting("random"),) * 3)).game.actions
    )
    assert play(study).explain(0, 0).weights == pytest.approx((0.67, 0.33))


@pytest.mark.parametrize("compiled", [True, False])
def test_nan_compares_as_in_numpy(study_with, compiled):
    rules = """
    def choose(me):
        nan = me.x / me.y
        tests = nan < 1, nan <= 1, nan > 1, nan >= 1, nan == nan, nan != nan, not nan
        spread = kit.maximum(nan, 1), kit.minimum(nan, 1), math.exp(nan), math.log(me.x - 1)
        me.weights[0] = sum(test << place for place, test in enumerate(tests))
        me.weights[1] = all(math.isnan(each) for each in spread)
        return False
    """
    assert list(play(study_with(rules), compiled=compiled).explain(0, 0).weights) == [1 << 5, 1]


def test_print_and_breakpoint_work_only_uncompiled(study_with, vod, tmp_path, monkeypatch):
    stops = []
    monkeypatch.setattr("sys.breakpointhook", lambda: stops.append(1))
    study_with("""
    def choose(me):
        me.x += 0.25
        print(f"x is {me.x:.2f}", me)
        breakpoint()
        return me.x / 2
    """)
    words = "play", "--model", "mine", "--seed", 1, "--rounds", 3, "--out"
    assert "x is" not in vod(*words, tmp_path / "a")[1]
    assert not stops
    printed = vod(*words, tmp_path / "b", "--uncompiled")[1]
    assert "x is 0.75 Player(round=2, seat=1, x=0.75, y=0.0, n=0" in printed
    assert len(stops) == 9
    assert (tmp_path / "a/rounds.csv").read_bytes() == (tmp_path / "b/rounds.csv").read_bytes()
