"""Each layout, written here from known games, must read back as those games."""

import zipfile

import numpy as np
import pandas as pd
import pytest

from vod_engine import InputError, Study, games_table, play
from vod_engine.base.tables import write_csv
from vod_engine.data import (
    OpenQuestion,
    Roles,
    decisions_table,
    interpret,
    read_bytes,
    read_files,
    read_games,
    read_sequence,
    read_text,
)
from vod_engine.games.condition import Condition

ACTIONS = np.random.default_rng(5).integers(2, size=(2, 12, 3))
GAME, ROUND, SEAT = (index.ravel() + 1 for index in np.indices(ACTIONS.shape))
LONG = pd.DataFrame({"game": GAME, "round": ROUND, "player": SEAT, "choice": ACTIONS.ravel()})


def actions(data):
    return [game.actions.tolist() for game in data.games]


def pasted(text, **roles):
    return interpret([read_text(text)], Roles(**roles))


def otree(session="s1", demo=0, played=True):
    return pd.DataFrame(
        {
            "participant.code": [
                f"{session}z{9 - 3 * g - s}" for g, s in zip(GAME, SEAT, strict=True)
            ],
            "participant.label": "somebody@example.org",
            "participant.visited": 1,
            "player.id_in_group": SEAT,
            "player.payoff": 80 - 50 * ACTIONS.ravel(),
            "player.volunteered": ACTIONS.ravel() if played else None,
            "player.is_student": SEAT % 2,
            "group.id_in_subsession": GAME,
            "subsession.round_number": ROUND,
            "session.code": session,
            "session.is_demo": demo,
        }
    )


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " "])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_separators_encodings_and_titles_change_nothing(separator, encoding):
    names = ("Zoë", "Søren", "Inés")
    table = LONG.assign(player=np.array(names)[SEAT - 1]).rename(columns=str.upper)
    text = "Week 3, group work\n\n" + table.to_csv(index=False, sep=separator) + separator * 3
    data = interpret(read_bytes(text.replace("\n", "\r\n").encode(encoding), "class.csv")).data
    assert actions(data) == ACTIONS.tolist()
    assert data.games[0].names == names


def test_rows_in_any_order_and_repeated_headers():
    mixed = LONG.sample(frac=1, random_state=1)
    text = mixed[:30].to_csv(index=False) + mixed[30:].to_csv(index=False)
    assert actions(pasted(text).data) == ACTIONS.tolist()


def test_one_column_a_player_with_groups_of_different_sizes():
    result = pasted(
        "Team\tRound\tAl\tBo\tCy\tRemark\n"
        "red\t1\tC\td\t\tlate\nred\t2\tD\tc\t\t\nblue\t1\tC\tD\tD\t\nblue\t2\tD\t\tC\t\n"
    )
    assert actions(result.data) == [[[1, 0], [0, 1]], [[1, 0, 0], [0, -1, 1]]]
    assert [game.names for game in result.data.games] == [("Al", "Bo"), ("Al", "Bo", "Cy")]
    assert "Not taken for players: 'Remark'." in result.notes


@pytest.mark.parametrize("text", ["C\tD\tD\nD\tC\tD\n", "1,0,0\n0,1,0", "1,2,3\n1,0,0\n0,1,0"])
def test_bare_choices_need_no_header(text):
    assert actions(pasted(text).data) == [[[1, 0, 0], [0, 1, 0]]]


def test_otree_sessions_are_apart_and_only_real_play_counts():
    sessions = [otree("d", demo=1), otree("empty", played=False), otree("s1"), otree("s2")]
    table = read_text(pd.concat(sessions).sample(frac=1, random_state=2).to_csv(index=False))
    result = interpret([table])
    assert actions(result.data) == ACTIONS.tolist() * 2
    assert result.roles[0].decision == "player.volunteered"
    assert "Left out 2 games played in demo sessions." in result.notes
    assert any(note.startswith("Left out 2 unplayed games") for note in result.notes)
    assert "participant.label" not in table.names
    assert sorted(game.label for game in result.data.games) == [
        "s1 / 1",
        "s1 / 2",
        "s2 / 1",
        "s2 / 2",
    ]
    assert all(game.names == () for game in result.data.games)


def all_apps():
    fields = [
        "player.id_in_group",
        "player.volunteered",
        "group.id_in_subsession",
        "group.treatment",
    ]
    long = otree().assign(**{"group.treatment": "Asym 2"})
    wide = long.pivot(index="participant.code", columns="subsession.round_number", values=fields)
    wide.columns = [f"vod.{round}.{field}" for field, round in wide.columns]
    extra = {"session.code": "s1", "session.config.treatment": "asym 2"}
    extra |= {"quiz.1.player.id_in_group": range(1, 7), "quiz.1.group.id_in_subsession": 1}
    return wide.assign(**extra, **{"quiz.1.player.right": [0, 1] * 3}).to_csv()


@pytest.mark.parametrize(
    "decision", [None, "volunteered", "player.volunteered", "vod.1.player.volunteered"]
)
def test_otree_all_apps(decision):
    result = pasted(all_apps(), decision=decision)
    assert actions(result.data) == ACTIONS.tolist()
    assert result.data.conditions == (Condition("asymmetric-2", (10, 50, 50)),)
    assert not any("unplayed" in note for note in result.notes)


def test_two_otree_exports_of_one_session_are_refused():
    tables = [read_text(all_apps(), "wide.csv"), read_text(otree().to_csv(index=False), "app.csv")]
    with pytest.raises(InputError, match=r"app\.csv: session 's1' is also in wide\.csv"):
        interpret(tables)


def test_ztree_with_a_quiz_practice_and_a_column_gained_midway():
    lines = [
        "1 subjects Period Subject Group Correct",
        *(f"1 subjects 1 {s} 1 {s % 2}" for s in range(6)),
    ]
    for period in range(13):
        lines += ["2 globals Period NumPeriods", f"2 globals {period} 12"]
        belief = period > 6
        lines.append(f"2 subjects Period Subject Group {'Belief ' * belief}Hilft Participate")
        for (group, seat), choice in np.ndenumerate(ACTIONS[:, period - 1]):
            guess = f"{period * seat} " * belief
            lines.append(
                f"2 subjects {period} {3 * group + seat + 1} {group + 1} {guess}{choice} 1"
            )
    text = "".join(f"270102_0930 {line} \n".replace(" ", "\t") for line in lines)
    with pytest.raises(OpenQuestion, match="'Hilft' and 'Belief'"):
        pasted(text)
    result = pasted(text, decision="hilft")
    assert [(g.session, g.part, g.people) for g in result.data.games] == [
        ("270102_0930", 1, (1, 2, 3)),
        ("270102_0930", 1, (4, 5, 6)),
    ]
    assert actions(result.data) == ACTIONS.tolist()
    assert result.data.games[1].names == ("Player 4", "Player 5", "Player 6")
    assert "Left out 6 rows of practice periods, numbered below 1." in result.notes


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_like_the_public_file(tmp_path, version):
    table = LONG.set_axis(["gid", "period", "member", "dec"], axis=1).astype("float32")
    table = table.assign(
        dec=2 - table.dec, treat=GAME * 2, strong=(SEAT == 2) * 1, female=SEAT % 2, coop=table.dec
    )
    labels = {
        "dec": {1: "Cooperation", 2: "Defection"},
        "treat": {2: "asymmetric 1", 4: "focal point"},
        "female": {0: "same", 1: "same"},
    }
    path = tmp_path / "vod.dta"
    table.sample(frac=1, random_state=3).to_stata(
        path, write_index=False, value_labels=labels, version=version
    )
    data = read_games(path)
    assert actions(data) == ACTIONS.tolist()
    assert [game.strong for game in data.games] == [1, 1]
    assert data.conditions == (
        Condition("asymmetric-1", (30, 50, 50)),
        Condition("focal point", (50, 50, 50), focal=1),
    )


def test_workbook_sheets_of_games_are_read_and_others_named(tmp_path):
    with pd.ExcelWriter(tmp_path / "class.xlsx") as book:
        pd.DataFrame({"Topic": ["Costs"], "Text": ["50"]}).to_excel(book, sheet_name="Notes")
        for game, rows in LONG.groupby("game"):
            rows = rows.drop(columns="game").astype({"choice": bool})
            rows.to_excel(book, sheet_name=f"Table {game}", index=False, startrow=2, startcol=1)
    result = interpret(read_files([tmp_path / "class.xlsx"]))
    assert actions(result.data) == ACTIONS.tolist()
    assert any(note.endswith("no table of choices: 'Notes'.") for note in result.notes)


def test_a_merged_cell_names_the_group_of_all_its_rows(tmp_path):
    wide = LONG.pivot(index=["game", "round"], columns="player", values="choice")
    wide.add_prefix("P").to_excel(tmp_path / "merged.xlsx", startrow=1, startcol=2)
    assert actions(read_games(tmp_path / "merged.xlsx")) == ACTIONS.tolist()


def test_an_opendocument_sheet(tmp_path):
    def row(cells):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row>{''.join(map(cell.format, cells))}</table:table-row>"

    rows = "".join(map(row, [LONG.columns, *LONG.to_numpy()]))
    with zipfile.ZipFile(tmp_path / "class.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="Games">{rows}</table:table>')
    assert actions(read_games(tmp_path / "class.ods")) == ACTIONS.tolist()


def test_several_files_keep_their_groups_apart_and_are_asked_about_in_turn():
    coded = LONG.assign(choice=2 - LONG.choice).rename(columns={"choice": "move"})
    texts = {"a": LONG, "b": coded, "c": coded}
    tables = [read_text(table.to_csv(index=False), name) for name, table in texts.items()]
    with pytest.raises(OpenQuestion) as asked:
        interpret(tables)
    assert asked.value.table is tables[1]
    result = interpret(tables, asked.value.answer("1", tables))
    assert actions(result.data) == ACTIONS.tolist() * 3
    assert [game.label for game in result.data.games][1:3] == ["a / 2", "b / 1"]
    assert actions(interpret(tables, result.roles).data) == ACTIONS.tolist() * 3
    assert (
        actions(interpret(tables, Roles(decision="move", volunteer=1)).data) == ACTIONS.tolist() * 3
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1112312123", [30, 40, 80, 0]),
        ("1 2 1 3 1 2 1 3", [0, 87.5, 87.5, 0]),
        ("111-111\n", [85.71, 0, 0, 14.29]),
        ("111?111", [100, 0, 0, 0]),
    ],
)
def test_typed_sequences(text, expected):
    row = games_table(pasted(text).data.games).iloc[0]
    assert row[["solitary", "turns_2", "turns_3", "other"]].tolist() == pytest.approx(
        expected, abs=0.01
    )


def test_sequences_of_other_sizes():
    assert interpret([read_sequence("1 12 3")]).data.games[0].actions.argmax(1).tolist() == [
        0,
        11,
        2,
    ]
    assert [g.actions.shape for g in interpret([read_sequence("1212\n11", 2)]).data.games] == [
        (4, 2),
        (2, 2),
    ]
    with pytest.raises(InputError, match="Round 3 of the sequence is 'x'"):
        read_sequence("12x")


def test_a_played_game_reads_back_with_its_payoffs(tmp_path):
    condition = Condition("custom", (50, 12.5, 50, 50), 90)
    recording = play(Study.of("Random", conditions=[condition], rounds=40, seed=1))
    write_csv(recording.rounds, tmp_path / "rounds.csv")
    data = read_games(tmp_path / "rounds.csv")
    assert actions(data) == [recording.game.actions.tolist()]
    assert (data.conditions, data.games[0].strong) == ((condition,), 1)


def test_exported_decisions_read_back_and_formulas_stay_text(tmp_path):
    text = (
        "treatment,group,round,strong,=A1,@Bo,Cy\n"
        "=1+1,-g,1,@Bo,C,D,D\n=1+1,-g,2,@Bo,D,,C\n=1+1,-g,3,@Bo,D,D,C\n=1+1,h,1,1,C,D,\n"
    )
    data = interpret([read_text(text)], costs={"": [5, 20, 20]}, benefit=33).data
    write_csv(decisions_table(data), tmp_path / "decisions.csv")
    cells = (tmp_path / "decisions.csv").read_text().replace("\n", ",").split(",")
    assert not any(cell.startswith(("=", "@", "-")) for cell in cells)
    again = read_games(tmp_path / "decisions.csv")
    assert actions(again) == actions(data)
    assert [(g.condition, g.label, g.strong, g.names) for g in again.games] == [
        ("=1+1 (3 players)", "-g", 1, ("=A1", "@Bo", "Cy")),
        ("=1+1 (2 players)", "h", 0, ("=A1", "@Bo")),
    ]
    assert again.conditions[0].terms[:2] == (33, (5, 20, 20))
    assert again.assumed == data.assumed == ("=1+1 (2 players)",)
