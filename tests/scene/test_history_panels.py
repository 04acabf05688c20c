"""The loss against the iteration, the weights' bars, and the network's diagram."""

import numpy as np
import pytest
from pytest import approx

import gdviz
from gdviz.scene.timeline import Moment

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
    ("rate", "iterations", "axis", "names"),
    [
        (1e-4, 40, None, ("iteration", "SSR")),
        (0.01, 40, None, ("iteration", "SSR")),
        (0.01, 40, "log", ("iteration", "SSR (log scale)")),
        (0.01, 3000, "linear", ("iteration (log scale)", "SSR")),
    ],
)
def test_the_loss_so_far_the_loss_to_come_and_the_minimum(rate, iterations, axis, names):
    picture = look(gdviz.descend(LINE, lr=rate, iterations=iterations), "loss", 7, loss_axis=axis)
    losses = by_hand.loss(*by_hand.descent(iterations, rate).T)
    assert picture.axis_names == names
    assert_follows(picture.read("path"), losses, 7)
    preview = picture.read("preview")
    assert_follows(preview, losses, round(preview[-1, 0]))
    assert preview[-1, 0] > 0.98 * iterations
    assert picture.read("dot")[0] == approx([7, losses[7]])
    assert picture.read("minimum")[:, 1] == approx(by_hand.loss(*np.polyfit(X, Y, 1)))


def test_the_loss_is_logarithmic_if_most_of_the_way_would_lie_along_the_floor():
    trace = gdviz.descend(
        function="x^2 + 400*y^2", start={"x": 1, "y": 1}, lr=0.001, iterations=2000
    )
    assert look(trace, "loss", 0).axis_names[1] == "f(x, y) (log scale)"
    assert look(trace, "loss", 0, loss_axis="linear").axis_names[1] == "f(x, y)"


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


def bars(picture, colour=None):
    """Each one's signed length, by the name that is nearest to it."""
    names, found = picture.all("name"), {}
    for bar in (each for each in picture.all("bar") if colour in (None, each.fill)):
        root, end = picture.read_across(bar.points[:2, 0])
        assert root == approx(0, abs=1e-9)
        found[min(names, key=lambda name: abs(name.y - bar.points[:, 1].mean())).text] = end
    return found


@pytest.mark.parametrize("options", [{}, {"fix": {"size": 1}}, {"model": "network"}], ids=str)
@pytest.mark.parametrize("time", [0, 6])
def test_each_weight_has_a_signed_bar_by_its_name(options, time):
    trace = gdviz.descend(PLANE, lr=0.004, iterations=30, **options)
    expected = dict(zip(trace.parameters, trace.values[time], strict=True))
    assert bars(look(trace, "weights", time)) == approx(expected, abs=1e-9)


def test_bars_have_whole_names_their_steps_and_their_best_values():
    names = [f"the rather long name of measurement number {n}" for n in range(5)]
    x = np.random.default_rng(0).normal(size=(30, 5))
    trace = gdviz.descend({**dict(zip(names, x.T, strict=True)), "y": x @ [3, -2, 1, 4, -5] + 90})
    picture = Picture(gdviz.animate(trace, size="960x540").scene.panels[1].drawing(Moment(0)).marks)
    assert list(bars(picture)) == names
    steps = [picture.read_across(arrow.points[:, 0])[1] for arrow in picture.all("step")]
    assert steps and all(np.abs(trace.values[1] - each).min() < 1e-9 for each in steps)
    assert picture.read_across(picture.one("best").points[::3, 0]) == approx(trace.minimum[:5])


def test_each_run_has_its_own_weights():
    rates = [0.001, 0.01]
    picture = look([gdviz.descend(LINE, lr=rate, iterations=9) for rate in rates], "weights", 4)
    for rate in rates:
        found = bars(picture, picture.label(f"learning rate {rate}").colour)
        assert list(found.values()) == approx(by_hand.descent(4, rate)[4])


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
        (value,) = (label for label in picture.labels if label.text.startswith(f"{name} = "))
        assert number(value.text[5:]) == approx(dosage.values[5, n], rel=0.006)
        column = [each for each in picture.labels if abs(each.x - value.x) < 30]
        (beside,) = (each for each in column if 0 < abs(each.y - value.y) < 20)
        assert number(beside.text) == approx(dosage.derivatives[5, n], rel=0.006)
        nearest = min(middles, key=lambda link: np.hypot(*(middles[link] - [value.x, value.y])))
        assert name not in middles or nearest == name
    first, second, output = (
        e for n in "123" for e in picture.labels if e.text.startswith(f"b{n} = ")
    )
    assert first.y < middles["w1"][1] < middles["w2"][1] < second.y and output.x > first.x


def test_each_unit_shows_its_activation_the_right_way_up(dosage):
    for glyph in look(dosage, "network", 0).all("activation"):
        across, down = np.diff(glyph.points, axis=0).T
        assert (across > 0).all() and (down < 0).all() and down[-1] < 5 * down[0]


def test_bars_stay_visible_when_the_best_fit_is_far_beyond_them():
    trace = gdviz.descend(PLANE, lr=1e-4, iterations=9)
    picture = look(trace, "weights", 9)
    assert max(np.ptp(bar.points[:, 0]) for bar in picture.all("bar")) > 400
    assert picture.one("note").text == "the best fit is far off this scale"
