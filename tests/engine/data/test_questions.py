"""What is asked, what is refused, and what is said about gaps."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from vod_engine import InputError, games_table
from vod_engine.data import (
    OpenQuestion,
    Roles,
    TableError,
    interpret,
    limits,
    read_files,
    read_sequence,
    read_text,
)


def long(games=2, rounds=9, players=3):
    """Everyone takes a turn."""
    game, round, seat = (index.ravel() for index in np.indices((games, rounds, players)))
    columns = {"game": game + 1, "round": round + 1, "player": seat + 1}
    return pd.DataFrame(columns | {"move": (round % players == seat) * 1}).astype(object)


def read(table, costs=None, **roles):
    return interpret([read_text(table.to_csv(index=False))], Roles(**roles), costs=costs)


def asked(table, **roles):
    with pytest.raises(OpenQuestion) as caught:
        read(table, **roles)
    return caught.value


def with_cell(table, row, column, value):
    table.loc[row, column] = value
    return table


@pytest.mark.parametrize("players", range(2, 13))
def test_every_group_size(players):
    data = read(long(rounds=24, players=players)).data
    assert games_table(data.games)[f"turns_{players}"].tolist() == [100, 100]
    assert data.conditions[0].players == players


@pytest.mark.parametrize("players", [1, 13])
def test_other_group_sizes_are_refused(players):
    with pytest.raises(TableError, match=rf"game '1' \(row 2\) has {players} player"):
        read(long(players=players), decision="move")


def test_two_plausible_decisions_are_offered_with_a_preview():
    table = long().assign(guess=lambda t: t.move[::-1].to_numpy())
    question = asked(table)
    assert (question.role, question.candidates) == ("decision", ("move", "guess"))
    assert "--decision COLUMN, choosing from 'move' and 'guess'" in str(question)
    assert question.roles.round == "round"
    assert question.table.head(1) == [["1", "1", "1", "1", "1"]]
    assert question.table.distinct("move") == ["0", "1"]
    assert read(table, decision="MOVE").roles[0].decision == "move"


def test_a_slip_does_not_hand_the_decision_to_another_column():
    table = with_cell(long().assign(guess=lambda t: 1 - t.move), 4, "move", 7)
    assert asked(table).candidates == ("move", "guess")


def test_traits_and_outcomes_cannot_be_the_decision():
    table = long().assign(female=lambda t: t.player % 2, funded=lambda t: t["round"] % 2)
    assert read(table).roles[0].decision == "move"
    assert asked(table.drop(columns="move")).role == "decision"


@pytest.mark.parametrize(
    ("name", "yes", "no"),
    [("move", "1", "2"), ("move", "2", "1"), ("move", "A", "B"), ("defect", "0", "1")],
)
def test_values_that_do_not_explain_themselves_are_asked_about(name, yes, no):
    table = long().assign(move=lambda t: np.where(t.move, yes, no)).rename(columns={"move": name})
    question = asked(table, decision=name)
    assert (question.role, set(question.candidates)) == ("volunteer", {yes, no})
    assert read(table, decision=name, volunteer=yes).data.games[0].actions[0].tolist() == [1, 0, 0]
    assert "no decision" in str(asked(table, decision=name, volunteer="9"))


def test_unfamiliar_columns_are_asked_about_until_all_is_known():
    table = long().assign(player=lambda t: t.player + 3 * t.game)
    tables = [
        read_text(table.set_axis(["tisch", "zug", "wer", "move"], axis=1).to_csv(index=False))
    ]
    answers, roles = {"game": "tisch", "round": "zug", "player": "wer"}, []
    while answers:
        with pytest.raises(OpenQuestion) as caught:
            interpret(tables, roles)
        assert answers[caught.value.role] in caught.value.candidates
        roles = caught.value.answer(answers.pop(caught.value.role), tables, roles)
    assert [game.actions.shape for game in interpret(tables, roles).data.games] == [(9, 3)] * 2


def test_two_round_columns_are_asked_about_unless_they_agree():
    assert asked(long().assign(period=lambda t: 10 - t["round"])).candidates == ("round", "period")
    assert read(long().assign(period=lambda t: t["round"])).roles[0].round == "round"


def test_a_column_that_sums_up_the_players_is_not_taken_for_one():
    table = pd.DataFrame({"Al": [1, 0, 0, 1], "Bo": [0, 1, 0, 1], "Provided": [1, 1, 0, 1]})
    assert asked(table).role == "players"
    assert read(table, players=["al", "bo"], round="", game="").data.games[0].players == 2


def test_a_player_is_not_lost_to_a_name_or_a_slip():
    table = pd.DataFrame({"Round": [1, 2, 3], "Strong": [1, 0, 1], "Al": [0, 1, 0], "Timea": 0})
    assert asked(table).candidates == ("Strong", "Al", "Timea")
    assert read(table, players=["Strong", "Al", "Timea"]).data.games[0].players == 3
    table = pd.DataFrame({"Round": [1, 2, 3], "Al": [*"CDD"], "Bo": [*"DCD"], "Cy": [*"xyC"]})
    with pytest.raises(TableError, match="row 2 has 'x' in column 'Cy'"):
        read(table)
    assert read(table.assign(Cy=["yes", "no", "no"])).roles[0].players == ("Al", "Bo")


@pytest.mark.parametrize("gap", ["", "NA", "-", "row", "round"])
def test_a_missing_choice_is_not_a_defection(gap):
    table = with_cell(long(games=1), 13, "move", gap)
    result = read(table.drop({"row": [13], "round": [12, 13, 14]}.get(gap, [])))
    game = result.data.games[0]
    assert game.actions[4].tolist() == ([-1] * 3 if gap == "round" else [0, -1, 0])
    assert games_table([game]).loc[0, ["rounds", "turns_3"]].tolist() == [8, 100]
    assert any(note.startswith("Missing: ") for note in result.notes)


def test_abandoned_games_keep_the_rounds_that_were_played():
    table = long(games=3)
    table.loc[(table.game == 2) & (table["round"] > 5), "move"] = ""
    table.loc[(table.game == 3) & (table.player == 1), "move"] = ""
    result = read(table)
    assert [game.rounds for game in result.data.games] == [9, 5]
    assert any(note.startswith("Left out 1 unplayed game") for note in result.notes)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.concat([long(), long()[4:5]]), "rows 6 and 56 .* player '2' in round 2 of .* game '1'"),
        (with_cell(long(), 4, "move", 2), "row 6 has '2' in column 'move'"),
        (with_cell(long(), 4, "round", "two"), "row 6 has 'two' in column 'round'"),
        (with_cell(long(), 4, "game", ""), "row 6 has nothing in column 'game'"),
        (with_cell(long(), 4, "round", 20270102), r"from round 1 to 20270102 \(row 6\)"),
        (long().replace({"move": {0: ""}}), "empty cell is a missing"),
        (long().assign(strong=lambda t: t.player % 2 + 1), "row 2 has '2' in column 'strong'"),
    ],
)
def test_faults_name_their_place(table, message):
    with pytest.raises(TableError, match=message):
        read(table)


def regrouped():
    """Players 3 and 4 swap groups after round 5."""
    table = long().assign(player=lambda t: t.player + 3 * (t.game - 1))
    late = table["round"] > 5
    table.loc[late, "player"] = table.player[late].replace({3: 4, 4: 3})
    return table


def test_groups_that_change_members_are_named_and_can_be_split():
    question = asked(regrouped())
    assert "round 6 of the game with game '1'" in question.problem
    assert "'1', '2' and '3' become '1', '2' and '4'" in question.problem
    games = read(regrouped(), regrouped="split").data.games
    assert [game.rounds for game in games] == [5, 4, 5, 4]
    assert games[1].label == "1, rounds 6–9"


def test_a_player_who_moves_is_not_a_missing_choice():
    table = long().assign(player=lambda t: t.player + 3 * (t.game - 1))
    table.loc[(table.player == 3) & (table["round"] > 5), "game"] = 2
    assert asked(table).role == "regrouped"


def test_fixed_groups_whose_numbers_change_are_followed():
    table = long().assign(player=lambda t: t.player + 3 * (t.game - 1))
    table["game"] = (table.game + table["round"]) % 2
    assert games_table(read(table).data.games).turns_3.tolist() == [100, 100]


def test_conditions_take_given_costs_and_say_where_theirs_came_from():
    table = long(games=3).assign(treatment=lambda t: t.game.map({1: "low", 2: "SYM", 3: "high"}))
    result = read(table, costs={"Low": [20, 5, 20]})
    costs = {condition.name: condition.costs for condition in result.data.conditions}
    assert costs == {"symmetric": (50, 50, 50), "low": (20, 5, 20), "high": (50, 50, 50)}
    assert [game.strong for game in result.data.games] == [1, None, None]
    assert any("'high'" in note and "assumed" in note for note in result.notes)
    for wrong in ({"lwo": [1, 2, 3]}, {"": [1, 2]}):
        with pytest.raises(InputError, match="one cost a player"):
            read(table, costs=wrong)


def test_input_past_a_limit_is_refused(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 300 MB"):
        read_files([tmp_path / "huge.csv"])
    book = openpyxl.Workbook()
    book.active["A1"], book.active["Z9"] = "round", "stray"
    book.save(tmp_path / "stray.xlsx")
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    with pytest.raises(InputError, match="100 cells"):
        read_files([tmp_path / "stray.xlsx"])
    with pytest.raises(InputError, match="100 cells"):
        read(long())


def test_large_files_are_read_in_steps_that_can_be_stopped(tmp_path):
    table = long(games=800, rounds=50).assign(seconds=lambda t: np.arange(len(t)) / 7)
    table.to_csv(tmp_path / "large.csv", index=False)
    steps = []
    tables = read_files([tmp_path / "large.csv"], lambda done, total: steps.append(done / total))
    assert len(steps) > 3
    assert steps == sorted(steps)
    assert steps[-1] == 1
    assert tables[0].names == list(table)
    assert (
        games_table(interpret(tables, Roles(decision="move")).data.games).turns_3.tolist()
        == [100] * 800
    )
    with pytest.raises(ZeroDivisionError):
        read_files([tmp_path / "large.csv"], lambda done, total: 1 / 0)


def test_a_player_s_choices_cannot_also_say_who_the_person_is():
    with pytest.raises(InputError, match="two roles"):
        interpret([read_sequence("1112312123")], Roles(person="Player 2"))
