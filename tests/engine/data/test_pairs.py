"""Two-player games in which a row holds a person's and the partner's choice."""

import numpy as np
import pytest

from vod_engine import InputError

BOTH = ["choice", "other_choice"]


@pytest.fixture
def lab(make_lab):
    return make_lab(players=2, rounds=12)


def with_partners(lab, strangers=False):
    table = lab.long.copy()
    if strangers:
        moved = (lab.seat == 2) & (table["round"] > 6)
        table.loc[moved, "subject"] = (table.subject[moved] + 1) % 8 + 1
    theirs = table.iloc[np.arange(len(table)) ^ 1]
    return table.assign(partner=theirs.subject.to_numpy(), other_choice=theirs.choice.to_numpy())


@pytest.mark.parametrize(
    "dropped",
    [[], ["group"], ["partner"], ["group", "other_choice"], ["group", "partner"]],
    ids=str,
)
def test_each_game_counts_once(lab, dropped):
    assert lab.reads(with_partners(lab).drop(columns=dropped))


@pytest.mark.parametrize("dropped", [["group"], ["group", "partner"], ["group", "round"]], ids=str)
@pytest.mark.parametrize("who", [{"game": "subject"}, {"player": "subject"}, {}], ids=str)
def test_the_two_columns_may_be_given_as_players(lab, dropped, who):
    table = with_partners(lab).drop(columns=dropped)
    assert lab.reads(table, players=BOTH, **who, **{"round": ""} if "round" in dropped else {})


@pytest.mark.parametrize("dropped", [[], ["partner"], ["other_choice"]], ids=str)
def test_pairs_within_a_matching_group(lab, dropped):
    table = with_partners(lab).assign(group=lambda t: (t.group + 1) // 2)
    assert lab.reads(table.drop(columns=dropped))


def test_a_pair_that_is_listed_once(lab):
    table = with_partners(lab)[lab.seat == 1].drop(columns="group")
    assert lab.asked(table).role == "players"
    assert lab.reads(table, players=BOTH)
    table = table.drop(columns="partner")
    assert lab.asked(table, players=BOTH, game="subject").candidates == ("",)
    assert lab.reads(table, players=BOTH, game="subject", player="")


@pytest.mark.parametrize("roles", [{}, {"players": BOTH, "game": "subject"}], ids=str)
def test_changing_partners_are_no_fixed_pair(lab, roles):
    table = with_partners(lab, strangers=True).drop(columns="group")
    assert "changes partners in row" in lab.asked(table, **roles).problem
    games = lab.read(table, regrouped="split", **roles).data.games
    assert sorted((game.part, game.rounds) for game in games) == [(1, 6)] * 4 + [(2, 6)] * 4
    assert "partners may change" in lab.asked(table.drop(columns="partner"), **roles).problem


def test_unfamiliar_names_are_asked_about(lab):
    table = with_partners(lab).drop(columns="group")
    table = table.set_axis(["round", "vp", "eigene", "gegner", "fremde"], axis=1)
    roles = {"players": ["eigene", "fremde"], "game": "vp"}
    assert lab.asked(table, **roles).candidates == ("vp", "")
    assert lab.asked(table, **roles, player="vp").candidates == ("gegner", "")
    assert lab.reads(table, **roles, player="vp", partner="gegner")
    assert lab.reads(table.drop(columns="gegner"), **roles, player="vp")


def test_a_second_column_that_mirrors_the_first_is_asked_about(lab):
    table = with_partners(lab).drop(columns=["group", "partner"])
    table = table.rename(columns={"other_choice": "theirs"})
    assert lab.asked(table, decision="choice").candidates == ("choice", "theirs", "")
    assert lab.reads(table, decision="choice", players=["choice", "theirs"])


def test_rows_that_disagree_are_refused(lab):
    table = with_partners(lab).drop(columns="group")
    table.loc[4, "other_choice"] ^= 1
    with pytest.raises(InputError, match="rows 7 and 6 disagree on what '2' chose"):
        lab.read(table, players=BOTH)


def test_two_games_that_mirror_by_chance_are_both_kept(lab):
    text = "Group,Round,Al,Bo\n1,1,C,D\n1,2,D,C\n1,3,C,D\n2,1,D,C\n2,2,C,D\n2,3,D,C\n"
    assert len(lab.read(text).data.games) == 2
