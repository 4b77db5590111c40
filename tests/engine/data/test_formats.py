"""Workbooks, statistics packages' files, encodings, and files that are named for what they are."""

import bz2
import gzip
import lzma

import pandas as pd
import pyreadstat
import pytest

from vod_engine import InputError
from vod_engine.data import interpret, read_bytes, read_files, read_games, statistics


def workbook(path, **sheets):
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name, index=False)
    return path


def test_charts_notes_and_lists_do_not_block_a_workbook(lab, tmp_path):
    sheets = {
        "chart": lab.long.groupby("round").choice.mean().rename("share").reset_index(),
        "made": lab.long.groupby("round").choice.max().rename("made").reset_index(),
        "rounds": pd.DataFrame({1: [2, 3]}),
        "notes": pd.DataFrame({"round": [3, 3, 7], "what": ["bell", "late", "cough"]}),
        "key": pd.DataFrame({"choice": [*"CD"], "meaning": ["go", "stay"]}),
        "pay": pd.DataFrame({"you": [*"CCDD"], "rest": [*"CDCD"], "points": [3, 3, 8, 0]}),
        "means": lab.long.groupby(["group", "round"]).choice.mean().reset_index(),
        "flags": lab.long.groupby(["group", "round"]).choice.agg(["max", "min"]).reset_index(),
        "games": lab.long,
        "roster": pd.DataFrame({"name": [*"uvwx"], "paid": [0, 1, 1, 0], "new": [1, 1, 0, 0]}),
    }
    result = interpret(read_files([workbook(tmp_path / "class.xlsx", **sheets)]))
    assert lab.holds(result.data)
    said = " ".join(note for note in result.notes if note.startswith("Left out"))
    assert [name for name in sheets if repr(name) not in said] == ["games"]


def test_a_sheet_of_games_with_a_slip_is_not_left_out(lab, tmp_path):
    slip = lab.long.astype(object)
    slip.loc[7, "choice"] = "x"
    path = workbook(tmp_path / "class.xlsx", Monday=lab.long, Friday=slip)
    with pytest.raises(InputError, match="sheet Friday: row 9 has 'x'"):
        read_games(path)
    assert lab.holds(read_games(path, sheets=["monday"]))
    with pytest.raises(InputError, match="Did you mean 'Monday'"):
        read_games(path, sheets=["mondy"])


def test_a_copy_of_a_sheet_does_not_count_twice(lab, tmp_path):
    with pytest.raises(InputError, match=r"also in c\.xlsx, sheet raw.*--sheet"):
        read_games(workbook(tmp_path / "c.xlsx", raw=lab.long, tidy=lab.long[::-1]))
    with pytest.raises(InputError, match=r"also in c\.xlsx, sheet raw"):
        read_games(workbook(tmp_path / "c.xlsx", raw=lab.long, first=lab.long[:30]))


def test_labels_do_not_merge_groups_or_hide_rounds(lab, tmp_path):
    labels = {"group": {1: "talk", 2: "talk", 3: "mute", 4: "mute"}, "round": {1: "first"}}
    pyreadstat.write_sav(lab.long, tmp_path / "lab.sav", variable_value_labels=labels)
    assert lab.holds(read_games(tmp_path / "lab.sav"))


@pytest.mark.parametrize("rows", [1000, 2, 5])
@pytest.mark.parametrize("packing", [{}, {"compress": True}, {"row_compress": True}], ids=str)
def test_spss_with_labels_and_missing_values(lab, tmp_path, monkeypatch, packing, rows):
    monkeypatch.setattr(statistics, "chunk_rows", lambda columns: rows)
    table = lab.long.assign(choice=2 - lab.long.choice)
    table.loc[4, "choice"], lab.actions[0, 1, 1] = 99, -1
    pyreadstat.write_sav(
        table, tmp_path / "lab.sav", variable_value_labels={"choice": {1: "Yes", 2: "No"}},
        missing_ranges={"choice": [99]}, **packing,
    )  # fmt: skip
    assert lab.holds(read_games(tmp_path / "lab.sav"))


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, bytes])
@pytest.mark.parametrize("start", [b"X\n\0\0\0\3", b"RDX3\nX\n\0\0\0\3"])
def test_r_files_are_named_with_the_way_out(pack, start):
    with pytest.raises(InputError, match=r"is an R file.*write\.csv"):
        read_bytes(pack(start + bytes(40)), "games.rds")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "start", ["", "\n<!DOCTYPE html>\n<html>", '<?xml version="1.0"?>\n<Workbook>', "Week 3\n"]
)
def test_markup_that_is_named_xls(lab, start, encoding):
    with pytest.raises(InputError, match=r"web page \(HTML\) or XML.*save it as xlsx"):
        read_bytes((start + lab.long.to_html()).encode(encoding), "games.xls")


@pytest.mark.parametrize(
    ("encoding", "names", "recognised"),
    [
        ("cp1251", ("Иван", "Ольга", "Пётр"), True),
        ("cp932", ("さくら", "ひろし", "ユキ"), True),
        ("gbk", ("小明", "小红", "小刚"), True),
        ("cp1250", ("Šťepán", "Jiří", "Věra"), False),
    ],
)
def test_windows_code_pages(lab, encoding, names, recognised):
    data = lab.wide(names).replace({name: {0: "D", 1: "C"} for name in names}).to_csv(index=False)
    result = interpret(read_bytes(data.encode(encoding), "class.csv"))
    assert lab.holds(result.data)
    assert any("encoding" in note for note in result.notes)
    if not recognised:
        result = interpret(read_bytes(data.encode(encoding), "class.csv", encoding=encoding))
    assert result.data.games[0].names == names


def test_utf_8_is_not_taken_for_a_code_page():
    text = "Sessie één\n\nRound;Joël;Anaïs;Sanne\n" + "".join(f"{n};C;D;D\n" for n in range(1, 20))
    assert read_bytes(text.encode(), "class.csv")[0].names[1:3] == ["Joël", "Anaïs"]


def test_a_failure_to_decode_names_the_encoding():
    with pytest.raises(InputError, match="in an encoding that is not recognised"):
        read_bytes("round,Zoë\n".encode("cp1252"), "class.csv", encoding="utf-8")
    for name in ("klingon", "hex"):
        with pytest.raises(InputError, match=f"Unknown encoding '{name}'"):
            read_bytes(b"1,2\n", "class.csv", encoding=name)
