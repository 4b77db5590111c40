"""Tables that look like something else: each is read rightly, or asked about."""

import numpy as np
import pytest

from vod_engine import InputError

NAMES = ("Al", "Bo", "Cy")
LETTERS = {0: "D", 1: "C"}


def chance(table, values=2):
    return np.random.default_rng(9).integers(values, size=len(table))


@pytest.mark.parametrize("side", [str.ljust, str.rjust])
def test_aligned_text_may_have_spaces_in_names_and_cells(lab, side):
    table = lab.long.rename(columns={"subject": "subject no", "round": "round no"})
    table.insert(3, "good made", lab.long.groupby(["group", "round"]).choice.transform("max"))
    table = table.assign(choice=table.choice.map({0: "hold back", 1: "volunteer"}))
    rows = [table.columns, *table.to_numpy()]
    text = "Week 3\n" + "".join("  ".join(side(str(c), 10) for c in row) + "\n" for row in rows)
    assert lab.reads(text)


def test_an_empty_cell_does_not_shift_an_aligned_row(lab):
    text = "Round   A   B   C\n    1   C   D   D\n    2       C   D\n    3   D   D   C\n"
    assert lab.read(text).data.games[0].actions[1].tolist() == [-1, 1, 0]


def test_spaces_that_do_not_line_up_are_refused(lab):
    text = "group round seat no choice good made\n" + "1 1 1 0 1\n1 1 2 1 1\n"
    with pytest.raises(InputError, match="header has 7 words, but row 2 has 5"):
        lab.read(text)


def test_a_lone_column_of_ones_and_zeros_may_be_a_chance_outcome(lab):
    table = lab.long.rename(columns={"choice": "won"})
    question = lab.asked(table.assign(payoff=chance(table, 9)))
    assert (question.role, question.candidates) == ("decision", ("won",))
    assert lab.reads(table, decision="won")
    assert lab.reads(table.assign(won=table.won.map(LETTERS)))


@pytest.mark.parametrize("values", [3, 100])
def test_a_chance_outcome_is_not_taken_for_a_choice_with_more_values(lab, values):
    table = lab.long.rename(columns={"choice": "audited"})
    question = lab.asked(table.assign(effort=chance(table, values)))
    assert (question.role, question.candidates) == ("decision", ("audited", "effort"))


@pytest.mark.parametrize("flag", ["arm", "lottery", "never"])
@pytest.mark.parametrize("names", [NAMES, ("P1", "P2", "P3"), "ABC"])
def test_a_flag_is_not_seated(lab, flag, names):
    table = lab.wide(names)
    table[flag] = {"arm": table.group % 2, "lottery": chance(table), "never": 0}[flag]
    assert lab.asked(table).candidates == (*names, flag)
    assert lab.reads(table, players=list(names))
    assert lab.reads(table, players=f"{names[0]}..{names[-1]}")


@pytest.mark.parametrize("names", [("P1", "P2", "P3"), "ABC", ("Seat a", "Seat b", "Seat c")])
def test_a_series_of_columns_is_seated_unasked(lab, names):
    assert lab.reads(lab.wide(names))


def test_letters_tell_players_from_flags_but_not_from_an_arm_called_c_or_d(lab):
    table = lab.wide(NAMES)
    table[list(NAMES)] = table[list(NAMES)].map(LETTERS.get)
    assert lab.reads(table.assign(chat=table.group % 2))
    assert lab.asked(table.assign(arm=(table.group % 2).map(LETTERS))).role == "players"


@pytest.mark.parametrize("outer", ["game", "group"])
@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("seats", [False, True])
def test_groups_within_an_arm(lab, outer, restart, seats):
    table = lab.long.rename(columns={"group": "triad"})
    table.insert(0, outer, np.where(table.triad > 2, "talk", "mute"))
    if restart:
        table["triad"] = (table.triad - 1) % 2 + 1
    if seats:
        table["subject"] = lab.seat
    assert lab.reads(table)
    table = table.rename(columns={"triad": "desk"})
    assert lab.asked(table).candidates == ("desk", outer)
    assert lab.reads(table, game="desk")


def test_a_large_group_stays_whole_when_that_is_the_answer(make_lab):
    lab = make_lab(players=6)
    table = lab.long.assign(female=lab.seat % 2)
    assert lab.asked(table).candidates == ("female", "group")
    assert lab.reads(table, game="group")
    assert lab.reads(lab.long.assign(age=20 + lab.long.subject, guess=chance(table, 6)))


def test_groups_within_an_arm_with_a_column_a_player(lab):
    table = lab.wide("ABC").rename(columns={"group": "desk"}).assign(game="dilemma")
    assert lab.asked(table).candidates == ("desk", "game")
    assert lab.reads(table, game="desk")


def test_an_unfamiliar_arm_in_which_groups_start_again(lab):
    table = lab.long.assign(arm=lab.long.group > 2, desk=(lab.long.group - 1) % 2)
    table = table.drop(columns="group")
    assert lab.asked(table, game="desk").role == "session"
    assert lab.reads(table, game="desk", session="arm")


def by_round(lab, title):
    table = lab.long.pivot(index=["group", "subject"], columns="round", values="choice")
    return table.rename(columns=title.format).reset_index()


@pytest.mark.parametrize("title", ["Round {}", "r{}", "T{:02}", "choice_period_{}", "Runde{}"])
def test_one_column_a_round(lab, title):
    table = by_round(lab, title)
    assert lab.reads(table)
    assert lab.reads(table.drop(columns="subject"))
    assert lab.reads(table[table.columns[::-1]].assign(female=lab.seat[: len(table)] % 2))


@pytest.mark.parametrize("title", ["{}", "choice{}", "P{}"])
def test_numbered_columns_that_may_be_rounds_are_asked_about(lab, title):
    table, span = by_round(lab, title), f"{title.format(1)}..{title.format(10)}"
    for own in (table, table.drop(columns="subject")):
        assert lab.asked(own).candidates == (span, "")
        assert lab.reads(own, rounds=span)
    assert lab.read(table.drop(columns="subject"), rounds="").data.games[0].players == 10


def test_other_columns_of_each_round_are_not_rounds(lab):
    table = by_round(lab, "choice_r{}")
    for round in range(1, 11):
        table.insert(2 * round + 1, f"guess_r{round}", chance(table))
    assert lab.asked(table).candidates == ("choice_r1..choice_r10", "guess_r1..guess_r10", "")
    assert lab.reads(table, rounds="choice_r1..choice_r10")


def test_a_round_full_of_slips_is_not_dropped(lab):
    with pytest.raises(InputError, match="row 2 has 'x'"):
        lab.read("Group,r1,r2,r3,r4\n1,C,D,x,C\n1,D,C,y,D\n")


def test_an_id_in_a_large_file_is_not_lost(make_lab):
    lab = make_lab(games=3000, rounds=40)
    table = lab.long.sort_values(["round", "group"], kind="stable")
    table = table.assign(group=[f"{g}.{g % 9 + 1}" for g in table.group])
    text = table.rename(columns={"group": "cell"}).to_csv(index=False)
    assert len(text) > 2_000_000
    assert "cell" in lab.asked(text).candidates
    assert lab.holds(lab.read(text, game="cell").data)


def written_once(table, *names):
    once = table.astype(object)
    for level, name in enumerate(names):
        once.loc[table[list(names[: level + 1])].duplicated(), name] = None
    return once


def test_names_that_head_a_block_of_rows(lab):
    assert lab.reads(written_once(lab.wide("ABC"), "group"))
    assert lab.reads(written_once(lab.long, "group", "round"))
    assert lab.reads(written_once(lab.long.sort_values(["subject", "round"]), "group", "subject"))
    assert lab.reads(written_once(by_round(lab, "Round {}"), "group"))
    table = lab.long.assign(treatment=np.where(lab.long.group > 2, "b", "a"))
    text = written_once(table, "treatment", "group").to_csv(index=False) + ",Total,,,\n"
    assert [game.condition for game in lab.read(text).data.games] == [*"aabb"]
    assert lab.reads(text)
    games = lab.read(written_once(table, "treatment")).data.games
    assert [game.condition for game in games] == [*"aabb"]
    table = lab.long.assign(treatment=np.where(lab.long.index % 60, None, "a"))
    assert [game.condition for game in lab.read(table).data.games] == ["a", "all games"] * 2


@pytest.mark.parametrize(
    "labels",
    [
        ["Which desk?,Turn,Your card,Volunteer"],
        ["Desk,,Card,Will you help?", '"{""Id"":""a""}","{""Id"":""b""}",c,d'],
    ],
)
def test_labels_under_the_header(lab, labels):
    header, rest = lab.long.to_csv(index=False).split("\n", 1)
    text = "\n".join([header, *labels, rest])
    assert lab.reads(text)
    assert "Left out row 2, which holds labels." in lab.read(text).notes


def test_a_slip_in_the_first_row_is_no_label(lab):
    with pytest.raises(InputError, match="row 2 has 'x'"):
        lab.read("Round,A,B\n1,x,y\n2,C,D\n3,D,C\n4,C,D\n5,C,D\n6,C,D\n")


def test_as_many_words_may_fall_into_other_columns(lab):
    table = lab.long.rename(columns={"subject": "subject no"}).assign(made=1, time="10:01 AM")
    header, rest = table.to_string(index=False, col_space=12).split("\n", 1)
    assert lab.reads(f"{header}\n{rest}")
    assert lab.reads(f"{header}\n{'-' * 72}\n{rest}")


def test_an_outcome_of_the_whole_group_is_no_choice_whatever_its_name(lab):
    made = lab.long.groupby(["group", "round"]).choice.transform("max")
    table = lab.long.rename(columns={"choice": "pick"}).assign(volunteer=made)
    assert lab.asked(table).candidates == ("volunteer", "pick")


def test_subgroups_that_are_named_once_or_have_no_rounds(lab):
    table = lab.long.rename(columns={"group": "desk"}).assign(group=(lab.long.group + 1) // 2)
    assert lab.asked(written_once(table, "desk")).candidates == ("desk", "group")
    assert lab.asked(table.drop(columns="round"), round="").candidates == ("desk", "group")
    wide = lab.wide("ABC").rename(columns={"group": "desk"}).drop(columns="round").assign(game=1)
    assert lab.asked(wide, round="").candidates == ("desk", "game")


def test_people_who_move_between_seats_are_no_fixed_group(lab):
    ids = (lab.long.subject + lab.long["round"]) % 12
    table = lab.long.drop(columns="subject").assign(player=lab.seat, uid=ids)
    assert lab.asked(table).candidates == ("uid", "player")
    assert lab.asked(table, player="uid").role == "regrouped"
    wide = lab.wide(["choice1", "choice2", "choice3"])
    wide[["id1", "id2", "id3"]] = ids.to_numpy().reshape(-1, 3)
    assert lab.asked(wide).role == "regrouped"
    wide[["id1", "id2", "id3"]] = lab.long.subject.to_numpy().reshape(-1, 3)
    assert lab.reads(wide)
    assert lab.read(wide).data.games[1].people == (4, 5, 6)


def test_more_columns_than_rows_may_be_rounds_whatever_their_names(lab):
    table = by_round(lab, "R{}_v2").drop(columns="subject")
    assert lab.asked(table).candidates == ("R1_v2..R10_v2", "")
    assert lab.reads(table, rounds="R1_v2..R10_v2")


def test_groups_beside_a_column_a_round_are_not_lost(lab):
    table = by_round(lab, "choice_r{}")
    assert lab.asked(table.rename(columns={"group": "team1"})).candidates == ("team1", "")
    groups = table.pop("group")
    table = table.assign(**{f"group_r{round}": groups for round in range(1, 11)})
    assert lab.reads(table, game="group_r1")
    with pytest.raises(InputError, match="changes by round"):
        lab.read(table.assign(group_r7=np.roll(groups, 1)))


def test_labels_above_answers_in_words(lab):
    table = lab.long.assign(group=lab.long.group.map("Team {}".format))
    table = table.assign(subject=table.subject.map("s{}".format))
    header, rest = (
        table.replace({"choice": {0: "Wait", 1: "Go"}}).to_csv(index=False).split("\n", 1)
    )
    assert lab.reads(f"{header}\nTeam?,Round?,Code?,Will you go?\n{rest}", volunteer="Go")
