"""Pictures of several runs show what they are for."""

import numpy as np
import pytest
from pytest import approx

import gdviz
from gdviz.scene.geometry import Box
from gdviz.scene.timeline import Moment

import by_hand
from by_hand import LINE, X, Y
from viewer import Picture, last_number


@pytest.fixture(scope="module")
def four():
    return gdviz.compare(LINE)


def test_four_rates_have_their_own_panels_on_one_scale_under_their_names(four):
    scene = four.animate().scene
    whole = Picture(scene.at(Moment(1)).marks)
    assert [label.text for label in whole.all("run")] == [
        "too small",
        "good",
        "oscillating",
        "diverging",
    ]
    pictures = [Picture(panel.drawing(Moment(1)).marks) for panel in scene.panels]
    cards = zip(four.traces, whole.all("rate"), pictures[::2], pictures[1::2], strict=True)
    for trace, label, fit, contour in cards:
        rate, plot = trace.settings.lr, fit.one("model").clip
        assert label.text.startswith("learning rate ") and last_number(label) == rate
        assert plot.left - 30 < label.x < plot.right
        assert np.polyfit(*fit.read("model").T, 1) == approx(by_hand.descent(1, rate)[1])
        assert contour.read("dot")[0] == approx(by_hand.descent(1, rate)[1])
        for picture, first in ((fit, pictures[0]), (contour, pictures[1])):
            assert picture.ticks("y") == first.ticks("y")


def test_an_oscillation_shows_both_extremes_and_does_not_strobe(four):
    scene, trace = four.animate().scene, four.traces[2]
    rows = by_hand.descent(20, trace.settings.lr)
    picture = Picture(scene.panels[4].drawing(Moment(20)).marks)
    lines = [np.polyfit(*picture.read(role).T, 1) for role in ("ghost", "model")]
    assert np.array(lines) == approx(rows[-2:])
    contour = Picture(scene.panels[5].drawing(Moment(20)).marks)
    assert np.vstack([contour.read("other extreme"), contour.read("dot")]) == approx(rows[-2:])
    slopes = [scene.runs[2].position(moment)[0] for moment in scene.timeline.moments]
    moves = np.diff(slopes)
    ways = np.sign(moves[np.abs(moves) > 0.02 * np.ptp(slopes)])
    turns = np.flatnonzero(np.abs(moves) > 0.02 * np.ptp(slopes))[1:][np.diff(ways) != 0]
    assert len(turns) >= 4 and np.diff(turns).min() >= 0.2 * scene.fps


def test_a_diverging_run_overshoots_further_each_time_and_then_leaves():
    trace = gdviz.descend(LINE, lr=0.026)
    scene, places = gdviz.animate(trace, panels="parabola").scene, []
    for row in range(trace.iterations):
        dot = (picture := Picture(scene.at(Moment(row)).marks)).one("dot")
        if not dot.clip.holds(dot.points):
            break
        places.append(dot.points)
    across, down = np.diff(places, axis=0).T
    assert len(places) >= 4 and (down < 0).all() and picture.one("banner").text == "off the chart"
    assert (across[1:] * across[:-1] < 0).all() and (np.diff(np.abs(across)) > 0).all()


@pytest.mark.parametrize("rate", [0.02, 0.026])
def test_an_overshoot_is_a_jump_so_no_frame_has_a_fit_that_the_run_never_had(rate):
    trace = gdviz.descend(LINE, lr=rate, iterations=6)
    moments = gdviz.animate(trace).scene.timeline.moments
    assert {moment.time for moment in moments} == set(range(7))
    assert len({moment.arrow for moment in moments if moment.time == 4}) > 5


def test_an_arrow_that_leaves_the_plot_still_has_a_head():
    picture = Picture(
        gdviz.animate(gdviz.descend(LINE, lr=1), panels="parabola").scene.drawing(0).marks
    )
    tail, tip = (arrow := picture.one("direction")).points
    assert arrow.clip.holds(tip) and tip[0] > tail[0] + 100 and tip[1] == tail[1]


def test_optimizers_have_their_rates_and_a_name_on_each_path():
    race = gdviz.compare(function="beale", vary="optimizer=gd,momentum,adam")
    assert [trace.iterations for trace in race.traces] == sorted(
        (t.iterations for t in race.traces), reverse=True
    )
    scene = race.animate().scene
    whole, contour = (
        Picture(each.marks) for each in (scene.drawing(-1), scene.panels[0].drawing(Moment(9000)))
    )
    rates = [f"learning rate {trace.settings.lr}" for trace in race.traces]
    assert [label.text for label in whole.all("rate")] == rates
    for card in whole.all("run"):
        (path,) = (each for each in contour.all("path") if each.colour == card.colour)
        assert Box(*contour.label(card.text).box).grown(15).holds(path.points).any()
    assert [label.text for label in whole.all("run")] == ["plain descent", "momentum", "Adam"]


def test_the_other_extreme_is_named_and_a_diverging_path_leaves_the_contours(four):
    fit = Picture(four.animate().scene.panels[4].drawing(Moment(10)).marks)
    tag, ghost = fit.one("step before"), fit.one("ghost")
    assert np.interp(tag.x, *ghost.points.T) == approx(tag.y)
    trace = gdviz.descend(2000 + X, Y, lr=1.1 / ((2000 + X) @ (2000 + X)))
    contour = Picture(gdviz.animate(trace, panels="contour").scene.drawing(-1).marks)
    path = contour.one("path")
    assert not path.clip.holds(path.points[-1]) and contour.one("heading").text == "The path"


def test_a_log_and_the_right_descent_share_their_axes_and_a_climb_is_no_jump():
    rows = by_hand.descent(9, -0.002)
    traces = gdviz.check({"w": rows[:, 0], "b": rows[:, 1]}, LINE, lr=0.002).traces
    scene = gdviz.animate(traces).scene
    assert [len(panel.runs) for panel in scene.panels] == [2, 2, 2]
    assert "learning rates" not in Picture(scene.drawing(0).marks).words
    assert any(moment.time % 1 for moment in scene.timeline.moments)
