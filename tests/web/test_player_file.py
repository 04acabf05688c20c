"""What a player's file holds, read without a browser."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import gdviz
from gdviz.backends.browser import Encoder
from gdviz.backends.embedding import simplified
from gdviz.scene.marks import Line, Shape
from gdviz.web.playback import playback

import by_hand
from by_hand import LINE
from pages import stored, unpacked


def iterations_of(timeline):
    return [each["iteration"] for each in timeline["stops"] if each["iteration"] is not None]


def timeline_of(animation):
    scene = animation.scene
    return playback(scene, scene.stops(), loops=True).timeline


def lines_of(primitive):
    *_, unit, steps, starts = primitive
    parts = np.split(unit * np.reshape(steps, (-1, 2)).cumsum(axis=0), starts)
    return [each for each in parts if len(each)]


@pytest.mark.parametrize("options", [{"frames": 5}, {"pace": "even", "frames": 200}])
def test_each_iteration_has_a_stop_with_its_own_numbers_tangent_and_arrow(options):
    trace = gdviz.descend(LINE, lr=0.024, iterations=40)
    gdviz.animate(trace, panels="parabola", **options).save("a.html")
    data, rows = stored("a.html"), by_hand.descent(40, 0.024)
    *frames, shared = map(json.loads, unpacked("a.html")[1].splitlines())
    assert iterations_of(data["timeline"]) == list(range(41))
    for stop, (slope, _) in zip(data["timeline"]["stops"][:-1], rows, strict=False):
        frame = data["timeline"]["entries"][stop["entry"]][1]
        assert f"iteration {stop['iteration']} of 40\nslope {slope:.6g}," in data["captions"][frame]
        primitives = [shared[each] if isinstance(each, int) else each for each in frames[frame]]
        strokes = {(each[2], each[3]) for each in primitives if each[0] == "line"}
        assert {"#911a66", "#068660"} <= {colour for colour, _ in strokes}


@pytest.mark.parametrize(
    ("count", "later", "sentence"),
    [
        (1000, [], "iterations 0 to 1,000."),
        (1050, range(1001, 1051), "iterations 0 to 1,050."),
        (12_345, [*range(1200, 12_345, 200), 12_345], "to 1,000, then one in every 200, and"),
    ],
)
def test_a_long_run_says_which_iterations_it_has(count, later, sentence):
    timeline = timeline_of(gdviz.animate(gdviz.descend(LINE, lr=1e-4, iterations=count)))
    assert iterations_of(timeline) == [*range(1001), *later]
    assert sentence in timeline["has"] and timeline["hasAll"] == (count < 2000)


def test_a_lesson_reaches_the_iterations_that_it_works_through_and_does_not_loop(heights):
    timeline = timeline_of(gdviz.explain(heights, steps=3))
    assert iterations_of(timeline) == list(range(132)) and not timeline["loops"]
    times = [time for time, _ in timeline["entries"]]
    assert times == sorted(times) and times[0] == 0


def test_the_text_says_that_a_scaled_value_is_one():
    scene = gdviz.animate(gdviz.descend(LINE, scale="standard")).scene
    _, slope, intercept, *_ = scene.caption(scene.key(0)).splitlines()
    assert slope.startswith("slope, per standard deviation: 0,")
    assert intercept.startswith("intercept, at the mean x: 0,")


def test_points_come_back_from_their_encoding_with_each_lift_of_the_pen(heights):
    encoder, gap = Encoder(gdviz.animate(heights).scene.page), [np.nan, np.nan]
    first, second = [[1.04, 2], [30, 4.26]], [[-5, 6], [7, 8], [9, -1e9]]
    (line,) = encoder.primitives(Line(np.array([gap, *first, gap, gap, *second]), "#000000"))
    one, other = lines_of(line)
    assert one == approx(np.array([[1, 2], [30, 4.3]]))
    assert other == approx(np.array([[-5, 6], [7, 8], [9, -1e5]]))
    square = [[0, 0], [9, 0], [9, 9], [0, 0]]
    codes = np.array([1, 2, 2, 79] * 2, np.uint8)
    (shape,) = encoder.primitives(Shape(np.array(square * 2, float), "#000000", codes=codes))
    assert [len(each) for each in lines_of(shape)] == [3, 3]


def test_a_simplified_curve_stays_on_the_curve(heights):
    angles = np.linspace(0, 6, 2000)
    circle = 100 * np.column_stack([np.cos(angles), np.sin(angles)])
    encoder = Encoder(gdviz.animate(heights).scene.page, simplified)
    (points,) = lines_of(*encoder.primitives(Line(circle, "#000000")))
    between = (points[1:] + points[:-1]) / 2
    assert len(points) < 150 and np.hypot(*between.T) == approx(100, abs=0.15)


def test_a_heavy_player_is_slimmed_but_keeps_every_iteration(monkeypatch):
    trace, options = gdviz.descend(example="xor", iterations=12), {"panels": "fit"}
    monkeypatch.setattr("gdviz.api.pages._USUAL_BUDGET", 150_000)
    assert gdviz.animate(trace, fps=24, **options).save("asked.html") == []
    gdviz.animate(trace, **options).save("usual.html")
    assert Path("usual.html").stat().st_size <= 150_000 < Path("asked.html").stat().st_size
    monkeypatch.setattr("gdviz.api.pages._USUAL_BUDGET", 1000)
    (note,) = gdviz.animate(trace, **options).save("over.html")
    assert "--max-size keeps fewer" in note
    for name in ("usual.html", "over.html"):
        assert iterations_of(stored(name)["timeline"]) == list(range(13))


def test_a_size_that_was_asked_for_may_cost_iterations_and_says_so(heights):
    options = {"panels": "fit", "frames": 12}
    with pytest.raises(gdviz.GdvizError, match="smallest size possible") as refusal:
        gdviz.animate(heights, max_size="1kB", **options).save("a.html")
    assert not list(Path().iterdir())
    smallest = re.search(r"--max-size (\d+)kB", str(refusal.value))[1]
    (note,) = gdviz.animate(heights, max_size=f"{smallest}kB", **options).save("a.html")
    gap, timeline = int(re.search(r"one in every (\d+)", note)[1]), stored("a.html")["timeline"]
    assert iterations_of(timeline) == [*range(0, 131, gap), 131]
    assert f"every {gap}," in timeline["has"]
    assert Path("a.html").stat().st_size <= 1000 * int(smallest)


def test_an_interruption_leaves_the_old_page(heights):
    def interrupt(*_):
        raise KeyboardInterrupt

    Path("a.html").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        gdviz.animate(heights, frames=3).save("a.html", progress=interrupt)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a.html": "old"}
