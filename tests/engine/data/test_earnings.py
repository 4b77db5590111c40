"""The benefit and the costs are taken from a payoff column that bears them out."""

import numpy as np
import pytest

from vod_engine.data import labelled_games_table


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
    assert (data.conditions[0].terms, data.assumed) == ((12, (2.5, 7, 7)), ())
    assert [game.strong for game in data.games] == [0, 1, 2, 1]
    assert labelled_games_table(data).loc[2, ["costs", "benefit"]].tolist() == ["7, 7, 2.5", 12]


def test_the_file_s_payoffs_come_before_those_that_a_name_suggests(lab):
    table = paid(lab, [[5] * 3] * 2 + MOVING[2:])
    data = lab.read(table.assign(treatment=np.where(table.group > 2, "asym1", "sym"))).data
    assert [each.terms for each in data.conditions] == [(12, (5, 5, 5)), (12, (2.5, 7, 7))]


def test_a_strong_player_who_never_volunteers_is_found_by_the_others_costs(lab):
    lab.actions[1, :, 1] = 0
    assert lab.read(paid(lab, MOVING)).data.games[1].strong == 1


@pytest.mark.parametrize("fault", ["running total", "games differ", "a cost unseen"])
def test_payoffs_that_do_not_show_one_game_stay_assumed(lab, fault):
    if fault == "a cost unseen":
        lab.actions[:, :, 2] = 0
    table = paid(lab, [[5] * 3] * 3 + [[4 if fault == "games differ" else 5] * 3])
    if fault == "running total":
        table["payoff"] = table.groupby("subject").payoff.cumsum()
    result = lab.read(table)
    assert result.data.assumed == ("all games",)
    assert any(note.startswith("Column 'payoff' does not show") for note in result.notes)
    assert labelled_games_table(result.data)[["costs", "benefit"]].isna().all(axis=None)
