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


def test_dates_with_a_time_zone_count_from_midnight_in_utc():
    times = pd.to_datetime(["1970-01-02 09:00", None, "1970-01-03 21:00"]).tz_localize("Asia/Tokyo")
    data = gdviz.descend(pd.DataFrame({"when": times, "y": [1, 2, 3]}), iterations=0).data
    assert (data.dates, data.x[:, 0].tolist()) == (("when",), [1, 2.5])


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


def test_an_integer_that_is_a_label_means_that_label():
    frame = pd.DataFrame(np.array([[9.0, 1, 2], [4, 2, 4], [7, 3, 6]]))
    for trace in (
        gdviz.descend(frame, x=1, y=2),
        gdviz.descend(frame, x=frame.columns[1:2], y=np.int64(2)),
        gdviz.descend(frame[[2, 1]], 2),
        gdviz.descend(frame, frame[2], x=1),
        gdviz.descend(frame[[1]], frame[2]),
        gdviz.descend(frame.to_numpy(), x=2, y=3),
    ):
        assert (trace.data.x.tolist(), trace.data.y.tolist()) == ([[1], [2], [3]], [2, 4, 6])
    with pytest.raises(gdviz.GdvizError, match=r"no column 3.*0, 1 and 2"):
        gdviz.descend(frame, y=3)
    years = frame.set_axis([2019, 2020, 2021], axis=1)
    assert columns(gdviz.descend(years, x=2020, y=1)) == {"2020": [1, 2, 3], "2019": [9, 4, 7]}


@pytest.mark.parametrize(
    "ordered",
    [
        lambda cells, order: pd.Series(pd.Categorical(cells, order, ordered=True)),
        lambda cells, order: pl.Series(cells, dtype=pl.Enum(order)),
    ],
    ids=["pandas", "polars"],
)
def test_an_ordered_categorical_keeps_its_order(ordered):
    order = ["low", "mid", "high"]
    risk = ordered(["low", "high", "low", "high"], order)
    data = gdviz.descend([1, 2, 3, 4], risk, model="logistic").data
    assert (data.classes, data.y.tolist()) == (("low", "high"), [0, 1, 0, 1])
    trace = gdviz.descend(ordered(["high", "low", "mid"], order), [5, 1, 3])
    assert trace.result == pytest.approx({"slope": 2, "intercept": 1}, abs=1e-4)
    assert "'low' as 0, 'mid' as 1 and 'high' as 2" in trace.summary()


@pytest.mark.parametrize("kind", [list, pd.Series, pl.Series, lambda x: np.array(x, "m8[ms]")])
def test_durations_count_in_seconds(kind):
    laps = kind([datetime.timedelta(minutes=1), None, datetime.timedelta(seconds=1.5)])
    with pytest.warns(gdviz.ReadingNote) as heard:
        assert gdviz.descend({"lap": laps, "y": [1, 2, 3]}).data.x.tolist() == [[60], [1.5]]
    assert "'lap' as seconds" in str(heard[0].message)
    assert gdviz.descend([1, 2, 3], laps).data.y.tolist() == [60, 1.5]


@pytest.mark.parametrize(
    "data",
    [
        {"x": [1j, 2j, 3 + 1j], "y": [1, 2, 3]},
        {"x": [[1], [2, 3], [4]], "y": [1, 2, 3]},
        pd.DataFrame({"x": [{}, {}, {}], "y": [1, 2, 3]}),
        pd.DataFrame({"x": pd.interval_range(0, 3), "y": [1, 2, 3]}),
        pl.DataFrame({"x": [[1], [2], [3]], "y": [1, 2, 3]}),
        pd.DataFrame(),
        np.zeros((2, 2, 2)),
        (n for n in range(3)),
        {1, 2, 3},
        object(),
        b"a,b",
        pd.DataFrame,
    ],
    ids=lambda data: type(data).__name__,
)
def test_anything_else_is_a_gdviz_error(data):
    with pytest.raises(gdviz.GdvizError):
        gdviz.descend(data)
