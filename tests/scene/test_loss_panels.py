"""The panels that show the loss over the parameters: parabola, contours and surface."""

import numpy as np
import pytest
from pytest import approx

import gdviz

import by_hand
from by_hand import LINE, OTHER, PLANE, X, Y
from viewer import look, number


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
    picture = look([trace, trace], f"parabola:{name}", 0)  # A comparison never zooms.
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
    assert read("landing")[0] == approx([there[n], loss(there[n])])


def test_the_step_grows_from_the_dot_and_the_names_sit_by_their_marks():
    picture = look(descend(), "parabola", 0, moment={"arrow": 0.75})
    assert picture.read("step")[:, 0] == approx([0, 0.75 * by_hand.descent(1)[1, 0]], abs=1e-9)
    assert picture.axis_names == ("slope", "SSR")
    assert picture.one("heading").text == "SSR against slope"
    assert picture.one("note").text.startswith("intercept held")
    for role in ("step", "tangent"):
        assert picture.label(role).colour == picture.one(role).colour
    assert picture.one("step").colour != picture.one("tangent").colour


def test_a_dot_that_waits_says_whose_turn_it_is():
    trace, staged = descend(update="sequential"), {"staged": True, "gliding": True}
    assert "turn" not in look(trace, "parabola:slope", 0.2, moment=staged).words
    assert "intercept's turn" in look(trace, "parabola:slope", 0.7, moment=staged).words
    assert "slope's turn" in look(trace, "parabola:intercept", 0.2, moment=staged).words


def test_a_batch_has_its_own_parabola():
    trace = descend(batch_size=2)
    picture = look(trace, "parabola", 4)
    x, y = picture.read("curve").T
    assert y == approx(by_hand.loss(x, trace["intercept"][4], rows=trace.batch(4)))
    assert picture.axis_names[1] == "batch SSR"


def test_a_diverging_run_leaves_its_hops_behind():
    rows = by_hand.descent(3, 0.027)
    hops = look(descend(lr=0.027), "parabola", 3).read("hops")
    assert hops == approx(np.column_stack([rows[:, 0], by_hand.loss(*rows.T)]), abs=1e-9)


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_the_path_the_step_and_the_minimum_on_the_contours(order):
    names = [("slope", "intercept")[n] for n in order]
    picture = look(descend(lr=0.02), "contour:" + ",".join(names), 2)
    rows = by_hand.descent(3, 0.02)[:, order]
    assert list(picture.axis_names) == names
    assert picture.read("path")[:3] == approx(rows[:3], abs=1e-9)
    assert picture.read("beads") == approx(rows[:3], abs=1e-9)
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
    (key,) = (label for label in picture.labels if label.text.startswith("step ×"))
    tail, tip = picture.read("step")
    assert tip - tail == approx(number(key.text[6:]) * (trace.values[7] - trace.values[6]))
    assert key.colour == picture.one("step").colour
    assert picture.label("−gradient").colour == picture.one("gradient").colour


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
        if len(points := band.points[band.clip.holds(band.points)]):
            heights = loss(*picture.read(points).T)
            assert heights == approx(heights[0], rel=0.01, abs=2e-3)
            levels.append(heights[0])
            lightness.append(sum(bytes.fromhex(band.fill[1:])))
    assert len(levels) >= 9
    assert (np.diff(levels) < 0).all() and (np.diff(lightness) > 0).all()


class Ground:
    """From a surface's two rows of ticks: where a point of its floor is on the page."""

    def __init__(self, picture):
        lines = []
        for axis in "xy":
            places = picture.one(f"{axis} ticks").points[::3]
            labels = picture.all(f"{axis} tick")
            shift = np.diff(picture.one(f"{axis} ticks").points[:2], axis=0)[0] / 4 * [18, 12]
            nearest = [np.hypot(*(places + shift - [e.x, e.y]).T).argmin() for e in labels]
            lines.append(np.polyfit([number(e.text) for e in labels], places[nearest], 1))
        (along_x, x_at_0), (along_y, y_at_0) = lines
        self.axes = np.array([along_x, along_y])
        # The two rows meet at a corner of the floor.
        x, y = np.linalg.solve(np.column_stack([along_x, -along_y]), y_at_0 - x_at_0)
        self.origin = x_at_0 + x * along_x - np.array([x, y]) @ self.axes

    def at(self, points):
        return self.origin + points @ self.axes

    def under(self, pixels):
        return (pixels - self.origin) @ np.linalg.inv(self.axes)


@pytest.mark.parametrize("view", [None, (30, 40), (-120, 55)])
def test_the_surface_rises_with_the_loss_and_the_path_lies_on_it(view):
    trace, rows = descend(), by_hand.descent(30)
    pictures = [look(trace, "surface", row, view=view) for row in (0, 1, 2, 30)]
    picture, ground, rows = pictures[-1], Ground(pictures[0]), rows[[0, 1, 2, 30]]
    assert picture.axis_names == ("slope", "intercept") and "log" not in picture.one("note").text
    assert np.linalg.det(ground.axes) < 0, "seen from above, not in a mirror"
    sideways, lift = (ground.at(rows) - [each.one("dot").points for each in pictures]).T
    height = np.polyfit(by_hand.loss(*rows.T), lift, 1)
    assert sideways == approx(0, abs=1e-6) and height[0] > 0
    assert lift == approx(np.polyval(height, by_hand.loss(*rows.T)), abs=1e-6)
    path = picture.one("path").points
    assert path[[0, -1]] == approx(np.array([pictures[n].one("dot").points for n in (0, -1)]))

    tiles = np.array([tile.points for tile in picture.all("tile")])
    corners = ground.under(picture.one("base").points)
    sides = np.linspace(corners.min(axis=0), corners.max(axis=0), round(len(tiles) ** 0.5) + 1)
    grid = np.stack(np.meshgrid(*sides.T), axis=-1).reshape(-1, 2)
    expected = ground.at(grid) - np.outer(np.polyval(height, by_hand.loss(*grid.T)), [0, 1])
    gaps = np.abs(tiles.reshape(-1, 1, 2) - expected).sum(axis=2)
    assert gaps.min(axis=1).max() < 1e-4
    nearness = ground.at(grid)[gaps.argmin(axis=1), 1].reshape(-1, 4).mean(axis=1)
    assert (np.diff(nearness) > -1e-6).all(), "near tiles cover far ones"
    losses = by_hand.loss(*grid[gaps.argmin(axis=1)].T).reshape(-1, 4).mean(axis=1)
    blues = [bytes.fromhex(tile.fill[1:])[2] for tile in picture.all("tile")]
    assert np.corrcoef(losses, blues)[0, 1] < -0.8, "higher is a deeper orange"


def test_steep_walls_are_said_to_be_on_a_log_scale_and_still_go_up():
    trace = gdviz.descend(function="x^8 + y^8", start={"x": 2, "y": 1.5}, lr=1e-4, iterations=900)
    pictures = [look(trace, "surface", row) for row in (0, 1, 20, 900)]
    floor = Ground(pictures[0]).at(trace.values[[0, 1, 20, 900]])
    lift = floor[:, 1] - [each.one("dot").points[1] for each in pictures]
    assert "log scale" in pictures[0].one("note").text
    assert (np.diff(lift) < 0).all() and lift[-1] >= 0


def test_the_camera_stands_where_it_is_told():
    low, high = (Ground(look(descend(), "surface", 0, view=(20, up))).axes for up in (15, 70))
    # From the front and a little to the left, both axes lead away, the slope's to the right.
    assert np.sign(low).tolist() == [[1, -1], [-1, -1]]
    assert high[1, 1] / high[1, 0] > 2 * low[1, 1] / low[1, 0]
