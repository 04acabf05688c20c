"""A value read off the tick labels is the value that was plotted."""

from datetime import datetime

import numpy as np
import pytest
from pytest import approx

import gdviz

from by_hand import LINE, X, Y
from viewer import look


@pytest.mark.parametrize(
    ("x", "y"),
    [(X, Y), (-X, Y - 4), (1e-9 * X, 1e12 * Y), (1e7 * X, 1e-4 * Y), (2e9 + X, Y), (X - 3e8, -Y)],
)
@pytest.mark.parametrize("size", ["960x540", "480x270"])
def test_samples_read_back_in_any_units(x, y, size):
    picture = look(gdviz.descend(x, y), "fit", 0, size=size)
    found_x, found_y = picture.read("samples").T
    assert found_x == approx(x, rel=0, abs=1e-5 * np.ptp(x))
    assert found_y == approx(y, rel=0, abs=1e-5 * np.ptp(y))


def test_an_axis_far_from_zero_names_what_its_ticks_leave_out():
    picture = look(gdviz.descend(X, 1e6 + Y, start={"intercept": 1e6}), "fit", 0)
    assert picture.read("samples")[:, 1] - 1e6 == approx(Y)


def test_each_axis_has_its_own_name():
    picture = look(gdviz.descend(LINE), "fit", 0)
    assert picture.axis_names == ("size", "price")
    across, up = picture.one("x name"), picture.one("y name")
    assert across.upright and across.y > max(label.y for label in picture.all("x tick"))
    assert not up.upright and up.x < min(label.box.left for label in picture.all("y tick"))


@pytest.mark.parametrize(
    ("step", "unit", "spelling", "left_out"),
    [
        (900, "D", "%Y", ""),
        (40, "D", "%b %Y", ""),
        (3, "D", "%d %b %Y", " 2024"),
        (70, "m", "%H:%M %Y-%m-%d", " 2024-03-05"),
        (9, "s", "%H:%M:%S %Y-%m-%d", " 2024-03-05"),
    ],
)
def test_dates_stand_where_their_labels_say(step, unit, spelling, left_out):
    dates = np.datetime64("2024-03-05T07:11:00") + np.arange(6) * np.timedelta64(step, unit)
    picture = look(gdviz.descend(dates, Y), "fit", 0)
    seconds = dates.astype(float)
    slope, offset = np.polyfit(seconds - seconds[0], picture.one("samples").points[:, 0], 1)
    for place, text in picture.ticks("x"):
        stated = np.datetime64(datetime.strptime(text + left_out, spelling), "s").astype(float)
        assert place == approx(offset + slope * (stated - seconds[0]), abs=0.1)
    assert picture.axis_names[0].endswith(left_out)
