import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vod_engine import Condition, Dataset, Game, Setting, Study, games_table, run, sample_games
from vod_engine.data import decisions_table
from vod_engine.games.dynamics import find_dynamics
from vod_engine.games.measures import compared_names, convergence_bands, pattern_names
from vod_engine.games.timeline import Timeline


def game_of(text, players=3, strong=None):
    """A digit is a sole volunteer, '-' nobody, '*' everybody and '?' a missing choice."""
    rows = {"-": [0] * players, "*": [1] * players, "?": [-1] + [0] * (players - 1)}
    actions = [
        rows.get(c) or [int(seat + 1 == int(c, 16)) for seat in range(players)] for c in text
    ]
    return Game(np.array(actions, np.int8), "test", strong=strong)


def indices(game):
    return games_table([game]).iloc[0]


def by_the_definition(text, players):
    size, covered = max(players, 3), {k: set() for k in range(1, players + 1)}
    for first in range(len(text) - size + 1):
        window = text[first : first + size]
        for k in covered:
            repeats = all(window[i] == window[i % k] for i in range(size))
            if not set(window) & set("-*?") and len(set(window[:k])) == k and repeats:
                covered[k] |= set(range(first, first + size))
    return covered


@st.composite
def sequences(draw):
    players = draw(st.integers(2, 12))
    seats = "123456789abc"[:players]
    cycle = st.lists(st.sampled_from(seats), min_size=1, unique=True).map("".join)
    stretch = st.builds(lambda turns, length: (turns * 30)[:length], cycle, st.integers(1, 30))
    parts = draw(st.lists(stretch | st.sampled_from("-*?"), max_size=8))
    return "1" + "".join(parts), players


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1112312123", [30, 40, 80, 0]),
        ("12131213", [0, 87.5, 87.5, 0]),
        ("111-111", [85.71, 0, 0, 14.29]),
        ("11*11", [0, 0, 0, 100]),
        ("12", [0, 0, 0, 100]),
    ],
)
def test_worked_examples(text, expected):
    assert indices(game_of(text))[list(compared_names(3))].tolist() == pytest.approx(
        expected, abs=0.005
    )


def test_solitary_strong_counts_only_the_strong_player():
    assert indices(game_of("111-2222", strong=1))[["solitary", "solitary_strong"]].tolist() == [
        87.5,
        50,
    ]
    assert indices(game_of("1112312", strong=1)).other_strong == pytest.approx(200 / 7)
    assert indices(game_of("111-2222")).solitary_strong == 87.5


def test_a_missing_choice_breaks_a_pattern_and_is_not_counted():
    assert indices(game_of("111?11"))[["rounds", "solitary", "other"]].tolist() == [5, 60, 40]


def test_the_five_bands():
    bands = convergence_bands(game_of("111-121*123-1").actions)
    drawn = ["".join(".#"[int(flag)] for flag in band) for band in bands]
    assert drawn == [
        "###..........",
        "....###......",
        "........###..",
        "............#",
        "...#...#...#.",
    ]


@given(sequences())
def test_indices_follow_the_definition(case):
    text, players = case
    found, covered = indices(game_of(text, players)), by_the_definition(text, players)
    rounds = len(text) - text.count("?")
    for name, inside in zip(pattern_names(players), covered.values(), strict=False):
        assert found[name] == pytest.approx(100 * len(inside) / rounds)
    assert found.other == pytest.approx(100 - 100 * len(set().union(*covered.values())) / rounds)


@given(sequences(), st.randoms())
def test_indices_ignore_seat_order_and_the_direction_of_time(case, random):
    game = game_of(*case)
    seats = random.sample(range(game.players), game.players)
    turned = indices(Game(game.actions[::-1, seats], "test"))
    assert turned[:"nobody"].equals(indices(game)[:"nobody"])
    shares = [f"share_{seat + 1}" for seat in seats]
    np.testing.assert_equal(turned["share_1":].tolist(), indices(game)[shares].tolist())


@given(st.lists(sequences(), min_size=2, max_size=5))
def test_games_scored_together_do_not_run_into_one_another(cases):
    games = [game_of(*case) for case in cases]
    assert games_table(games).other.tolist() == [indices(game).other for game in games]


@given(sequences(), st.data())
def test_the_index_so_far_knows_nothing_of_later_rounds(case, data):
    text, players = case
    until = data.draw(st.integers(1, len(text)))
    expected = indices(game_of(text[:until], players, strong=0))
    so_far = Timeline(game_of(text, players, strong=0)).indices(until)
    assert so_far == pytest.approx({name: expected[name] for name in so_far})


def test_turning_points():
    assert Timeline(game_of("-111-123")).turning_points.tolist() == [2, 5, 6]


@pytest.mark.parametrize("players", range(2, 13))
@pytest.mark.parametrize("rounds", [1, 3, 31, 32, 33, 200])
def test_the_kernel_counts_what_the_recorded_games_show(players, rounds):
    setting = Setting("coordinatex", horizon=players, initial=300, alpha=0.6, gamma=0.9)
    study = Study.of(setting, players, games=40, rounds=rounds, seed=players)
    counted, recounted = run(study).games, games_table(sample_games(study), study.conditions)
    recounted = recounted.drop(columns="game")
    np.testing.assert_equal(counted[recounted.columns].to_dict("list"), recounted.to_dict("list"))


def test_dynamics():
    games = [game_of("-" + "1" * 12 + "-" + "123" * 4), game_of("111-"), game_of("12" * 5)]
    found = find_dynamics(games, Condition("test", (50, 50, 50)))
    np.testing.assert_equal(found.by_game["holds_from"], [2, np.nan, 1])
    assert found.by_game["breaks"].tolist() == [1, 0, 0]
    # Totals of 90, 240 and 240: the mean gap is 600/9 and the mean 190.
    assert found.by_game["inequality"][1] == pytest.approx(600 / 9 / 380)
    assert found.by_round[0, [0, 1, 5, 12]] == pytest.approx([100 / 3, 200 / 3, 50, 100])
    assert found.norms["formed"] == pytest.approx(200 / 3)


def test_inequality_uses_the_costs_that_the_export_shows():
    game, condition = game_of("1", strong=2), Condition("test", (10, 20, 50))
    assert decisions_table(Dataset("", (game,), (condition,))).cost.tolist() == [20, 50, 10]
    found = find_dynamics([game], condition)
    # Totals of 60, 80 and 80.
    assert found.by_game["inequality"][0] == pytest.approx(80 / 9 / (2 * 220 / 3))
