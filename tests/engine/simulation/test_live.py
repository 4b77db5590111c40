from vod_engine import Condition, Force, Person, Study, play
from vod_engine.games.game import BOT, PERSON
from vod_engine.games.tables import games_table
from vod_engine.simulation.live import (
    PEOPLE_ONLY,
    WITH_LEARNERS,
    LiveGame,
    leave_seats,
    opponents,
    seat_people,
)


def finished(study, players, rounds=3):
    live = LiveGame(seat_people(study, players, rounds))
    for round in range(rounds):
        for player in players:
            live.choose(player, "C" if round % 3 + 1 == player else "D")
    assert live.over
    return live.study


def test_a_round_is_secret_until_its_last_choice():
    live = LiveGame(seat_people(Study.of("Random"), [1, 3], 2))
    assert live.choose(1, "D") is None
    assert live.choose(1, "C") is None
    assert live.choose(2, "C") is None  # a learner's seat
    assert (live.played, live.has_chosen(1), live.has_chosen(3)) == (0, True, False)
    assert [each.choices for each in live.choose(3, "D").people] == ["C", "D"]
    assert (live.has_chosen(1), live.study.sets) == (False, ())


def test_finished_games_gather_in_a_set():
    study = leave_seats(finished(finished(Study.of("Random"), [1, 2, 3]), [1, 2, 3], 6))
    (kept,) = study.sets
    assert (kept.name, [game.rounds for game in kept.games]) == (PEOPLE_ONLY, [3, 6])
    assert kept.target("experiment").conditions["symmetric"].mean.tolist() == [0, 0, 100, 0]
    assert LiveGame(finished(study, [1])).choose(1, "C") is None


def test_games_with_learners_are_kept_apart_and_marked():
    study = finished(finished(Study.of("Random"), [1, 2, 3]), [2])
    assert [each.name for each in study.sets] == [PEOPLE_ONLY, WITH_LEARNERS]
    (game,) = study.sets[1].games
    assert (game.actions == play(study).game.actions).all()
    assert game.by[0].tolist() == [BOT, PERSON, BOT]


def test_one_name_for_two_payoffs_gives_two_conditions():
    study = finished(Study.of("Random", conditions=[Condition("own", (1, 2))]), [1, 2])
    study = finished(study.with_conditions([Condition("own", (3, 4))]), [1, 2])
    assert [(c.name, c.costs) for c in study.sets[0].conditions] == [
        ("own", (1, 2)),
        ("own-2", (3, 4)),
    ]


def test_the_usual_opponents_fall_in_with_a_person_and_leave_with_them():
    own = Study.of("CX.2807")
    seated = seat_people(own, [1], 24, opponents()[0].setting)
    rhythm = seated.replace(people=[Person(1, "DDC" * 8)])
    games = [play(rhythm.replace(seed=seed)).game for seed in range(100)]
    assert (games_table(games).turns_3 > 60).sum() >= 90
    assert leave_seats(seated).seats == seat_people(seated, [2], 24).seats == own.seats


def test_a_person_plays_one_condition_of_a_design_and_leaves_it_as_it_was():
    forced = Condition("forced", (50, 50, 50), changes=[Force(2, 1, "D")])
    late = Condition("late", (50, 50, 50), changes=[Force(59, 1, "D")])
    study = Study.of("Convention", conditions=[forced, late], rounds=60)
    live = LiveGame(seat_people(study, [1], 2))
    assert [bool(live.choose(1, action)) for action in "CCD"] == [True, False, True]
    assert live.study.sets[0].games[0].by[:, 0].tolist() == [0, 2]
    assert [leave_seats(live.study, before).rounds for before in (study, None)] == [60, None]
