"""The numbers under the panels, found as a reader finds them: by their row and their heading."""

import numpy as np
import pytest
from pytest import approx

import gdviz

import by_hand
from by_hand import LINE, X, Y
from viewer import Picture, look, number


def cell(picture, row, heading):
    column = picture.label(heading)
    (name,) = (each for each in picture.labels if each.text == row and each.y > column.y)
    (found,) = (each for each in picture.labels if (each.x, each.y) == (column.x, name.y))
    return found


@pytest.mark.parametrize("time", [0, 1, 1.9, 17])
def test_the_table_is_the_row_that_the_counter_names(time):
    rates, row = np.array([0.01, 0.03]), int(time)
    trace = gdviz.descend(LINE, lr_slope=rates[0], lr_intercept=rates[1], iterations=30)
    picture, values = look(trace, "contour", time), by_hand.descent(row, rates)[-1]
    derivatives = by_hand.gradient(*values)
    columns = {
        "value": values,
        "derivative": derivatives,
        "× rate": rates,
        "= step size": rates * derivatives,
    }
    for heading, expected in columns.items():
        shown = [number(cell(picture, name, heading).text) for name in ("slope", "intercept")]
        assert shown == approx(expected, abs=5e-5)
    assert number(picture.one("loss").text) == approx(by_hand.loss(*values), abs=5e-5)
    assert picture.one("counter").text == f"iteration {row} of 30"


def test_a_number_has_the_colour_of_the_mark_that_shows_it():
    picture = look(gdviz.descend(LINE, lr=0.01), "parabola", 0)
    for heading, role in (("value", "dot"), ("derivative", "tangent"), ("= step size", "step")):
        assert cell(picture, "slope", heading).colour == picture.one(role).colour
    assert picture.one("loss").colour == picture.one("curve").colour


def test_only_plain_descent_claims_a_product_and_a_fixed_value_has_no_rate():
    picture = look(gdviz.descend(LINE, optimizer="adam", fix={"slope": 1}, lr=0.1), "loss", 0)
    assert cell(picture, "slope", "rate").text == "fixed"
    assert number(cell(picture, "intercept", "step size").text) == approx(-0.1)


@pytest.mark.parametrize(("time", "name"), [(0.2, "slope"), (0.7, "intercept")])
def test_the_parameter_whose_turn_it_is_stands_out(heights, time, name):
    picture = look(heights, "loss", time, moment={"staged": True, "gliding": True})
    assert picture.one("turn").points[:, 1].mean() == approx(picture.label(name).y)


def test_the_last_frame_gives_the_result_and_its_distance_from_the_minimum():
    picture = look(gdviz.descend(LINE, lr=0.01, iterations=5), "fit", 5)
    slope, intercept = by_hand.descent(5)[-1]
    final, least = by_hand.loss(slope, intercept), by_hand.loss(*np.polyfit(X, Y, 1))
    assert "Not converged after 5 iterations" in picture.words
    assert picture.one("equation").text == f"price = {slope:.4g} × size + {intercept:.4g}"
    assert number(picture.one("loss").text) == approx(final, abs=5e-5)
    finished = look(trace := gdviz.descend(LINE, lr=0.01), "fit", trace.iterations)
    assert f"SSR {least:.7g}, the exact minimum" in finished.words


def test_the_legend_gives_each_runs_own_loss_and_fate():
    runs = {"good": (0.01, 20), "wild": (0.05, 3)}
    traces = [gdviz.descend(LINE, lr=rate, iterations=length) for rate, length in runs.values()]
    picture = look(traces, "contour", 6, labels=list(runs))
    for (name, (rate, length)), swatch in zip(runs.items(), picture.all("swatch"), strict=True):
        title = picture.label(name)
        loss, fate = (e.text for e in picture.labels if e.x == title.x and e.y > title.y)
        expected = by_hand.loss(*by_hand.descent(min(6, length), rate)[-1])
        assert number(loss.removeprefix("SSR ")) == approx(expected, abs=5e-5)
        assert fate == {"good": "", "wild": "diverged after 3"}[name]
        (dot,) = (each for each in picture.all("dot") if each.colour == swatch.fill == title.colour)
        assert picture.read(dot)[0] == approx(by_hand.descent(min(6, length), rate)[-1])


def test_every_frame_and_its_caption_show_the_iteration_of_its_counter():
    scene = gdviz.animate(gdviz.descend(LINE, lr=0.01, iterations=60), frames=50).scene
    rows, seen = by_hand.descent(60), []
    for frame in range(scene.length):
        picture, info = Picture(scene.drawing(frame).marks), scene.frame_info(frame)
        seen.append(row := int(picture.one("counter").text.split()[1]))
        assert number(picture.one("loss").text) == approx(by_hand.loss(*rows[row]), abs=5e-5)
        assert info.step == row
        if row < 60:
            slope, derivative = rows[row, 0], by_hand.gradient(*rows[row])[0]
            expected = (
                f"slope {slope:.6g}, derivative {derivative:.6g}, step {derivative / 100:.6g}"
            )
            assert expected in info.caption
    assert seen == sorted(seen) and (seen[0], seen[-1]) == (0, 60)


def test_of_many_parameters_the_table_has_those_that_move():
    x = np.linalg.qr(np.random.default_rng(0).normal(size=(40, 7)))[0]
    trace = gdviz.descend(x, x @ [0, 9, 0, 0, -7, 0, 8], lr=0.01, iterations=300)
    picture = look(trace, "loss", 0)
    assert [name for name in trace.parameters if name in picture.words] == ["x2", "x5", "x7"]
    assert "3 of 8" in picture.words
