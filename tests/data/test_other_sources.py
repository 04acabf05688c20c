import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

import gdviz

COLUMNS = {"size": [1.5, 2.25, 4], "price": [1200, 2500.5, 3900]}


def columns(trace):
    return {
        trace.data.features[0]: trace.data.x[:, 0].tolist(),
        trace.data.target: trace.data.y.tolist(),
    }


@pytest.mark.parametrize("name", ["homes.xls", "homes.ods"])
def test_older_and_open_workbooks(name):
    assert columns(gdviz.descend(Path(__file__).with_name(name))) == COLUMNS


def test_a_workbook_with_a_cover_sheet_a_title_and_dates():
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Sales")
    for row in (
        ["Report"],
        [],
        ["day", "sold"],
        [datetime.date(1970, 1, 3), 1.234],
        [datetime.date(1970, 2, 1), 2.345],
    ):
        sheet.append(row)
    book.save("book.xlsx")
    for sheet in (None, "sales", 2):
        assert columns(gdviz.descend("book.xlsx", sheet=sheet)) == {
            "day": [2, 31],
            "sold": [1.234, 2.345],
        }
    with pytest.raises(gdviz.GdvizError, match=r"no sheet 'x'.*'Sales'"):
        gdviz.descend("book.xlsx", sheet="x")
    Path("cut.xlsx").write_bytes(Path("book.xlsx").read_bytes()[:500])
    with pytest.raises(gdviz.GdvizError, match="as a workbook"):
        gdviz.descend("cut.xlsx")


@pytest.mark.parametrize("library", [pd, pl])
def test_frames_and_series_bring_their_names(library):
    frame = library.DataFrame(
        {"note": list("abcd"), "size": [1.5, 2.25, 4, None], "price": [1200.0, 2500.5, 3900, 1]}
    )
    for arguments in (
        (frame,),
        (frame, "price"),
        (frame["size"], frame["price"]),
        (frame[["size"]], frame["price"]),
    ):
        assert columns(gdviz.descend(*arguments)) == COLUMNS


def test_dates_in_a_frame():
    frame = pd.DataFrame(
        {"day": pd.to_datetime(["1970-01-03", "1970-01-05", None]), "y": [1, 2, 3]}
    )
    assert columns(gdviz.descend(frame)) == {"day": [2, 4], "y": [1, 2]}


def test_python_users_hear_of_rows_left_out():
    with pytest.warns(gdviz.ReadingNote, match="Left out 1 row") as heard:
        gdviz.descend([1, 2, np.nan], [1, 3, 4])
    assert heard[0].filename == __file__


def test_arrays_are_copied():
    x, y = np.array([[1.0, 2], [2, 1], [3, 5]]), np.array([1.0, 2, 3])
    trace = gdviz.descend(x=x, y=y, iterations=1)
    x[:] = 0
    assert (trace.parameters, trace.data.x[2, 1]) == (("x1", "x2", "intercept"), 5)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([1, 2], [1], "differ in length"),
        ([], [], "no rows"),
        ([1, "b"], [1, 2], "row 2.*'b'"),
        ([1, np.inf], [1, 2], "finite"),
        (3, 4, "sequence"),
    ],
)
def test_bad_arrays(x, y, message):
    with pytest.raises(gdviz.GdvizError, match=message):
        gdviz.descend(x, y)


def test_standard_input(cli):
    assert "b = 2 × a + 1" in cli("trace -", input="a,b\n0,1\n1,3\n2,5\n").stderr
