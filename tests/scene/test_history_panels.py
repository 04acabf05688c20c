"""The panels that plot against the iteration, and the network's diagram."""

import numpy as np
import pytest
from pytest import approx

import gdviz

import by_hand
from by_hand import LINE, PLANE, X, Y
from viewer import Picture, look, number


def assert_follows(points, series, last):
    """The points go from iteration 0 to `last`, each at its value in the series."""
    x, y = points.T
    rows = x.round().astype(int)
    assert x == approx(rows, abs=1e-6) and (rows[0], rows[-1]) == (0, last)
    assert (np.diff(rows) >= 0).all() and y == approx(series[rows], abs=1e-9)


@pytest.mark.parametrize(
    ("rate", "iterations", "names"),
    [
        (1e-4, 40, ("iteration", "SSR")),
        (0.01, 40, ("iteration", "SSR (log scale)")),
        (0.01, 3000, ("iteration (log scale)", "SSR (log scale)")),
    ],
)
def test_the_loss_so_far_the_loss_to_come_and_the_minimum(rate, iterations, names):
    picture = look(gdviz.descend(LINE, lr=rate, iterations=iterations), "loss", 7)
    losses = by_hand.loss(*by_hand.descent(iterations, rate).T)
    assert picture.axis_names == names or rate == 1e-4
    assert_follows(picture.read("path"), losses, 7)
    preview = picture.read("preview")
    assert_follows(preview, losses, round(preview[-1, 0]))
    assert preview[-1, 0] > 0.98 * iterations
    assert picture.read("dot")[0] == approx([7, losses[7]])
    assert picture.read("minimum")[:, 1] == approx(by_hand.loss(*np.polyfit(X, Y, 1)))


def test_between_iterations_the_dot_moves_forward():
    picture = look(gdviz.descend(LINE, lr=0.01, iterations=20), "loss", 2.25)
    assert picture.read("dot")[0, 0] == approx(2.25)


def test_with_batches_the_loss_is_that_of_all_the_rows():
    trace = gdviz.descend(LINE, lr=0.01, batch_size=2, iterations=20)
    assert_follows(look(trace, "loss", 9).read("path"), by_hand.loss(*trace.values.T), 9)


def test_a_log_that_skips_rows_is_drawn_at_its_own_iterations():
    rows = by_hand.descent(40)[::5]
    log = {"iteration": range(0, 41, 5), "w": rows[:, 0], "b": rows[:, 1]}
    trace = gdviz.check(log, LINE, lr=0.01).traces[0]
    picture = Picture(gdviz.animate(trace, panels="loss").scene.still(15).marks)
    assert picture.read("path")[:4, 0] == approx([0, 5, 10, 15], abs=1e-9)
    assert picture.read("dot")[0] == approx([15, by_hand.loss(*rows[3])])
    assert picture.one("counter").text == "iteration 15 of 40"


def test_each_run_has_its_own_loss_and_waits_at_its_end():
    runs = {"slow": (0.001, 20), "short": (0.01, 4)}
    traces = [gdviz.descend(LINE, lr=rate, iterations=length) for rate, length in runs.values()]
    picture = look(traces, "loss", 9, labels=list(runs))
    for (name, (rate, length)), path in zip(runs.items(), picture.all("path"), strict=True):
        assert_follows(
            picture.read(path), by_hand.loss(*by_hand.descent(9, rate).T), min(9, length)
        )
        assert {label.colour for label in picture.labels if label.text == name} == {path.colour}


def test_each_weight_has_its_line_and_its_name_is_joined_to_its_end():
    trace = gdviz.descend(PLANE, lr=0.01, iterations=30)
    picture = look(trace, "weights", 6)
    names = [label for label in picture.labels if label.text in trace.parameters]
    margin = [label for label in names if label.x > 500]
    for name in trace.parameters:
        (path,) = (
            points
            for points in map(picture.read, picture.all("path"))
            if points[-1, 1] == approx(trace[name][6])
        )
        assert_follows(path, trace[name], 6)
        (label,) = (each for each in margin if each.text == name)
        (leader,) = (each for each in picture.all("leader") if each.points[1, 1] == label.y)
        assert picture.read(leader)[0, 1] == approx(trace[name][-1])
    dots = np.vstack([picture.read(dot) for dot in picture.all("dot")])
    assert sorted(dots[:, 1]) == approx(sorted(trace.values[6]))


def test_each_run_has_its_own_weights():
    rates = [0.001, 0.01]
    picture = look([gdviz.descend(LINE, lr=rate, iterations=9) for rate in rates], "weights", 4)
    for rate in rates:
        colour = picture.label(f"rate {rate}").colour
        ends = [picture.read(e)[-1, 1] for e in picture.all("path") if e.colour == colour]
        assert sorted(ends) == approx(sorted(by_hand.descent(4, rate)[4]))


@pytest.fixture(scope="module")
def dosage():
    return gdviz.descend(example="dosage", iterations=50)


def links(picture, role):
    """By parameter: the first layer is on the left, and the first unit at the top."""
    ordered = sorted(picture.all(role), key=lambda mark: mark.points[:, 0].mean())
    layers = (
        sorted(each, key=lambda m: m.points[:, 1].mean()) for each in (ordered[:2], ordered[2:])
    )
    return dict(zip(["w1", "w2", "w3", "w4"], (m for each in layers for m in each), strict=True))


def test_a_link_is_as_wide_as_its_weight_and_dashed_if_negative(dosage):
    lines = links(look(dosage, "network", 5), "weight")
    weights = np.array([dosage[name][5] for name in lines])
    assert [line.dash is not None for line in lines.values()] == list(weights < 0)
    assert np.corrcoef(np.abs(weights), [line.width for line in lines.values()])[0, 1] > 0.999


def test_derivatives_flow_from_the_output_back_and_a_larger_one_is_longer(dosage):
    arrows = links(look(dosage, "network", 0), "flow")
    steps = np.array([arrow.points[1] - arrow.points[0] for arrow in arrows.values()])
    sizes = [abs(dosage.derivatives[0, dosage.parameters.index(name)]) for name in arrows]
    assert (steps[:, 0] < 0).all()
    assert list(np.argsort(np.hypot(*steps.T))) == list(np.argsort(sizes))


def test_each_value_is_by_its_link_with_its_derivative_next_to_it(dosage):
    picture = look(dosage, "network", 5)
    middles = {name: line.points.mean(axis=0) for name, line in links(picture, "weight").items()}
    for n, name in enumerate(dosage.parameters):
        (value,) = (label for label in picture.labels if label.text.startswith(f"{name}="))
        assert number(value.text[3:]) == approx(dosage.values[5, n], rel=0.006)
        column = [each for each in picture.labels if abs(each.x - value.x) < 30]
        (beside,) = (each for each in column if 0 < abs(each.y - value.y) < 20)
        assert number(beside.text) == approx(dosage.derivatives[5, n], rel=0.06)
        nearest = min(middles, key=lambda link: np.hypot(*(middles[link] - [value.x, value.y])))
        assert name not in middles or nearest == name
    first, second, output = (
        e for n in "123" for e in picture.labels if e.text.startswith(f"b{n}=")
    )
    assert first.y < middles["w1"][1] < middles["w2"][1] < second.y and output.x > first.x


def test_each_unit_shows_its_activation_the_right_way_up(dosage):
    for glyph in look(dosage, "network", 0).all("activation"):
        across, down = np.diff(glyph.points, axis=0).T
        assert (across > 0).all() and (down < 0).all() and down[-1] < 5 * down[0]
