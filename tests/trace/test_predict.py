import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

import gdviz

FLATS = pd.DataFrame(
    {
        "area": [30, 50, 80, 65, 40],
        "lift": ["no", "yes", "yes", "no", "yes"],
        "age": [9, 2, 30, 5, 1],
    }
)
FLATS["rent"] = 10 * FLATS.area + 50 * (FLATS.lift == "yes") - 2 * FLATS.age + 100


@pytest.fixture(scope="module")
def flats():
    return gdviz.descend(FLATS, x=["area", "lift", "age"], y="rent", scale="standard")


def near(expected):
    return pytest.approx(expected, rel=2e-3, nan_ok=True)


def test_one_feature_in_any_container(heights):
    line = np.polyfit([0.5, 2.3, 2.9], [1.4, 1.9, 3.2], 1)
    for one in (2, np.float32(2), np.array(2.0), {"Weight": 2, "other": "a"}):
        assert isinstance(heights.predict(one), float)
        assert heights.predict(one) == near(np.polyval(line, 2))
    several = [1, 2], (1, 2), range(1, 3), [[1], [2]], pd.Series([1, 2]), pl.Series([1, 2])
    for each in (*several, pd.DataFrame([1, 2]), {"weight": [1, 2]}):
        assert heights.predict(each) == near(np.polyval(line, [1, 2]))
    assert heights.predict([2]).shape == (1,)
    assert heights.predict([None, 0, np.nan]) == near([np.nan, line[1], np.nan])


def test_columns_are_found_by_name_and_labels_count_as_they_did(flats):
    shuffled = FLATS[["rent", "age", "lift", "area"]]
    for table in (shuffled, pl.DataFrame(shuffled.to_dict("list")), shuffled.to_records()):
        assert flats.predict(table) == near(FLATS.rent.to_numpy())
    assert flats.predict(FLATS[["area", "lift", "age"]].to_numpy()) == near(FLATS.rent.to_numpy())
    for one in ([50, "yes", 2], {"age": 2, "lift": "YES", "area": 50}, shuffled.iloc[1]):
        assert flats.predict(one) == near(646)
    flats.save("run.json")
    assert gdviz.load("run.json").predict([50, "no", 2]) == near(596)


def test_dates():
    trace = gdviz.descend({"day": ["2024-01-01", "2024-01-03", "2024-01-09"], "y": [1, 5, 17]})
    day = "2024-01-11"
    for each in (day, datetime.date(2024, 1, 11), np.datetime64(day), pd.Timestamp(day)):
        assert trace.predict(each) == near(21)
    assert trace.predict(pd.date_range(day, periods=2)) == near([21, 23])
    with pytest.raises(gdviz.GdvizError, match="holds dates"):
        trace.predict(3)


def test_a_classifier_gives_probabilities_and_a_curve_its_own_units():
    trace = gdviz.descend([1, 2, 3, 4], ["a", "b", "a", "b"], model="logistic")
    score = trace.result["slope"] * 3 + trace.result["intercept"]
    assert trace.predict(3) == near(1 / (1 + np.exp(-score)))
    x = np.arange(2000.0, 2008)
    assert gdviz.descend(x, (x - 2003) ** 2, model="polynomial", degree=2).predict(2010) == near(49)
    assert gdviz.descend(example="dosage").predict([0, 0.5]) == pytest.approx([0, 1], abs=0.05)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (5, "3 values a sample, for area, lift and age"),
        ([[1, 2]], r"shape \(1, 2\)"),
        (np.zeros((2, 3, 3)), "shape"),
        ({"area": 1, "lift": "no"}, "no column 'age'"),
        ([1, "maybe", 2], "'no' or 'yes'"),
        (["big", "no", 2], "'big'"),
        ([[1, 2, 3], [1]], "differ in length"),
        (len, "shape"),
    ],
)
def test_wrong_samples_are_refused(flats, x, message):
    with pytest.raises(gdviz.GdvizError, match=message):
        flats.predict(x)


def test_without_a_model_there_is_no_prediction():
    with pytest.raises(gdviz.GdvizError, match="A function"):
        gdviz.descend(function="x^2").predict(1)
    recorder = gdviz.record()
    recorder.extend(np.eye(3))
    with pytest.raises(gdviz.GdvizError, match="not its form"):
        recorder.trace.predict(1)
