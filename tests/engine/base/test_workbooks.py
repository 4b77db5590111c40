import openpyxl
import pandas as pd
import pytest

from vod_engine.base import workbooks
from vod_engine.base.tables import write_csv

NAMES = ["=1+1", "007", "1e5", "Łódź 对称", "https://example.org", "-"]


def workbook_of(table, folder, **options):
    write_csv(table, folder / "t.csv")
    workbooks.write_workbook(folder / "t.csv", folder / "t.xlsx", **options)
    return openpyxl.load_workbook(folder / "t.xlsx")


def test_text_stays_text_and_numbers_are_numbers(tmp_path):
    table = pd.DataFrame({"condition": NAMES, "=x": [0.1, -2, None, 1e-9, 3, 4], "seed": 2**62})
    header, *rows = workbook_of(table, tmp_path).active.rows
    assert [cell.value for cell in header] == ["condition", "=x", "seed"]
    assert [(row[0].value, row[0].data_type) for row in rows] == [(name, "s") for name in NAMES]
    assert [row[1].value for row in rows] == [0.1, -2, None, 1e-9, 3, 4]
    assert rows[0][2].value == str(2**62)
    assert not any(
        cell.hyperlink or cell.data_type == "f" for row in (header, *rows) for cell in row
    )


@pytest.mark.parametrize(("rows", "sheets"), [(0, 1), (3, 1), (4, 2), (7, 3)])
def test_rows_past_a_sheet_go_on_in_the_next(tmp_path, monkeypatch, rows, sheets):
    monkeypatch.setattr(workbooks, "SHEET_ROWS", 4)
    book = workbook_of(pd.DataFrame({"x": range(rows)}), tmp_path)
    assert len(book.worksheets) == sheets
    assert [row[0] for sheet in book for row in list(sheet.values)[1:]] == list(range(rows))


def test_a_stopped_workbook_leaves_nothing(tmp_path, monkeypatch):
    def stop():
        raise KeyboardInterrupt

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        workbook_of(pd.DataFrame({"x": range(2000)}), tmp_path, waiting=stop)
    assert [path.name for path in tmp_path.iterdir()] == ["t.csv"]
