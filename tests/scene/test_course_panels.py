"""Held-out rows, penalties, schedules, epochs and curved boundaries, read off the picture."""

from functools import cache

import numpy as np
import pytest
from matplotlib.path import Path
from pytest import approx

import gdviz
from gdviz.scene.geometry import Box
from gdviz.scene.timeline import Moment

from by_hand import LINE, PLANE, X, Y, loss, sigmoid
from viewer import Picture, last_number, look, to_four_digits

HELD = {"size": np.array([0.8, 2.0, 4.5]), "price": np.array([1.0, 4.0, 5.2])}
CENTRED = X - X.mean()


def ridge(strength):
    slope = CENTRED @ Y / (CENTRED @ CENTRED + strength)
    return np.array([slope, Y.mean() - slope * X.mean()])


@cache
def example(name):
    return gdviz.descend(example=name, hidden=4 if name == "xor" else None)


def test_held_out_samples_are_drawn_apart_with_their_misses():
    trace = gdviz.descend(LINE, validation=HELD, lr=0.01)
    picture, (slope, intercept) = look(trace, "fit", 4), trace.values[4]
    assert picture.read("held out") == approx(np.column_stack(list(HELD.values())))
    assert picture.one("held out").is_diamond and "◇ held out" in picture.words
    assert picture.read("samples") == approx(np.column_stack([X, Y]))
    assert picture.read("misses")[1::3, 1] == approx(slope * HELD["size"] + intercept)


def test_both_loss_curves_are_per_row_and_leave_out_the_penalty():
    trace = gdviz.descend(LINE, validation=HELD, lr=0.01, l2=3, iterations=9)
    picture, (slope, intercept) = look(trace, "loss", 5), trace.values[5]
    training = loss(slope, intercept) / 6
    held_out = ((HELD["price"] - slope * HELD["size"] - intercept) ** 2).mean()
    assert picture.axis_names[1].startswith("SSR per row")
    assert picture.read("dot")[0] == approx([5, training])
    assert picture.read("held-out dot")[0] == approx([5, held_out])
    numbers = [float(label.text.split()[-3]) for label in picture.all("measure")]
    assert numbers == to_four_digits([training, held_out])


def test_the_best_iteration_is_marked_once_it_is_reached():
    trace = example("overfit")
    held = trace.data.held_out
    losses = [
        ((trace.problem.predict(e, held.x) - held.y) ** 2).mean() for e in trace.values[:2000]
    ]
    best = int(np.argmin(losses))
    assert not look(trace, "loss", best - 1).all("best iteration")
    picture = look(trace, "loss", trace.iterations)
    assert picture.read("best iteration")[:, 0] == approx([best, best])
    assert f"best: iteration {best:,}" in picture.words
    fit = look(trace, "fit", trace.iterations)
    x, y = fit.read("best held out").T
    assert y == approx(trace.problem.predict(trace.values[best], x[:, None]))


def test_compared_degrees_stand_apart_and_get_their_verdicts_at_the_end():
    scene = gdviz.compare(example="overfit", vary="degree=1,3,9").animate().scene
    assert [len(panel.runs) for panel in scene.panels] == [1] * 6
    verdicts = [label.text for label in Picture(scene.drawing(-1).marks).all("verdict")]
    assert verdicts == ["underfits", "best on held-out rows", "overfits"]
    assert not Picture(scene.at(Moment(5000)).marks).all("verdict")


def test_the_contours_are_penalised_and_show_the_pull():
    picture = look(gdviz.descend(LINE, l2=9, lr=0.01), "contour", 2)
    assert picture.read("unpenalised")[0] == approx(ridge(0))
    assert np.nanmean(picture.read("minimum"), axis=0) == approx(ridge(9))
    tail, tip = picture.read("pull")
    assert (tip - tail) / (tip - tail)[0] == approx([1, -X.mean()]) and tip[0] < tail[0]
    slope, intercept = picture.read(picture.all("band")[-1]).T
    heights = [loss(*each) + 9 * each[0] ** 2 for each in zip(slope, intercept, strict=True)]
    assert heights == approx([heights[0]] * len(heights))


def test_the_fit_has_the_best_line_with_the_penalty_and_without():
    trace = gdviz.descend(LINE, l2=9, lr=0.01)
    picture = look(trace, "fit", trace.iterations)
    for role, strength in (("best fit", 9), ("unpenalised", 0)):
        assert np.polyfit(*picture.read(role).T, 1) == approx(ridge(strength))
    assert f"from {ridge(0)[0]:.4g} to {ridge(9)[0]:.4g}" in picture.words
    parts = list(map(last_number, picture.all("measure")))
    assert parts == to_four_digits([loss(*ridge(9)), 9 * ridge(9)[0] ** 2])


def test_a_weight_that_l1_removes_says_so_beside_where_it_would_have_been():
    trace = gdviz.descend(PLANE, l1=6, lr=0.01)
    picture = look(trace, "weights", trace.iterations)
    design = np.column_stack([PLANE["size"], PLANE["age"], np.ones(6)])
    rings = picture.read_across(picture.one("unpenalised").points[:, 0])
    assert rings == approx(np.linalg.lstsq(design, Y, rcond=None)[0])
    assert (
        trace.result["age"] == 0
        and picture.one("zero").y == picture.one("unpenalised").points[1, 1]
    )


def test_the_l1_curve_has_its_corner_and_a_step_cut_short_is_no_product():
    trace = gdviz.descend(LINE, l1=60, lr=0.01, start={"slope": 0.1, "intercept": 4}, iterations=5)
    picture = look(trace, "parabola", 0)
    picture = picture.inset if picture.inset.marks else picture
    x, y = picture.read("curve").T
    assert np.abs(x).min() < 1e-9 and y == approx([loss(each, 4) + 60 * abs(each) for each in x])
    whole = look(trace, "loss", 0)
    line = [label.text for label in whole.labels if label.y == whole.label("slope").y]
    assert trace.values[1, 0] == 0 and "×" not in line and "stops at 0" in line
    end = look(trace, "parabola", 5)
    assert "both ways lead uphill" in end.words and not end.all("tangent") + end.inset.all(
        "tangent"
    )


def test_the_table_and_the_rate_panel_have_each_iterations_rate():
    trace = gdviz.descend(LINE, lr=0.01, schedule="exponential:0.9", iterations=20)
    picture = look(trace, "rate", 7)
    assert picture.table["slope"]["rate"] == to_four_digits(0.01 * 0.9**7)
    assert picture.read("path")[:8, 1] == approx(0.01 * 0.9 ** np.arange(8))
    cards = look([trace, gdviz.descend(LINE, lr=0.01, iterations=20)], "loss", 7).all("rate")
    assert [label.text for label in cards] == ["learning rate 0.00478", "learning rate 0.01"]


def test_the_recent_path_in_the_close_up_shrinks_as_the_rate_decays():
    trace = gdviz.descend(LINE, batch_size=1, schedule="cosine", scale="standard")
    early, late = (look(trace, None, time).inset.one("recent").points for time in (70, 285))
    assert np.ptp(early, axis=0).max() > 50 and np.ptp(late, axis=0).max() < 15


@pytest.mark.parametrize("axis", [None, "linear"])
def test_batch_sizes_race_on_one_axis_of_epochs(axis):
    traces = gdviz.compare(LINE, vary="batch-size=1,4,all", lr=0.005, epochs=5).traces
    picture = look(traces, "loss", 16, loss_axis=axis)  # Two epochs and two thirds.
    least = 0 if axis else loss(*ridge(0))
    assert picture.axis_names[0].startswith("epochs") and "epoch 3 of 5" in picture.words
    for dot, trace, row, epochs in zip(
        picture.all("dot"), traces, (16, 5, 2), (16 / 6, 2.5, 2), strict=True
    ):
        assert picture.read(dot)[0] == approx([epochs, loss(*trace.values[row]) - least])
    picture = look(traces, "fit", 16)
    for line, trace, row in zip(picture.all("model"), traces, (16, 5, 2), strict=True):
        assert np.polyfit(*picture.read(line).T, 1) == approx(trace.values[row])
    picture = look(traces, "contour", 16)
    dots = {dot.colour: picture.read(dot)[0] for dot in picture.all("dot")}
    assert dots[picture.all("swatch")[-1].fill] == approx(traces[-1].values[2])


def xor_by_hand(values, x1, x2):
    v = dict(zip(example("xor").parameters, values, strict=True))
    units = [np.tanh(v[f"w{n}_1"] * x1 + v[f"w{n}_2"] * x2 + v[f"b{n}"]) for n in (1, 2, 3, 4)]
    return units, sigmoid(sum(v[f"w{n + 5}"] * unit for n, unit in enumerate(units)) + v["b5"])


@pytest.mark.parametrize("row", [0, 12, 300])
def test_a_curved_boundary_its_shades_its_mistakes_and_the_accuracy_agree(row):
    trace = example("xor")
    picture, values, data = look(trace, "fit", row), trace.values[row], trace.data
    boundary = np.vstack([picture.read(line) for line in picture.all("model")])
    assert xor_by_hand(values, *boundary.T)[1] == approx(0.5, abs=0.02)
    is_right = (xor_by_hand(values, *data.x.T)[1] > 0.5) == data.y
    assert (
        len(picture.all("ones")[1].points) + len(picture.all("zeros")[1].points)
        == (~is_right).sum()
    )
    assert picture.one("measure").text == f"accuracy {100 * is_right.mean():.0f}%"
    assert look(trace, "accuracy", row).read("dot")[0] == approx([row, 100 * is_right.mean()])
    for label, dots in (
        ((1, picture.all("ones")[0]), (0, picture.all("zeros")[0])) if row == 300 else ()
    ):
        depth = sum(
            Path(e.points, e.codes).contains_points(dots.points) for e in picture.all("shade")
        )
        assert (depth >= 5).all() if label else (np.median(depth) < 2)


def test_each_hidden_unit_shows_where_in_the_plane_it_is_high():
    trace = example("xor")
    picture, plane = (
        look(trace, "network", 300),
        gdviz.animate(trace, panels="fit").scene.panels[0].axes,
    )
    frames = [Box.around(each[:4]) for each in picture.one("nodes").points.reshape(-1, 6, 2)]
    seen = 0
    for unit, box in enumerate(frames[2:6]):
        for shape, level in zip(picture.all("response"), (-0.6, -0.2, 0.2, 0.6), strict=True):
            x, y = shape.points[box.grown(-0.5).holds(shape.points)].T
            x1, x2 = (
                plane.x.value((x - box.left) / box.width),
                plane.y.value((box.bottom - y) / box.height),
            )
            assert xor_by_hand(trace.values[300], x1, x2)[0][unit] == approx(level, abs=0.03)
            seen += len(x)
    assert seen > 100


def test_a_deep_diagram_has_every_link_but_those_that_l1_removed():
    trace = gdviz.descend(example="circles", hidden="4x3", l1=0.5)
    kept = [name for name, value in trace.result.items() if name[0] == "w" and value]
    assert len(look(trace, "network", trace.iterations).all("weight")) == len(kept) < 23
    assert len(look(trace, "network", 0).all("weight")) == 2 * 4 + 4 * 3 + 3


def test_a_network_that_is_fitted_to_two_numbers_gets_the_plane_too():
    data = example("xor").data
    trace = gdviz.descend(
        data.x, 2 * data.y - 1, model="network", activation="tanh", iterations=300
    )
    picture = look(trace, "fit", 300)
    boundary = np.vstack([picture.read(line) for line in picture.all("model")])
    assert trace.problem.predict(trace.values[-1], boundary) == approx(0, abs=0.03)


def test_between_two_rows_each_dot_is_at_the_number_that_is_written():
    trace = gdviz.descend(example="moons", model="logistic", degree=3, schedule="exponential:0.5")
    picture = look(trace, "accuracy", 0.3)
    assert picture.one("measure").text == f"accuracy {picture.read('dot')[0, 1]:.0f}%"
    assert look(trace, "rate", 1.6).read("dot")[0, 1] == approx(trace.rates[0, 0] / 2)


def test_the_links_that_the_table_names_are_named_on_the_diagram():
    picture = look(example("xor"), "network", 3)
    assert sorted(label.text for label in picture.all("link name")) == sorted(picture.table)


def test_a_crowd_of_links_is_all_there_and_dashed_where_negative():
    trace = example("spiral")
    lines = look(trace, "network", trace.iterations).all("weight")
    weights = np.array([value for name, value in trace.result.items() if name[0] == "w"])
    assert sum(len(line.points) for line in lines) == 3 * len(weights)
    assert sum(len(line.points) for line in lines if line.dash) == 3 * (weights < 0).sum()


def test_a_checked_log_keeps_step_with_the_batches_that_it_is_held_to():
    options = {"lr": 0.01, "batch_size": 2}
    verdict = gdviz.check(gdviz.descend(LINE, iterations=9, **options), LINE, **options)
    picture = look(verdict.traces, "loss", 5)
    assert [picture.read(dot)[0, 0] for dot in picture.all("dot")] == approx([5, 5])
