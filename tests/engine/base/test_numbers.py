import pytest
from hypothesis import given
from hypothesis import strategies as st

from vod_engine import InputError
from vod_engine.games.payoffs import BENEFIT, costs_text, read_costs, read_named_costs
from vod_engine.learners.reinforcement import SCHEME
from vod_engine.studies.study import GAMES

ALPHA = next(each for each in SCHEME if each.name == "alpha")


@pytest.mark.parametrize(
    ("parameter", "text", "number"),
    [
        (GAMES, "1000", 1000),
        (GAMES, "10 000", 10_000),
        (GAMES, "10\u202f000", 10_000),
        (GAMES, "1.000.000", 10**6),
        (GAMES, "1,000,000", 10**6),
        (GAMES, "2.500", 2500),
        (GAMES, "1e3", 1000),
        (ALPHA, "0,25", 0.25),
        (ALPHA, "1.000", 1),
        (BENEFIT, "0.125", 0.125),
        (BENEFIT, "1.234,5", 1234.5),
        (BENEFIT, "1,234.5", 1234.5),
        (BENEFIT, "1.2340", 1.234),
    ],
)
def test_a_number_with_one_allowed_reading(parameter, text, number):
    assert parameter.check(text) == number


@pytest.mark.parametrize(
    ("parameter", "text", "advice"),
    [(GAMES, "1.000", "1000 or 1"), (GAMES, "10,000", "10000 or 10"), (BENEFIT, "1.234", "1.2340")],
)
def test_a_number_with_two_is_asked_about(parameter, text, advice):
    with pytest.raises(InputError, match=f"a fraction or thousands. Write .*{advice}"):
        parameter.check(text)


@pytest.mark.parametrize("text", ["", "1,0,0", "1.00.0", "1 0", "inf", "9" * 5000])
def test_what_is_no_number(text):
    with pytest.raises(InputError, match="must be"):
        BENEFIT.check(text)


@pytest.mark.parametrize("text", ["12,5; 50; 50", "12.5,50,50", "12.5 50 50", "[12.5, 50, 50,]"])
def test_lists(text):
    assert read_costs(text) == (12.5, 50, 50)


@pytest.mark.parametrize("text", ["12,5 50 50", "12,5, 50, 50", "1,000,2,000", "1 000 2 000"])
def test_a_list_that_splits_in_two_ways_is_asked_about(text):
    with pytest.raises(InputError, match="semicolons"):
        read_costs(text)


def test_named_lists_may_hold_semicolons_of_their_own():
    found = read_named_costs(["cheap = 12,5; 50; dear = 30, 50", "1, 2"])
    assert found == [("cheap", (12.5, 50)), ("dear", (30, 50)), ("", (1, 2))]


@given(st.lists(st.integers(0, 10**9).map(lambda n: n / 1000), min_size=2, max_size=4))
def test_what_the_window_shows_reads_back(costs):
    assert read_costs(costs_text(costs)) == tuple(costs)
