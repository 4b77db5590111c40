"""What each step asks, and what its outcome says, measured straight from the choices."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from vod_engine import Person, play, run
from vod_engine.games.experiment import experiment_dynamics
from vod_engine.lessons import BUILT_IN, gather_evidence, load_lesson
from vod_engine.simulation.live import opponents

LESSONS = {int(path.stem[:2]): load_lesson(path) for path in sorted(BUILT_IN.glob("*.toml"))}
CHECKS = {}


class Shown:
    def __init__(self, lesson, number):
        self.step = step = LESSONS[lesson].steps[number - 1]
        self.games = [play(*side).game.actions for side in step.sides]
        self.a, self.b = (*self.games, None, None)[:2]
        bars = gather_evidence(step).bars if step.has_evidence and not step.is_played else ()
        self.bars = [np.array(each.values) for each in bars]


shown = cache(Shown)


def claims(lesson, number, answer=None):
    def register(check):
        CHECKS[lesson, number] = answer, check
        return check

    return register


def near(value, error=1.5):
    return pytest.approx(value, abs=error)


def dark(game):
    return 100 * (game.sum(1) == 0).mean()


def repeats(game, period):
    return (game[period:] == game[:-period]).all()


@claims(1, 2, "Nothing")
def stopping_earns_nothing(s):
    payoffs = play(*s.step.sides[1]).payoffs
    assert (payoffs[:12] == [30, 80, 80]).all()
    assert (payoffs[12:] == 0).all()
    assert s.bars[0].tolist() == [30, 0]


@claims(1, 3, "About half of the time")
def the_light_stays_off(s):
    assert s.bars[0] == near(dark(s.a), 0.01)
    assert [dark(s.a), s.bars[1][0]] == near([49, 49], 3)
    recording = play(s.step.study.replace(rounds=20_000))
    assert [100 * recording.game.actions.mean(), recording.payoffs.mean()] == near([21, 30], 0.7)


@claims(1, 4)
def the_others_fall_in_with_a_rhythm(s):
    assert s.step.study.setting == opponents()[0].setting
    recording = play(s.step.study.replace(people=[Person(1, "DDC" * 6)]))
    assert recording.payoffs[6:].mean(0) == near([63.3] * 3, 0.1)


@claims(2, 1, "Less likely")
def each_helps_less(s):
    assert [game.shape[1] for game in s.games] == [2, 8]
    assert s.a.mean() > 4 * s.b.mean()
    assert s.bars[0] == near([100 - 100 * (50 / 80) ** (1 / (n - 1)) for n in (2, 3, 5, 8)])


@claims(2, 2, "In the crowd (B)")
def nobody_helps_in_a_crowd(s):
    assert dark(s.b) > dark(s.a) + 10
    assert s.bars[0] == near([100 * (50 / 80) ** (n / (n - 1)) for n in (2, 3, 5, 8)])


@claims(2, 3, "In the pair (A)")
def learners_do_better_in_a_crowd(s):
    assert dark(s.a) > dark(s.b) + 10
    assert (np.diff(s.bars[0]) < 0).all()
    assert s.a.mean() > s.b.mean() > 0.6 * s.a.mean()
    helping = gather_evidence(replace(s.step, index="volunteers")).bars[0].values
    assert [helping[0], helping[-1]] == near([32, 24], 1)
    assert (s.b.sum(1) > 1).mean() > 0.3


@claims(3, 1, "Fewer than half")
def exactly_one(s):
    assert [100 * (s.a.sum(1) == 1).mean(), *np.ravel(s.bars)] == near([44, 44, 44, 72])


@claims(3, 2, "Now and then, briefly")
def turns_by_chance(s):
    assert 0 < s.bars[0] < 12
    assert np.ravel(s.bars[1:]) == near([5, 50])
    assert not any(repeats(s.a[start : start + 9], 3) for start in range(140))


@claims(4, 1, "Player 1, nearly always")
def the_strong_player_goes(s):
    assert (s.a[30:] == [1, 0, 0]).all()
    assert s.bars[1] > 75


@claims(4, 2, "No, nobody keeps it up")
def only_short_bursts(s):
    assert s.a.sum(0).argmax() == 0
    assert not any(s.a[start : start + 6].all(0).any() for start in range(144))
    assert dark(s.a) > 50
    assert s.bars[1] < 15


@claims(5, 1, "B, judging plans")
def plans_can_take_turns(s):
    assert repeats(s.b[40:], 3)
    assert (s.b[40:43].sum(0) == 1).all()
    assert max(s.bars[0][0], s.bars[1][0]) < 3 < 10 < s.bars[1][1]
    assert np.median(run(s.step.sides[1][0]).games.query("condition == 'symmetric'").turns_3) < 30


@claims(5, 2, "No")
def short_plans_cannot(s):
    assert s.a[50:].sum(0).tolist() == [0, 15, 15]
    assert (s.a[50:].sum(1) == 1).all()
    assert s.bars[1][0] < 1
    assert (s.b == shown(5, 1).b).all()


@claims(6, 1, "Three take turns")
def people_took_turns(s):
    assert s.bars[0] == near([3.3, 8, 49.5, 39.2], 0.1)


@claims(6, 2, "They left it to the strong player")
def people_left_it_to_the_strong(s):
    assert s.bars[0] == near([3.3, 34.9, 61.7], 0.1)


@claims(6, 3, "It took turns either nearly always or hardly ever")
def few_groups_were_average(s):
    assert s.bars[0].tolist() == [12, 1, 4, 1, 12]
    assert experiment_dynamics()["symmetric"].count == 30


@claims(6, 4, "About as often as people")
def a_rule_matches_people(s):
    assert s.bars[0] > 80 > 5 > s.bars[1]
    assert s.bars[2] == near(s.bars[3], 6)


@claims(7, 1, "B, with misjudging")
def misjudging_is_steadier(s):
    assert (s.b[75:] == [1, 0, 0]).all()
    assert (s.a[75:] == [1, 0, 0]).all(1).mean() < 0.7
    assert s.bars[1][0] < 40 < 95 < s.bars[1][1]


@claims(8, 1, "Hardly ever")
def pessimists_repeat_their_first_try(s):
    for choices in s.b.T:
        tried = {tuple(choices[start : start + 4]) for start in range(147)}
        assert len(tried) == len({each[:3] for each in tried})
    assert repeats(s.b[4:, 0], 3)
    assert repeats(s.b[4:, 2], 4)
    assert (s.b.sum(1) == 2).mean() > 0.4
    assert s.bars[1][1] < 5 < 75 < s.bars[1][0]


@claims(8, 2, "A, the self-interested")
def the_wrong_altruist_pays(s):
    assert s.b[20:, 2].all()
    assert play(*s.step.sides[1]).payoffs[20:].mean() == near(60, 3)
    assert s.bars[1][1] < 8 < 75 < s.bars[1][0]


@claims(8, 3, "A, demanding and exact")
def demanding_altruists_do_better(s):
    assert s.a[78:].mean(0).tolist() == [1, 0, 0.25]
    assert s.bars[1][0] > 5 * s.bars[1][1]
    assert (s.b == shown(8, 2).b).all()
    for undone in ({"initial": 60}, {"epsilon": 0.2}):  # it takes both changes
        study = s.step.study.with_setting(s.step.study.setting.replace(**undone))
        assert gather_evidence(replace(s.step, study=study)).bars[1].values[0] < s.bars[1][0] - 5


@claims(9, 1, "Yes, it is back almost at once")
def one_lapse(s):
    assert np.argwhere(s.a != s.b).tolist() == [[49, 0]]
    assert s.bars[1][1] > 0.85 * s.bars[1][0]


@claims(9, 2, "It still volunteers, but skips more and more")
def the_role_outlasts_its_reason(s):
    assert not s.b[79:, 1:].any()
    first, second, third = (part.mean() for part in np.array_split(s.b[79:, 0], 3))
    assert 1 > first > second > third > 0.4
    assert 40 < s.bars[1][1] < 80


@claims(9, 3, "The beginner keeps missing its turn")
def the_beginner_finds_the_gap_on_and_off(s):
    rounds, seats = np.nonzero(s.a != s.b)
    assert set(seats) == {1}
    assert [rounds.min() + 1, rounds.max() + 1] == near([57, 97], 3)
    assert s.bars[1][0] > 80 > 45 > max(s.bars[0][1], s.bars[1][1])
    assert (s.a[:80] == shown(5, 1).b).all()


@claims(10, 1, "No, anything from never to nearly always")
def groups_differ(s):
    assert repeats(s.b[1:], 3)
    assert not any(
        (s.a[n : n + 3].sum(0) == 1).all() and (s.a[n : n + 3].sum(1) == 1).all() for n in range(46)
    )
    assert min(s.bars[0][[0, -1]]) > 150


@claims(10, 2, "More than 20 percentage points")
def ten_games_disagree(s):
    assert np.ptp(s.bars[0]) > 20


@claims(10, 3, "About 5 percentage points")
def a_thousand_agree(s):
    assert [np.ptp(shown(10, 2).bars[0]), np.ptp(s.bars[0])] == near([34, 5], 0.7)


@claims(10, 4, "Much further off")
def the_winner_was_lucky(s):
    assert np.ravel(s.bars) == near([7, 19], 2.5)


@pytest.mark.parametrize(("lesson", "number"), CHECKS, ids=lambda value: str(value))
def test_the_games_bear_out_what_a_step_says(lesson, number):
    (answer, check), s = CHECKS[lesson, number], shown(lesson, number)
    assert (s.step.answer and s.step.options[s.step.answer - 1]) == answer
    check(s)


def test_every_question_is_checked():
    steps = ((n, s, step) for n, each in LESSONS.items() for s, step in enumerate(each.steps, 1))
    assert [(n, s) for n, s, step in steps if step.outcome and (n, s) not in CHECKS] == []
