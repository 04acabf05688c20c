"""The panels that show the loss over the parameters: the parabola and the contours."""

import numpy as np
import pytest
from pytest import approx

import gdviz
from gdviz.scene.geometry import Box
from gdviz.scene.timeline import Moment

import by_hand
from by_hand import LINE, OTHER, PLANE, X, Y
from viewer import Picture, last_number, look, number, to_four_digits


def descend(**options):
    return gdviz.descend(LINE, **{"lr": 0.01, "iterations": 30} | options)


def direction(arrow):
    step = arrow[1] - arrow[0]
    return step / np.hypot(*step)


@pytest.mark.parametrize("start", [(0, 0), (2.5, 1.5)])
@pytest.mark.parametrize(("power", "rate"), [(2, 0.01), (3, 0.001)])
@pytest.mark.parametrize(("n", "name"), [(0, "slope"), (1, "intercept")])
def test_the_curve_the_dot_the_tangent_and_the_step(start, power, rate, n, name):
    named = {"slope": start[0], "intercept": start[1]}
    trace = descend(start=named, power=power, lr=rate, iterations=1)
    picture = look(trace, f"parabola:{name}", 0)
    here, there = by_hand.descent(1, rate, start, power)

    def loss(value):
        return by_hand.loss(*((value, here[1]), (here[0], value))[n], power)

    def read(role):
        return picture.read(picture.all(role)[0])

    x, y = read("curve").T
    assert picture.axis_names[0] == name and y == approx(loss(x))
    assert read("dot")[0] == approx([here[n], loss(here[n])], abs=1e-9)
    x, y = read("tangent").T
    assert y == approx(loss(here[n]) + by_hand.gradient(*here, power)[n] * (x - here[n]))
    assert read("step") == approx(np.array([[here[n], loss(here[n])], [there[n], loss(here[n])]]))
    assert last_number(picture.one("move")) == to_four_digits(there[n] - here[n])
    assert last_number(picture.one("derivative")) == to_four_digits(
        by_hand.gradient(*here, power)[n]
    )


def test_a_step_that_one_parameter_takes_alone_shows_where_on_the_curve_it_lands():
    slope = by_hand.descent(1)[1, 0]
    landing = look(descend(update="sequential"), "parabola", 0).read("landing")
    assert landing[0] == approx([slope, by_hand.loss(slope, 0)])
    assert not look(descend(), "parabola", 0).all("landing")


def test_a_step_too_small_to_see_has_only_its_number():
    picture = look(descend(lr=1e-5), "parabola", 0)
    assert (
        not picture.all("step")
        and picture.one("move").text == f"moves +{by_hand.descent(1, 1e-5)[1, 0]:.4g}"
    )


def test_the_step_grows_from_the_dot_and_the_names_sit_by_their_marks():
    picture = look(descend(), "parabola", 0, moment={"arrow": 0.75})
    assert picture.read("step")[:, 0] == approx([0, 0.75 * by_hand.descent(1)[1, 0]], abs=1e-9)
    assert picture.axis_names == ("slope", "SSR")
    assert picture.one("heading").text == "SSR against slope"
    assert picture.one("note").text == "with the intercept at 0"
    for role, label in (("step", "move"), ("tangent", "derivative")):
        assert picture.one(label).colour == picture.one(role).colour
    assert picture.one("step").colour != picture.one("tangent").colour


def test_a_dot_that_waits_says_whose_turn_it_is():
    trace, staged = descend(update="sequential"), {"staged": True}
    assert not look(trace, "parabola:slope", 0.2, moment=staged).all("banner")
    assert "intercept's turn" in look(trace, "parabola:slope", 0.7, moment=staged).words
    assert "slope's turn" in look(trace, "parabola:intercept", 0.2, moment=staged).words


def test_a_batch_has_its_own_parabola():
    trace = descend(batch_size=2)
    picture = look(trace, "parabola", 4)
    x, y = picture.read("curve").T
    assert y == approx(by_hand.loss(x, trace["intercept"][4], rows=trace.batch(4)))
    assert picture.axis_names[1] == "batch SSR"


@pytest.mark.parametrize("rate", [0.004, 0.027])
def test_the_dot_leaves_footprints(rate):
    rows = by_hand.descent(3, rate)
    found = look(descend(lr=rate), "parabola", 3).read("footprints")
    assert found == approx(np.column_stack([rows[:, 0], by_hand.loss(*rows.T)]), abs=1e-9)


def test_earlier_parabolas_stay_as_ghosts():
    trace = gdviz.descend(X, 20 + Y, scale="standard")
    picture, z = look(trace, "parabola", 20), (X - X.mean()) / X.std()
    assert len(picture.all("ghost")) == 3 and not look(trace, "parabola", 0).all("ghost")
    for row, ghost in enumerate(picture.all("ghost")):
        x, y = picture.read(ghost).T
        assert y == approx(((20 + Y - np.outer(x, z) - trace["intercept"][row]) ** 2).sum(axis=1))
    assert picture.axis_names[0] == "slope, per standard deviation"
    assert np.ptp(picture.one("curve").points[:, 1]) > 0.3 * picture.one("curve").clip.height


def test_the_inset_comes_once_is_tied_to_its_box_and_never_moves(heights):
    pictures = [look(heights, "parabola", row) for row in range(0, 132, 2)]
    assert not pictures[0].inset.marks
    for row, picture in zip(range(2, 132, 2), pictures[1:], strict=True):
        inset, truth = picture.inset, [heights["slope"][row], heights.loss[row]]
        assert picture.read("dot")[0] == approx(truth) and inset.read("dot")[0] == approx(truth)
        assert all(inset.ticks(axis) == pictures[-1].inset.ticks(axis) for axis in "xy")
    plot = inset.one("curve").clip
    assert picture.read(inset.one("box"))[:4] == approx(inset.read(plot.corners))
    ties = inset.one("ties").points.reshape(-1, 3, 2)
    assert len(ties) == 2
    for start, end, _ in ties:
        assert start.tolist() in inset.one("box").points.tolist()
        assert end.tolist() in inset.one("card").points.tolist()


def test_a_flat_tangent_says_whether_the_run_is_finished(heights):
    def banner(trace, row):
        return " ".join(label.text for label in look(trace, "parabola", row).all("banner"))

    crawl = gdviz.descend(2000 + 10 * X, Y, lr=1e-8, iterations=500)
    assert banner(crawl, 0) == ""
    for row in (100, 500):
        assert (
            banner(crawl, row)
            == "the best slope for this intercept; the intercept still has far to go"
        )
    assert banner(heights, 131) == "every derivative is about 0: the minimum"
    picture = look(crawl, "contour", 500)
    assert picture.read("to go") == approx(
        np.array([crawl.values[-1], np.polyfit(2000 + 10 * X, Y, 1)])
    )


@pytest.mark.parametrize(("name", "n"), [("slope", 0), ("intercept", 1)])
def test_the_parabola_is_a_cut_across_the_contours_in_its_colour(name, n):
    parabola, contour = gdviz.animate(descend(), panels=f"parabola:{name},contour").scene.panels
    curve, picture = (Picture(each.drawing(Moment(2)).marks) for each in (parabola, contour))
    assert picture.read("cut")[:, 1 - n] == approx(by_hand.descent(2)[2, 1 - n])
    assert picture.one("cut").colour == curve.one("curve").colour
    assert not look(descend(), "contour", 2).all("cut")


def test_a_standardised_bowl_is_round_and_its_axes_say_what_they_mean():
    picture = look(gdviz.descend(1000 * X, Y), "contour", 0)
    assert picture.axis_names == ("slope, per standard deviation", "intercept, at the mean x")
    width, height = np.ptp(picture.all("band")[-2].points, axis=0)
    assert width == approx(height, rel=0.01)
    assert np.hypot(*(picture.label("start").box.centre - picture.one("dot").points)) < 40


def test_with_batches_an_inset_has_the_end_of_the_path():
    x = np.linspace(0, 9, 40)
    trace = gdviz.descend(x, 30 + 2 * x + np.sin(5 * x), batch_size=4)
    picture = look(trace, "contour", trace.iterations)
    inset = picture.inset
    assert inset.read("dot")[0] == approx(trace.values[-1])
    assert np.ptp(inset.one("path").points[-100:, 0]) > 5 * np.ptp(
        picture.one("path").points[-20:, 0]
    )
    assert not Box.around(inset.one("card").points).holds(picture.one("path").points).any()


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_the_path_the_step_and_the_minimum_on_the_contours(order):
    names = [("slope", "intercept")[n] for n in order]
    picture = look(descend(lr=0.02), "contour:" + ",".join(names), 2)
    rows = by_hand.descent(3, 0.02)[:, order]
    assert list(picture.axis_names) == names
    assert picture.read("path")[:3] == approx(rows[:3], abs=1e-9)
    assert picture.read("footprints") == approx(rows[:3], abs=1e-9)
    assert picture.read("dot")[0] == approx(rows[2])
    assert picture.read("step") == approx(rows[2:])
    growing = look(descend(lr=0.02), "contour:" + ",".join(names), 2, moment={"arrow": 0.5})
    assert growing.read("step")[1] == approx(rows[2:].mean(axis=0))
    assert np.nanmean(picture.read("minimum"), axis=0) == approx(np.polyfit(X, Y, 1)[order])


def test_a_staircase_moves_the_slope_first():
    trace = descend(update="sequential")
    (slope, intercept), (later, _) = trace.values[1:3]
    corners = np.array([[0, 0], [slope, 0], [slope, intercept], [later, intercept]])
    assert look(trace, "contour", 2).read("path")[:4] == approx(corners, abs=1e-9)
    swapped = look(trace, "contour:intercept,slope", 2)
    assert swapped.read("path")[:4] == approx(corners[:, ::-1], abs=1e-9)
    assert look(trace, "contour", 0.5).read("step") == approx(corners[1:3], abs=1e-9)


def test_an_optimizers_arrows_are_downhill_and_the_step_times_what_the_key_says():
    trace = descend(optimizer="adam", lr=0.02, iterations=200)
    picture = look(trace, "contour", 6)
    downhill = -by_hand.gradient(*trace.values[6])
    assert picture.read("gradient")[0] == approx(trace.values[6])
    assert direction(picture.read("gradient")) == approx(downhill / np.hypot(*downhill))
    (key,) = (label for label in picture.labels if label.text.startswith("→ the step, drawn"))
    (tail, tip), factor = picture.read("step"), number(key.text.split()[4][:-1])
    assert tip - tail == approx(factor * (trace.values[7] - trace.values[6]))
    assert key.colour == picture.one("step").colour
    assert picture.label("→ straight downhill").colour == picture.one("gradient").colour


def lopsided(x, y):
    return (x - 1) ** 4 + 3 * (y + 0.5) ** 2 + x * y


LOPSIDED = {"function": "(x-1)^4 + 3*(y+0.5)^2 + x*y", "lr": 0.02, "start": {"x": 0, "y": 1}}


def held_plane(trace):
    def loss(size, age):
        errors = Y - np.outer(size, X) - np.outer(age, OTHER) - trace.values[-1, 2]
        return (errors**2).sum(axis=1)

    return loss


CONTOURS = {
    "least squares": lambda: (descend(), by_hand.loss),
    "a power": lambda: (descend(power=3, lr=0.002), lambda a, b: by_hand.loss(a, b, 3)),
    "a function": lambda: (gdviz.descend(**LOPSIDED), lopsided),
    "a slice": lambda: (trace := gdviz.descend(PLANE, lr=0.01, iterations=40), held_plane(trace)),
}


@pytest.mark.parametrize("case", CONTOURS)
def test_each_contour_has_one_loss_and_higher_ground_is_darker(case):
    trace, loss = CONTOURS[case]()
    picture = look(trace, "contour", 0)
    levels, lightness = [], []
    for band in picture.all("band"):
        if band.edge and len(points := band.points[band.clip.holds(band.points)]):
            heights = loss(*picture.read(points).T)
            assert heights == approx(heights[0], rel=0.01, abs=2e-3)
            levels.append(heights[0])
            lightness.append(sum(bytes.fromhex(band.fill[1:])))
    assert len(levels) >= 6 and len(picture.all("level")) >= 3
    for label in picture.all("level"):
        there = loss(*picture.read(np.array([label.x, label.y])).T)
        assert number(label.text) == approx(there[0], rel=0.02, abs=2e-3)
    assert (np.diff(levels) < 0).all() and (np.diff(lightness) > 0).all()


def test_as_the_curve_shifts_the_tangent_pales_and_no_number_hides_the_dot():
    trace = gdviz.descend(X, 20 + Y, scale="standard")
    pictures = [look(trace, "parabola", time) for time in np.arange(0, 5, 0.125)]
    assert [pictures[n].one("tangent").opacity < 0.5 for n in (0, 4, 8)] == [False, True, False]
    for picture in pictures:
        numbers = picture.all("derivative") + picture.all("move")
        assert not any(label.box.holds(picture.one("dot").points) for label in numbers)


def test_a_sum_of_squares_has_no_negative_ticks():
    assert number(look(descend(), "parabola", 0, size="500x1400").ticks("y")[0][1]) == 0


def test_on_many_rows_the_curve_still_has_the_exact_dot_and_tangent():
    x = np.random.default_rng(0).normal(3, 1, 20_000)
    y = 2 * x + np.sin(9 * x)
    picture = look(gdviz.descend(x, y, power=3, lr=1e-7, iterations=2), "parabola", 0)
    across, up = picture.read("curve").T
    exact = np.array([(np.abs(y - slope * x) ** 3).sum() for slope in across])
    assert up == approx(exact, abs=0.02 * exact.max())
    assert picture.read("dot")[0] == approx([0, (np.abs(y) ** 3).sum()], abs=1e-9)
    assert np.interp(0, across, up) == approx((np.abs(y) ** 3).sum())


def test_at_its_turn_the_intercept_has_its_move_on_the_contours_and_its_value_by_the_parabola():
    trace = descend(update="sequential")
    picture = look(trace, "parabola,contour", 0.75, moment={"staged": True})
    intercept = -0.01 * by_hand.gradient(by_hand.descent(1)[1, 0], 0)[1]
    assert picture.one("move").text == f"moves +{intercept:.4g}"
    assert last_number(picture.all("note")[-1]) == to_four_digits(intercept / 2)


@pytest.mark.parametrize("size", ["960x540", "540x960"])
def test_the_intercepts_first_move_finds_room_among_the_contours_numbers(heights, size):
    picture = look(heights, None, 0.5, moment={"staged": True}, size=size)
    assert picture.one("move").text == "moves +0.9728"
