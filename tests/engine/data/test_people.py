"""Sessions, parts and people: what is kept, how intervals use it, and our own exports."""

import numpy as np
import pandas as pd
import pytest

from vod_engine import InputError
from vod_engine.base.tables import write_csv
from vod_engine.data import decisions_table, interpret, lni_table, read_games, read_text
from vod_engine.games.game import BOT, TIMEOUT


@pytest.fixture
def lab(make_lab):
    return make_lab(games=24, rounds=9)


@pytest.fixture
def sessions(lab):
    """Six sessions of six people, who change groups for part 2. A session plays one way."""
    game = lab.long.group - 1
    session, part, group = game // 4, game // 2 % 2, game % 2
    person = np.where(part, 2 * (lab.seat - 1) + group, 3 * group + lab.seat - 1)
    sole = np.where(session % 2, 0, lab.long["round"] % 3)
    table = lab.long.assign(
        session=[f"day {own}" for own in session], part=part + 1, group=group + 1, player=lab.seat,
        subject=[f"id{own}@example.org" for own in person], choice=(sole == lab.seat - 1) * 1,
    )  # fmt: skip
    return table[["session", "part", "group", "round", "player", "subject", "choice"]]


def origins(data):
    return [(game.session, game.part, game.people) for game in data.games]


def test_people_are_followed_under_anonymous_numbers(lab, sessions):
    data = lab.read(sessions).data
    assert origins(data)[:5] == [
        ("day 0", 1, (1, 2, 3)), ("day 0", 1, (4, 5, 6)), ("day 0", 2, (1, 3, 5)),
        ("day 0", 2, (2, 4, 6)), ("day 1", 1, (7, 8, 9)),
    ]  # fmt: skip
    assert "example" not in decisions_table(data).to_csv()
    assert origins(lab.read(sessions.drop(columns="player")).data) == origins(data)
    assert origins(lab.read(sessions, session=["session", "part"]).data) == origins(data)
    assert {game.people for game in lab.read(sessions.drop(columns="subject")).data.games} == {()}


def test_intervals_resample_sessions_where_people_recur(lab, sessions):
    def solitary(table):
        return lni_table(lab.read(table).data).iloc[0]

    linked = solitary(sessions)
    apart = solitary(sessions.assign(group=lab.long.group, subject=lab.long.subject, part=1))
    assert (linked.value, linked.resampled, apart.value, apart.resampled) == (
        50, "sessions", 50, "games",
    )  # fmt: skip
    # Six sessions at 0 or 100: one or none of a kind is drawn 11% of the time, and none 1.6%.
    assert [linked.low, linked.high] == pytest.approx([100 / 6, 500 / 6])
    assert apart.high - apart.low < 45
    assert solitary(sessions[sessions.session == "day 0"]).resampled == "games"


def test_the_same_games_get_the_same_interval_in_any_company(lab):
    table = lab.long.assign(treatment=np.where(lab.long.group > 12, "talk", "mute"))
    both, alone = (lni_table(lab.read(own).data) for own in (table, table[table.group > 12]))
    assert both[4:].to_numpy()[:, :5].tolist() == alone.to_numpy()[:, :5].tolist()


def test_filtering_and_grouping(lab, sessions):
    data = lab.read(sessions).data
    later = data.where("part", [2])
    assert origins(later) == origins(data)[2:4] + [o for o in origins(data)[4:] if o[1] == 2]
    assert [game.part for game in data.where("person", [8]).games] == [1, 2]
    assert len(data.where("session", ["DAY 1", "day 2"]).games) == 8
    by_part = lni_table(data, by="part")
    assert by_part[by_part.part == "2"].high.tolist() == lni_table(later).high.tolist()
    assert list(data.split("person"))[8:11] == ["9", "10", "11"]
    with pytest.raises(InputError, match=r"has part '3'\. Choose from 1, 2"):
        data.where("part", [3])
    with pytest.raises(InputError, match="No session is known"):
        lab.read(lab.long).data.split("session")


def test_each_file_is_a_session_if_none_is_named(lab):
    tables = [read_text(lab.long[:27].to_csv(index=False), name) for name in "ab"]
    assert origins(interpret(tables).data) == [("a", None, (1, 2, 3)), ("b", None, (4, 5, 6))]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_export_reads_back_whole(lab, sessions, tmp_path, suffix):
    data, path = lab.read(sessions).data.where("part", [2]), tmp_path / f"decisions.{suffix}"
    table = decisions_table(data)
    write_csv(table, path) if suffix == "csv" else table.to_excel(path, index=False)
    again = read_games(path)
    assert origins(again) == origins(data)
    assert again.assumed == ("all games",)
    pd.testing.assert_frame_equal(decisions_table(again), table)


def hosted(lab):
    table = lab.long.rename(columns={"group": "game", "choice": "volunteer"})
    return table.drop(columns="subject").assign(player=lab.seat, by="person")


def test_stand_ins_are_not_counted_as_people(lab):
    table = hosted(lab)
    table.loc[4, "by"], table.loc[7, "by"] = "timeout", "bot"
    lab.actions[0, 1:3, 1] = -1
    result = lab.read(table)
    assert lab.holds(result.data)
    assert result.data.games[0].by[:4, 1].tolist() == [0, TIMEOUT, BOT, 0]
    assert "Left out 2 choices made by a bot or after a timeout, as missing." in result.notes
    again = lab.read(decisions_table(result.data)).data
    assert lab.holds(again)
    assert (again.games[0].by == result.data.games[0].by).all()
    with pytest.raises(InputError, match=r"everyone chose\. Left out 216 choices made by a bot"):
        lab.read(table.assign(by=np.where(lab.seat == 1, "bot", "person")))
    with pytest.raises(InputError, match="row 2 has 'robot' in column 'by'"):
        lab.read(table.assign(by="robot"))


def test_a_model_s_run_is_marked_and_is_not_pooled_with_people(lab):
    result = lab.read(hosted(lab).assign(by="bot"))
    assert lab.holds(result.data)
    assert all((game.by == BOT).all() for game in result.data.games)
    assert any(note.startswith("Played by a model") for note in result.notes)
    tables = [read_text(t.to_csv(index=False)) for t in (hosted(lab).assign(by="bot"), lab.long)]
    with pytest.raises(InputError, match="a model's run and people's games"):
        interpret(tables)
