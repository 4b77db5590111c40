"""The benefit and the costs are taken from a payoff column that bears them out."""

import numpy as np
import pandas as pd
import pytest

from vod_engine import Condition, Setting, Study, decision_tables, sample_games
from vod_engine.data import labelled_games_table, read_games


def paid(lab, costs, benefit=12, endowment=0):
    """`costs` are by game and seat."""
    made = lab.actions.any(axis=2, keepdims=True)
    pay = endowment + benefit * made - lab.actions * np.array(costs)[:, None]
    return lab.long.assign(choice=lab.actions.ravel(), payoff=pay.ravel())


MOVING = [[2.5, 7, 7], [7, 2.5, 7], [7, 7, 2.5], [7, 2.5, 7]]


@pytest.mark.parametrize("endowment", [0, 10])
@pytest.mark.parametrize("decimal", ".,")
def test_costs_and_the_strong_seat_come_from_the_payoffs(lab, endowment, decimal):
    text = paid(lab, MOVING, 12, endowment).to_csv(index=False, sep=";", decimal=decimal)
    data = lab.read(text).data
    assert (data.conditions[0].terms[:2], data.assumed) == ((12, (2.5, 7, 7)), ())
    assert [game.strong for game in data.games] == [0, 1, 2, 1]
    assert labelled_games_table(data).loc[2, ["costs", "benefit"]].tolist() == ["7, 7, 2.5", 12]


def test_the_file_s_payoffs_come_before_those_that_a_name_suggests(lab):
    table = paid(lab, [[5] * 3] * 2 + MOVING[2:])
    data = lab.read(table.assign(treatment=np.where(table.group > 2, "asym1", "sym"))).data
    assert [each.terms[:2] for each in data.conditions] == [(12, (5, 5, 5)), (12, (2.5, 7, 7))]


def test_a_strong_player_who_never_volunteers_is_found_by_the_others_costs(lab):
    lab.actions[1, :, 1] = 0
    assert lab.read(paid(lab, MOVING)).data.games[1].strong == 1


@pytest.mark.parametrize("fault", ["running total", "games differ"])
def test_payoffs_that_do_not_show_one_game_stay_assumed(lab, fault):
    table = paid(lab, [[5] * 3] * 3 + [[4 if fault == "games differ" else 5] * 3])
    if fault == "running total":
        table["payoff"] = table.groupby("subject").payoff.cumsum()
    result = lab.read(table)
    assert result.data.assumed == ("all games",)
    assert any(note.startswith("The payoffs do not show") for note in result.notes)
    assert labelled_games_table(result.data)[["costs", "benefit"]].isna().all(axis=None)


def test_a_cost_that_nobody_paid_is_assumed_beside_those_that_are_shown(lab):
    lab.actions[:, :, 2] = 0
    data = lab.read(paid(lab, [[7, 2, 9]] * 4)).data
    assert (data.conditions[0].terms[:2], data.assumed) == ((12, (2, 7, 7)), ("all games",))
    assert [game.strong for game in data.games] == [1] * 4


def test_a_lone_volunteer_s_cost_says_nothing_of_the_others(lab):
    for game in range(4):
        lab.actions[game, :, np.arange(3) != game % 3] = 0
    assert lab.read(paid(lab, [[5] * 3] * 4)).data.assumed == ("all games",)


@pytest.mark.parametrize("name", ["Gewinn", "round_payoff", "Points earned"])
@pytest.mark.parametrize("unit", ["{}", "{} points", "€{}"])
def test_other_names_units_totals_and_a_timeout(lab, name, unit):
    table = paid(lab, MOVING)
    table.insert(4, "score", table.groupby("subject").payoff.cumsum())
    table.loc[7, "payoff"] = -1
    table[name] = table.pop("payoff").map(unit.format)
    assert lab.read(table).data.conditions[0].terms[:2] == (12, (2.5, 7, 7))


@pytest.mark.parametrize(("across", "down"), [("seat", "round"), ("round", "seat")])
def test_payoffs_beside_a_column_for_each_player_or_round(lab, across, down):
    table = paid(lab, MOVING).assign(seat=lab.seat)
    wide = table.pivot(index=["group", down], columns=across, values=["choice", "payoff"])
    wide.columns = [f"{what} {across} {number}" for what, number in wide.columns]
    data = lab.read(wide.reset_index()).data
    assert lab.holds(data)
    assert data.conditions[0].terms[:2] == (12, (2.5, 7, 7))
    assert [game.strong for game in data.games] == [0, 1, 2, 1]


@pytest.mark.parametrize("several", ["all-pay", "share", "spoil"])
def test_the_rule_for_several_volunteers_is_read_back_shown_or_given(several, tmp_path):
    condition = Condition("pairs", (3, 3), 4, several=several)
    study = Study.of(
        Setting("random", ratio=0.5), conditions=[condition], seed=1, games=4, rounds=30
    )
    table = pd.concat(decision_tables(study))
    table.to_csv(export := tmp_path / "decisions.csv", index=False)
    assert read_games(export).conditions == (condition,)
    paid = [condition.earnings(game.actions, condition.costs) for game in sample_games(study)]
    table = table[["condition", "game", "round", "player", "volunteer"]].assign(
        profit=np.ravel(paid)
    )
    table.rename(columns={"game": "group"}).to_csv(lab := tmp_path / "lab.csv", index=False)
    shown = read_games(lab)
    assert shown.assumed if several == "share" else shown.conditions == (condition,)
    assert read_games(lab, costs={"": (3, 3)}, benefit=4, several=several).conditions == (
        condition,
    )
